"""Replays timed speech on a simulated clock: pauses are skipped, and computing takes its time."""

from bisect import bisect_right
from collections.abc import Callable
from time import perf_counter

from simtrans.evaluation.takes import Speech, Take
from simtrans.messages import Flush, Message, Words
from simtrans.session import SILENCE_SECONDS

# Keeps a message within the protocol's limit, however far behind the system is.
MAX_WORDS_AT_ONCE = 200


def replay(
    speech: Speech,
    exchange: Callable[[Message, int], str],
    stopwatch: Callable[[], float] = perf_counter,
) -> Take:
    """`exchange` answers a message; it is also told how many words have been sent with it."""
    take = Take()
    now, sent = 0.0, 0

    def send(message: Message, moment: float) -> float:
        start = stopwatch()
        take.answers.append(exchange(message, sent))
        take.times.append(moment + stopwatch() - start)
        take.read.append(sent)
        return take.times[-1]

    while sent < len(speech.words):
        # What a live session does by itself, sent as a message so that no real time need pass.
        if sent and speech.times[sent] >= now + SILENCE_SECONDS:
            now = send(Flush(), now + SILENCE_SECONDS)
        now = max(now, speech.times[sent])
        # A session that has fallen behind takes the waiting words in one step.
        first, sent = sent, min(bisect_right(speech.times, now), sent + MAX_WORDS_AT_ONCE)
        now = send(Words(" ".join(speech.words[first:sent])), now)
    send(Flush(), now)
    return take
