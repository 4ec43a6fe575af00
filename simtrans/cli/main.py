"""The entry point. Each command imports its heavy parts only when it runs."""

import logging
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper

from simtrans.cli import eval, relay, score, serve, train, translate
from simtrans.errors import SimtransError


def main(argv: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(prog="simtrans", description="Simultaneous translation.")
    parser.add_argument("--version", action="version", version=version("simtrans"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (serve, translate, relay, eval, score, train):
        command.register(commands)
    arguments = parser.parse_args(argv)
    logging.basicConfig(format="simtrans: %(message)s")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments.run(arguments)
    except KeyboardInterrupt, BrokenPipeError:
        return 130
    except (SimtransError, OSError) as error:
        print(f"simtrans: {error}", file=sys.stderr)
        return 1
    return 0
