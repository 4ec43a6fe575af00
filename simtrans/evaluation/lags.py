"""The latency metrics of one sentence with output. LAAL itself is the core's."""

from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile
from statistics import fmean

from simtrans.latency import laal


def average_lagging(delays: Sequence[float], source_length: float, reference_length: int) -> float:
    """AL: like LAAL, but output beyond the reference's length lowers it."""
    rate = source_length / reference_length
    early = len(before_end(delays, source_length))
    return fmean(delay - index * rate for index, delay in enumerate(delays[: early + 1]))


def average_proportion(
    delays: Sequence[float], source_length: float, reference_length: int
) -> float:
    return sum(delays) / (source_length * reference_length)


def differentiable_lagging(delays: Sequence[float], source_length: float) -> float:
    """DAL: writing a word takes time, so a lag once reached is never made up."""
    rate = source_length / len(delays)
    total, worst = 0.0, delays[0]
    for index, delay in enumerate(delays):
        worst = max(worst, delay - index * rate)
        total += worst
    return total / len(delays)


def yaal(delays: Sequence[float], source_length: float, reference_length: int) -> float | None:
    """LAAL over the words written before the source ends, if there are any."""
    early = before_end(delays, source_length)
    return laal(early, source_length, max(len(delays), reference_length)) if early else None


def average_token_delay(delays: Sequence[float]) -> float:
    """ATD: from each source word to the end of its output word, each taking one step to say."""
    lags: list[float] = []
    spoken_until = read_before = 0.0
    for delay, chunk in groupby(delays):
        surplus = max(0, len(lags) - read_before)
        for _ in chunk:
            spoken_until = max(delay, spoken_until) + 1
            lags.append(spoken_until - min(len(lags) + 1 - surplus, delay))
        read_before = delay
    return fmean(lags)


def longest_stall(delays: Sequence[float], previous_delay: float) -> float:
    """The most source that went by from one output word to the next."""
    return max(later - earlier for earlier, later in pairwise([previous_delay, *delays]))


def before_end(delays: Sequence[float], source_length: float) -> list[float]:
    return list(takewhile(lambda delay: delay < source_length, delays))
