"""A blocking websocket whose traffic all runs on one background thread.

websockets' own blocking client reads and writes from two threads, which over TLS can hang.
"""

import asyncio
import os
from collections.abc import Coroutine
from functools import cache
from threading import Thread
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from simtrans.address import Address


class Websocket:
    def __init__(self, address: Address, route: str, **query: str | int) -> None:
        async def open_connection() -> ClientConnection:
            return await connect(
                address.url("ws", route, **query),
                ssl=address.tls(),
                additional_headers=address.headers,
                compression=None,
                max_size=None,
                max_queue=None,
            )

        self._loop = _background_loop(os.getpid())
        self._connection = self._wait_for(open_connection())

    def send(self, frame: str) -> None:
        self._wait_for(self._connection.send(frame))

    def recv(self) -> str | bytes:
        return self._wait_for(self._connection.recv())

    def close(self) -> None:
        self._wait_for(self._connection.close())

    def _wait_for[Result](self, work: Coroutine[Any, Any, Result]) -> Result:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            # After Ctrl-C, nobody would take the frame.
            future.cancel()


@cache
def _background_loop(_process: int) -> asyncio.AbstractEventLoop:
    """A forked process needs one of its own."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="simtrans-websockets", daemon=True).start()
    return loop
