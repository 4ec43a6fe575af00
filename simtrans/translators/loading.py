"""From the user's name for a translator to the translator."""

from collections.abc import Callable
from pkgutil import resolve_name

import torch

from simtrans.errors import SimtransError
from simtrans.translators.base import Translator
from simtrans.translators.text import TextTranslator


def load_translator(name: str | Callable[[str], str] | None, device: torch.device) -> Translator:
    if callable(name):
        return TextTranslator(f"python:{getattr(name, '__name__', 'function')}", name)
    if name is None:
        return _load_model(None, device)
    kind, _, address = name.partition(":")
    if kind in ("libretranslate", "openai"):
        raise SimtransError(
            f"{kind}: translators are not supported yet; wrap the service as python:module:function"
        )
    if kind != "python":
        return _load_model(name, device)
    try:
        function = resolve_name(address)
    except (ImportError, AttributeError, ValueError) as error:
        raise SimtransError(f"cannot load the translator {name}: {error}", "not_found") from error
    if not callable(function):
        raise SimtransError(f"the translator {name} must have the form python:module:function")
    return TextTranslator(name, function)


def _load_model(name: str | None, device: torch.device) -> Translator:
    # transformers takes seconds to import, which a text-only translator need not wait for.
    from simtrans.translators.checkpoint import load_checkpoint
    from simtrans.translators.hub import find_default, find_model

    name, folder = find_default() if name is None else (name, find_model(name))
    return load_checkpoint(name, folder, device)
