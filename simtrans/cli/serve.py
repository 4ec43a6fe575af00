"""simtrans serve"""

import asyncio
import atexit
import gc
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from simtrans.cli.options import (
    MODEL_OPTIONS,
    Commands,
    add_model_options,
    chosen_pair,
    load_interpreter,
    positive_integer,
)
from simtrans.errors import SimtransError
from simtrans.server.config import Config, Limits

if TYPE_CHECKING:
    from simtrans.engine import Engine


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "serve",
        help="serve the page, the websocket and gRPC",
        epilog="Each option can also be set in the environment: --grpc-port as SIMTRANS_GRPC_PORT.",
    )
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="default: %(default)s; beyond loopback, with a token")
    add("--port", type=_port, default=8080, help="default: %(default)s")
    add("--grpc-port", type=_port, default=50051, help="default: %(default)s")
    add(
        "--drain-seconds",
        type=int,
        default=20,
        metavar="N",
        help="how long open sessions may go on after SIGTERM (default: %(default)s)",
    )
    add("--log-format", type=_log_format, default="text", metavar="{text,json}")
    add = parser.add_argument_group("access").add_argument
    add("--token", type=str.strip, default="", help="the secret that clients must send")
    add(
        "--allow-origin",
        type=_origins,
        default=[],
        metavar="URLS",
        help="other sites whose pages may use the server, separated by commas",
    )
    add("--tls-cert", type=Path, metavar="FILE", help="a PEM certificate chain, for both ports")
    add("--tls-key", type=Path, metavar="FILE")
    add = parser.add_argument_group("limits").add_argument
    for limit in fields(Limits):
        add(
            "--" + limit.name.replace("_", "-"),
            type=positive_integer,
            default=limit.default,
            metavar="N",
            help=f"{limit.metadata['help']} (default: %(default)s)",
        )
    add_model_options(parser)
    parser.add_argument(
        "--also",
        type=_further_pairs,
        default=[],
        metavar="PAIRS",
        help="further pairs, separated by commas: fr:en, or fr:en=T with a translator",
    )
    _take_defaults_from_environment(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from simtrans.server.logs import configure_logs
    from simtrans.server.serve import serve

    pairs = [arguments, *(Namespace(device=arguments.device, **own) for own in arguments.also)]
    codes = [chosen_pair(options).codes for options in pairs]
    if doubled := [pair for pair in codes if codes.count(pair) > 1]:
        raise SimtransError(f"the pair {':'.join(doubled[0])} is named twice")
    given = vars(arguments)
    given["limits"] = Limits(**{limit.name: given[limit.name] for limit in fields(Limits)})
    config = Config(**{setting.name: given[setting.name] for setting in fields(Config)})
    configure_logs(arguments.log_format)
    asyncio.run(serve(lambda: _load_engine(pairs), config))


def _load_engine(pairs: list[Namespace]) -> Engine:
    # The libraries and models are millions of lasting objects. Searching them for garbage would
    # slow the start, and later pause every session.
    gc.disable()
    from simtrans.engine import Engine
    from simtrans.translators.calls import CallingTranslator

    interpreters = [load_interpreter(options) for options in pairs]
    for interpreter in interpreters:
        # A user's function may cost money, and has no kernels to warm.
        if not isinstance(interpreter.direction.translator, CallingTranslator):
            list(interpreter.translate("Wir sind jetzt bereit."))
    gc.collect()
    gc.freeze()
    # Extensions such as triton report at exit what was never freed.
    atexit.register(gc.unfreeze)
    gc.enable()
    return Engine(*(interpreter.direction for interpreter in interpreters))


def _further_pairs(text: str) -> list[dict[str, str | None]]:
    """Each pair's model options. None is taken over, since a model may know one pair only."""
    pairs = []
    for entry in text.split(","):
        if not (match := re.fullmatch(r"([\w-]+):([\w-]+)(?:=(.+))?", entry.strip())):
            raise ArgumentTypeError(f"{entry!r} is no pair such as fr:en or fr:en=TRANSLATOR")
        names = "source_language", "target_language", *MODEL_OPTIONS
        pairs.append(dict(zip_longest(names, match.groups())))
    return pairs


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"{text!r} is no port from 0 to 65535")
    return int(text)


def _log_format(text: str) -> str:
    # argparse checks `choices` only for flags, and this may come from the environment.
    if text not in ("text", "json"):
        raise ArgumentTypeError(f"{text!r} is neither text nor json")
    return text


def _origins(text: str) -> list[str]:
    return [origin.lower().rstrip("/") for origin in text.replace(",", " ").split()]


def _take_defaults_from_environment(parser: ArgumentParser) -> None:
    for name in vars(parser.parse_args([])):
        if value := os.environ.get(f"SIMTRANS_{name.upper()}"):
            parser.set_defaults(**{name: value})
