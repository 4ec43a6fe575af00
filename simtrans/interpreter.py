"""The library's way in: loads the models once and translates in process."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Unpack

from simtrans.devices import choose_device
from simtrans.driver import Script, play
from simtrans.engine import Engine
from simtrans.language import GERMAN_MODELS, Language
from simtrans.messages import Message, Options, Settings, Update
from simtrans.policy.catalog import Catalog
from simtrans.policy.store import TrainedPolicy
from simtrans.predict.ngram import NgramPredictor
from simtrans.stream import Stream
from simtrans.translators.loading import load_translator


class Interpreter:
    """Use one from one thread at a time."""

    def __init__(
        self,
        translator: str | Callable[[str], str] | None = None,
        *,
        device: str = "auto",
        policy_file: Path | str | None = None,
        predictor: Path | str | None = None,
    ) -> None:
        self.device = choose_device(device)
        self.language = Language.load()
        self.predictor = NgramPredictor(Path(predictor or GERMAN_MODELS / "predictor"))
        self.trained = TrainedPolicy.load(
            Path(policy_file or GERMAN_MODELS / "policy.safetensors"), self.device
        )
        self.engine = Engine(
            load_translator(translator, self.device),
            Catalog(self.predictor, self.trained),
            self.language,
        )

    def open(
        self, policy: str = "learned", lag: float | None = None, **options: Unpack[Options]
    ) -> Stream:
        return _LocalStream(self.engine, Settings(policy=policy, lag=lag, **options))

    def translate(
        self,
        source: str | Iterable[str],
        policy: str = "learned",
        lag: float | None = None,
        **options: Unpack[Options],
    ) -> Iterator[str]:
        """Read the source word by word, and yield text as it commits."""
        with self.open(policy, lag, **options) as stream:
            yield from stream.translate(source)


class _LocalStream(Stream):
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine = engine
        self._session = engine.open(settings)

    def answer(self, message: Message) -> list[Update]:
        (script,) = play(self._engine, [Script(self._session, [message], None)])
        return script.last_updates

    def close(self) -> None:
        self._engine.close(self._session)
