import pytest

from simtrans.search import search
from simtrans.translators.base import END, Continuation


def run(table, width, most_tokens=9, owed=0):
    def ask(tails):
        yield from ()
        odds = [table.get("".join(tail[-1:]), {END: 1.0}) for tail in tails]
        return [Continuation(next(iter(each)), each) for each in odds]

    with pytest.raises(StopIteration) as stop:
        next(search(ask, lambda tail: len(tail) <= most_tokens, width, owed))
    return "".join(stop.value.value)


def test_a_beam_finds_what_greed_misses():
    table = {"": {" a": 0.5, " b": 0.4}, " a": {" x": 0.3, " y": 0.2}, " b": {" z": 0.9}}
    assert (run(table, 1), run(table, 2)) == (" a x", " b z")


def test_a_loop_is_cut_between_words():
    assert run({"": {" la": 1.0}, " la": {"ng": 1.0}, "ng": {" la": 1.0}}, 4, 5) == " lang lang"


def test_no_beam_extends_the_word_that_was_shown():
    table = {"": {",": 0.6, " and": 0.1}, ",": {"000": 0.9, " so": 0.1}}
    assert run(table, 4) in (" and", ", so")


def test_a_longer_tail_wins_only_while_the_source_has_more_to_say():
    table = {"": {" yes": 1.0}, " yes": {END: 0.6, " tomorrow": 0.4}}
    assert (run(table, 4, owed=4), run(table, 4, owed=13)) == (" yes", " yes tomorrow")
