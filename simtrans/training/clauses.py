"""German clauses and their final verbs, found by rule from part-of-speech tags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

SUBORDINATORS = frozenset({"KOUS", "KOUI"})
_RELATIVES = frozenset({"PRELS", "PRELAT"})
_INTERROGATIVES = frozenset({"PWS", "PWAT", "PWAV"})
_BEFORE_OPENER = frozenset({"KON", "APPR"})


@dataclass
class Clause:
    """Positions in a sentence. They have gaps where another clause is embedded."""

    subordinate: bool
    has_second_position_verb: bool = False
    positions: list[int] = field(default_factory=list)
    final_verbs: list[int] = field(default_factory=list)
    """In order, so the first carries the meaning: *gemacht* in *gemacht worden ist*."""


def find_clauses(tags: Sequence[str]) -> list[Clause]:
    """Give every token to one clause. A comma belongs to the clause that follows it."""
    clauses: list[Clause] = []
    unfinished: list[Clause] = []
    for span in _spans(tags):
        words = [position for position in span if not _is_mark(tags[position])]
        opens_subordinate = _opens_subordinate(tags, words)
        outer = unfinished[-1] if unfinished else None
        verb_last = opens_subordinate or (outer is not None and outer.subordinate)
        final_verbs, has_second = _split_verbs(tags, words, opens_subordinate, verb_last)
        is_infinitive_clause = not has_second and any(
            tags[position] in ("PTKZU", "VV(IZU)") for position in words
        )
        if outer is None or opens_subordinate or is_infinitive_clause:
            starts_clause = True
        else:
            starts_clause = has_second and (outer.has_second_position_verb or outer.subordinate)
            if starts_clause:
                unfinished.pop()
        if starts_clause:
            clauses.append(Clause(subordinate=opens_subordinate and not has_second))
            unfinished.append(clauses[-1])
        clause = unfinished[-1]
        clause.positions += span
        clause.final_verbs += final_verbs
        clause.has_second_position_verb |= has_second
        if final_verbs:
            unfinished.pop()
    return clauses


def pending_verbs(clauses: Sequence[Clause]) -> list[int | None]:
    """For each token, where the next final verb of its clause stands, if one is to come."""
    pending = {
        position: next((verb for verb in clause.final_verbs if verb > position), None)
        for clause in clauses
        for position in clause.positions
    }
    return [pending[position] for position in range(len(pending))]


def _spans(tags: Sequence[str]) -> Iterator[range]:
    """Cut wherever a clause may begin or resume."""
    start = 0
    for position in range(1, len(tags)):
        tag, previous = tags[position], tags[position - 1]
        if _is_mark(previous):
            continue
        coming = tags[position + 1 : position + 3]
        joins_clauses = tag == "KON" and (
            _is_verbal(previous) or any(_is_finite(t) or t in SUBORDINATORS for t in coming)
        )
        if _is_mark(tag) or joins_clauses or (tag in SUBORDINATORS and previous != "KON"):
            yield range(start, position)
            start = position
    if tags:
        yield range(start, len(tags))


def _opens_subordinate(tags: Sequence[str], words: Sequence[int]) -> bool:
    core = [tags[position] for position in words if tags[position] not in _BEFORE_OPENER]
    if not core:
        return False
    if core[0] in SUBORDINATORS or core[0] in _RELATIVES:
        return True
    ends_finite = len(core) > 2 and _is_finite(core[-1])
    if core[0] in _INTERROGATIVES:
        return ends_finite or words[0] > 0
    # The tagger often takes a relative pronoun for an article or a demonstrative.
    finite_count = sum(map(_is_finite, core))
    return core[0] in ("ART", "PDS") and words[0] > 0 and ends_finite and finite_count == 1


def _split_verbs(
    tags: Sequence[str], words: Sequence[int], opens_subordinate: bool, verb_last: bool
) -> tuple[list[int], bool]:
    """A span's final verbs, and whether it also has a finite verb in first or second place."""
    final_verbs: list[int] = []
    has_second = False
    for index, position in enumerate(words):
        if not _is_verbal(tags[position]):
            continue
        if not _is_finite(tags[position]):
            # A participle that opens its sentence is fronted: "Gesehen habe ich nichts".
            if position > 0:
                final_verbs.append(position)
            continue
        is_last = position == words[-1]
        # After a second-position verb, a "finite" last word is a mistagged infinitive.
        if (
            (is_last and (verb_last or has_second))
            or position - 1 in final_verbs
            or (opens_subordinate and index > 1)
        ):
            final_verbs.append(position)
        else:
            has_second = True
    return final_verbs, has_second


def _is_mark(tag: str) -> bool:
    return tag.startswith("$")


def _is_verbal(tag: str) -> bool:
    return tag.startswith("V") or tag == "PTKVZ"


def _is_finite(tag: str) -> bool:
    return tag.endswith(("(FIN)", "(IMP)"))
