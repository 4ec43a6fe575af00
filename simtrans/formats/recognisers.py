"""Readers for the messages of Vosk, Deepgram, Amazon Transcribe, whisper_streaming and simtrans."""

import json
import re
from typing import Any

from simtrans.errors import SimtransError
from simtrans.formats.reader import Reader
from simtrans.messages import Hypothesis, Message, Settings, Words
from simtrans.v1.translator_pb2 import ClientMessage
from simtrans.wire import decode, from_json

_MAX_CARRIED_CHARACTERS = 2_000
# The command-line program puts the time of writing first; the server does not.
_WHISPER_LINE = re.compile(r"(?:\d+\.\d+ )?(-?\d+) (-?\d+)(?: (.*))?\s*")


class Vosk(Reader):
    name = "Vosk"

    def _convert(self, record: Any) -> list[Message] | None:
        match record:
            case {"partial": str(text)}:
                return [Hypothesis(text, False, "", *_span(record.get("partial_result")))]
            case {"text": str(text)}:
                return [Hypothesis(text, True, "", *_span(record.get("result")))]
            case {"alternatives": [best, *_]}:
                return self._convert(best)
        return None


class Deepgram(Reader):
    name = "Deepgram"

    def __init__(self) -> None:
        self._carried = Hypothesis()
        """Finals that fell short of the interim result before them."""
        self._last_word_start = 0.0

    def _convert(self, record: Any) -> list[Message] | None:
        match record:
            case {"channel": {"alternatives": [{"transcript": str()} as best, *_]}}:
                self._check_channel(record.get("channel_index", [0])[0])
                return [self._revise(record, best)]
            case {"type": "Metadata" | "SpeechStarted" | "UtteranceEnd"}:
                return []
            case {"type": "Error"}:
                raise SimtransError(f"Deepgram reports an error: {record.get('description')!r}")
        return None

    def _revise(self, record: Any, best: Any) -> Hypothesis:
        words = best.get("words")
        start, end = _span(words)
        text = f"{self._carried.text} {best['transcript']}".strip()
        start = self._carried.start_time if self._carried.text else start
        end = self._carried.end_time if end is None else end
        opened = Hypothesis(text, False, "", start, end)
        if not record.get("is_final", True):
            self._last_word_start = words[-1]["start"] if words else 0.0
            return opened
        # What the final leaves out comes again. It may be translated already, so the utterance
        # stays open.
        fell_short = end is not None and self._last_word_start >= end
        self._last_word_start = 0.0
        if fell_short and not record.get("speech_final") and len(text) < _MAX_CARRIED_CHARACTERS:
            self._carried = opened
            return opened
        self._carried = Hypothesis()
        return Hypothesis(text, True, "", start, end)


class Aws(Reader):
    name = "Amazon Transcribe"

    def _convert(self, record: Any) -> list[Message] | None:
        match record:
            case {"TranscriptResultStream": inner} | {"TranscriptEvent": inner}:
                return self._convert(inner)
            case {"Transcript": {"Results": list(results)}}:
                return [self._revise(result) for result in results if result["Alternatives"]]
            case {"Message": str(cause)}:
                raise SimtransError(f"Amazon Transcribe reports an error: {cause!r}")
        return None

    def _revise(self, result: Any) -> Hypothesis:
        self._check_channel(result.get("ChannelId"))
        return Hypothesis(
            result["Alternatives"][0]["Transcript"],
            not result["IsPartial"],
            result.get("ResultId", ""),
            result.get("StartTime"),
            result.get("EndTime"),
        )


class WhisperStreaming(Reader):
    name = "whisper_streaming"

    def _parse(self, record: str) -> Any:
        return _WHISPER_LINE.fullmatch(record.strip("\0"))

    def _opens_record(self, line: str) -> bool:
        return bool(self._parse(line))

    def _convert(self, record: Any) -> list[Message] | None:
        start, end = (max(0, int(milliseconds)) / 1000 for milliseconds in record.group(1, 2))
        return [Words(record[3] or "", start, end)]


class Protocol(Reader):
    """The websocket's own frames, for recognisers that have no reader."""

    name = "simtrans"

    def _convert(self, record: Any) -> list[Message] | None:
        message = decode(from_json(json.dumps(record), ClientMessage()))
        if isinstance(message, Settings):
            raise SimtransError("leave out `start`; the settings are options of the command")
        return [message]


def _span(words: Any) -> tuple[float | None, float | None]:
    return (words[0]["start"], words[-1]["end"]) if words else (None, None)
