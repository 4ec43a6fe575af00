"""From the user's name for a translator to the translator."""

from collections.abc import Callable
from typing import Any

import torch

from simtrans.translators.base import Translator
from simtrans.translators.function import import_function, wrap_function
from simtrans.translators.libretranslate import connect_libretranslate
from simtrans.translators.open_end import OpenEnd, takes_no_open_end
from simtrans.translators.openai import connect_openai
from simtrans.translators.pair import Pair


def load_translator(
    name: str | Callable[..., Any] | None,
    device: torch.device,
    source: str = "de",
    target: str = "en",
    open_end: OpenEnd | None = None,
) -> Translator:
    pair = Pair(source, target)
    if callable(name):
        label = f"python:{getattr(name, '__name__', 'function')}"
        translator: Translator = wrap_function(label, name, pair)
    else:
        match (name or "").partition(":"):
            case ("python", ":", address):
                translator = wrap_function(f"python:{address}", import_function(address), pair)
            case ("libretranslate", _, address):
                translator = connect_libretranslate(address, pair)
            case ("openai", _, address):
                translator = connect_openai(address, pair)
            case _:
                return _load_model(name, device, pair, open_end)
    if open_end:
        raise takes_no_open_end(translator.name)
    return translator


def _load_model(
    name: str | None, device: torch.device, pair: Pair, open_end: OpenEnd | None
) -> Translator:
    # transformers takes seconds to import, which a text-only translator need not wait for.
    from simtrans.translators.checkpoint import load_checkpoint
    from simtrans.translators.hub import find_default, find_model

    name, folder = find_default(pair) if name is None else (name, find_model(name))
    return load_checkpoint(name, folder, device, pair=pair, open_end=open_end)
