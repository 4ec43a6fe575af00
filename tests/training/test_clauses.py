import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simtrans.predict.tokens import split_tokens
from simtrans.training.clauses import find_clauses, pending_verbs
from simtrans.training.tagging import tag_sentence

TAGS = ["NN", "ART", "KON", "KOUS", "PRELS", "PWS", "VV(FIN)", "VV(PP)", "PTKVZ", "PTKZU", "$,"]


@pytest.mark.parametrize(
    ("said", "rest", "verb"),
    [
        ("Ich habe den Vertrag", "gestern unterschrieben.", "unterschrieben"),
        ("Ich habe den Vertrag unterschrieben", ".", None),
        ("Das ist ein", "Haus.", None),
        ("Ich weiß", ", dass er kommt.", None),
        ("Ich weiß,", "dass er kommt.", "kommt"),
        ("Ich gehe, weil er das", "gemacht hat.", "gemacht"),
        ("Ich gehe, weil er das gemacht", "hat.", "hat"),
        ("Er stellt das Haus", ", das er gekauft hat, heute vor.", "vor"),
        ("Er stellt das Haus, das er", "gekauft hat, heute vor.", "gekauft"),
        ("Er stellt das Haus, das er gekauft hat,", "heute vor.", "vor"),
        ("Ich habe Äpfel", ", Birnen und Brot gekauft.", "gekauft"),
        ("Er hat gegessen und ein Bier", "getrunken.", "getrunken"),
        ("Er kam, um das Haus", "zu sehen.", "sehen"),
        ("Was machst", "du heute?", None),
    ],
)
def test_the_pending_verb_is_the_current_clauses(said: str, rest: str, verb: str | None):
    tokens = split_tokens(f"{said} {rest}")
    position = pending_verbs(find_clauses(tag_sentence(tokens)))[len(split_tokens(said)) - 1]
    assert (position and tokens[position]) == verb


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(TAGS), max_size=25))
def test_every_token_is_in_exactly_one_clause(tags: list[str]):
    positions = [position for clause in find_clauses(tags) for position in clause.positions]
    assert sorted(positions) == list(range(len(tags)))
