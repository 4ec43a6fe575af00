import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Hypothesis
from simtrans.language import Language
from simtrans.transcript.utterance import Utterance

GERMAN = Language.load()


def passed_on(heard):
    """Hypotheses are parted by |. # marks a final one, a@ gives an id, and ! is a silence."""
    utterance, words = Utterance(), []
    for text in heard.split("|"):
        id, _, text = text.rpartition("@")
        hypothesis = Hypothesis(text.lstrip("#"), text.startswith("#"), id)
        words += (
            utterance.take_rest(GERMAN) if text == "!" else utterance.revise(hypothesis, GERMAN)
        )
    return " ".join(word.text for word in words)


@pytest.mark.parametrize(
    ("heard", "right"),
    [
        (
            "wir brauchen ein|wir brauchen ein Rat|wir brauchen ein Rathaus"
            "|#Wir brauchen ein Rathaus.",
            "wir brauchen ein Rathaus.",
        ),
        ("#Ja.|#Ja.", "Ja. Ja."),
        ("das Ende.|das Ende der Straße|#das Ende der Straße", "das Ende der Straße"),
        ("das Ende|das Ende. Der|das Ende der Straße|#", "das Ende der Straße"),
        ("ich bin da|ich bin da||ich|#ich bin da", "ich bin da"),
        ("ich bin heute da|ich bin heute da|ach|#ich bin heute da", "ich bin heute da"),
        (
            "es gab zwei hundert neue|es gab zwei hundert neue|#Es gab 200 neue Fälle",
            "es gab zwei hundert neue Fälle",
        ),
        ("es gab zwei hundert|!|#Es gab 200 neue Fälle", "es gab zwei hundert neue Fälle"),
        ("das Rat haus|!|#Das Rathaus ist alt", "das Rat haus ist alt"),
        ("ich mag Eis|ich mag Eis|#Also ich mag Eis", "ich mag Eis"),
        (
            "wie gehen und|wie gehen und|#wir gehen und wie gehen und dann",
            "wie gehen und wie gehen und dann",
        ),
        # A revision of a word that was passed on is ignored.
        ("er ist da|er ist da|#er isst Datteln", "er ist Datteln"),
        ("er ist da|er ist da|#|#gut", "er ist da gut"),
        (
            "und den Smurrenmiere.|und es dann zwar ein wenig schön zu tun."
            "|eften Sorgen, die Showen und die Kinder|#Erstens morgen wieder die Schulen",
            "und Erstens morgen wieder die Schulen",
        ),
        # But an added negation is passed on, once.
        ("das ist gut so|das ist gut so|#das ist nicht gut so", "das ist gut nicht so"),
        ("das ist nicht gut|!|#Das ist nicht gut so", "das ist nicht gut so"),
        ("nie ist es gut so|nie ist es gut so|#nie ist es nicht gut so", "nie ist es gut nicht so"),
        ("das ist kein Problem|!|#das ist keine Probleme", "das ist kein Problem"),
        # The recogniser starts anew without a final.
        ("ich bin da|!|ich|ich habe|#ich habe eine Frage", "ich bin da ich habe eine Frage"),
        ("a@ich bin da|a@ich bin da|b@ich bin|b@#ich bin müde", "ich bin da ich bin müde"),
        (
            "wir treffen uns morgen am Bahnhof|wir treffen uns morgen am Bahnhof"
            "|#Die Sitzung fällt leider aus.",
            "wir treffen uns morgen am Bahnhof Die Sitzung fällt leider aus.",
        ),
        # Resent utterances, and ids that start again.
        ("a@#Ja.|a@#ja|b@#Ja.", "Ja. Ja."),
        ("a@#zwei hundert Euro|a@#200 Euro.", "zwei hundert Euro"),
        ("0@#Ja.|0@Ja|0@Ja das|0@#Ja, das machen wir.", "Ja. Ja, das machen wir."),
        ("0@#Wir stimmen zu.|0@#Wir stimmen nicht zu.", "Wir stimmen zu. Wir stimmen nicht zu."),
        ("0@#Guten Morgen.|0@#Wir fangen an.", "Guten Morgen. Wir fangen an."),
    ],
)
def test_each_word_is_passed_on_once(heard, right):
    assert passed_on(heard) == right


@given(st.data(), st.lists(st.sampled_from(["ja", "die", "Leute", "machen", "das"]), min_size=1))
def test_growing_shrinking_and_half_words_change_nothing(data, words):
    text = " ".join(words)
    lengths = data.draw(st.lists(st.integers(0, len(text))))
    assert passed_on("|".join([*(text[:n] for n in lengths), "#" + text])) == text
