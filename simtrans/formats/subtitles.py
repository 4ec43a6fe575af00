"""SRT and WebVTT, read as people save them and written as players want them."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from simtrans.errors import SimtransError
from simtrans.formats.cues import Cue

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[,.](\d{1,9}))?"
_TIMING = re.compile(rf"{_TIME}\s*[-–—]+\s?>\s*{_TIME}(?:\s.*)?")
_MEANT_AS_TIMING = re.compile(r"-?\d+:\d\d:\d\d[,.:]\d|-?\d+:\d\d\.\d{3}|[-\d:,.]{8,}\s*-+>")
_ESCAPED_ARROW = re.compile("--&gt;|--\u2060>")
_WORD_TIME = r"<[\d:]+\.\d+>"
_SRT_STYLES = re.compile(r"</?(?:[biu]|font(?:\s[^<>]*)?)>|\{\\[^{}]*\}", re.IGNORECASE)
_VTT_STYLES = re.compile(rf"</?(?:[bciuv]|lang|ruby)(?:[.\s][^<>]*)?>|<rt>[^<>]*</rt>|{_WORD_TIME}")
_SRT_BREAKS = re.compile(r"<br\s*/?>|\\N")
_ENTITY = re.compile(r"&#?\w{1,8};")
_VTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
# SRT has no escapes. An invisible word joiner keeps a player from seeing a tag or a timing.
_SRT_SYNTAX = re.compile(r"<|\{|--(?=>)|\\(?=[Nnh])|&(?=#?\w+;)")


@dataclass
class _Block:
    start: float
    end: float
    lines: list[str] = field(default_factory=list)
    """All up to the next timing, so with the next cue's name."""


def read_subtitles(lines: Iterable[str]) -> list[Cue]:
    """Read either format, without styles and in the order of time."""
    head: list[str] = []
    blocks: list[_Block] = []
    for number, line in enumerate((line.strip(" \t\r\n\ufeff") for line in lines), 1):
        if timing := _TIMING.fullmatch(line):
            start, end = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
            if end < start:
                raise SimtransError(f"line {number}: the cue ends before it starts")
            blocks.append(_Block(start, end))
        elif _MEANT_AS_TIMING.match(line) and not _ESCAPED_ARROW.search(line):
            raise SimtransError(f"line {number}: write times as 00:01:02,500 --> 00:01:04,000")
        else:
            (blocks[-1].lines if blocks else head).append(line)
    vtt = any(line.startswith("WEBVTT") for line in head)
    if any(head) and not blocks and not vtt:
        raise SimtransError("no line has times such as 00:01:02,500 --> 00:01:04,000")
    # Automatic captions, known by the times of their words, repeat each line as it rolls up.
    rolling = any(re.search(f"{_WORD_TIME}<c>", line) for b in blocks for line in b.lines)
    numbered = any(map(str.isdecimal, head))
    cues, last_line = [], ""
    for block in blocks:
        body = block.lines if block is blocks[-1] else _without_name(block.lines, numbered)
        texts = [text for line in _spoken(body, vtt) if (text := _plain(line, vtt))]
        if rolling and texts[:1] == [last_line]:
            del texts[0]
        if texts:
            cues.append(Cue(block.start, block.end, "\n".join(texts)))
            last_line = texts[-1]
    return sorted(cues, key=lambda cue: cue.start)


def write_srt(cues: Iterable[Cue]) -> Iterator[str]:
    for number, cue in enumerate(cues, 1):
        text = _SRT_SYNTAX.sub("\\g<0>\u2060", cue.text)
        yield f"{number}\n{_timing(cue, ',')}\n{text}\n\n"


def write_vtt(cues: Iterable[Cue]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue in cues:
        yield f"{_timing(cue, '.')}\n{html.escape(cue.text, quote=False)}\n\n"


def _without_name(lines: list[str], numbered: bool) -> list[str]:
    """Drop the next cue's number or name, also where blank lines are missing or doubled."""
    filled = [index for index, line in enumerate(lines) if line]
    if not filled:
        return lines
    last = filled[-1]
    opens_block = last > 0 and not lines[last - 1]
    touches_timing = last == len(lines) - 1
    is_number = numbered and lines[last].isdecimal()
    return lines[:last] if opens_block + touches_timing + is_number >= 2 else lines


def _spoken(lines: list[str], vtt: bool) -> Iterator[str]:
    """Text after a stray blank line still belongs to the cue."""
    for index, (_, group) in enumerate(groupby(lines, bool)):
        paragraph = list(group)
        if not (vtt and index and _VTT_BLOCK.match(paragraph[0])):
            yield from paragraph


def _plain(line: str, vtt: bool) -> str:
    line = _VTT_STYLES.sub("", line) if vtt else _SRT_STYLES.sub("", _SRT_BREAKS.sub(" ", line))
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), line).split())


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return (int(hours or 0) * 60 + int(minutes)) * 60 + float(f"{seconds}.{fraction or 0}")


def _timing(cue: Cue, point: str) -> str:
    stamps = []
    for time in (cue.start, cue.end):
        minutes, milliseconds = divmod(round(time * 1000), 60_000)
        stamps.append(f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}")
    return " --> ".join(stamps).replace(".", point)
