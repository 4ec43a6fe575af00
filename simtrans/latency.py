"""How far the output runs behind, in source words."""

import re
from collections.abc import Sequence


def laal(delays: Sequence[float], source_length: float, reference_length: int = 0) -> float:
    """Length-adaptive average lagging of one sentence with output."""
    rate = source_length / max(len(delays), reference_length)
    lags = []
    for index, delay in enumerate(delays):
        lags.append(delay - index * rate)
        if delay >= source_length:
            break
    return sum(lags) / len(lags)


def word_delays(answers: Sequence[str], source_length: int) -> list[int]:
    """For each output word, the source words read when its last letter or digit came.

    `answers` has the text that each source word caused, and then that of the flush.
    """
    read = [min(count, source_length) for count, text in enumerate(answers, 1) for _ in text]
    delays = []
    for word in re.finditer(r"\S+", "".join(answers)):
        letters = [at for at in range(*word.span()) if word.string[at].isalnum()]
        delays.append(read[letters[-1] if letters else word.end() - 1])
    return delays
