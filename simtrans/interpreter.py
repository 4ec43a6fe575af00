"""The library's way in: loads the models once and translates in process."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Unpack

from simtrans.devices import choose_device
from simtrans.engine import Engine
from simtrans.language import GERMAN_MODELS, Language
from simtrans.local import LocalStream
from simtrans.messages import Options, Settings
from simtrans.policy.catalog import Catalog
from simtrans.policy.store import TrainedPolicy
from simtrans.predict.ngram import NgramPredictor
from simtrans.stream import Stream
from simtrans.translators.loading import load_translator


class Interpreter:
    """Its streams may run in different threads; they take turns at the models."""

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
        self._make_engine = partial(
            Engine,
            load_translator(translator, self.device),
            Catalog(self.predictor, self.trained),
            self.language,
        )
        self.engine = self._make_engine()
        self._models_in_use = Lock()

    def open(
        self, policy: str = "learned", lag: float | None = None, **options: Unpack[Options]
    ) -> Stream:
        settings = Settings(policy=policy, lag=lag, **options)
        # An engine of its own keeps other streams' clocks from ending this one's segments.
        return LocalStream(self._make_engine(), settings, self._models_in_use)

    def translate(
        self,
        text: str | Iterable[str],
        policy: str = "learned",
        lag: float | None = None,
        **options: Unpack[Options],
    ) -> Iterator[str]:
        """Read the text word by word, and yield the translation as it commits."""
        with self.open(policy, lag, **options) as stream:
            yield from stream.translate(text)
