"""How long a word waits for its answer, by the number of live speakers on one server."""

import asyncio
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path

from harness import WORDS_PER_SECOND, Speaker, milliseconds, serving

from simtrans.textfiles import read_lines


async def measure(url: str, lines: list[str], speakers: int, seconds: int) -> list[Speaker]:
    crowd = [Speaker() for _ in range(speakers)]
    async with asyncio.TaskGroup() as group:
        for number, speaker in enumerate(crowd):
            # Each has text of its own, and they do not speak in step.
            text = " ".join(lines[number * len(lines) // speakers :] + lines)
            words = islice(cycle(text.split()), int(seconds * WORDS_PER_SECOND))
            delay = number / speakers / WORDS_PER_SECOND
            group.create_task(speaker.speak(url, words, delay, resumable=True))
    return crowd


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="German text, a sentence a line")
    parser.add_argument("--translator", default="google/flan-t5-base")
    parser.add_argument("--speakers", type=int, nargs="+", default=[1, 2, 4, 8, 12, 16])
    parser.add_argument("--seconds", type=int, default=60, help="for each number of speakers")
    arguments = parser.parse_args()
    lines = list(read_lines(arguments.source))
    print("| Speakers | p50 ms | p95 ms | Sessions lost | Server MB |\n" + "| --- " * 5 + "|")
    with serving(arguments.translator) as server:
        for speakers in arguments.speakers:
            crowd = asyncio.run(measure(server.ws, lines, speakers, arguments.seconds))
            waits = [wait for speaker in crowd for wait in speaker.waits]
            lost = sum(speaker.outcome != "done" for speaker in crowd)
            row = [speakers, milliseconds(waits, 0.5), milliseconds(waits, 0.95), lost]
            print("|", " | ".join(map(str, [*row, server.megabytes])), "|", flush=True)


if __name__ == "__main__":
    main()
