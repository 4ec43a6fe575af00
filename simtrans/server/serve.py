"""Starts and stops both transports around one engine."""

import asyncio
import socket
from collections.abc import Callable

import uvicorn

from simtrans.engine import Engine
from simtrans.errors import SimtransError
from simtrans.server import rpc
from simtrans.server.runner import Runner
from simtrans.server.web import create_app
from simtrans.wire import MAX_FRAME_BYTES, WEBSOCKET_PATH

SHUTDOWN_SECONDS = 2


async def serve(load_engine: Callable[[], Engine], host: str, port: int, grpc_port: int) -> None:
    """Serve until a signal comes. Ports are bound first, so that a taken one is told at once."""
    family, authority = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    rpc_server = rpc.create_server()
    try:
        listener = socket.create_server((host, port), family=family)
        grpc_port = rpc_server.add_insecure_port(f"{authority}:{grpc_port}")
    except (OSError, OverflowError, RuntimeError) as error:
        raise SimtransError(f"cannot listen on {host}: {error}", "unavailable") from error
    # Inherited by each connection; without it a short update can wait 40 ms for the last one's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    engine = load_engine()
    runner = Runner(engine)
    config = uvicorn.Config(
        create_app(runner),
        ws="websockets-sansio",
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        lifespan="off",
        log_level="warning",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    await rpc.add_services(rpc_server, runner)
    await rpc_server.start()
    address = f"{authority}:{listener.getsockname()[1]}"
    print(
        f"simtrans is ready, with {engine.translator.name}",
        f"  page       http://{address}/",
        f"  websocket  ws://{address}{WEBSOCKET_PATH}",
        f"  gRPC       grpc://{authority}:{grpc_port}",
        sep="\n",
        flush=True,
    )
    try:
        await uvicorn.Server(config).serve([listener])
    finally:
        await asyncio.shield(asyncio.gather(rpc_server.stop(SHUTDOWN_SECONDS), runner.stop()))
