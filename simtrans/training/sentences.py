"""Chooses the sentences that a policy can learn from."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from random import Random

from simtrans.errors import SimtransError
from simtrans.language import Language
from simtrans.textfiles import read_lines
from simtrans.transcript.boundaries import ends_after, ends_between
from simtrans.transcript.words import split_words

MIN_WORDS = 6
MAX_WORDS = 40

Sentences = dict[tuple[str, ...], str | None]
"""Each sentence's words, and its reference if there is one."""


def sample_sentences(
    paths: Sequence[Path],
    count: int,
    language: Language,
    seed: int,
    references: Sequence[Path] = (),
    min_words: int = MIN_WORDS,
) -> Sentences:
    """Draw up to `count` distinct lines that are one segment each, from each file in turn."""
    if references and len(references) != len(paths):
        raise SimtransError(f"give one reference for each of the {len(paths)} texts")
    files = [_shuffled(*pair, language, seed, min_words) for pair in zip_longest(paths, references)]
    sentences: Sentences = {}
    for words, reference in filter(None, chain.from_iterable(zip_longest(*files))):
        sentences[words] = reference
        if len(sentences) == count:
            break
    if not sentences:
        names = ", ".join(map(str, paths))
        raise SimtransError(f"no line of {names} is a sentence of {min_words} to {MAX_WORDS} words")
    return sentences


def _shuffled(
    path: Path, reference: Path | None, language: Language, seed: int, min_words: int
) -> Iterator[tuple[tuple[str, ...], str | None]]:
    lines, translations = _lines(path), _lines(reference) if reference else []
    if reference and len(translations) != len(lines):
        raise SimtransError(f"{path} has {len(lines)} lines, but {reference} {len(translations)}")
    pairs = list(zip_longest(lines, translations))
    Random(seed).shuffle(pairs)
    for line, translation in pairs:
        words = split_words(line)
        if min_words <= len(words) <= MAX_WORDS and _is_one_segment(words, language):
            yield tuple(words), (translation and translation.strip()) or None


def _lines(path: Path) -> list[str]:
    return "\n".join(read_lines(path)).rstrip().split("\n")


def _is_one_segment(words: Sequence[str], language: Language) -> bool:
    return not any(
        ends_after(words[:end], language) or ends_between(words[end - 1], words[end], language)
        for end in range(1, len(words))
    )
