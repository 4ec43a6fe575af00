"""The library's way in: loads the models once and translates in process."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from threading import Lock
from typing import Unpack

from simtrans.devices import choose_device
from simtrans.direction import Direction
from simtrans.engine import Engine
from simtrans.language import GERMAN_MODELS, MODELS, Language, check_spaces
from simtrans.local import LocalStream
from simtrans.messages import Options, Settings
from simtrans.policy.catalog import Catalog
from simtrans.policy.store import TrainedPolicy
from simtrans.predict.loading import load_predictor, shipped_predictor
from simtrans.stream import Stream
from simtrans.translators.base import Translator
from simtrans.translators.loading import load_translator
from simtrans.translators.open_end import OpenEnd
from simtrans.translators.pair import primary
from simtrans.translators.text import TextTranslator


class Interpreter:
    """Its streams may run in different threads; they take turns at the models."""

    def __init__(
        self,
        translator: str | Callable[[str], str] | None = None,
        *,
        source: str = "de",
        target: str = "en",
        device: str = "auto",
        policy_file: Path | str | None = None,
        predictor: Path | str | None = None,
        open_end: Path | str | None = None,
    ) -> None:
        self.device = choose_device(device)
        codes = primary(source), primary(target)
        for code in codes:
            check_spaces(code)
        self.language = Language.load(codes[0])
        own_predictor = Path(predictor) if predictor else None
        self.predictor_path = own_predictor or shipped_predictor(self.language)
        self.predictor = load_predictor(own_predictor, self.language, self.device)
        # Before the translator, so that a wrong path is told at once.
        own_policy = policy_file and TrainedPolicy.load(Path(policy_file), self.device)
        own_end = OpenEnd.load(Path(open_end)) if open_end else None
        loaded = load_translator(translator, self.device, source, target, own_end)
        self.policy_file = Path(policy_file or _shipped_policy(codes[0], loaded))
        self.trained = own_policy or TrainedPolicy.load(self.policy_file, self.device)
        self.direction = Direction(
            *codes,
            loaded,
            self.language,
            Language.load(codes[1]),
            Catalog(self.predictor, self.trained),
        )
        self.engine = Engine(self.direction)
        self._models_in_use = Lock()

    def open(
        self, policy: str = "learned", lag: float | None = None, **options: Unpack[Options]
    ) -> Stream:
        settings = Settings(policy=policy, lag=lag, **options)
        # An engine of its own keeps other streams' clocks from ending this one's segments.
        return LocalStream(Engine(self.direction), settings, self._models_in_use)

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


def _shipped_policy(source: str, translator: Translator) -> Path:
    """The German one serves a language that has none."""
    kind = "text-only-policy" if isinstance(translator, TextTranslator) else "policy"
    own = MODELS / source / f"{kind}.safetensors"
    return own if own.exists() else GERMAN_MODELS / own.name
