"""A Pipecat frame processor: transcriptions in, early translations out."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from pipecat.frames.frames import (
    CancelFrame,
    EndFrame,
    Frame,
    InterimTranscriptionFrame,
    StopFrame,
    TranscriptionFrame,
    TranslationFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.transcriptions.language import Language
from pipecat.utils.time import time_now_iso8601

from simtrans.errors import SimtransError
from simtrans.integrations.speakers import Speakers
from simtrans.messages import Hypothesis, Update
from simtrans.stream import Stream


class SimtransProcessor(FrameProcessor):
    """Put it after the speech-to-text service. Every frame is passed on.

    `open_stream` opens a session, once for each `user_id`. A `TranslationFrame` holds newly
    committed text with its own spaces, or with `whole_segments` a finished segment.
    """

    def __init__(
        self,
        open_stream: Callable[[], Stream],
        *,
        whole_segments: bool = False,
        language: Language = Language.EN,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._speakers = Speakers(open_stream, self._push_update, self._push_fault)
        self._whole_segments = whole_segments
        self._language = language
        self._unsent: dict[str, str] = defaultdict(str)

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, EndFrame | StopFrame):
            await self._speakers.finish()
        elif isinstance(frame, CancelFrame):
            await self._speakers.cancel()
        elif isinstance(frame, TranscriptionFrame | InterimTranscriptionFrame):
            try:
                final = isinstance(frame, TranscriptionFrame)
                self._speakers.send(frame.user_id, Hypothesis(frame.text, final))
            except SimtransError as fault:
                await self.push_error(f"simtrans: {fault}", fault)
        await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        await self._speakers.cancel()
        await super().cleanup()

    def leave(self, user_id: str) -> None:
        """Write the rest of a participant's speech, and free the session."""
        self._speakers.leave(user_id)

    async def _push_update(self, user_id: str, update: Update) -> None:
        self._unsent[user_id] += update.text
        if update.segment_end or not self._whole_segments:
            await self._push_unsent(user_id)

    async def _push_fault(self, user_id: str, fault: Exception) -> None:
        await self._push_unsent(user_id)
        await self.push_error(f"simtrans: {fault}", fault)

    async def _push_unsent(self, user_id: str) -> None:
        text = self._unsent.pop(user_id, "")
        if not text:
            return
        frame = TranslationFrame(
            text.strip() if self._whole_segments else text,
            user_id,
            time_now_iso8601(),
            self._language,
        )
        frame.includes_inter_frame_spaces = not self._whole_segments
        # Committed text is not sent again, so an interruption must not drop it.
        frame.interruptible = False
        await self.push_frame(frame)
