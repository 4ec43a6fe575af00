"""A live session for each speaker, for frameworks that run on asyncio."""

import asyncio
from collections.abc import Awaitable, Callable
from queue import SimpleQueue
from threading import Event, Thread

from simtrans.messages import End, Message, Update
from simtrans.stream import Stream


class Speakers:
    """Call it on the event loop. A speaker's session opens with the first message.

    `on_update` and `on_fault` get the speaker's name first, and one speaker's calls come in order.
    After a fault, the speaker's next message opens a new session.
    """

    def __init__(
        self,
        open_stream: Callable[[], Stream],
        on_update: Callable[[str, Update], Awaitable[None]],
        on_fault: Callable[[str, Exception], Awaitable[None]],
    ) -> None:
        self._open_stream = open_stream
        self._on_update = on_update
        self._on_fault = on_fault
        self._inboxes: dict[str, SimpleQueue[Message]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def send(self, speaker: str, message: Message) -> None:
        """Never waits."""
        if speaker not in self._inboxes:
            inbox = self._inboxes[speaker] = SimpleQueue()
            task = asyncio.create_task(self._deliver(speaker, inbox))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._inboxes[speaker].put(message)

    def leave(self, speaker: str) -> None:
        """The speaker's last words are still translated."""
        if inbox := self._inboxes.pop(speaker, None):
            inbox.put(End())

    async def finish(self) -> None:
        """Wait until everybody's last words are translated."""
        for speaker in list(self._inboxes):
            self.leave(speaker)
        await asyncio.gather(*self._tasks)

    async def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._inboxes.clear()

    async def _deliver(self, speaker: str, inbox: SimpleQueue[Message]) -> None:
        events: asyncio.Queue[Update | Exception | None] = asyncio.Queue()
        loop, abandoned = asyncio.get_running_loop(), Event()

        def tell(event: Update | Exception | None) -> None:
            if not abandoned.is_set():
                loop.call_soon_threadsafe(events.put_nowait, event)

        def translate() -> None:
            try:
                with self._open_stream() as stream:
                    for update in stream.feed(iter(inbox.get, None)):
                        tell(update)
            except Exception as fault:
                tell(fault)
            else:
                tell(None)

        # The loop's own pool is too small for threads that last as long as a meeting.
        Thread(target=translate, name="simtrans-speaker", daemon=True).start()
        try:
            while isinstance(event := await events.get(), Update):
                await self._on_update(speaker, event)
        except Exception as fault:
            event = fault
        finally:
            abandoned.set()
            if self._inboxes.get(speaker) is inbox:
                self.leave(speaker)
        if event:
            await self._on_fault(speaker, event)
