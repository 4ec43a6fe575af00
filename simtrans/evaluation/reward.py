"""The latency-BLEU of Grissom II et al. (2014)."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

from sacrebleu.metrics.bleu import BLEU

from simtrans.evaluation.instances import Instance

# The defaults of sacreBLEU's `sentence_bleu`, which would build a tokenizer for every call.
_SENTENCE_BLEU = BLEU(effective_order=True)


def bleu_against(references: Sequence[str]) -> Callable[[str], float]:
    """Sentence BLEU from 0 to 100, remembered, since output stays the same for many words."""
    return cache(lambda text: _SENTENCE_BLEU.sentence_score(text, references).score)


def rewards(instance: Instance) -> list[float]:
    """The BLEU of the output so far, after each source word. The last is the whole output's."""
    bleu = bleu_against(instance.references)
    words, length = instance.prediction.split(), int(instance.source_length)
    counts = [bisect_right(instance.delays, read) for read in range(1, length)]
    return [bleu(" ".join(words[:count])) for count in [*counts, len(words)]]


def latency_bleu_terms(along: Sequence[float], beta: float | None = None) -> tuple[float, float]:
    """The mean reward, and β times the last. Without a β it is the source's length."""
    return fmean(along), (len(along) if beta is None else beta) * along[-1]
