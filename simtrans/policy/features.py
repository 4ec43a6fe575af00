"""Describes each token that the policy could write, in terms that fit any translator."""

from collections.abc import Mapping
from itertools import combinations
from math import log, log1p

from simtrans.alignment import common_length, has_letters
from simtrans.policy.evidence import EARLIER_PREFIXES, Evidence
from simtrans.predict.base import WORD_CLASSES, Guesses, Outlook
from simtrans.translators.base import STOPS, Continuation, opens_word

Features = dict[str, float]

_HYPOTHESES = ("bare", "next", "verb")
_CHARACTERS_PER_WORD = 6
_NO_OUTLOOK = Outlook(0.2, 0.0, 0.0, 0.1, 0.1, 0.2, (0.0,) * len(WORD_CLASSES))


def describe_progress(evidence: Evidence) -> Features:
    """What is known before the translator is asked."""
    source, written, guesses = evidence.source, evidence.written, evidence.guesses
    last, outlook = source[-1], guesses.outlook or _NO_OUTLOOK
    unwritten = len(" ".join(source)) - sum(map(len, written))
    since_comma = next((n for n, word in enumerate(reversed(source)) if word.endswith(",")), None)
    clause_length = len(source) if since_comma is None else since_comma
    return {
        "read": log(len(source)),
        "written": log1p(len(written)),
        "backlog": min(max(evidence.backlog, -4), 10),
        "character_backlog": min(max(unwritten / _CHARACTERS_PER_WORD, -4), 14),
        "after_punctuation": not has_letters("".join(written[-1:])),
        "last_closes_clause": last.endswith((",", ";", ":")),
        "last_capitalised": last[0].isupper(),
        "last_has_digit": any(map(str.isdigit, last)),
        "last_length": log(len(last)),
        "clause_length": log1p(clause_length),
        "in_later_clause": since_comma is not None,
        "writing_earlier_clause": min(max(evidence.backlog - clause_length, -4), 4),
        "verb_probability": guesses.verb_probability,
        "next_word_probability": guesses.next_word_probability,
        "verb_pending": outlook.verb_pending,
        "particle_pending": outlook.particle_pending,
        "negation_pending": outlook.negation_pending,
        "clause_end": outlook.clause_end,
        "verb_near": outlook.verb_near,
        "end_near": outlook.end_near,
        **dict(zip(WORD_CLASSES, outlook.word_classes, strict=True)),
    }


def describe(evidence: Evidence) -> list[Features]:
    """One description for each of `evidence.candidates`. Each begins with the progress."""
    odds = dict(
        zip(_HYPOTHESES, (each.distribution for each in evidence.continuations), strict=True)
    )
    shared = describe_progress(evidence) | _consensus(odds)
    shared["text_only"] = evidence.continuations[0].probabilities is None
    stability = _stability(evidence) if evidence.continuations[0].rest else _NO_STABILITY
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
        features[f"{name}_stop"] = _log(sum(probabilities.get(stop, 0.0) for stop in STOPS))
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


def _shape(token: str, evidence: Evidence) -> Features:
    text = token.strip()
    is_copied = len(text) > 1 and text in " ".join(evidence.source)
    return {
        "opens_word": opens_word(token),
        "blank": not text,
        "stop": token in STOPS,
        "punctuation": bool(text) and not has_letters(text),
        "capitalised": text[:1].isupper(),
        "digit": text[:1].isdigit(),
        "length": log1p(len(text)),
        "copied": is_copied,
        "copied_from_last": is_copied and text in evidence.source[-1],
        "repeated": token in evidence.written[-8:],
    }


def _stability(evidence: Evidence) -> Features:
    """What whole translations tell in place of probabilities: how far the others go along."""
    rest, *guessed = (each.rest for each in evidence.continuations)
    earlier = [*evidence.earlier, *[()] * EARLIER_PREFIXES][:EARLIER_PREFIXES]
    words = sum(map(opens_word, (*evidence.written, *rest)))
    features = {
        "unsaid": min(len(rest), 10),
        "last_unsaid": len(rest) <= 2,
        "length_ratio": log(max(words, 1) / len(evidence.source)),
    }
    for number, other in enumerate([*guessed, *earlier]):
        features[f"other_{number}_agrees"] = rest[:1] == other[:1]
        features[f"other_{number}_run"] = log1p(common_length(rest, other))
        features[f"other_{number}_near"] = rest[0] in other[:3]
        features[f"other_{number}_has"] = rest[0] in other
        features[f"other_{number}_overlap"] = len({*rest[:4]} & {*other}) / len(rest[:4])
    return features


_ANY_WHOLE = Evidence(("",), (), Guesses("", 0, "", 0), (Continuation("", rest=("",)),) * 3)
_NO_STABILITY = dict.fromkeys(_stability(_ANY_WHOLE), 0.0)
