"""Runs Whisper on growing audio, and prints its revised hypotheses for `simtrans translate`.

ffmpeg -loglevel error -re -i talk.wav -f s16le -ac 1 -ar 16000 - |
    python clients/whisper_recogniser.py | simtrans translate --input-format simtrans
"""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
from signal import SIG_DFL, SIGINT, SIGPIPE, signal
from threading import Thread
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
FRAME = RATE // 10
STEP_FRAMES = 10
PAUSE_FRAMES = 4
LONGEST_FRAMES = 150
TOKENS_A_SECOND = 12

Audio = NDArray[np.float32]


def read_frames(source: BinaryIO) -> Iterator[Audio]:
    while len(data := source.read(2 * FRAME)) > 1:
        samples = np.frombuffer(data, "<i2", len(data) // 2).astype(np.float32) / 32768
        yield np.pad(samples, (0, FRAME - len(samples)))


def recognise(
    frames: Iterable[Audio],
    transcribe: Callable[[Audio], str],
    quiet: float,
    is_behind: Callable[[], bool] = lambda: False,
) -> Iterator[dict[str, Any]]:
    """Transcribe the open utterance anew every second. A pause makes it final."""
    utterance: list[Audio] = []
    first = 0

    def hypothesis(length: int, final: bool) -> dict[str, Any]:
        text = transcribe(np.concatenate(utterance[:length]))
        start, end = first * FRAME / RATE, (first + length) * FRAME / RATE
        # Whisper may rewrite all of an utterance. The id tells that it is still the same one.
        fields = {"text": text, "final": final, "id": str(first)}
        return {"hypothesis": fields | {"start_time": start, "end_time": end}}

    for frame in frames:
        utterance.append(frame)
        levels = np.sqrt(np.square(utterance).mean(axis=1))
        over = 0
        if (levels < quiet).all():
            # Whisper invents text for silence. One frame stays, for a word's soft start.
            over = len(utterance) - 1
        elif len(utterance) > PAUSE_FRAMES and (levels[-PAUSE_FRAMES:] < quiet).all():
            yield hypothesis(over := len(utterance), final=True)
        elif len(utterance) >= LONGEST_FRAMES:
            over = len(utterance) - STEP_FRAMES + int(levels[-STEP_FRAMES:].argmin())
            yield hypothesis(over, final=True)
        elif len(utterance) % STEP_FRAMES == 0 and not is_behind():
            yield hypothesis(len(utterance), final=False)
        first, utterance = first + over, utterance[over:]
    if len(utterance) > 1:
        yield hypothesis(len(utterance), final=True)


def load_whisper(name: str) -> Callable[[Audio], str]:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    processor = WhisperProcessor.from_pretrained(name)
    model = WhisperForConditionalGeneration.from_pretrained(name)

    def transcribe(audio: Audio) -> str:
        features = processor(audio, sampling_rate=RATE, return_tensors="pt").input_features
        # The limit cuts off the loops that Whisper falls into.
        limit = 8 + TOKENS_A_SECOND * len(audio) // RATE
        tokens = model.generate(features, language="de", task="transcribe", max_new_tokens=limit)
        return str(processor.batch_decode(tokens, skip_special_tokens=True)[0]).strip()

    return transcribe


def main() -> None:
    parser = ArgumentParser(description="Reads 16 kHz mono 16-bit audio from standard input.")
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--quiet", type=float, default=0.01, help="the level of a pause, 0 to 1")
    parser.add_argument("--every-step", action="store_true", help="never skip one to catch up")
    arguments = parser.parse_args()
    waiting: SimpleQueue[Audio | None] = SimpleQueue()

    def listen() -> None:
        for frame in read_frames(sys.stdin.buffer):
            waiting.put(frame)
        waiting.put(None)

    def frames() -> Iterator[Audio]:
        while (frame := waiting.get()) is not None:
            yield frame

    def is_behind() -> bool:
        return not arguments.every_step and waiting.qsize() > STEP_FRAMES

    Thread(target=listen, daemon=True).start()
    transcribe = load_whisper(arguments.model)
    # Ctrl-C ends the recording upstream, and the last utterance is still transcribed.
    signal(SIGINT, lambda *_: signal(SIGINT, SIG_DFL))
    signal(SIGPIPE, SIG_DFL)
    for message in recognise(frames(), transcribe, arguments.quiet, is_behind):
        print(json.dumps(message, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
