"""Two limits on how far the learned policy may write, whatever its networks say."""

from math import exp, floor, inf

from simtrans.predict.base import WORD_CLASSES, Outlook
from simtrans.segment import Segment

BACKLOG_AT_PRICE_ONE = 2.6
BACKLOG_EXPONENT = -0.45
BACKLOG_OFFSET = -2.3
"""A translation may have more words than its source, so at a short lag it may run ahead."""
SURE_OF_PARTICLE = 0.65
MAX_PARTICLE_STALL = 7

_GOLDEN_RATIO = 0.618
_FINITE_VERB = WORD_CLASSES.index("finite verb")


def least_backlog(log_price: float) -> float:
    """Words that rush out only make the next stall longer. Below 1, the output may lead."""
    return BACKLOG_AT_PRICE_ONE * exp(BACKLOG_EXPONENT * log_price) + BACKLOG_OFFSET


def words_at_even_pace(read: int, log_price: float) -> int:
    # A fraction of a word is spread evenly over the sentence.
    return read + 1 - floor(least_backlog(log_price) + (read * _GOLDEN_RATIO) % 1)


def note_verb(segment: Segment, position: int, outlook: Outlook | None) -> None:
    if outlook and outlook.word_classes[_FINITE_VERB] > 0.5:
        segment.state.verb_position = position


def words_before_split_verb(segment: Segment, outlook: Outlook | None) -> float:
    """A particle that is still to come may reverse its verb's meaning."""
    verb = segment.state.verb_position
    if verb is None or not outlook or outlook.particle_pending < SURE_OF_PARTICLE:
        return inf
    return verb if segment.written <= verb and segment.stall < MAX_PARTICLE_STALL else inf
