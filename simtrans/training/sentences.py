"""Chooses the sentences that a policy can learn from."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from simtrans.errors import SimtransError
from simtrans.language import Language
from simtrans.textfiles import read_lines
from simtrans.transcript.boundaries import ends_after, ends_between
from simtrans.transcript.words import split_words

MIN_WORDS = 6
MAX_WORDS = 45


def sample_sentences(
    paths: Sequence[Path], count: int, language: Language, seed: int
) -> list[list[str]]:
    """Draw up to `count` distinct lines that are one segment each."""
    lines = list(dict.fromkeys(line for path in paths for line in read_lines(path)))
    Random(seed).shuffle(lines)
    sentences = []
    for words in map(split_words, lines):
        if MIN_WORDS <= len(words) <= MAX_WORDS and _is_one_segment(words, language):
            sentences.append(words)
            if len(sentences) == count:
                break
    if not sentences:
        names = ", ".join(map(str, paths))
        raise SimtransError(f"no line of {names} is a sentence of {MIN_WORDS} to {MAX_WORDS} words")
    return sentences


def _is_one_segment(words: Sequence[str], language: Language) -> bool:
    return not any(
        ends_after(words[:end], language) or ends_between(words[end - 1], words[end], language)
        for end in range(1, len(words))
    )
