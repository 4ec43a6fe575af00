"""The sentences that the predictor and the punctuator are trained on."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from simtrans.predict.tokens import split_tokens
from simtrans.textfiles import read_lines

SEED = 2014
# Longer lines are lists or unsplit paragraphs, and the tagger is slow on them.
MAX_LINE_CHARACTERS = 600


def sample_lines(texts: Sequence[Path], limit: int | None) -> list[str]:
    """A seeded sample of the files' distinct lines.

    A larger sample begins with the smaller one, so it reuses the tagging checkpoints.
    """
    # Parliament repeats its formulas thousands of times, which would swamp the counts.
    distinct = dict.fromkeys(line for path in texts for line in read_lines(path))
    lines = [line for line in distinct if len(line) <= MAX_LINE_CHARACTERS and line.strip()]
    random.Random(SEED).shuffle(lines)
    return lines[:limit]


def sample_tokens(texts: Sequence[Path], limit: int | None) -> list[list[str]]:
    return [tokens for line in sample_lines(texts, limit) if (tokens := split_tokens(line))]


def usual_spellings(corpus: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each word's commonest casing, not counting the capital that opens a sentence."""
    counts = Counter(token for tokens in corpus for token in tokens[1:])
    rarest_first = reversed(counts.most_common())
    return {token.lower(): token for token, _ in rarest_first if token[0].isalpha()}
