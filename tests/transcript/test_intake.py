from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Interpreter, SimtransError, Words
from simtrans.alignment import fold
from simtrans.messages import MAX_GLOSSARY_TERMS, Settings


def read(interpreter, text, **options):
    return "".join(interpreter.translate(text, "wait-k", 1, **options))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("Äh also ich ich wollte Ähm, fragen", "also, ich wollte fragen"),
        ("Das ist äh... gut ähm. Dann los.", "Das ist gut. Dann los."),
        (
            "Das sind die Leute, die die Regeln machen.",
            "Das sind die Leute, die die Regeln machen.",
        ),
        ("Die EHM und HM sind Firmen.", "Die EHM und HM sind Firmen."),
        ("Das ist \x1b[32m\0gut\x1b[0m.", "Das ist gut."),
        ("Ich, ich war sehr sehr müde.", "Ich, ich war sehr sehr müde."),
        ("wir haben zweitausendvierhundert euro bezahlt", "wir haben 2400 euro bezahlt"),
        ("es waren zweitausend vier hundert leute", "es waren 2400 leute"),
        ("es waren zwei tausendvierhundert", "es waren zwei tausendvierhundert"),
        ("Es waren vierundzwanzig, nicht zwölf.", "Es waren 24, nicht zwölf."),
        ("Vierzig Leute sahen die Elf um elf Uhr.", "40 Leute sahen die Elf um 11 Uhr."),
        ("es waren neunzig tausend und siebzehn millionen", "es waren 90000 und 17 millionen"),
        ("Es waren fünfzig, nicht sechzig.", "Es waren 50, nicht 60."),
        ("es waren drei und vierzig tausend", "es waren drei und vierzig tausend"),
        ("Es waren zwischen zehn und zwanzig.", "Es waren zwischen zehn und 20."),
        ("er hat mit zwanzig tausend ein haus gekauft", "er hat mit 20000 ein haus gekauft"),
        ("es waren zwanzig tausend ein hundert leute", "es waren 20100 leute"),
        ("es waren ein tausendvierhundert", "es waren ein tausendvierhundert"),
        ("Es ist ein vierzig Meter langer Zug.", "Es ist ein 40 Meter langer Zug."),
        ("Er sagte: Vierzig Leute kamen.", "Er sagte: 40 Leute kamen."),
        ('Er sagte "Vierzig Leute" zu mir.', 'Er sagte "40 Leute" zu mir.'),
        ("- Vierzig Leute kamen.", "- 40 Leute kamen."),
        ("das kostet drei millionen euro", "das kostet drei millionen euro"),
    ],
)
def test_what_was_meant_is_translated(shouting, said, meant):
    assert "".join(shouting.translate(said, "batch")) == meant.upper()


@pytest.mark.parametrize("forty", ["vierzig.", "vierzig ähm.", "40 ähm."])
def test_a_number_ends_its_sentence_although_its_digits_look_like_an_ordinal(shouting, forty):
    pieces = shouting.translate(f"Es waren {forty} Peter sah vierundzwanzig. Gut.", "batch")
    assert [piece.strip() for piece in pieces] == ["ES WAREN 40.", "PETER SAH 24.", "GUT."]


GLOSSARY = {
    "Bundestag": "Federal Diet",
    "Deutsche Bank": "",
    "Deutsche Bank Park": "the stadium",
    "MIT": "",
    "Acme Inc.": "",
    "läuft": "<is> running",
}


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("Der Bundestag, ja.", "DER Federal Diet, JA."),
        ("Die Deutsche Bank zahlt.", "DIE Deutsche Bank ZAHLT."),
        ("Im Deutsche Bank Park.", "IM the stadium."),
        ("Der Deutsche zahlt.", "DER DEUTSCHE ZAHLT."),
        ("Er ist Deutsche", "ER IST DEUTSCHE"),
        ("Mit dem MIT geht er mit.", "MIT DEM MIT GEHT ER MIT."),
        ("Bei Acme Inc. geht es.", "BEI Acme Inc. GEHT ES."),
        ("Läuft es?", "<is> running ES?"),
        ("wir sind im bundestag", "WIR SIND IM Federal Diet"),
    ],
)
def test_glossary_terms_get_their_translation(shouting, said, written):
    assert read(shouting, said, glossary=GLOSSARY) == written


def test_a_real_model_keeps_a_glossary_term(small):
    glossary = {"Haushaltsausschuss": "Budget Committee"}
    english = "".join(small.translate("Ich bin im Haushaltsausschuss.", glossary=glossary))
    assert english.count("Budget Committee") == 1


@pytest.mark.parametrize(
    ("glossary", "message"),
    [
        ({str(number): "" for number in range(MAX_GLOSSARY_TERMS + 1)}, "2000 terms"),
        ({"a": "b" * 201}, "200 characters"),
        ({" ": "b"}, "empty"),
    ],
)
def test_a_bad_glossary_is_refused(glossary, message):
    with pytest.raises(SimtransError, match=message):
        Settings(glossary=glossary)


SPOKEN = "wir haben gestern ein haus gekauft es ist sehr alt ich weiß nicht ob wir dort bleiben"


def test_speech_gets_its_case_marks_and_sentence_ends():
    copying = Interpreter(lambda text: text)
    assert [piece.strip() for piece in copying.translate(SPOKEN, "batch")] == [
        "Wir haben gestern ein Haus gekauft.",
        "Es ist sehr alt.",
        "Ich weiß nicht, ob wir dort bleiben",
    ]


def test_the_recognisers_own_marks_are_trusted(shouting):
    text = "Wir haben ein Haus gekauft es ist sehr alt ich weiß das."
    assert list(shouting.translate(text, "batch")) == [text.upper()]


def test_speech_with_capitals_is_cut_once_it_proves_to_have_no_marks(shouting):
    pieces = list(shouting.translate(["Wir haben gestern ein Haus gekauft"] * 12, "batch"))
    assert pieces[-3:-1] == [" WIR HABEN GESTERN EIN HAUS GEKAUFT."] * 2


@given(st.lists(st.sampled_from([*SPOKEN.split()[1:10], "👍", "a@b.example", "3.", "x1"])))
def test_no_word_of_speech_is_lost_or_doubled(shouting, words):
    written = "".join(shouting.translate(words, "wait-k"))
    assert list(map(fold, written.split())) == list(map(fold, words))


def test_2000_words_without_a_mark_are_written_steadily_in_flat_state(shouting):
    words = Random(0).choices(SPOKEN.split(), k=2000)
    with shouting.open(resumable=True) as stream:
        updates = [stream.answer(Words(word))[-1] for word in words]
    assert max(len(update.checkpoint) for update in updates) < 4000
    assert "-" * 13 not in "".join("w" if update.text else "-" for update in updates)


def test_a_translator_that_stops_early_is_given_the_rest_anew():
    lazy = Interpreter(lambda text: " ".join(text.split()[:3]))
    words = [f"Wort{number}x" for number in range(25)]
    assert len(" ".join(lazy.translate(words)).split()) > 3
