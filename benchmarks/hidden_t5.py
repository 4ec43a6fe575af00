"""flan-t5 behind a text-only function, as `python:hidden_t5:base` or `python:hidden_t5:small`.

It decodes greedily with CTranslate2 in int8, and keeps every translation in `work/hidden-t5/`.
"""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from sentencepiece import SentencePieceProcessor

from simtrans.translators.hub import find_model
from simtrans.translators.pair import DEFAULT_PAIR
from simtrans.translators.vocabulary import t5_prompt

FOLDER = Path("work/hidden-t5")
BATCH_SIZE = 48


class HiddenT5:
    batched = True

    def __init__(self, size: str) -> None:
        self.__name__ = f"flan-t5-{size}"
        self._path = FOLDER / f"{self.__name__}.jsonl"
        self._lock = Lock()

    def __call__(self, texts: list[str]) -> list[str]:
        self.prepare(texts)
        return [self._table[text] for text in texts]

    def prepare(self, texts: Iterable[str]) -> None:
        """Translating many texts at once, sorted by length, is several times quicker."""
        with self._lock:
            missing = sorted({text for text in texts if text not in self._table}, key=len)
            for start in range(0, len(missing), BATCH_SIZE):
                batch = missing[start : start + BATCH_SIZE]
                pairs = list(zip(batch, self._translate(batch), strict=True))
                self._table.update(pairs)
                with self._path.open("a") as file:
                    file.write("".join(json.dumps(pair) + "\n" for pair in pairs))

    @cached_property
    def _table(self) -> dict[str, str]:
        FOLDER.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        return dict(map(json.loads, self._path.read_text().splitlines()))

    @cached_property
    def _model(self) -> tuple[Any, SentencePieceProcessor]:
        import ctranslate2

        original, converted = find_model(f"google/{self.__name__}"), FOLDER / self.__name__
        if not converted.exists():
            converter = ctranslate2.converters.TransformersConverter(str(original))
            converter.convert(str(converted), quantization="int8")
        splitter = SentencePieceProcessor(model_file=str(original / "spiece.model"))
        return ctranslate2.Translator(str(converted), intra_threads=1), splitter

    def _translate(self, texts: list[str]) -> list[str]:
        model, splitter = self._model
        prompt = t5_prompt(DEFAULT_PAIR)
        sources = [[*splitter.encode(prompt + text, out_type=str), "</s>"] for text in texts]
        # Given a sentence's beginning, the model often loops.
        longest = max(map(len, sources))
        results = model.translate_batch(sources, beam_size=1, max_decoding_length=longest + 4)
        return [splitter.decode(result.hypotheses[0]) for result in results]


base, small = HiddenT5("base"), HiddenT5("small")
