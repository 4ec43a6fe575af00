import shutil
import sys
from itertools import product

import pytest
import torch

from simtrans.errors import SimtransError
from simtrans.language import Language
from simtrans.predict.loading import load_predictor
from simtrans.predict.manifest import MANIFEST_FILE
from simtrans.training import language_model
from simtrans.training.predictor import train_kenlm_predictor, train_predictor

CPU = torch.device("cpu")
NAMES = ["Tom", "Maria", "Peter", "Anna"]
TIMES = ["heute", "gestern", "oft", "nie"]
VERBS = {"das Buch": "gelesen", "den Kaffee": "getrunken", "die Suppe": "gekocht"}
PATTERNS = [
    "{name} hat {thing} {time} {verb}.",
    "Weil {name} {thing} {time} {verb} hat, bin ich müde.",
    "{name} sieht {thing} {time}.",
]


TEXT = "\n".join(
    pattern.format(name=name, time=time, thing=thing, verb=verb)
    for pattern, name, time, (thing, verb) in product(PATTERNS, NAMES, TIMES, VERBS.items())
)


def train(kind, folder, text=TEXT):
    (folder / "text.de").write_text(text, "utf-8")
    job = [folder / "text.de"], folder / "model", folder / "work", None
    if kind == "kenlm":
        pytest.importorskip("kenlm")
        train_kenlm_predictor(*job)
    else:
        train_predictor(*job, 1, CPU)
    return folder / "model"


def load(path):
    return load_predictor(path, Language.load("de"), CPU)


@pytest.fixture(scope="module")
def neural(tmp_path_factory):
    return train("neural", tmp_path_factory.mktemp("neural"))


@pytest.fixture(scope="module")
def kenlm(tmp_path_factory):
    return train("kenlm", tmp_path_factory.mktemp("kenlm"))


@pytest.fixture(params=["neural", "kenlm"])
def toy(request):
    return load(request.getfixturevalue(request.param))


def test_it_learns_the_clauses_verb(toy):
    for thing, verb in VERBS.items():
        prefixes = [f"Tom hat {thing}".split(), f"weil anna {thing.lower()} oft".split()]
        for guesses in toy.guess(prefixes):
            assert guesses.verb == verb
            assert guesses.verb_pending > 0.7


def test_it_learns_the_next_word_with_its_capital(toy):
    assert toy.guess([["tom", "sieht", "den"]])[0].next_word == "Kaffee"


def test_it_learns_when_no_verb_is_owed(neural):
    (guesses,) = load(neural).guess([["Tom", "sieht", "das", "Buch", "oft"]])
    assert guesses.verb_pending < 0.2
    assert guesses.outlook.clause_end > 0.8


def test_interrupted_training_resumes_to_the_same_file(neural, tmp_path, monkeypatch):
    loss, calls = language_model._loss, []

    def failing_once(*arguments):
        calls.append(None)
        if len(calls) == 45:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(language_model, "UPDATES_PER_CHECKPOINT", 40)
    monkeypatch.setattr(language_model, "_loss", failing_once)
    with pytest.raises(KeyboardInterrupt):
        train("neural", tmp_path)
    assert train("neural", tmp_path).read_bytes() == neural.read_bytes()
    assert len(calls) < language_model.MIN_UPDATES + 20


@pytest.mark.parametrize("text", ["", "...\n", "Das ist ein Haus.\n"])
def test_text_without_final_verbs_is_refused(text, tmp_path):
    with pytest.raises(SimtransError, match="no clause that ends in a verb"):
        train("neural", tmp_path, text)


def test_loading_kenlm_models_is_silent(kenlm, capfd):
    load(kenlm)
    assert capfd.readouterr() == ("", "")


def test_without_kenlm_a_folder_is_refused_and_the_default_works(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    for name in ("ngram", "next_word", "verbs", "arpa"):
        monkeypatch.delitem(sys.modules, f"simtrans.predict.{name}", raising=False)
    with pytest.raises(SimtransError, match="needs kenlm"):
        load(tmp_path)
    assert load(None).guess([["Meine", "Damen", "und"]])[0].next_word == "Herren"


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "holds no predictor"),
        ('{"format_version": 99}', "format version 99"),
        ('{"format_version": 2}', "not a predictor's manifest"),
        ("[]", "not a predictor's manifest"),
        ("{", "not a predictor's manifest"),
    ],
)
def test_a_bad_manifest_is_explained(manifest, message, kenlm, tmp_path):
    if manifest is not None:
        (tmp_path / MANIFEST_FILE).write_text(manifest)
    with pytest.raises(SimtransError, match=message):
        load(tmp_path)


def test_missing_models_are_explained(kenlm, tmp_path):
    shutil.copy(kenlm / MANIFEST_FILE, tmp_path)
    with pytest.raises(SimtransError, match="damaged"):
        load(tmp_path)
