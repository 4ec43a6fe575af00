"""simtrans serve"""

import asyncio
from argparse import Namespace
from typing import TYPE_CHECKING

from simtrans.cli.options import Commands, add_model_options, load_interpreter
from simtrans.translators.text import TextTranslator

if TYPE_CHECKING:
    from simtrans.engine import Engine


def register(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="serve gRPC and the websocket")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", type=int, default=8080, help="default: %(default)s")
    parser.add_argument("--grpc-port", type=int, default=50051, help="default: %(default)s")
    add_model_options(parser)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    from simtrans.server.serve import serve

    def load_engine() -> "Engine":
        interpreter = load_interpreter(arguments)
        # A user's function may cost money, and has no kernels to warm.
        if not isinstance(interpreter.engine.translator, TextTranslator):
            list(interpreter.translate("Wir sind jetzt bereit."))
        return interpreter.engine

    asyncio.run(serve(load_engine, arguments.host, arguments.port, arguments.grpc_port))
