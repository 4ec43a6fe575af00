"""Trains a predictor from plain German text."""

from collections.abc import Sequence
from pathlib import Path

import torch

from simtrans.errors import SimtransError
from simtrans.training.corpus import sample_tokens
from simtrans.training.labels import Labelled, label_corpus
from simtrans.training.language_model import train_language_model
from simtrans.training.ngram_models import train_ngram_models


def train_predictor(
    texts: Sequence[Path],
    output: Path,
    work: Path,
    max_sentences: int | None,
    epochs: int,
    device: torch.device,
) -> None:
    """An interrupted run resumes from `work`."""
    train_language_model(*_read(texts, work, max_sentences), epochs, device, work).save(output)


def train_kenlm_predictor(
    texts: Sequence[Path], output: Path, work: Path, max_sentences: int | None
) -> None:
    train_ngram_models(*_read(texts, work, max_sentences), output)


def _read(
    texts: Sequence[Path], work: Path, max_sentences: int | None
) -> tuple[list[list[str]], list[Labelled]]:
    corpus = sample_tokens(texts, max_sentences)
    sentences = list(label_corpus(corpus, work))
    if not any(sentence.main_verbs for sentence in sentences):
        raise SimtransError("the text has no clause that ends in a verb; give more German text")
    return corpus, sentences
