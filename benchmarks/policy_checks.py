"""The learned policy and wait-k in streams of several sentences, under changed conditions."""

import argparse
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from statistics import fmean

from sacrebleu import corpus_bleu, corpus_chrf

from simtrans import Interpreter
from simtrans.driver import Script, play
from simtrans.evaluation.corpus import Sentence, read_corpus
from simtrans.latency import laal, word_delays
from simtrans.messages import Settings
from simtrans.policy.catalog import Catalog
from simtrans.policy.learned import LearnedPolicy
from simtrans.predict.base import Guesses, Predictor
from simtrans.predict.tokens import split_tokens
from simtrans.stream import word_by_word
from simtrans.training.labels import label
from simtrans.training.policy import flatten
from simtrans.training.surveying import Unmarked
from simtrans.training.tagging import tag_sentence
from simtrans.translators.background import gather
from simtrans.translators.base import Continuation, Query, Translator
from simtrans.translators.cache import EXACT
from simtrans.translators.checkpoint import load_checkpoint
from simtrans.translators.hub import find_model

# Flatter than any that training shows, and not by a plain factor.
TEMPERATURE, MASS = 1.3, 0.65


class Flattened:
    def __init__(self, translator: Translator) -> None:
        self.name, self.can_spell, self._inner = translator.name, translator.can_spell, translator

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        return [
            gather([reply], lambda answers: list(map(self._flatten, answers[0])))
            for reply in self._inner.submit(queries)
        ]

    def _flatten(self, answer: Continuation) -> Continuation:
        odds = {token: p ** (1 / TEMPERATURE) for token, p in answer.distribution.items()}
        mass = MASS * sum(answer.distribution.values()) / sum(odds.values())
        return flatten(Continuation(answer.token, odds), mass)


class TrueVerb:
    def __init__(self, predictor: Predictor, sentences: Sequence[Sentence]) -> None:
        self._predictor = predictor
        self._verbs: dict[tuple[str, ...], str | None] = {}
        for sentence in sentences:
            tokens = split_tokens(" ".join(sentence.words))
            pending = label(tokens, tag_sentence(tokens), spoken=False).pending
            self._verbs |= {tuple(tokens[: at + 1]): verb for at, verb in enumerate(pending)}

    def guess(self, prefixes: Sequence[Sequence[str]]) -> list[Guesses]:
        verbs = [self._verbs.get(tuple(split_tokens(" ".join(words)))) for words in prefixes]
        return [
            replace(guesses, verb=verb, verb_probability=guesses.verb_pending) if verb else guesses
            for guesses, verb in zip(self._predictor.guess(prefixes), verbs, strict=True)
        ]


def measure(
    models: Interpreter,
    translator: Translator,
    catalog: Catalog,
    settings: Settings,
    streams: Sequence[Sequence[Sentence]],
) -> str:
    actions: Counter[str] = Counter()
    policy = catalog(settings)
    if isinstance(policy, LearnedPolicy):
        policy.on_decision = lambda evidence, action, _token: actions.update(
            [action.name.lower()] if evidence.continuations else []
        )
    scripts = (
        Script(
            models.engine.open(settings, translator, policy),
            chain.from_iterable(word_by_word(each.words) for each in stream),
            stream,
        )
        for stream in streams
    )
    texts, references, lags, own_lags = [], [], [], []
    for script in play(models.engine, scripts):
        models.engine.close(script.session)
        answers = iter(script.answers)
        for sentence in script.label:
            length, reference = len(sentence.words), sentence.references[0]
            own = list(islice(answers, length + 1))
            delays = word_delays(own, length) or [length]
            texts.append("".join(own).strip())
            references.append(reference)
            lags.append(laal(delays, length, len(reference.split())))
            own_lags.append(laal(delays, length))
    bleu, chrf = (score(texts, [references]).score for score in (corpus_bleu, corpus_chrf))
    shares = ", ".join(f"{name} {n / actions.total():.1%}" for name, n in actions.most_common())
    return (
        f"BLEU {bleu:.2f}, chrF {chrf:.2f}, LAAL {fmean(lags):.2f} "
        f"(by its own length {fmean(own_lags):.2f}) {shares}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="+", metavar="POLICY:LAG")
    parser.add_argument("--source", type=Path, required=True)
    parser.add_argument("--reference", type=Path, required=True)
    parser.add_argument("--translator", default="google/flan-t5-base")
    parser.add_argument("--policy-file", type=Path)
    parser.add_argument("--stream", type=int, default=1, help="sentences in each session")
    parser.add_argument("--exact", action="store_true", help="float32, and no reused state")
    parser.add_argument("--flatten", action="store_true", help="as label smoothing would")
    parser.add_argument("--unmarked", action="store_true", help="without T5's open end")
    parser.add_argument("--true-verb", action="store_true", help="in place of the guess")
    arguments = parser.parse_args()
    sentences = read_corpus(arguments.source, [arguments.reference])
    name, size = arguments.translator, arguments.stream
    streams = [sentences[start : start + size] for start in range(0, len(sentences), size)]
    models = Interpreter(name, policy_file=arguments.policy_file)
    translator = models.engine.translator
    if arguments.exact:
        translator = load_checkpoint(name, find_model(name), models.device, "float32", EXACT)
    if arguments.unmarked:
        translator = Unmarked(translator)
    if arguments.flatten:
        translator = Flattened(translator)
    predictor = TrueVerb(models.predictor, sentences) if arguments.true_verb else models.predictor
    for setting in arguments.settings:
        policy, _, lag = setting.partition(":")
        settings = Settings(policy=policy, lag=float(lag) if lag else None)
        line = measure(models, translator, Catalog(predictor, models.trained), settings, streams)
        print(f"{setting}: {line}", flush=True)


if __name__ == "__main__":
    main()
