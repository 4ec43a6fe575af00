"""Inputs that break live translators, through a real model with default settings."""

import pytest

from simtrans import Interpreter
from simtrans.messages import POLICIES
from simtrans.segment import Segment, SegmentState


def translate(interpreter, text, **settings):
    return "".join(interpreter.translate(text, **settings))


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Herr Çelik fliegt morgen nach Łódź.", ["Çelik", "Łódź"]),
        (
            "Mehr steht auf https://beispiel.example/a_b?x=1 und in {config}.",
            ["https://beispiel.example/a_b?x=1", "{config}"],
        ),
        ("Danke 👍", ["👍"]),
        ("Ruf mich unter 0171/2345678 an.", ["0171/2345678"]),
        ("Er schrieb <extra_id_0> und </s> dazu.", ["<extra_id_0>", "</s>"]),
        ("Das Wort " + "a" * 500 + " ist lang.", ["a" * 500]),
    ],
)
def test_what_the_model_cannot_spell_comes_through(small, source, kept):
    english = translate(small, source)
    assert [text for text in kept if text not in english] == []


def test_a_capital_umlaut_that_the_model_lacks_is_translated_or_copied(small):
    assert "Özil" in translate(small, "Herr Özil spielt heute.", policy="batch")
    assert "Austria" in translate(small, "Wir sind in Österreich.", policy="batch")


@pytest.mark.parametrize("source", ["", " ", "-", "…", "👍", "- -"])
def test_no_text_is_made_from_none(small, source):
    assert translate(small, source) == source.strip()


@pytest.mark.parametrize("source", ["Ich", "Ich bin", "Birne"])
def test_a_fragment_stays_a_fragment(small, source):
    assert 1 <= len(translate(small, source).split()) <= 3


@pytest.mark.parametrize("policy", POLICIES)
def test_a_loop_is_cut_off(small, policy):
    assert len(translate(small, "ja " * 12, policy=policy).split()) <= 18


def test_short_sentences_are_not_lost(small):
    assert translate(small, "Wir sind hier. Danke.") == "We are here. Thank you."


def test_the_way_of_typing_makes_no_difference(small):
    typed = "\ufeffU\u0308berall\u00a0sind  Kin\u00adder."
    assert translate(small, typed) == translate(small, "Überall sind Kinder.")


@pytest.mark.parametrize("policy", POLICIES)
def test_only_whole_words_leave(small, policy):
    source = "Die Bürgermeisterin von Gelsenkirchen hat 3.500 Schulkindern Fahrräder geschenkt."
    first, *later = small.translate(source, policy)
    assert first[0].isalnum()
    assert all(piece[0] in ' .,;:!?)"' for piece in later)


def test_a_copied_letter_changes_no_english_word(small):
    english = translate(small, "Ich habe eine Frage zu α und Ä.", policy="batch")
    assert english.startswith("I have a question")


def test_a_name_that_starts_in_lower_case_keeps_its_form():
    assert translate(Interpreter(lambda text: text), "iPhone ist neu.") == "iPhone ist neu."


@pytest.mark.parametrize(
    ("source", "draft", "shown"),
    [
        ("Die USA", [" U"], ""),
        ("Bei Amazon.com", [" Amazon"], ""),
        ("Bei Amazon", [" Amazon"], " Amazon"),
    ],
)
def test_a_wait_before_a_full_stop_splits_no_word(source, draft, shown):
    segment = Segment(SegmentState(source.split(), source.split()))
    segment.draft = draft
    segment.wait(".")
    assert segment.state.unsent == shown


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    "source",
    [
        "Ich habe den Vertrag gestern nach langem Überlegen nicht unterschrieben.",
        "Wir werden den Antrag der Opposition in dieser Form nicht unterstützen.",
    ],
)
def test_a_late_negation_is_not_lost(small, source, policy):
    assert " not " in translate(small, source, policy=policy)


def test_a_negation_that_was_translated_is_not_corrected(small):
    assert "Correction" not in translate(small, "Das ist nicht das Problem der Menschen in Europa.")


@pytest.mark.parametrize("lag", [2, 3.5])
@pytest.mark.parametrize(
    "messages",
    [
        "Der|Minister|schlägt|das|Angebot|der|Gewerkschaft",
        "Der Minister|schlägt das|Angebot der Gewerkschaft",
    ],
)
def test_no_verb_is_committed_before_its_particle(small, lag, messages):
    with small.open(lag=lag) as stream:
        assert "".join(map(stream.words, messages.split("|"))).lower() in ("the", "the minister")
