"""Parts of speech for a corpus, from HanTa, with checkpoints because tagging is the slow step."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from HanTa.HanoverTagger import HanoverTagger
from tqdm import tqdm

from simtrans.textfiles import read_lines

CHECKPOINT_SENTENCES = 5000
REMEMBERED_WORDS = 300_000


def tag_sentence(tokens: Sequence[str]) -> list[str]:
    """One STTS tag for each token, in HanTa's spelling: `VV(FIN)`, `PTKVZ`, `$,`."""
    return list(_tagger().tag_sent(tokens, taglevel=0))


def tag_corpus(sentences: Sequence[Sequence[str]], work: Path) -> Iterator[list[str]]:
    """Yield each sentence's tags, reusing whatever an earlier run left in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    with tqdm(total=len(sentences), desc="tagging", unit=" sentences") as progress:
        for start in range(0, len(sentences), CHECKPOINT_SENTENCES):
            chunk = sentences[start : start + CHECKPOINT_SENTENCES]
            checkpoint = work / f"{_fingerprint(chunk)}.tags"
            if not checkpoint.exists():
                _write_checkpoint(chunk, checkpoint)
            progress.update(len(chunk))
            yield from (line.split() for line in read_lines(checkpoint))


def _fingerprint(chunk: Sequence[Sequence[str]]) -> str:
    """Named by all that decides the tags, a checkpoint cannot be mistaken for another's."""
    text = "\n".join([version("HanTa"), *(" ".join(tokens) for tokens in chunk)])
    return hashlib.sha256(text.encode()).hexdigest()


def _write_checkpoint(chunk: Sequence[Sequence[str]], checkpoint: Path) -> None:
    # Renamed once whole, so that an interrupted run leaves no half checkpoint.
    partial = checkpoint.with_suffix(".partial")
    partial.write_text("".join(" ".join(tag_sentence(tokens)) + "\n" for tokens in chunk), "utf-8")
    partial.replace(checkpoint)


@cache
def _tagger() -> Any:
    tagger = HanoverTagger("morphmodel_ger.pgz")
    # HanTa analyses all but the commonest words afresh each time that it meets them.
    tagger._tag_word = lru_cache(REMEMBERED_WORDS)(tagger._tag_word)
    return tagger
