"""LiveKit's own transcription writer and room, with the network between them left out."""

import asyncio
from types import SimpleNamespace
from unittest.mock import create_autospec

import pytest
from livekit import rtc
from livekit.agents.voice.room_io._output import _ParticipantStreamTranscriptionOutput


class LoopbackStream:
    """Both ends of a text stream. The real ones need a LiveKit server."""

    def __init__(self, topic, sender, attributes):
        self.info = rtc.TextStreamInfo("id", "text/plain", topic, 0, None, dict(attributes), [])
        self.sender, self.text = sender, ""
        self._chunks = asyncio.Queue()
        self.writer = create_autospec(rtc.TextStreamWriter, instance=True)
        self.writer.write.side_effect = self._write
        self.writer.aclose.side_effect = self._close

    async def __aiter__(self):
        while isinstance(chunk := await self._chunks.get(), str):
            yield chunk

    def _write(self, text):
        self.text += text
        self._chunks.put_nowait(text)

    def _close(self, attributes=None):
        self.info.attributes |= attributes or {}
        self._chunks.put_nowait(None)


class LoopbackRoom(rtc.Room):
    def __init__(self):
        super().__init__()
        self.streams = asyncio.Queue()
        self._local_participant = create_autospec(rtc.LocalParticipant, instance=True)
        self._local_participant.stream_text.side_effect = self._open

    def isconnected(self):
        return True

    def _open(self, topic, sender_identity, attributes):
        stream = LoopbackStream(topic, sender_identity, attributes)
        if handler := self._text_stream_handlers.get(topic):
            handler(stream, sender_identity)
        else:
            self.streams.put_nowait(stream)
        return stream.writer


@pytest.mark.parametrize(
    ("is_delta_stream", "texts"),
    [
        (False, ["Wir brauchen ein Rat", "Wir brauchen ein Rathaus. Danke."]),
        (True, ["Wir brauchen ein Rat", "haus. Danke."]),
    ],
    ids=["person", "agent"],
)
def test_each_segment_is_published_once(load_client, shouting, is_delta_stream, texts):
    async def meeting():
        room = LoopbackRoom()
        translator = load_client("livekit_agent").RoomTranslator(room, shouting.open)
        transcriber = _ParticipantStreamTranscriptionOutput(
            room, is_delta_stream=is_delta_stream, participant="podium", track="TR_1"
        )
        for text in texts:
            await transcriber.capture_text(text)
        transcriber.flush()
        await transcriber.aclose()
        await translator.finish()
        return [room.streams.get_nowait() for _ in range(room.streams.qsize())]

    first, second = asyncio.run(meeting())
    assert (first.text, second.text) == ("WIR BRAUCHEN EIN RATHAUS.", "DANKE.")
    assert (first.sender, first.info.topic) == ("podium", "simtrans.translation")
    assert first.info.attributes.pop("lk.segment_id") != second.info.attributes["lk.segment_id"]
    assert first.info.attributes == {
        "lk.transcribed_track_id": "TR_1",
        "lk.transcription_final": "true",
    }


def test_the_words_of_a_speaker_who_leaves_are_published(load_client, shouting):
    async def meeting():
        room = LoopbackRoom()
        translator = load_client("livekit_agent").RoomTranslator(room, shouting.open)
        transcriber = _ParticipantStreamTranscriptionOutput(
            room, is_delta_stream=False, participant="podium", track="TR_1"
        )
        await transcriber.capture_text("Ja, bis")
        await asyncio.sleep(0)
        room.emit("participant_disconnected", SimpleNamespace(identity="podium"))
        assert "".join([chunk async for chunk in await room.streams.get()]) == "JA, BIS"
        await translator.finish()

    asyncio.run(meeting())
