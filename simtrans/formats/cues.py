"""Between timed captions and a session's words and updates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil, inf

from simtrans.messages import Flush, Message, Update, Words
from simtrans.transcript.words import hear, split_words

LINE_CHARACTERS = 42
MIN_SECONDS = 0.7
MAX_SECONDS = 7.0
READING_CHARACTERS_A_SECOND = 15
PAUSE_SECONDS = 2.0
_COMMA_BONUS = 150


@dataclass(frozen=True, slots=True)
class Cue:
    start: float
    end: float
    text: str


def cue_messages(cues: Iterable[Cue]) -> Iterator[Message]:
    """Give each word with its time. Sentences run across cues, but not across a pause."""
    spoken_until = inf
    for cue in cues:
        if words := hear(cue.text, cue.start, cue.end):
            if cue.start >= spoken_until + PAUSE_SECONDS:
                yield Flush()
            yield from (Words(word.text, word.start_time, word.end_time) for word in words)
            spoken_until = cue.end


def make_cues(updates: Iterable[Update]) -> Iterator[Cue]:
    """Lay each finished segment out over the time of its source, or else at reading pace."""
    text, shown_until = "", 0.0
    start = end = None
    for update in updates:
        text += update.text
        start = start if update.start_time is None else update.start_time
        end = end if update.end_time is None else update.end_time
        if not update.segment_end:
            continue
        if words := split_words(text):
            reading = len(" ".join(words)) / READING_CHARACTERS_A_SECOND
            start = max((end or 0.0) - reading if start is None else start, shown_until)
            end = start + reading if end is None else end
            pages = _pages(words, end - start)
            shown_until = max(end, start + MIN_SECONDS * len(pages))
            yield from _timed(pages, start, shown_until)
        text, start, end = "", None, None


def _timed(pages: list[str], start: float, end: float) -> Iterator[Cue]:
    words = iter(hear(" ".join(pages), start, end))
    for page in pages:
        stop = list(islice(words, len(page.split())))[-1].end_time or end
        yield Cue(start, min(stop, start + MAX_SECONDS), page)
        start = stop


def _pages(words: list[str], seconds: float) -> list[str]:
    """Cut into texts of one or two lines, enough of them to fill the time."""
    least = min(ceil(seconds / MAX_SECONDS), len(words))
    lines = _break_lines(words, least)
    pairs = len(lines) - max(least, ceil(len(lines) / 2))
    paired = ["\n".join(lines[2 * pair : 2 * pair + 2]) for pair in range(pairs)]
    return paired + lines[2 * pairs :]


def _break_lines(words: list[str], least: int) -> list[str]:
    """The fewest lines from `least` up, of even length, broken after punctuation if it is near."""
    # layouts[n] is the cost and the lines of the best way to set the first n words in so many.
    layouts: dict[int, tuple[float, list[str]]] = {0: (0, [])}
    while len(words) not in layouts or len(layouts[len(words)][1]) < least:
        longer: dict[int, tuple[float, list[str]]] = {}
        for first, (cost, lines) in layouts.items():
            for stop in range(first + 1, len(words) + 1):
                line = " ".join(words[first:stop])
                if len(line) > LINE_CHARACTERS and stop > first + 1:
                    break
                total = cost + len(line) ** 2 - _COMMA_BONUS * (line[-1] in ",;:.!?")
                if total < longer.get(stop, (inf,))[0]:
                    longer[stop] = total, [*lines, line]
        layouts = longer
    return layouts[len(words)][1]
