import io

import numpy as np
import pytest

from simtrans.formats.recognisers import Protocol


@pytest.fixture
def spans(load_client):
    """Recognise stretches of (seconds, level), and give each hypothesis's times and finality."""
    example = load_client("whisper_recogniser")

    def recognise(stretches, **options):
        samples = np.concatenate([np.full(int(s * 16_000), level, "<i2") for s, level in stretches])
        frames = example.read_frames(io.BytesIO(samples.tobytes()))
        records = example.recognise(frames, lambda audio: str(len(audio)), 0.01, **options)
        messages = [message for record in records for message in Protocol().read(record)]
        assert all(int(m.text) == round((m.end_time - m.start_time) * 16_000) for m in messages)
        return [(message.start_time, message.end_time, message.final) for message in messages]

    return recognise


def test_a_pause_ends_an_utterance_and_silence_is_not_transcribed(spans):
    assert spans([(3, 0), (1.2, 9000), (5, 0), (0.5, 9000)]) == [
        (2.9, 3.9, False),
        (2.9, 4.6, True),
        (9.1, 9.7, True),
    ]


def test_endless_speech_is_cut_at_its_quietest_and_a_late_recogniser_skips_steps(spans):
    speech = [(14.5, 9000), (0.1, 2000), (3.4, 9000)]
    assert spans(speech, is_behind=lambda: True) == [(0, 14.5, True), (14.5, 18, True)]
