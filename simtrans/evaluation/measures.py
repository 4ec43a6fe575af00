"""Each metric as statistics that add up over sentences, so that resampling is a matrix product."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from simtrans.evaluation import lags
from simtrans.evaluation.instances import Instance
from simtrans.evaluation.reward import latency_bleu_terms, rewards
from simtrans.latency import laal

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    rows: Array
    """[sentences, statistics]"""
    from_totals: Callable[[list[float]], float]
    signature: str = ""

    @property
    def score(self) -> float:
        return self.from_totals(self.rows.sum(axis=0).tolist())

    def of_sentence(self, at: int) -> float:
        return self.from_totals(self.rows[at].tolist())

    def resample(self, counts: Array) -> Array:
        """One score for each row of `counts`, which says how often each sentence was drawn."""
        return np.array(list(map(self.from_totals, (counts @ self.rows).tolist())))


def measure(instances: Sequence[Instance], beta: float | None = None) -> dict[str, Measure]:
    """Give the metrics that are defined for at least one sentence."""
    in_words = all(instance.counts_words for instance in instances)
    means: dict[str, Array] = defaultdict(lambda: np.zeros((len(instances), 2)))
    for at, instance in enumerate(instances):
        for name, value in _sentence_values(instance, beta, in_words):
            means[name][at] = value, 1
    return {
        "BLEU": _quality(BLEU(), instances),
        "chrF": _quality(CHRF(), instances),
        **{name: Measure(rows, _mean) for name, rows in means.items()},
    }


def _mean(totals: list[float]) -> float:
    total, count = totals
    return total / count if count else nan


def _quality(metric: Metric, instances: Sequence[Instance]) -> Measure:
    # sacreBLEU's own bootstrap works on these two methods; its public one gives no differences.
    references = list(zip(*(instance.references for instance in instances), strict=True))
    rows = metric._extract_corpus_statistics([each.prediction for each in instances], references)
    return Measure(
        np.array(rows, dtype=float),
        lambda totals: metric._compute_score_from_stats(list(map(int, totals))).score,
        str(metric.get_signature()),
    )


def _sentence_values(
    instance: Instance, beta: float | None, in_words: bool
) -> Iterator[tuple[str, float]]:
    delays, source, reference = instance.delays, instance.source_length, instance.reference_length
    if not source:
        return
    if in_words:
        along = rewards(instance)
        running, final = latency_bleu_terms(along, beta)
        yield from [("LBLEU", running + final), ("LBLEU_running", running), ("LBLEU_final", final)]
        yield "sentence_BLEU", along[-1]
    if not delays:
        return
    yield "AL", lags.average_lagging(delays, source, reference)
    yield "LAAL", laal(delays, source, reference)
    yield "DAL", lags.differentiable_lagging(delays, source)
    # Falling silent before the end is a stall too. In a talk it shows in the next sentence.
    end = [source] if instance.document is None else []
    yield "stall", lags.longest_stall([*delays, *end], instance.previous_delay)
    if instance.seconds and instance.seconds.duration:
        timing = instance.seconds
        yield "StreamLAAL_seconds", laal(timing.delays, timing.duration, reference)
    if instance.document is not None:
        # The other metrics take it that a sentence's words are written while it is read.
        yield "StreamLAAL", laal(delays, source, reference)
        return
    yield "AP", lags.average_proportion(delays, source, reference)
    if in_words:
        yield "ATD", lags.average_token_delay(delays)
    if (early_lag := lags.yaal(delays, source, reference)) is not None:
        yield "YAAL", early_lag


def is_degenerate(instances: Sequence[Instance], yaal: Measure) -> bool:
    """OmniSTEval's test: is the share of early words far from the one that YAAL implies?"""
    lengths = np.array([instance.source_length for instance in instances]) * yaal.rows[:, 1]
    implied = (lengths - yaal.rows[:, 0]).clip(min=0).sum() / lengths.sum()
    early = sum(len(lags.before_end(each.delays, each.source_length)) for each in instances)
    return bool(abs(early / sum(len(each.delays) for each in instances) - implied) > 0.2)
