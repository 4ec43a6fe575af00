"""Between text, tokens and ids, for any tokenizer of transformers."""

import re
import sys
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer, MBartTokenizer
from transformers.utils import sentencepiece_model_pb2_new

from simtrans.translators.base import END
from simtrans.translators.pair import Pair, choose_code
from simtrans.translators.vocabulary import t5_prompt

# M2M100's __de__, mBART's de_DE and NLLB's deu_Latn.
_LANGUAGE_TOKEN = re.compile(r"__([a-z]{2,3})__|([a-z]{2,3}_[A-Z][A-Za-z]{1,3})")


def load_tokenizer(folder: Path) -> Any:
    # mBART comes with a SentencePiece file alone. sentencepiece 0.2.3 can parse that only under
    # protobuf 7, which Pipecat forbids, so transformers' own copy of the schema stands in.
    sys.modules.setdefault("sentencepiece.sentencepiece_model_pb2", sentencepiece_model_pb2_new)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    # Without its files, transformers makes a tokenizer that has only the special tokens.
    files = tokenizer.vocab_files_names.values()
    if files and not any((folder / file).exists() for file in files):
        raise FileNotFoundError(f"it lacks its tokenizer's files ({', '.join(files)})")
    return tokenizer


class Spelling:
    def __init__(self, name: str, tokenizer: Any, model: Any, pair: Pair) -> None:
        self._tokenizer = tokenizer
        ids: dict[str, int] = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
        matches = filter(None, map(_LANGUAGE_TOKEN.fullmatch, ids))
        languages = {match[1] or match[2]: ids[match[0]] for match in matches}
        if not hasattr(tokenizer, "src_lang"):
            languages = {}
        self._prompt = t5_prompt(pair) if model.config.model_type == "t5" else ""
        start = [model.generation_config.decoder_start_token_id]
        if languages:
            tokenizer.src_lang = choose_code(pair.source, languages, name)
            target = languages[choose_code(pair.target, languages, name)]
            # The first mBART starts from the language alone.
            start = [target] if isinstance(tokenizer, MBartTokenizer) else [*start, target]
        else:
            start.append(model.generation_config.forced_bos_token_id)
        self._start = [number for number in start if number is not None]
        special = {*tokenizer.all_special_ids, *languages.values()}
        self.tokens = self._texts({i: piece for piece, i in ids.items() if i not in special})
        """What may be written, by id."""
        self.tokens[tokenizer.eos_token_id] = END
        self.first_tokens = self.tokens
        """The same for a translation's first token, which BART writes without a space."""
        if not self.tokens.get(self._encode("a")[0], " ").startswith(" "):
            self.first_tokens = {i: " " + t for i, t in self.tokens.items() if t[:1].strip()}
        self._ids = {token: number for number, token in self.tokens.items()}
        self._first_ids = {token: number for number, token in self.first_tokens.items()}

    def source_ids(self, text: str) -> list[int]:
        return list(self._tokenizer(self._prompt + text).input_ids)

    def target_ids(self, tokens: tuple[str, ...]) -> tuple[int, ...]:
        first = [self._first_ids[token] for token in tokens[:1]]
        return (*self._start, *first, *(self._ids[token] for token in tokens[1:]))

    def can_spell(self, text: str) -> bool:
        return all(self.tokens.get(number) for number in self._encode(text))

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer(text, add_special_tokens=False).input_ids)

    def _texts(self, pieces: dict[int, str]) -> dict[int, str]:
        """Decode each piece behind another, since a text's first space is dropped."""
        join = self._tokenizer.convert_tokens_to_string
        anchor = pieces[self._encode("a")[-1]]
        edge = len(join([anchor]))
        numbers: dict[str, int] = {}
        for number, piece in sorted(pieces.items()):
            text = join([anchor, piece])[edge:] or piece.replace("▁", " ")
            if "\ufffd" not in text and text.isprintable():
                numbers.setdefault(text, number)
        return {number: text for text, number in numbers.items()}
