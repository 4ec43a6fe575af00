"""From a model's folder to a translator: our own loop where it fits, or else transformers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers

from simtrans.errors import SimtransError
from simtrans.translators.base import Translator
from simtrans.translators.cache import EXACT, RECENT, Refresh
from simtrans.translators.int8 import quantize
from simtrans.translators.linear import Packer, Precision, fastest_precision, pack_linear
from simtrans.translators.marian import convert_marian
from simtrans.translators.neural import NeuralTranslator
from simtrans.translators.open_end import OpenEnd, shipped_open_end, takes_no_open_end
from simtrans.translators.pair import DEFAULT_PAIR, Pair
from simtrans.translators.seq2seq import Seq2SeqTranslator
from simtrans.translators.spelling import Spelling, load_tokenizer
from simtrans.translators.t5 import convert_t5
from simtrans.translators.transformer import Transformer
from simtrans.translators.vocabulary import Vocabulary


@dataclass(frozen=True)
class _Family:
    convert: Callable[[Any, Packer], Transformer]
    vocabulary: Callable[[Path, Any, Pair], Vocabulary]
    pieces_file: str
    approximate: bool
    """Whether int8 and reused state have been checked on real weights."""


_FAMILIES = {
    "t5": _Family(convert_t5, Vocabulary.of_t5, "spiece.model", approximate=True),
    "marian": _Family(convert_marian, Vocabulary.of_marian, "source.spm", approximate=False),
}


def load_checkpoint(
    name: str,
    folder: Path,
    device: torch.device,
    precision: Precision | None = None,
    refresh: Refresh | None = None,
    pair: Pair = DEFAULT_PAIR,
    open_end: OpenEnd | None = None,
) -> Translator:
    """Load a model; by default with every short cut that is safe for its family."""
    model, vocabulary = read_checkpoint(name, folder, device, pair)
    if isinstance(vocabulary, Spelling):
        if open_end:
            raise takes_no_open_end(name)
        return Seq2SeqTranslator(name, model, vocabulary)
    if open_end and not open_end.fits(model, pair):
        raise SimtransError(
            f"the open end was learned for another model or pair than {name}, "
            + " to ".join(pair.names)
        )
    if learned := open_end or shipped_open_end(model, pair):
        vocabulary.open_end = learned.append_to(model)
        # Scores and checkpoints know a translator by its name.
        name += "+" + learned.digest
    family = _FAMILIES[model.config.model_type]
    convert = partial(family.convert, model)
    precision = precision or fastest_precision(device, allow_int8=family.approximate)
    if precision == "int8":
        transformer = quantize(convert, vocabulary)
    else:
        transformer = convert(partial(pack_linear, precision=precision))
    refresh = refresh or (RECENT if family.approximate else EXACT)
    return NeuralTranslator(name, transformer, vocabulary, refresh)


def read_checkpoint(
    name: str, folder: Path, device: torch.device, pair: Pair
) -> tuple[Any, Vocabulary | Spelling]:
    """The model of transformers, with a `Vocabulary` if our own loop can run it."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(folder)
        if not config.is_encoder_decoder:
            raise SimtransError(
                f"{name} is a {config.model_type} model, not a sequence-to-sequence one; "
                "a language model can be served and given as openai:URL"
            )
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.float32)
        model.requires_grad_(False).to(device)
        family = _FAMILIES.get(config.model_type)
        if not family or not (folder / family.pieces_file).exists():
            return model, Spelling(name, load_tokenizer(folder), model, pair)
        return model, family.vocabulary(folder, config, pair)
    except SimtransError:
        raise
    except Exception as error:  # transformers has no common base for a missing or damaged file.
        raise SimtransError(f"cannot load the translator {name}: {error}") from error
