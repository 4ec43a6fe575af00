"""Pruned, interpolated Kneser-Ney models, written as ARPA files for KenLM to score."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simtrans.predict.vocabulary import END, START

Ngram = tuple[str, ...]
# ARPA's stand-in for the logarithm of zero.
_NEVER = -99.0
_DISCOUNT_RANGE = (0.1, 0.95)


@dataclass(frozen=True)
class BackoffModel:
    probabilities: list[dict[Ngram, float]]
    """One table for each order, unigrams first."""
    backoffs: dict[Ngram, float]

    def write_arpa(self, path: Path) -> None:
        lines = ["\\data\\"]
        lines += [f"ngram {n}={len(table)}" for n, table in enumerate(self.probabilities, 1)]
        for order, table in enumerate(self.probabilities, 1):
            lines += ["", f"\\{order}-grams:"]
            for ngram, probability in sorted(table.items()):
                backoff = f"\t{_log(self.backoffs[ngram])}" if ngram in self.backoffs else ""
                lines.append(f"{_log(probability)}\t{' '.join(ngram)}{backoff}")
        path.write_text("\n".join([*lines, "", "\\end\\", ""]), "utf-8", newline="\n")


def estimate(
    sentences: Iterable[Sequence[str]],
    background: Mapping[str, float],
    min_counts: Sequence[int],
    background_weight: float = 1.0,
) -> BackoffModel:
    """Estimate a model of order `len(min_counts) + 1`.

    `background` is a distribution over the whole vocabulary, `END` included. The unigrams fall
    back on it, as if `background_weight` words had been drawn from it. `min_counts` prunes
    bigrams, trigrams and so on; it must not fall, so that a kept n-gram's parts are kept too.
    """
    counts = _count(sentences, len(min_counts) + 1)
    adjusted = _continuation_counts(counts)
    tables = [_unigrams(adjusted[0], background, background_weight)]
    backoffs: dict[Ngram, float] = {}
    for raw, level, min_count in zip(counts[1:], adjusted[1:], min_counts, strict=True):
        discount = _discount(level)
        totals: Counter[Ngram] = Counter()
        for ngram, count in level.items():
            totals[ngram[:-1]] += count
        shares = {
            ngram: (count - discount) / totals[ngram[:-1]]
            for ngram, count in level.items()
            if raw[ngram] >= min_count
        }
        # Pruned n-grams leave their mass to the lower order, so each context still sums to one.
        left: defaultdict[Ngram, float] = defaultdict(lambda: 1.0)
        for ngram, share in shares.items():
            left[ngram[:-1]] -= share
        lower = tables[-1]
        tables.append({n: share + left[n[:-1]] * lower[n[1:]] for n, share in shares.items()})
        backoffs.update(left)
    return BackoffModel(tables, backoffs)


def _count(sentences: Iterable[Sequence[str]], order: int) -> list[Counter[Ngram]]:
    counts: list[Counter[Ngram]] = [Counter() for _ in range(order)]
    for sentence in sentences:
        padded = [START, *sentence, END]
        for length, counter in enumerate(counts, 1):
            counter.update(zip(*(padded[shift:] for shift in range(length)), strict=False))
    return counts


def _continuation_counts(counts: Sequence[Counter[Ngram]]) -> list[Counter[Ngram]]:
    """Below the top order, count the distinct words that an n-gram follows."""
    adjusted = [Counter(ngram[1:] for ngram in longer) for longer in counts[1:]]
    for level, raw in zip(adjusted[1:], counts[1:], strict=False):
        # Nothing can precede the start of a sentence.
        level.update({ngram: count for ngram, count in raw.items() if ngram[0] == START})
    return [*adjusted, counts[-1]]


def _unigrams(
    counts: Counter[Ngram], background: Mapping[str, float], background_weight: float
) -> dict[Ngram, float]:
    discount = _discount(counts)
    spare = discount * len(counts) + background_weight
    total = counts.total() + background_weight
    table: dict[Ngram, float] = {(START,): 0.0}
    for word, probability in background.items():
        table[word,] = (max(counts[word,] - discount, 0) + spare * probability) / total
    return table


def _discount(counts: Counter[Ngram]) -> float:
    """Ney's estimate, kept away from 0 and 1, which tiny corpora would give."""
    frequencies = Counter(counts.values())
    lowest, highest = _DISCOUNT_RANGE
    return min(max(frequencies[1] / max(frequencies[1] + 2 * frequencies[2], 1), lowest), highest)


def _log(probability: float) -> str:
    # Three decimals are within 0.12% of the probability, and keep the files small.
    return f"{math.log10(probability) if probability else _NEVER:.3f}"
