"""Memory and lag over a long meeting, or over one very long stream without punctuation."""

import asyncio
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from time import monotonic
from urllib.request import urlopen

from harness import (
    SHOUTING,
    WORDS_PER_SECOND,
    Server,
    Speaker,
    bare_words,
    milliseconds,
    numbered_words,
    serving,
)
from prometheus_client.parser import text_string_to_metric_families

from simtrans import connect

PARTS = 5


def lags(server: Server) -> Iterator[float]:
    """The mean lag in words of the segments that were finished since the last look."""
    total = segments = 0.0
    while True:
        families = text_string_to_metric_families(urlopen(server.http + "/metrics").read().decode())
        now = {sample.name: sample.value for family in families for sample in family.samples}
        new_total, new_segments = now["simtrans_lag_words_sum"], now["simtrans_lag_words_count"]
        yield round((new_total - total) / max(new_segments - segments, 1), 2)
        total, segments = new_total, new_segments


async def meeting(server: Server, speakers: int, minutes: float, text: Path | None) -> bool:
    length = int(60 * minutes * WORDS_PER_SECOND)
    said = cycle(text.read_text("utf-8").split()) if text else numbered_words(0)
    scripts = [list(islice(said, length)) for _ in range(speakers)]
    crowd = [Speaker() for _ in scripts]
    async with asyncio.TaskGroup() as group:
        for number, (speaker, words) in enumerate(zip(crowd, scripts, strict=True)):
            delay = number / speakers / WORDS_PER_SECOND
            group.create_task(speaker.speak(server.ws, words, delay, resumable=True))
        lag = lags(server)
        for part in range(PARTS):
            await asyncio.sleep(60 * minutes / PARTS)
            waits = [wait for each in crowd for wait in each.waits[part * length // PARTS :]]
            report(server, f"minute {minutes * (part + 1) / PARTS:g}", waits, next(lag))
    return all(
        speaker.outcome == "done"
        and (text or bare_words("".join(speaker.text)) == bare_words(" ".join(words)))
        for speaker, words in zip(crowd, scripts, strict=True)
    )


def stream(server: Server, length: int) -> bool:
    words = list(islice(numbered_words(0, punctuated=False), length))
    text, waits, lag = [], [], lags(server)
    with connect(server.ws) as session:
        for number, word in enumerate(words, 1):
            sent = monotonic()
            text.append(session.words(word))
            waits.append(monotonic() - sent)
            if number % (length // PARTS) == 0:
                report(server, f"word {number}", waits, next(lag))
                waits = []
        text.append(session.end())
    return bare_words("".join(text)) == bare_words(" ".join(words))


def report(server: Server, when: str, waits: list[float], lag: float) -> None:
    times = f"p50 {milliseconds(waits, 0.5)} ms, p95 {milliseconds(waits, 0.95)} ms"
    print(f"{when}: {server.megabytes} MB, lag {lag} words, {times}", flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", type=int, default=16)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--words", type=int, help="one stream instead, each word after its answer")
    parser.add_argument("--text", type=Path, help="what the meeting says, to a real translator")
    parser.add_argument("--translator", default="google/flan-t5-small", help="for --text")
    arguments = parser.parse_args()
    with serving(arguments.translator if arguments.text else SHOUTING) as server:
        if arguments.words:
            whole = stream(server, arguments.words)
        else:
            talk = meeting(server, arguments.speakers, arguments.minutes, arguments.text)
            whole = asyncio.run(talk)
    checked = "every session was answered to its end" if arguments.text else "every word came once"
    print(checked if whole else "WORDS WERE LOST")
    raise SystemExit(not whole)


if __name__ == "__main__":
    main()
