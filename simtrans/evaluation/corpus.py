"""A test set, read from the user's files and checked before any model loads."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from hashlib import sha256
from pathlib import Path

from simtrans.errors import SimtransError
from simtrans.messages import Words
from simtrans.textfiles import read_lines
from simtrans.transcript.words import split_words


@dataclass(frozen=True)
class Sentence:
    words: tuple[str, ...]
    references: tuple[str, ...]
    document: str | None = None
    cue: tuple[float, float] | None = None
    """When it starts and ends, in seconds."""


def make_sentence(
    place: str,
    source: str,
    references: Sequence[str],
    document: str | None = None,
    cue: tuple[float, float] | None = None,
) -> Sentence:
    try:
        words = tuple(Words(word).text for word in split_words(source))
    except SimtransError as error:
        raise SimtransError(f"{place} has a word that is too long: {error}") from error
    return Sentence(words, tuple(map(single_spaced, references)), document, cue)


def single_spaced(reference: str) -> str:
    """SimulEval counts a reference's words by its spaces, so a double one would be a word."""
    return " ".join(reference.split())


def read_corpus(
    source: Path, references: Sequence[Path], documents: Path | None = None
) -> list[Sentence]:
    lines = list(read_lines(source))
    columns = [read_parallel(path, len(lines), source) for path in references]
    ids: Sequence[str | None] = [None] * len(lines)
    if documents:
        ids = [line.strip() for line in read_parallel(documents, len(lines), source)]
    rows = enumerate(zip(lines, ids, *columns, strict=True), 1)
    sentences = [
        make_sentence(f"{source}, line {number}", line, wanted, document)
        for number, (line, document, *wanted) in rows
    ]
    check_corpus(sentences, source)
    return sentences


def read_parallel(path: Path, count: int, other: Path) -> list[str]:
    lines = list(read_lines(path))
    if len(lines) != count:
        raise SimtransError(
            f"{other} has {count} lines but {path} has {len(lines)}; they must match line by line"
        )
    return lines


def check_corpus(sentences: Sequence[Sentence], path: Path) -> None:
    if not any(sentence.words for sentence in sentences):
        raise SimtransError(f"{path} has no text to translate")
    if not any(sentence.references[0] for sentence in sentences):
        raise SimtransError(f"the reference for {path} has no text")
    for number, sentence in enumerate(sentences, 1):
        if sentence.document == "" and sentence.words:
            raise SimtransError(f"sentence {number} of {path} has no document id")


def fetch_test_set(name: str, pair: str = "de-en") -> list[Sentence]:
    """One of sacreBLEU's sets, which it downloads once and then keeps."""
    from sacrebleu.dataset import DATASETS

    known = sorted(key for key, dataset in DATASETS.items() if pair in dataset.langpairs)
    if name not in known:
        raise SimtransError(f"sacreBLEU has no {pair} set {name!r}; it has {', '.join(known)}")
    try:
        source = DATASETS[name].get_source_file(pair)
        references = DATASETS[name].get_reference_files(pair)
    except OSError as error:
        raise SimtransError(
            f"cannot download {name} ({error}); pass its files as --source and --reference"
        ) from error
    return read_corpus(Path(source), list(map(Path, references)))


def fingerprint(sentences: Sequence[Sentence]) -> str:
    """Names the content, however its files were saved."""
    return sha256(json.dumps(list(map(astuple, sentences))).encode()).hexdigest()[:12]
