"""Starts and stops both transports around one engine."""

import asyncio
import logging
import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

import uvicorn

from simtrans.server.config import Config
from simtrans.server.ports import bind
from simtrans.server.runner import Runner
from simtrans.server.service import Service
from simtrans.server.sockets import BoundedProtocol
from simtrans.server.web import HEADERS, create_app
from simtrans.wire import MAX_FRAME_BYTES, WEBSOCKET_PATH

if TYPE_CHECKING:
    from simtrans.engine import Engine

LAST_WORDS_SECONDS = 5
CLOSING_SECONDS = 2
SWEEP_SECONDS = 60

logger = logging.getLogger(__name__)


class _WebServer(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


async def serve(load_engine: Callable[[], Engine], config: Config) -> None:
    """Serve until a signal comes. Ports are bound first, so that a taken one is told at once."""
    signals: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    listener, rpc = bind(config)
    runner = Runner(load_engine)
    service = Service(config, runner)
    web = _WebServer(_web_config(service))
    await rpc.start(service)
    serving = asyncio.create_task(web.serve([listener]))
    signalled = asyncio.create_task(signals.get())
    try:
        await _first(asyncio.shield(runner.loaded), asyncio.shield(signalled))
        if runner.loaded.done():
            translator = runner.loaded.result()[0].translator.name
            await rpc.set_health(True)
            _announce(translator, config, listener.getsockname()[1], rpc.port)
            while not (signalled.done() or runner.died.is_set()):
                await _first(asyncio.shield(signalled), runner.died.wait(), timeout=SWEEP_SECONDS)
                service.rooms.forget_old()
            await rpc.set_health(False)
            patience = config.drain_seconds if await signalled == signal.SIGTERM else 0
            await _drain(service, signals, patience)
    finally:
        web.should_exit = True
        await asyncio.gather(serving, rpc.server.stop(CLOSING_SECONDS))
    if not await runner.stop(CLOSING_SECONDS):
        # Python would abort if it shut down around a thread that is inside torch.
        os._exit(128 + signalled.result())


async def _drain(service: Service, signals: asyncio.Queue[int], patience: float) -> None:
    """Let the open sessions finish. Each further signal cuts a wait short."""
    service.draining = True
    logger.info("draining", extra={"sessions": len(service.tasks), "seconds": patience})
    for seconds in (patience, LAST_WORDS_SECONDS):
        if service.tasks:
            await _first(asyncio.wait(set(service.tasks)), signals.get(), timeout=seconds)
        service.dismiss_all()


async def _first(*awaitables: Awaitable[object], timeout: float | None = None) -> None:
    futures = [asyncio.ensure_future(awaitable) for awaitable in awaitables]
    await asyncio.wait(futures, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
    for future in futures:
        future.cancel()


def _web_config(service: Service) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(service),
        ws=BoundedProtocol,
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        headers=HEADERS,
        ssl_certfile=service.config.tls_cert,
        ssl_keyfile=service.config.tls_key,
        lifespan="off",
        # Addresses hold tokens and keys, and uvicorn logs them below this level.
        log_level="warning",
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )


def _announce(translator: str, config: Config, port: int, grpc_port: int) -> None:
    secure = "s" if config.tls_cert else ""
    print(
        f"simtrans is ready, with {translator}",
        f"  page       http{secure}://{config.authority}:{port}/",
        f"  websocket  ws{secure}://{config.authority}:{port}{WEBSOCKET_PATH}",
        f"  gRPC       grpc{secure}://{config.authority}:{grpc_port}",
        sep="\n",
        flush=True,
    )
