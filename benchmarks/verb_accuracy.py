"""How often a predictor is right on a German text, one sentence a line.

The true verbs are model-labelled, by the tagger and clause rules that training uses. A clause's
verb is the first of its final group: *gemacht* in *gemacht worden ist*.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from simtrans.language import Language
from simtrans.predict.loading import load_predictor
from simtrans.predict.tokens import is_word
from simtrans.training.clauses import Clause, find_clauses, pending_verbs
from simtrans.training.corpus import sample_tokens
from simtrans.training.tagging import tag_sentence

COMMONEST = 100
CONFIDENCES = (0.3, 0.5, 0.7, 0.9)


def outcomes(
    predictor: Any, tokens: Sequence[str], clauses: list[Clause], listed: set[str], spoken: bool
) -> Iterator[tuple[str, float]]:
    """Yield a measure's name and value, for each time that the sentence tests it."""
    shown = [token.lower() * is_word(token) if spoken else token for token in tokens]
    prefixes = [[token for token in shown[: at + 1] if token] for at in range(len(tokens))]
    guesses = [predictor.guess([prefix])[0] for prefix in prefixes]
    odds = np.asarray(predictor.verb_odds(prefixes)) * [verb in listed for verb in predictor.verbs]
    best = [predictor.verbs[at] for at in odds.argmax(axis=1)]
    words = [at for at, token in enumerate(tokens) if is_word(token)]
    for clause in clauses:
        if not clause.final_verbs:
            continue
        position = clause.final_verbs[0]
        verb = tokens[position].lower()
        if not (before := [at for at in clause.positions if at < position and at in words]):
            continue
        yield "any verb, just before it", verb == guesses[position - 1].verb
        for least in CONFIDENCES:
            sure = next((at for at in before if guesses[at].verb_probability >= least), None)
            yield f"confidence {least}: answers", sure is not None
            if sure is not None:
                yield f"confidence {least}: is right", verb == guesses[sure].verb
                yield f"confidence {least}: words early / 100", (position - sure) / 100
        yield "verbs that are listed", verb in listed
        if verb in listed:
            yield "listed verb, just before it", verb == best[position - 1]
            yield "listed verb, at half of its clause", verb == best[before[(len(before) - 1) // 2]]
            if clause.final_verbs[-1] == words[-1]:
                half = words[(len(words) - 1) // 2 - 1]
                yield "listed last verb, at half of the sentence", verb == best[half]
                if half in clause.positions:
                    yield "the same, if its clause is open there", verb == best[half]

    for at, pending in enumerate(pending_verbs(clauses)[:-1]):
        guess, following = guesses[at], tokens[at + 1]
        if is_word(following):
            yield "next word", guess.next_word.lower() == following.lower()
        if is_word(tokens[at]):
            yield "verb pending", (guess.verb_pending > 0.5) == (pending is not None)
            is_right = pending is not None and tokens[pending].lower() == guess.verb
            low = min(int(guess.verb_probability * 5), 4) / 5
            yield f"verb probability from {low}: stated", guess.verb_probability
            yield f"verb probability from {low}: is right", is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--predictor", type=Path)
    parser.add_argument("--max-sentences", type=int, default=3000, help="a seeded sample")
    parser.add_argument("--spoken", action="store_true", help="without case and punctuation")
    arguments = parser.parse_args()
    predictor = load_predictor(arguments.predictor, Language.load("de"), torch.device("cpu"))
    corpus = [
        (each, find_clauses(tag_sentence(each))) for each in sample_tokens([arguments.text], None)
    ]
    counts = Counter(
        tokens[clause.final_verbs[0]].lower()
        for tokens, clauses in corpus
        for clause in clauses
        if clause.final_verbs
    )
    listed = {verb for verb, _ in counts.most_common(COMMONEST)}
    results: defaultdict[str, list[float]] = defaultdict(list)
    for tokens, clauses in corpus[: arguments.max_sentences]:
        for name, value in outcomes(predictor, tokens, clauses, listed, arguments.spoken):
            results[name].append(value)
    for name, values in sorted(results.items()):
        print(f"{100 * fmean(values):5.1f}% {name} (n = {len(values)})")


if __name__ == "__main__":
    main()
