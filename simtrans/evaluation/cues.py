"""Test sets with times: a table of cues, and when each of their words has been said."""

from collections.abc import Sequence
from itertools import accumulate
from math import inf
from pathlib import Path

from simtrans.errors import SimtransError
from simtrans.evaluation.corpus import Sentence, check_corpus, make_sentence
from simtrans.textfiles import read_lines

COLUMNS = ("doc", "start_s", "end_s", "de", "en")


def read_cues(path: Path) -> list[Sentence]:
    """Read tab-separated values under a header. Quotation marks are text, as in subtitles."""
    rows = [(n, line.split("\t")) for n, line in enumerate(read_lines(path), 1) if line.strip()]
    header = [name.strip().lower() for name in rows[0][1]] if rows else []
    if any(header.count(name) != 1 for name in COLUMNS):
        raise SimtransError(
            f"{path} must start with the tab-separated columns {', '.join(COLUMNS)}, once each"
        )
    sentences: list[Sentence] = []
    latest_starts: dict[str, float] = {}
    for number, cells in rows[1:]:
        place = f"{path}, line {number}"
        if len(cells) != len(header):
            raise SimtransError(f"{place} has {len(cells)} columns, not {len(header)}")
        document, start, end, source, reference = (cells[header.index(n)].strip() for n in COLUMNS)
        cue = _read_times(start, end, place)
        if cue[0] < latest_starts.get(document, 0):
            raise SimtransError(f"{place} starts before the cue above it; sort the cues by time")
        latest_starts[document] = cue[0]
        sentences.append(make_sentence(place, source, [reference], document, cue))
    check_corpus(sentences, path)
    return sentences


def _read_times(start: str, end: str, place: str) -> tuple[float, float]:
    try:
        cue = float(start), float(end)
    except ValueError:
        raise SimtransError(
            f"{place}: times are seconds, as in 12.5, not {start!r} and {end!r}"
        ) from None
    if not 0 <= cue[0] <= cue[1] < inf:
        raise SimtransError(f"{place}: a cue cannot run from {start} to {end}")
    return cue


def word_times(talk: Sequence[Sentence]) -> list[float]:
    """When each word is over, if a cue's letters are said at an even pace."""
    times = []
    for sentence in talk:
        if sentence.cue:
            start, end = sentence.cue
            said = list(accumulate(map(len, sentence.words)))
            times += [start + (end - start) * letters / said[-1] for letters in said]
    # Cues may overlap, but words come in order.
    return list(accumulate(times, max))
