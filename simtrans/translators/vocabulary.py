"""Between text, tokens and a SentencePiece model's ids."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor
from transformers.models.auto.tokenization_auto import get_tokenizer_config

from simtrans.errors import SimtransError
from simtrans.translators.base import END
from simtrans.translators.pair import DEFAULT_PAIR, Pair, choose_code, primary

T5_OPEN_END = ("<extra_id_0>", "▁", "<unk>", "▁", "<unk>", ".")
"""A gap and two unknown words. Without them, T5 takes a prefix for a heading or a fragment."""

_TARGET_TAG = re.compile(r">>(\w+)<<")


def t5_prompt(pair: Pair) -> str:
    return "translate {} to {}: ".format(*pair.names)


class Vocabulary:
    def __init__(
        self,
        splitter: SentencePieceProcessor,
        source_ids: Mapping[str, int],
        target_ids: Mapping[str, int],
        start_id: int,
        prompt: str = "",
        tags: tuple[str, ...] = (),
        open_end: tuple[str, ...] = (),
    ) -> None:
        self._splitter = splitter
        self._source_ids = source_ids
        self._start_id = start_id
        self._prompt = prompt
        self._tags = tags
        self._target_ids = {
            _token(piece): number
            for piece, number in target_ids.items()
            if piece not in ("<pad>", "<unk>")
        }
        self.tokens = {number: token for token, number in self._target_ids.items()}
        """What may be written, by id."""
        self.open_end = self.piece_ids([*open_end, "</s>"])
        """The ids that close a source which goes on."""

    @classmethod
    def of_t5(cls, folder: Path, config: Any, pair: Pair = DEFAULT_PAIR) -> Vocabulary:
        splitter = SentencePieceProcessor(model_file=str(folder / "spiece.model"))
        pieces = splitter.id_to_piece(list(range(len(splitter))))
        ids = {piece: number for number, piece in enumerate(pieces)}
        # The hundred marks for gaps follow the pieces, last first.
        gap = len(pieces) + 99
        source_ids = ids | {T5_OPEN_END[0]: gap} if gap < config.vocab_size else ids
        start_id = config.decoder_start_token_id
        return cls(splitter, source_ids, ids, start_id, t5_prompt(pair), open_end=T5_OPEN_END)

    @classmethod
    def of_marian(cls, folder: Path, config: Any, pair: Pair = DEFAULT_PAIR) -> Vocabulary:
        _check_marian_pair(folder, pair)
        splitter = SentencePieceProcessor(model_file=str(folder / "source.spm"))
        target = "vocab.json" if config.share_encoder_decoder_embeddings else "target_vocab.json"
        source_ids = json.loads((folder / "vocab.json").read_bytes())
        target_ids = json.loads((folder / target).read_bytes())
        # A model with several target languages is told which by a tag before the source.
        targets = [tag[1] for tag in map(_TARGET_TAG.fullmatch, source_ids) if tag]
        tags = (f">>{choose_code(pair.target, targets, 'the model')}<<",) if targets else ()
        return cls(splitter, source_ids, target_ids, config.decoder_start_token_id, tags=tags)

    def source_ids(self, text: str, *, goes_on: bool = False) -> list[int]:
        own = self._splitter.encode(self._prompt + text, out_type=str)
        ending = self.open_end if goes_on else self.piece_ids(["</s>"])
        return self.piece_ids([*self._tags, *own]) + ending

    def piece_ids(self, pieces: Sequence[str]) -> list[int]:
        unknown = self._source_ids["<unk>"]
        return [self._source_ids.get(piece, unknown) for piece in pieces]

    def split(self, text: str) -> tuple[str, ...]:
        """Cut target text into tokens, for models whose two languages share their pieces."""
        return tuple(map(_token, self._splitter.encode(text, out_type=str)))

    def target_ids(self, tokens: tuple[str, ...]) -> list[int]:
        return [self._start_id, *(self._target_ids[token] for token in tokens)]

    def has_token(self, token: str) -> bool:
        return token in self._target_ids

    def can_spell(self, text: str) -> bool:
        return all(piece in self._source_ids for piece in self._splitter.encode(text, out_type=str))


def _check_marian_pair(folder: Path, pair: Pair) -> None:
    stated = get_tokenizer_config(folder)
    for side, wanted in zip(("source", "target"), pair.codes, strict=True):
        # Longer codes, such as `gem` and `ROMANCE`, may name groups of languages.
        if len(known := stated.get(f"{side}_lang") or "") == 2 and primary(known) != wanted:
            raise SimtransError(
                f"the model's {side} language is {known}, not {wanted}; "
                f"pass --{side}-language {known}",
                "unsupported_language",
            )


def _token(piece: str) -> str:
    return END if piece == "</s>" else piece.replace("▁", " ")
