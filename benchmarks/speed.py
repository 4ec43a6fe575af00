"""Times simtrans and the peer through the websocket, one after the other, on the same sentences."""

import os
import re
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np
from sacrebleu import corpus_bleu
from tabulate import tabulate

from simtrans import connect
from simtrans.stream import word_by_word
from simtrans.textfiles import read_lines

STREAMS = 16


@contextmanager
def started(command: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Give the server's websocket address and its process id."""
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            url = next(
                found[0] for line in server.stdout if (found := re.search(r"ws://\S+", line))
            )
            yield url, server.pid
        finally:
            server.terminate()


def speak(url: str, sentence: str) -> tuple[str, list[float]]:
    """Give the translation, and the seconds from each word to its acknowledgement."""
    text, seconds = "", []
    with connect(url) as stream:
        for message in word_by_word(sentence):
            start = perf_counter()
            text += stream.exchange(message)
            seconds.append(perf_counter() - start)
    # The flush counts towards the last word.
    return text, [*seconds[:-2], sum(seconds[-2:])]


def measure(
    command: Sequence[str], sources: Sequence[str], references: Sequence[str], alone: int
) -> dict[str, float]:
    start = perf_counter()
    with started(command) as (url, process), ThreadPoolExecutor(STREAMS) as speakers:
        ready = perf_counter() - start
        speak(url, "Das ist ein Satz zum Aufwärmen.")
        seconds = [time for sentence in sources[:alone] for time in speak(url, sentence)[1]]
        start = perf_counter()
        takes = list(speakers.map(speak, [url] * len(sources), sources))
        crowd_seconds = perf_counter() - start
        kilobytes = int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)]))
    return {
        "mean ms": 1000 * float(np.mean(seconds)),
        "p95 ms": 1000 * float(np.percentile(seconds, 95)),
        f"words/s, {STREAMS} streams": sum(len(times) for _, times in takes) / crowd_seconds,
        "BLEU": corpus_bleu([text for text, _ in takes], [references]).score,
        "start s": ready,
        "memory MB": kilobytes / 1024,
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--source", type=Path, required=True)
    parser.add_argument("--reference", type=Path, required=True)
    parser.add_argument("--translator", default="google/flan-t5-base")
    parser.add_argument("--sentences", type=int, default=64, help="evenly spaced, for the crowd")
    parser.add_argument("--alone", type=int, default=16, help="the first of those, for one stream")
    arguments = parser.parse_args()
    pairs = list(zip(read_lines(arguments.source), read_lines(arguments.reference), strict=True))
    sample = pairs[:: max(1, len(pairs) // arguments.sentences)][: arguments.sentences]
    sources, references = zip(*sample, strict=True)
    peer, cores = str(Path(__file__).with_name("peer.py")), str(os.cpu_count())
    commands = {
        "simtrans": ["-m", "simtrans", "serve", "--port", "0", "--grpc-port", "0"],
        f"peer, {cores} threads": [peer, "--threads", cores],
        f"peer, {cores} workers": [peer, "--threads", "1", "--workers", cores],
    }
    model = ["--translator", arguments.translator]
    rows = [
        {"system": name, **measure([*command, *model], sources, references, arguments.alone)}
        for name, command in commands.items()
    ]
    print(tabulate(rows, headers="keys", floatfmt=".1f"))


if __name__ == "__main__":
    main()
