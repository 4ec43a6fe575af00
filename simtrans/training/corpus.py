"""The sentences that the predictor is trained on."""

import random
from collections.abc import Sequence
from pathlib import Path

from simtrans.predict.tokens import split_tokens
from simtrans.textfiles import read_lines

SEED = 2014
# Longer lines are lists or unsplit paragraphs, and the tagger is slow on them.
MAX_LINE_CHARACTERS = 600


def sample_sentences(texts: Sequence[Path], limit: int | None) -> list[list[str]]:
    """A seeded sample of the files' distinct lines, as tokens.

    A larger sample begins with the smaller one, so it reuses the tagging checkpoints.
    """
    # Parliament repeats its formulas thousands of times, which would swamp the counts.
    distinct = dict.fromkeys(line for path in texts for line in read_lines(path))
    lines = [line for line in distinct if len(line) <= MAX_LINE_CHARACTERS and line.strip()]
    random.Random(SEED).shuffle(lines)
    return [tokens for line in lines[:limit] if (tokens := split_tokens(line))]
