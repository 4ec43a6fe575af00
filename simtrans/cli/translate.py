"""simtrans translate"""

from argparse import Namespace
from pathlib import Path

from simtrans.cli.options import (
    Commands,
    add_model_options,
    add_server_option,
    check_server_option,
    load_interpreter,
)
from simtrans.client import connect
from simtrans.messages import POLICIES, Settings
from simtrans.stream import Stream
from simtrans.textfiles import read_lines


def register(commands: Commands) -> None:
    parser = commands.add_parser("translate", help="translate lines, printing words as they commit")
    parser.add_argument("file", nargs="?", type=Path, help="default: standard input")
    parser.add_argument("--policy", choices=POLICIES, default="learned")
    parser.add_argument("--lag", type=float, metavar="N", help="source words to run behind")
    add_server_option(parser)
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    # Faults in the arguments are told before the model loads.
    check_server_option(arguments)
    Settings(policy=arguments.policy, lag=arguments.lag)
    if arguments.file:
        arguments.file.stat()
    with _open_stream(arguments) as stream:
        for line in read_lines(arguments.file):
            for number, text in enumerate(stream.translate(line)):
                print(text if number else text.lstrip(), end="", flush=True)
            print(flush=True)


def _open_stream(arguments: Namespace) -> Stream:
    if arguments.server:
        return connect(arguments.server, arguments.policy, arguments.lag)
    return load_interpreter(arguments).open(arguments.policy, arguments.lag)
