import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simtrans.errors import SimtransError
from simtrans.predict.base import Guesses
from simtrans.predict.manifest import MANIFEST_FILE
from simtrans.predict.ngram import NgramPredictor

SHIPPED = Path(__file__).parents[2] / "models" / "de" / "predictor"


@pytest.fixture(scope="module")
def predictor() -> NgramPredictor:
    return NgramPredictor(SHIPPED)


def typed_and_spoken(predictor: NgramPredictor, text: str) -> list[Guesses]:
    return predictor.guess([text.split(), text.lower().replace(",", "").split()])


@pytest.mark.parametrize(
    ("text", "pending"),
    [
        ("Ich habe den Vertrag gestern", True),
        ("Ich gehe, weil er das", True),
        ("Das ist ein Haus", False),
        ("Ich habe den Vertrag gestern unterschrieben", False),
        ("Ich gehe, weil er das gesagt hat", False),
    ],
)
def test_it_knows_whether_a_verb_is_owed(predictor, text, pending):
    for guesses in typed_and_spoken(predictor, text):
        assert guesses.verb_pending == pytest.approx(float(pending), abs=0.3)


def test_a_verb_is_still_owed_after_an_embedded_clause(predictor):
    text = "Wir müssen das Haus, das wir gekauft haben, morgen"
    (guesses,) = predictor.guess([text.split()])
    assert guesses.verb_pending > 0.5


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("Wir müssen mehr Geld zur Verfügung", "stellen"),
        ("Er sagt, dass es um die Zukunft", "geht"),
        ("Ich habe Angst, dass wir einen Fehler", "machen"),
    ],
)
def test_it_guesses_the_verb(predictor, text, verb):
    assert [guesses.verb for guesses in typed_and_spoken(predictor, text)] == [verb, verb]


def test_the_next_word_has_its_usual_case(predictor):
    for guesses in typed_and_spoken(predictor, "„Meine Damen und"):
        assert guesses.next_word == "Herren"
        assert guesses.next_word_probability > 0.5


def test_a_clause_ends_after_its_verb(predictor):
    before, after = predictor.guess([["Er", "hat", "das"], ["Er", "hat", "das", "gesagt"]])
    assert before.clause_end < 0.2 < 0.6 < after.clause_end


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.sampled_from(["<s>", "</s>", "weil", "Haus,", "."]), max_size=40))
def test_any_words_get_words_and_probabilities(predictor, words):
    guesses, _, again = predictor.guess([words, ["Ich", "habe"], words])
    assert guesses == again
    assert guesses.next_word[0].isalpha() and guesses.verb.isalpha()
    assert 0 <= guesses.verb_probability <= guesses.verb_pending <= 1
    assert 0 < guesses.next_word_probability <= 1
    assert 0 <= guesses.clause_end <= 1


def test_loading_is_silent(capfd):
    NgramPredictor(SHIPPED)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (None, "holds no predictor"),
        ('{"format_version": 99}', "format version 99"),
        ('{"format_version": 1}', "not a predictor's manifest"),
        ("[]", "not a predictor's manifest"),
        ("{", "not a predictor's manifest"),
    ],
)
def test_a_bad_manifest_is_explained(manifest, message, tmp_path):
    if manifest is not None:
        (tmp_path / MANIFEST_FILE).write_text(manifest)
    with pytest.raises(SimtransError, match=message):
        NgramPredictor(tmp_path)


def test_missing_models_are_explained(tmp_path):
    shutil.copy(SHIPPED / MANIFEST_FILE, tmp_path)
    with pytest.raises(SimtransError, match="damaged"):
        NgramPredictor(tmp_path)
