import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import save_file

from simtrans.errors import SimtransError
from simtrans.language import Language
from simtrans.policy.pace import SURE_OF_PARTICLE
from simtrans.predict.loading import load_predictor
from simtrans.predict.network import FORMAT


def load(path=None):
    return load_predictor(path, Language.load("de"), torch.device("cpu"))


@pytest.fixture(scope="module")
def predictor():
    return load()


def typed_and_spoken(predictor, text):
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
    assert before.outlook.clause_end < 0.2 < 0.6 < after.outlook.clause_end


def test_a_separable_verb_owes_its_particle(predictor):
    split, whole = predictor.guess(
        [["Wir", "lehnen", "den", "Antrag"], ["Wir", "lesen", "den", "Antrag"]]
    )
    assert split.verb == "ab"
    assert whole.outlook.particle_pending < SURE_OF_PARTICLE < split.outlook.particle_pending


@given(st.lists(st.text() | st.sampled_from(["<s>", "</s>", "weil", "Haus,", "."]), max_size=40))
def test_any_words_get_words_and_probabilities(predictor, words):
    (guesses,) = predictor.guess([words])
    assert guesses.next_word[0].isalpha() and guesses.verb[0].isalpha()
    assert 0 <= guesses.verb_probability <= guesses.verb_pending <= 1
    assert 0 < guesses.next_word_probability <= 1
    assert sum(guesses.outlook.word_classes) == pytest.approx(1, abs=1e-4)


def test_reading_word_by_word_among_others_gives_what_reading_at_once_does(predictor):
    text = "Wir müssen das Haus, das wir gestern gekauft haben, morgen für viel Geld"
    words = text.split()
    for read in range(1, len(words) + 1):
        _, stepwise = predictor.guess([words[read - 1 :], words[:read]])
    (at_once,) = load().guess([words])
    assert (stepwise.next_word, stepwise.verb) == (at_once.next_word, at_once.verb)
    assert stepwise.verb_probability == pytest.approx(at_once.verb_probability, rel=1e-3)


@pytest.mark.parametrize(("format", "message"), [("other-9", "other-9"), (FORMAT, "damaged")])
def test_a_foreign_file_is_explained(tmp_path, format, message):
    save_file({"a": torch.zeros(1)}, tmp_path / "file", {"format": format})
    with pytest.raises(SimtransError, match=message):
        load(tmp_path / "file")
