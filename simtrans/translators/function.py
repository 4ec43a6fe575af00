"""A user's Python function as the translator."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import signature
from pkgutil import resolve_name
from typing import Any

from simtrans.errors import SimtransError
from simtrans.translators.keys import redact
from simtrans.translators.pair import Pair
from simtrans.translators.text import TextTranslator


def import_function(address: str) -> Callable[..., Any]:
    try:
        function: object = resolve_name(address)
    # Importing runs the user's code, which may miss a key or exit.
    except (Exception, SystemExit) as error:
        message = redact(f"cannot load the translator python:{address}: {error!r}")
        raise SimtransError(message, "not_found") from error
    if not callable(function):
        raise SimtransError(
            f"the translator python:{address} must have the form python:module:function"
        )
    return function


def wrap_function(name: str, function: Callable[..., Any], pair: Pair) -> TextTranslator:
    batched = getattr(function, "batched", False) is True
    with suppress(ValueError):  # Some built-in functions have no signature.
        _text, *others = signature(function).parameters
        if {"source", "target"} <= set(others):
            source, target = pair.codes
            function = partial(function, source=source, target=target)
    return TextTranslator(name, function, pair.target, batched=batched)
