"""Keeps a translator from looping, as it does when a forced prefix suits it badly."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from simtrans.alignment import fold
from simtrans.translators.base import Continuation, split_into_words


def without_loops(
    continuation: Continuation, output: Sequence[str], source: Sequence[str]
) -> Continuation:
    """Drop the tokens that would say three words more often than the source says any two."""
    words = split_into_words(output)
    said = ["".join(word).lower() for word in words]
    followers = Counter(
        word[0]
        for pair, word in zip(pairwise(said), words[2:], strict=False)
        # A bare space may begin any word.
        if list(pair) == said[-2:] and word[0].strip()
    )
    if not (followers and continuation.probabilities):
        return continuation
    allowed = max(Counter(pairwise(map(fold, source))).values(), default=1)
    kept = {t: odds for t, odds in continuation.probabilities.items() if followers[t] < allowed}
    return Continuation(next(iter(kept)), kept) if kept else continuation
