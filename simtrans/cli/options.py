"""Options that several commands share."""

import atexit
import sys
from argparse import (
    ArgumentParser,
    ArgumentTypeError,
    Namespace,
    _ActionsContainer,
    _SubParsersAction,
)
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from simtrans.errors import SimtransError

if TYPE_CHECKING:
    from simtrans.interpreter import Interpreter
    from simtrans.translators.calls import Usage
    from simtrans.translators.pair import Pair

type Commands = _SubParsersAction[ArgumentParser]

MODEL_OPTIONS = ("translator", "predictor", "policy_file", "open_end")


def add_translator_options(
    parser: ArgumentParser, *, source_is_file: bool = False
) -> _ActionsContainer:
    group = parser.add_argument_group("models")
    for side, default in (("source", "de"), ("target", "en")):
        flags = [f"--{side}-language", *([] if source_is_file else [f"--{side}"])]
        group.add_argument(*flags, default="", metavar="CODE", help=f"default: {default}")
    group.add_argument(
        "--translator",
        metavar="T",
        help="a hub name, a folder, libretranslate:URL, openai:URL or python:module:function "
        "(default: Helsinki-NLP/opus-mt-de-en, or else google/flan-t5-base)",
    )
    add_device_option(group)
    return group


def add_model_options(parser: ArgumentParser, *, source_is_file: bool = False) -> None:
    group = add_translator_options(parser, source_is_file=source_is_file)
    group.add_argument("--predictor", type=Path, metavar="PATH", help="from `train predictor`")
    group.add_argument("--policy-file", type=Path, metavar="FILE", help="from `train policy`")
    group.add_argument("--open-end", type=Path, metavar="FILE", help="from `train open-end`")


def add_device_option(options: _ActionsContainer) -> None:
    options.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")


def add_server_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--server", metavar="URL", help="use a running server: ws://host:8080 or grpc://host:50051"
    )


def check_server_option(arguments: Namespace) -> None:
    if arguments.server and any(getattr(arguments, name) for name in MODEL_OPTIONS):
        raise SimtransError("with --server, the models are the server's; leave out their options")


def chosen_pair(arguments: Namespace) -> Pair:
    from simtrans.translators.pair import DEFAULT_PAIR, Pair

    return Pair(
        arguments.source_language or DEFAULT_PAIR.source,
        arguments.target_language or DEFAULT_PAIR.target,
    )


def load_interpreter(arguments: Namespace) -> Interpreter:
    from simtrans.interpreter import Interpreter
    from simtrans.translators.calls import CallingTranslator

    pair = chosen_pair(arguments)
    interpreter = Interpreter(
        arguments.translator,
        source=pair.source,
        target=pair.target,
        device=arguments.device,
        policy_file=arguments.policy_file,
        predictor=arguments.predictor,
        open_end=arguments.open_end,
    )
    if isinstance(translator := interpreter.engine.translator, CallingTranslator):
        atexit.register(_tell_usage, translator.name, translator.usage, sys.stderr)
    return interpreter


def _tell_usage(name: str, usage: Usage, stream: TextIO) -> None:
    if usage.answered and not stream.closed:
        print(f"simtrans: {name}: {usage}", file=stream)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
