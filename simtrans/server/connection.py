"""One client, whatever the transport."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from simtrans.v1.translator_pb2 import ClientMessage, ServerMessage


@dataclass
class Connection:
    """`receive` and `send` raise `ConnectionError` once the client is gone."""

    receive: Callable[[], Awaitable[ClientMessage | None]]
    """Gives `None` at the end of the input, and raises `SimtransError` at a malformed message."""
    send: Callable[[ServerMessage], Awaitable[None]]
    token: str = field(repr=False)
    room_key: str = field(default="", repr=False)
    on_hang_up: Callable[[], None] = lambda: None
    gone: bool = False

    async def say(self, message: ServerMessage, patience: float) -> None:
        if self.gone:
            return
        try:
            async with asyncio.timeout(patience):
                await self.send(message)
        except ConnectionError, TimeoutError:
            self.hang_up()

    def hang_up(self) -> None:
        if not self.gone:
            self.gone = True
            self.on_hang_up()
