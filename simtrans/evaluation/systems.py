"""What is evaluated: the engine in this process, or a running server."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from simtrans.client import RemoteStream, connect
from simtrans.evaluation.replay import replay
from simtrans.evaluation.takes import Speech, Take
from simtrans.journal import journaled
from simtrans.messages import Settings
from simtrans.stream import word_by_word


class System(ABC):
    def __init__(self, at_once: int) -> None:
        self.at_once = at_once

    @abstractmethod
    def resolve(self, settings: Settings) -> Settings:
        """Fill in the policy's default lag."""

    @abstractmethod
    def describe(self, settings: Settings) -> dict[str, str]:
        """Whatever decides the output, beside the settings and the text."""

    @abstractmethod
    def speak(
        self, settings: Settings, speeches: Mapping[int, Speech]
    ) -> Iterator[tuple[int, Take]]:
        """Give each speech a fresh session, and yield the takes as they finish."""

    def label(self, settings: Settings) -> str:
        return settings.policy if settings.lag is None else f"{settings.policy} {settings.lag:g}"

    def run(self, settings: Settings, speeches: Sequence[Speech], journal: Path) -> list[Take]:
        """Like `speak`, with a progress bar, and going on from what the journal holds."""

        def compute(indices: Sequence[int]) -> Iterator[tuple[int, Take]]:
            since = perf_counter()
            for index, take in self.speak(settings, {at: speeches[at] for at in indices}):
                # Sessions overlap, so only the sum of these shares means anything.
                take.compute_seconds = perf_counter() - since
                since += take.compute_seconds
                yield index, take

        identity = (self.describe(settings), settings, speeches)
        return journaled(journal, self.label(settings), identity, len(speeches), Take, compute)


class ServerSystem(System):
    def __init__(self, url: str, at_once: int) -> None:
        super().__init__(at_once)
        self._url = url

    def resolve(self, settings: Settings) -> Settings:
        with self._connect(settings) as stream:
            return replace(settings, lag=stream.lag)

    def describe(self, settings: Settings) -> dict[str, str]:
        with self._connect(settings) as stream:
            # A report gets passed around, so it must not hold a password or a key.
            host = self._url.partition("//")[2].partition("/")[0].partition("?")[0]
            return {"server": host.rpartition("@")[2], "translator": stream.translator}

    def speak(
        self, settings: Settings, speeches: Mapping[int, Speech]
    ) -> Iterator[tuple[int, Take]]:
        workers = ThreadPoolExecutor(self.at_once)
        try:
            takes = {workers.submit(self._take, settings, s): at for at, s in speeches.items()}
            for finished in as_completed(takes):
                yield takes[finished], finished.result()
        finally:
            workers.shutdown(wait=False, cancel_futures=True)

    def _connect(self, settings: Settings) -> RemoteStream:
        return connect(
            self._url, settings.policy, settings.lag, source=settings.source, target=settings.target
        )

    def _take(self, settings: Settings, speech: Speech) -> Take:
        with self._connect(settings) as stream:
            if speech.times:
                return replay(speech, lambda message, _sent: stream.exchange(message))
            return Take.word_by_word(list(map(stream.exchange, word_by_word(speech.words))))
