"""scores.json: the figures of each system, with bootstrap intervals and paired differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import combinations
from typing import Any

import numpy as np

from simtrans.evaluation.instances import Instance
from simtrans.evaluation.measures import Array, Measure, is_degenerate, measure
from simtrans.evaluation.takes import Decision

RESAMPLES = 1000
SEED = 12345
RESAMPLED = ("BLEU", "chrF", "LBLEU", "LAAL", "DAL", "StreamLAAL_seconds")

Scores = dict[str, Any]


@dataclass
class Result:
    """One setting's or one log's output on the test set."""

    name: str
    instances: list[Instance]
    signature: dict[str, str] = field(default_factory=dict)
    policy: str | None = None
    lag: float | None = None
    compute_seconds: float | None = None
    decisions: list[list[Decision]] = field(default_factory=list)
    """For each sentence, if they are known."""


@dataclass(frozen=True)
class Scored:
    result: Result
    measures: dict[str, Measure]
    beta: float | None

    @classmethod
    def of(cls, result: Result, beta: float | None = None) -> Scored:
        return cls(result, measure(result.instances, beta), beta)


def bootstrap_counts(sentences: int) -> Array:
    """How often each sentence counts [the whole sample and then each resample, sentences].

    The same draws serve every system, which is what makes differences paired.
    """
    odds = [1 / sentences] * sentences
    draws = np.random.default_rng(SEED).multinomial(sentences, odds, RESAMPLES)
    return np.vstack([np.ones(sentences), draws])


def summarise(systems: Sequence[Scored]) -> Scores:
    """The systems' sentences must pair up. A lone system's figures are also at the top level."""
    counts = bootstrap_counts(len(systems[0].result.instances))[1:]
    samples = [
        {name: each.measures[name].resample(counts) for name in RESAMPLED if name in each.measures}
        for each in systems
    ]
    entries = list(map(_entry, systems, samples, strict=True))
    comparisons = [
        {"system": entries[b]["name"], "baseline": entries[a]["name"]}
        | {
            name: {
                "difference": entries[b][name] - entries[a][name],
                "interval": _interval(samples[b][name] - samples[a][name]),
            }
            for name in samples[a]
            if name in samples[b]
        }
        for a, b in combinations(range(len(systems)), 2)
    ]
    alone = entries[0] if len(entries) == 1 else {}
    return alone | {"systems": entries, "comparisons": comparisons}


def _word_lag_seconds(instance: Instance) -> list[float]:
    """Unlike LAAL, this counts the words that come after their cue is over too."""
    if not (timing := instance.seconds) or not timing.delays:
        return []
    pace = timing.duration / max(len(timing.delays), instance.reference_length)
    return [delay - index * pace for index, delay in enumerate(timing.delays)]


def _entry(system: Scored, samples: Mapping[str, Array]) -> Scores:
    result, measures = system.result, system.measures
    instances = result.instances
    entry: Scores = {"name": result.name, "policy": result.policy, "lag": result.lag}
    entry |= {"LAAL": None, "LBLEU": None} | {name: each.score for name, each in measures.items()}
    if "stall" in measures:
        entry["longest_stall"] = measures["stall"].rows[:, 0].max().item()
    if "YAAL" in measures:
        entry["degenerate"] = is_degenerate(instances, measures["YAAL"])
    if seconds := [lag for instance in instances for lag in _word_lag_seconds(instance)]:
        entry["word_lag_seconds"] = {"mean": np.mean(seconds), "p95": np.percentile(seconds, 95)}
    if result.compute_seconds is not None:
        words = sum(instance.source_length for instance in instances)
        entry["ms_per_word"] = 1000 * result.compute_seconds / words
    signature = {
        "simtrans": version("simtrans"),
        **result.signature,
        "beta": "T" if system.beta is None else f"{system.beta:g}",
        "bs": RESAMPLES,
        "seed": SEED,
    }
    return entry | {
        "sentences": len(instances),
        "sentences_without_output": sum(not instance.delays for instance in instances),
        "intervals": {name: _interval(values) for name, values in samples.items()},
        "signature": "|".join(f"{key}:{value}" for key, value in signature.items()),
        "BLEU_signature": measures["BLEU"].signature,
        "chrF_signature": measures["chrF"].signature,
    }


def _interval(samples: Array) -> list[float] | None:
    """The middle 95%, among the draws in which the metric is defined."""
    defined = samples[~np.isnan(samples)]
    return np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else None
