import pytest

from simtrans import Hypothesis
from simtrans.transcript.utterance import Utterance


@pytest.mark.parametrize(
    ("heard", "passed_on"),
    [
        (
            "wir brauchen ein|wir brauchen ein Rat|wir brauchen ein Rathaus"
            "|#Wir brauchen ein Rathaus.",
            "wir brauchen ein Rathaus.",
        ),
        ("#Ja.|#Ja.", "Ja. Ja."),
        ("das Ende.|das Ende der Straße|#das Ende der Straße", "das Ende der Straße"),
        ("ich bin da|ich bin da||ich|#ich bin da", "ich bin da"),
        ("es gab zwei hundert neue|es gab zwei hundert neue|#Es gab 200 neue Fälle", None),
        ("ich mag Eis|ich mag Eis|#Also ich mag Eis", "ich mag Eis"),
        ("er ist da|er ist da|#er isst Datteln", "er ist Datteln"),
        ("er ist da|er ist da|#|#gut", "er ist gut"),
    ],
)
def test_each_word_is_passed_on_once(heard, passed_on):
    """Hypotheses are parted by |, and # marks a final one."""
    utterance = Utterance()
    words = [
        word
        for text in heard.split("|")
        for word in utterance.revise(Hypothesis(text.lstrip("#"), text.startswith("#")))
    ]
    assert " ".join(words) == (passed_on or "es gab zwei hundert neue Fälle")


def test_an_id_makes_a_resent_utterance_harmless():
    utterance = Utterance()
    finals = [Hypothesis("Ja.", True, id) for id in ("a", "a", "b")]
    assert list(map(utterance.revise, finals)) == [["Ja."], [], ["Ja."]]
