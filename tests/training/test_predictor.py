from itertools import product
from pathlib import Path

import pytest

from simtrans.errors import SimtransError
from simtrans.predict.ngram import NgramPredictor
from simtrans.training.predictor import train_predictor

NAMES = ["Tom", "Maria", "Peter", "Anna"]
TIMES = ["heute", "gestern", "oft", "nie"]
VERBS = {"das Buch": "gelesen", "den Kaffee": "getrunken", "die Suppe": "gekocht"}
PATTERNS = [
    "{name} hat {thing} {time} {verb}.",
    "Weil {name} {thing} {time} {verb} hat, bin ich müde.",
    "{name} sieht {thing} {time}.",
]


def train(text: str, folder: Path, max_sentences: int | None = None) -> Path:
    (folder / "text.de").write_text(text, "utf-8")
    train_predictor([folder / "text.de"], folder / "model", folder / "work", max_sentences)
    return folder / "model"


def toy_text() -> str:
    return "\n".join(
        pattern.format(name=name, time=time, thing=thing, verb=verb)
        for pattern, name, time, (thing, verb) in product(PATTERNS, NAMES, TIMES, VERBS.items())
    )


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def toy(tmp_path_factory) -> Path:
    return train(toy_text(), tmp_path_factory.mktemp("toy"))


@pytest.mark.parametrize("ngram_weight", [0, 1])
@pytest.mark.parametrize(("thing", "verb"), VERBS.items())
def test_either_model_alone_learns_the_clauses_verb(toy, ngram_weight, thing, verb):
    prefixes = [f"Tom hat {thing}".split(), f"weil anna {thing.lower()} oft".split()]
    for guesses in NgramPredictor(toy, ngram_weight).guess(prefixes):
        assert guesses.verb == verb
        assert guesses.verb_pending > 0.8


def test_it_learns_when_no_verb_is_owed(toy):
    (guesses,) = NgramPredictor(toy).guess([["Tom", "sieht", "das", "Buch", "oft"]])
    assert guesses.verb_pending < 0.2
    assert guesses.clause_end > 0.8


def test_it_learns_the_next_word_with_its_capital(toy):
    (guesses,) = NgramPredictor(toy).guess([["tom", "sieht", "den"]])
    assert guesses.next_word == "Kaffee"


def test_training_again_gives_the_same_files(toy, tmp_path):
    assert contents(train(toy_text(), tmp_path)) == contents(toy)


@pytest.mark.parametrize("text", ["", "...\n", "Das ist ein Haus.\n"])
def test_text_without_final_verbs_is_refused(text, tmp_path):
    with pytest.raises(SimtransError, match="no clause that ends in a verb"):
        train(text, tmp_path)


def test_a_sample_of_nothing_is_refused(tmp_path):
    with pytest.raises(SimtransError, match="at least 1"):
        train(toy_text(), tmp_path, max_sentences=0)
