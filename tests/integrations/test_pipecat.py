import asyncio
from functools import partial

import pytest
from pipecat.frames.frames import (
    ErrorFrame,
    InterimTranscriptionFrame,
    InterruptionFrame,
    TranscriptionFrame,
    TranslationFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.tests.utils import run_test

from simtrans import Hypothesis, connect
from simtrans.integrations.pipecat import SimtransProcessor
from simtrans.integrations.speakers import Speakers


def interim(text, user="a"):
    return InterimTranscriptionFrame(text, user, "")


def final(text, user="a"):
    return TranscriptionFrame(text, user, "")


def run(processor, frames):
    return asyncio.run(run_test(processor, frames_to_send=frames, start_timeout=60))


def translations(frames, user="a"):
    return [f.text for f in frames if isinstance(f, TranslationFrame) and f.user_id == user]


def test_each_speaker_is_translated_to_the_last_word(box_server):
    frames = [
        interim("wir brauchen ein"),
        interim("Guten", "b"),
        interim("wir brauchen ein Rat"),
        final("Guten Tag.", "b"),
        final("Wir brauchen ein Rathaus."),
        interim("Ja, gut"),
    ]
    down, up = run(SimtransProcessor(partial(connect, box_server.grpc)), frames)
    assert "".join(translations(down)).upper() == "WIR BRAUCHEN EIN RATHAUS. JA, GUT"
    assert "".join(translations(down, "b")) == "GUTEN TAG."
    assert [frame for frame in down if not isinstance(frame, TranslationFrame)] == frames
    assert not up


def test_a_model_in_process_gives_whole_segments(small):
    processor = SimtransProcessor(partial(small.open, "batch"), whole_segments=True)
    down, _ = run(processor, [final("Ich habe eine Frage. Ich habe ein Haus.")])
    assert translations(down) == ["I have a question.", "I have a house."]


def test_an_interruption_drops_no_translation(shouting):
    class Interrupter(FrameProcessor):
        async def process_frame(self, frame, direction):
            await super().process_frame(frame, direction)
            await self.push_frame(frame, direction)
            if isinstance(frame, TranslationFrame):
                await self.push_frame(InterruptionFrame())

    pipeline = Pipeline([SimtransProcessor(shouting.open), Interrupter()])
    down, _ = run(pipeline, [final("Ja. Danke. Gut.")])
    assert "".join(translations(down)) == "JA. DANKE. GUT."


def test_a_fault_goes_upstream_and_spares_the_others(box_server):
    processor = SimtransProcessor(partial(connect, box_server.ws))
    down, up = run(processor, [final("Kaputt."), final("Danke.", "b")])
    assert [type(frame) for frame in up] == [ErrorFrame]
    assert translations(down, "b") == ["DANKE."]


@pytest.mark.parametrize("ending", ["finish", "cancel"])
def test_a_speaker_starts_anew_after_a_fault(box_server, ending):
    async def meeting():
        events = asyncio.Queue()

        async def note(_speaker, event):
            events.put_nowait(event)

        speakers = Speakers(partial(connect, box_server.ws, "batch"), note, note)
        speakers.send("a", Hypothesis("Kaputt.", True))
        assert (await events.get()).code == "internal"
        speakers.send("a", Hypothesis("Danke.", True))
        assert (await events.get()).text == "DANKE."
        await getattr(speakers, ending)()
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asyncio.run(meeting())
