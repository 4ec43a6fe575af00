"""What the server benchmarks share: a server of their own on loopback, and live speakers."""

import asyncio
import json
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random
from time import monotonic

import psutil
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

WORDS_PER_SECOND = 2.5
SHOUTING = "python:builtins:str.upper"
"""A translator that costs nothing, and whose output is known."""


@dataclass
class Server:
    process: psutil.Popen
    http: str
    ws: str
    grpc: str

    @property
    def megabytes(self) -> float:
        return round(self.process.memory_info().rss / 1e6, 1)


@contextmanager
def serving(translator: str, *options: object) -> Iterator[Server]:
    command = ["serve", "--port", 0, "--grpc-port", 0, "--translator", translator, *options]
    with psutil.Popen(
        [sys.executable, "-m", "simtrans", *map(str, command)], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            banner = "".join(process.stdout.readline() for _ in range(4))
            http, ws, grpc = re.findall(r"\w+://\S+", banner)[-3:]
            yield Server(process, http.rstrip("/"), ws, grpc)
        finally:
            if process.poll() is None:
                process.kill()


def numbered_words(seed: int, *, punctuated: bool = True) -> Iterator[str]:
    """No two are alike, so a lost or doubled one shows."""
    random = Random(seed)
    for number in count():
        yield f"Wort{number}x" + "." * (punctuated and random.random() < 1 / 15)


def bare_words(text: str) -> list[str]:
    return re.findall(r"\w+", text.upper())


def milliseconds(seconds: list[float], share: float) -> int:
    return round(1000 * sorted(seconds)[int(share * (len(seconds) - 1))]) if seconds else 0


@dataclass
class Speaker:
    """Sends a word at a time by the clock, without waiting for answers."""

    waits: list[float] = field(default_factory=list)
    """For each word, the seconds from when it was due to its acknowledgement."""
    text: list[str] = field(default_factory=list)
    outcome: str = "dropped"

    async def speak(self, url: str, words: Iterable[str], delay: float, **start: object) -> None:
        async with connect(url, max_queue=None, max_size=None) as socket:
            await socket.send(json.dumps({"start": start}))
            began = monotonic() + delay

            async def send() -> None:
                for number, word in enumerate(words):
                    await asyncio.sleep(began + number / WORDS_PER_SECOND - monotonic())
                    await socket.send(json.dumps({"words": {"text": word}}))
                await socket.send(json.dumps({"end": {}}))

            sending = asyncio.create_task(send())
            try:
                async for frame in socket:
                    self._take(json.loads(frame), began)
            except ConnectionClosed as closed:
                self.outcome = str(closed)
            sending.cancel()

    def _take(self, message: dict[str, dict], began: float) -> None:
        if update := message.get("update"):
            self.text.append(update["text"])
            for number in range(len(self.waits), update["ack"]):
                self.waits.append(max(0, monotonic() - began - number / WORDS_PER_SECOND))
        elif "ready" not in message:
            self.outcome = message["error"]["code"] if "error" in message else "done"
