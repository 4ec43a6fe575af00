"""Describes each token that the policy could write, in terms that fit any translator."""

from collections.abc import Mapping
from itertools import combinations
from math import log, log1p

from simtrans.alignment import common_length, has_letters
from simtrans.policy.evidence import REMEMBERED_TRANSLATIONS, Evidence
from simtrans.translators.base import END, opens_word

Features = dict[str, float]

_HYPOTHESES = ("bare", "next", "verb")
_STOPS = (END, ".", "!", "?", '."')
_CHARACTERS_PER_WORD = 6


def describe(evidence: Evidence) -> list[Features]:
    """One description for each of `evidence.candidates`.

    New features go last, since a stored classifier reads as many as it was trained on.
    """
    odds = dict(
        zip(_HYPOTHESES, (each.distribution for each in evidence.continuations), strict=True)
    )
    shared = _consensus(odds) | _progress(evidence)
    shared["text_only"] = evidence.continuations[0].probabilities is None
    stability = _stability(evidence)
    return [
        shared | _support(token, odds) | _shape(token, evidence) | stability
        for token in evidence.candidates.values()
    ]


def _log(probability: float) -> float:
    return log(probability + 0.002)


def _consensus(odds: Mapping[str, Mapping[str, float]]) -> Features:
    features = {}
    for name, probabilities in odds.items():
        best, second, *_ = *probabilities.values(), 0.0
        features[f"{name}_best"] = best
        features[f"{name}_second"] = second
        features[f"{name}_tail"] = _log(max(0.0, 1 - sum(probabilities.values())))
        features[f"{name}_stop"] = _log(sum(probabilities.get(stop, 0.0) for stop in _STOPS))
    for first, other in combinations(odds, 2):
        distance = sum(
            abs(odds[first].get(token, 0.0) - odds[other].get(token, 0.0))
            for token in {**odds[first], **odds[other]}
        )
        features[f"{first}_{other}_distance"] = distance
        features[f"{first}_{other}_log_distance"] = _log(distance)
    return features


def _support(token: str, odds: Mapping[str, Mapping[str, float]]) -> Features:
    features = {}
    for name, probabilities in odds.items():
        probability = probabilities.get(token, 0.0)
        best = next(iter(probabilities.values()))
        features[f"{name}_share"] = probability / best
        features[f"{name}_agrees"] = probability == best
        features[f"{name}_for"] = _log(probability)
        features[f"{name}_against"] = _log(1 - probability)
    features["least_support"] = min(each.get(token, 0.0) for each in odds.values())
    return features


def _progress(evidence: Evidence) -> Features:
    source, guesses = evidence.source, evidence.guesses
    last = source[-1]
    unwritten = len(" ".join(source)) - sum(map(len, evidence.written))
    since_comma = next((n for n, word in enumerate(reversed(source)) if word.endswith(",")), None)
    clause_length = len(source) if since_comma is None else since_comma
    return {
        "read": log(len(source)),
        "written": log1p(len(evidence.written)),
        "backlog": min(max(evidence.backlog, -4), 12),
        "character_backlog": min(max(unwritten / _CHARACTERS_PER_WORD, -4), 16),
        "waits": log1p(len(evidence.passed_over)),
        "written_now": log1p(evidence.written_now),
        "word_closed": evidence.word_closed,
        "after_punctuation": not has_letters("".join(evidence.written[-1:])),
        "last_closes_clause": last.endswith((",", ";", ":")),
        "last_capitalised": last[0].isupper(),
        "last_has_digit": any(map(str.isdigit, last)),
        "last_length": log(len(last)),
        "clause_length": log1p(clause_length),
        "in_later_clause": since_comma is not None,
        "writing_earlier_clause": min(max(evidence.backlog - clause_length, -4), 4),
        "verb_pending": guesses.verb_pending,
        "verb_probability": guesses.verb_probability,
        "next_word_probability": guesses.next_word_probability,
        "clause_end": guesses.clause_end,
    }


def _shape(token: str, evidence: Evidence) -> Features:
    text = token.strip()
    earlier = evidence.passed_over[-1] if evidence.passed_over else ()
    is_copied = len(text) > 1 and text in " ".join(evidence.source)
    return {
        "opens_word": opens_word(token),
        "blank": not text,
        "stop": token in _STOPS,
        "punctuation": bool(text) and not has_letters(text),
        "capitalised": text[:1].isupper(),
        "digit": text[:1].isdigit(),
        "length": log1p(len(text)),
        "copied": is_copied,
        "copied_from_last": is_copied and text in evidence.source[-1],
        "repeated": token in evidence.written[-8:],
        "bare_before": token in earlier[:1],
        "votes_before": earlier.count(token),
        "times_proposed": log1p(sum(tokens[0] == token for tokens in evidence.passed_over)),
    }


def _stability(evidence: Evidence) -> Features:
    """What whole translations tell in place of probabilities: how far the others go along."""
    rest, *guessed = (each.rest for each in evidence.continuations)
    written = evidence.written
    earlier = [*evidence.earlier, *[()] * REMEMBERED_TRANSLATIONS][:REMEMBERED_TRANSLATIONS]
    others = [*guessed, *(each[common_length(each, written) :] for each in earlier)]
    words = sum(map(opens_word, (*written, *rest)))
    features = {
        "unsaid": min(len(rest), 10),
        "last_unsaid": len(rest) <= 2,
        "length_ratio": log(words / len(evidence.source)) if rest else 0.0,
    }
    for number, other in enumerate(others):
        features[f"other_{number}_run"] = log1p(common_length(rest, other))
        features[f"other_{number}_near"] = bool(rest) and rest[0] in other[:3]
        features[f"other_{number}_has"] = bool(rest) and rest[0] in other
        features[f"other_{number}_overlap"] = len({*rest[:4]} & {*other}) / max(len(rest[:4]), 1)
    return features
