"""Runs a setting over a test set, and gives its output sentence by sentence."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from simtrans.evaluation import talks
from simtrans.evaluation.corpus import Sentence, fingerprint
from simtrans.evaluation.instances import Instance, Timing
from simtrans.evaluation.scores import Result
from simtrans.evaluation.systems import System
from simtrans.evaluation.takes import Decision, Take
from simtrans.messages import Settings


def evaluate(
    system: System, settings: Settings, sentences: Sequence[Sentence], journal: Path
) -> Result:
    groups = talks.group(sentences)
    speeches = [talks.as_speech([sentences[at] for at in lines]) for lines in groups]
    takes = system.run(settings, speeches, journal)
    parts = [
        part
        for lines, take in zip(groups, takes, strict=True)
        for part in _split(take, {at: sentences[at] for at in lines})
    ]
    parts.sort(key=lambda part: part[0].index)
    signature = system.describe(settings) | {"policy": settings.policy}
    if settings.lag is not None:
        signature["lag"] = f"{settings.lag:g}"
    signature |= {"data": fingerprint(sentences), "at-once": str(system.at_once)}
    if sentences[0].document is not None:
        signature["mweralign"] = version("mweralign")
    return Result(
        system.label(settings),
        [instance for instance, _ in parts],
        signature,
        settings.policy,
        settings.lag,
        sum(take.compute_seconds for take in takes),
        [decisions for _, decisions in parts],
    )


def _split(take: Take, talk: dict[int, Sentence]) -> Iterator[tuple[Instance, list[Decision]]]:
    """Each sentence's share of the take, counted from that sentence's start."""
    words, delays, times = take.words, take.delays, take.word_times
    # A line without source words has no lag, so it must not be given output.
    spans = talks.cut(words, [each.references[0] if each.words else "" for each in talk.values()])
    start = 0
    for (index, sentence), span in zip(talk.items(), spans, strict=True):
        end = start + len(sentence.words)
        instance = Instance(
            index=index,
            prediction=" ".join(words[span]),
            delays=[delay - start for delay in delays[span]],
            reference=sentence.references[0],
            other_references=list(sentence.references[1:]),
            source=" ".join(sentence.words),
            source_length=len(sentence.words),
            document=sentence.document,
            previous_delay=(delays[span.start - 1] if span.start else 0) - start,
        )
        if sentence.cue:
            begin, finish = sentence.cue
            instance.seconds = Timing(
                delays=[round(time - begin, 3) for time in times[span]],
                duration=round(finish - begin, 3),
            )
        decisions = [each for each in take.decisions if start < each.read <= end]
        yield instance, [each._replace(read=each.read - start) for each in decisions]
        start = end
