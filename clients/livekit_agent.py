"""A LiveKit agent that translates a room's transcriptions as they are spoken.

SIMTRANS_SERVER=ws://127.0.0.1:8080 python clients/livekit_agent.py start
"""

import asyncio
import logging
import os
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from uuid import uuid4

from livekit import rtc
from livekit.agents import AgentServer, AutoSubscribe, JobContext, cli
from livekit.agents.types import ATTRIBUTE_TRANSCRIPTION_FINAL as FINAL
from livekit.agents.types import ATTRIBUTE_TRANSCRIPTION_SEGMENT_ID as SEGMENT
from livekit.agents.types import ATTRIBUTE_TRANSCRIPTION_TRACK_ID as TRACK
from livekit.agents.types import TOPIC_TRANSCRIPTION

from simtrans import Hypothesis, Stream, Update, connect
from simtrans.integrations.speakers import Speakers

TOPIC_TRANSLATION = "simtrans.translation"

logger = logging.getLogger("simtrans.livekit")


class RoomTranslator:
    """Publishes one text stream for each translated segment, in its speaker's name."""

    def __init__(self, room: rtc.Room, open_stream: Callable[[], Stream]) -> None:
        self._room = room
        self._speakers = Speakers(open_stream, self._publish, self._report)
        self._turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tracks: dict[str, str] = {}
        self._writers: dict[str, rtc.TextStreamWriter] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        room.register_text_stream_handler(TOPIC_TRANSCRIPTION, self._on_transcription)
        room.on("participant_disconnected", lambda left: self._speakers.leave(left.identity))

    async def finish(self) -> None:
        if self._tasks:
            # The stream of a speaker who is in mid-sentence may never close.
            await asyncio.wait(self._tasks, timeout=1)
        await self._speakers.finish()

    def _on_transcription(self, reader: rtc.TextStreamReader, speaker: str) -> None:
        task = asyncio.create_task(self._listen(reader, speaker))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _listen(self, reader: rtc.TextStreamReader, speaker: str) -> None:
        """A person's utterance is restated in stream after stream; an agent's grows in one."""
        async with self._turns[speaker]:
            attributes = reader.info.attributes or {}
            self._tracks[speaker] = attributes.get(TRACK, "")
            text, segment = "", attributes.get(SEGMENT, "")
            try:
                async for chunk in reader:
                    text += chunk
                    self._speakers.send(speaker, Hypothesis(text, False, segment))
            except rtc.StreamError as error:
                logger.warning("a transcription broke off: %s", error)
            # The stream's end may change its attributes.
            if (reader.info.attributes or {}).get(FINAL) == "true":
                self._speakers.send(speaker, Hypothesis(text, True, segment))

    async def _publish(self, speaker: str, update: Update) -> None:
        text = update.text
        if text and speaker not in self._writers:
            text = text.lstrip()
            self._writers[speaker] = await self._room.local_participant.stream_text(
                topic=TOPIC_TRANSLATION,
                sender_identity=speaker,
                attributes={SEGMENT: uuid4().hex, TRACK: self._tracks[speaker], FINAL: "false"},
            )
        if text:
            await self._writers[speaker].write(text)
        if update.segment_end:
            await self._close_segment(speaker)

    async def _report(self, speaker: str, fault: Exception) -> None:
        logger.error("translation failed: %s", fault)
        await self._close_segment(speaker)

    async def _close_segment(self, speaker: str) -> None:
        if writer := self._writers.pop(speaker, None):
            await writer.aclose(attributes={FINAL: "true"})


server = AgentServer()


# Unnamed, it would share the rooms out with the agent that transcribes them.
@server.rtc_session(agent_name="simtrans")
async def translate_room(context: JobContext) -> None:
    address = os.environ.get("SIMTRANS_SERVER", "ws://127.0.0.1:8080")
    translator = RoomTranslator(context.room, partial(connect, address))
    context.add_shutdown_callback(translator.finish)
    await context.connect(auto_subscribe=AutoSubscribe.SUBSCRIBE_NONE)


if __name__ == "__main__":
    cli.run_app(server)
