"""Whole talks: each is one stream, and its output is cut back to the sentences for scoring."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from simtrans.alignment import fold
from simtrans.errors import SimtransError
from simtrans.evaluation.corpus import Sentence
from simtrans.evaluation.cues import word_times
from simtrans.evaluation.takes import Speech


def group(sentences: Sequence[Sentence]) -> list[list[int]]:
    """The lines that each session hears: a document's, or else a single one."""
    groups: dict[str | int, list[int]] = {}
    for at, sentence in enumerate(sentences):
        groups.setdefault(at if sentence.document is None else sentence.document, []).append(at)
    return list(groups.values())


def as_speech(talk: Sequence[Sentence]) -> Speech:
    words = tuple(word for sentence in talk for word in sentence.words)
    return Speech(words, tuple(word_times(talk)))


def load_aligner() -> Callable[[str, str], str]:
    try:
        from mweralign import align_texts
    except ImportError as error:
        raise SimtransError(
            'whole talks need the aligner mweralign (GPL); in the clone, run pip install ".[talks]"'
        ) from error
    return align_texts  # type: ignore[no-any-return]


def cut(words: Sequence[str], references: Sequence[str]) -> list[slice]:
    """Share the words out among the references, in order, with the fewest word errors."""
    lengths = [0] * len(references)
    # The aligner loses count of blank references.
    filled = [at for at, reference in enumerate(references) if reference]
    if len(filled) < 2 or not words:
        lengths[filled[0] if filled else 0] = len(words)
    else:
        numbers: dict[str, int] = {}

        # Numbers stand in for words, of which some, like ###, are commands to the aligner.
        def encode(text: Sequence[str]) -> str:
            return " ".join(str(numbers.setdefault(fold(word), len(numbers))) for word in text)

        wanted = "\n".join(encode(references[at].split()) for at in filled)
        lines = load_aligner()(wanted, encode(words)).split("\n")
        for at, line in zip(filled, lines, strict=False):
            lengths[at] = len(line.split())
        if sum(lengths) != len(words):
            raise SimtransError(f"the aligner gave back {sum(lengths)} of {len(words)} words")
    return [slice(end - n, end) for n, end in zip(lengths, accumulate(lengths), strict=True)]
