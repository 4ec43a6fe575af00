"""Text cannot be taken back, so a lost negation is made good in a further sentence."""

import re

from simtrans.asking import Asking
from simtrans.language import Language
from simtrans.segment import Segment

_CLAUSE_END = re.compile(r"(?<=\w)[,;:] ")


def correct_negation(segment: Segment, source: Language, target: Language) -> Asking[None]:
    """Add the negated clause of a fresh translation, if the finished segment has lost it."""
    state = segment.state
    was_early = bool(state.delays) and state.delays[0] < segment.read
    if not (was_early and target.correction and source.negates(segment.source)):
        return
    if target.negates("".join(state.tokens)):
        return
    clauses = _CLAUSE_END.split((yield from segment.translate_afresh()))
    if negated := next(filter(target.negates, clauses), None):
        segment.append(target.correction + " " + negated.strip(' .!?"') + ".")
