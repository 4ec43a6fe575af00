"""The learned policy against local agreement at equal LAAL, with flan-t5 as a text-only box."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import hidden_t5
import numpy as np

from simtrans import Interpreter
from simtrans.cli.options import positive_integer
from simtrans.driver import CONCURRENT_SPEAKERS
from simtrans.evaluation.corpus import Sentence, read_corpus
from simtrans.evaluation.local import LocalSystem
from simtrans.evaluation.measures import Array
from simtrans.evaluation.scores import Scored, bootstrap_counts
from simtrans.evaluation.sweep import evaluate
from simtrans.messages import Settings
from simtrans.segment import Segment, SegmentState
from simtrans.transcript.words import Heard
from simtrans.translators.base import Handle, Query

MAX_WORDS = 30
SETTINGS = {
    "batch": [None],
    "wait-k": [3, 5],
    "local-agreement": [2, 3],
    "learned": [2, 3, 3.5, 4, 5, 6],
}


def sources_of(sentences: Iterable[Sequence[str]]) -> list[str]:
    """What the policies will ask for. It does not depend on the answers."""
    models, asked = Interpreter(str), []
    for words in sentences:
        segment = Segment(SegmentState())
        for word in words:
            segment.add(Heard(word), models.direction.spell)
            (guesses,) = models.predictor.guess([segment.state.words])
            asked += Query(Handle(), segment.source, (), guesses.worth_translating).sources
        asked[-1 - len(guesses.worth_translating) :] = [segment.completed_source]
    return asked


def draws(system: Scored, counts: Array) -> Array:
    """[LAAL and BLEU, the whole sample and then each resample]"""
    return np.array([system.measures[name].resample(counts) for name in ("LAAL", "BLEU")])


def gains(learned: Sequence[Scored], rival: Scored) -> Array:
    """The BLEU of the learned policy's curve at the rival's LAAL, less the rival's."""
    counts = bootstrap_counts(len(rival.result.instances))
    curves = np.array([draws(system, counts) for system in learned]).transpose(2, 1, 0)
    return np.array(
        [
            np.interp(laal, *curve[:, curve[0].argsort()], left=np.nan, right=np.nan) - bleu
            for curve, (laal, bleu) in zip(curves, draws(rival, counts).T, strict=True)
        ]
    )


def compare(system: LocalSystem, sentences: Sequence[Sentence]) -> None:
    with TemporaryDirectory() as journal:
        scored = [
            Scored.of(evaluate(system, Settings(policy=name, lag=lag), sentences, Path(journal)))
            for name, lags in SETTINGS.items()
            for lag in lags
        ]
    learned = [each for each in scored if each.result.policy == "learned"]
    print(f"{len(sentences)} sentences")
    for each in scored:
        laal, bleu = (each.measures[name].score for name in ("LAAL", "BLEU"))
        line = f"{each.result.name:24} LAAL {laal:5.2f}  BLEU {bleu:5.2f}"
        if each.result.policy not in ("learned", "batch"):
            gain, *resampled = gains(learned, each)
            low, high = np.nanpercentile(resampled, [2.5, 97.5])
            line += f"  learned gains {gain:+.2f} ({low:+.2f} to {high:+.2f})"
        print(line)


def sample(source: Path, reference: Path, count: int) -> list[Sentence]:
    """A larger sample contains every smaller one, so its translations are reused."""
    sentences = [each for each in read_corpus(source, [reference]) if len(each.words) <= MAX_WORDS]
    Random(0).shuffle(sentences)
    return sentences[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True)
    parser.add_argument("--reference", type=Path, required=True)
    parser.add_argument("--sentences", type=positive_integer, default=200)
    parser.add_argument("--size", choices=["base", "small"], default="base")
    parser.add_argument("--policy-file", type=Path)
    arguments = parser.parse_args()
    sentences = sample(arguments.source, arguments.reference, arguments.sentences)
    box = getattr(hidden_t5, arguments.size)
    box.prepare(sources_of(each.words for each in sentences))
    interpreter = Interpreter(box, device="cpu", policy_file=arguments.policy_file)
    compare(LocalSystem(interpreter, CONCURRENT_SPEAKERS, share=True), sentences)


if __name__ == "__main__":
    main()
