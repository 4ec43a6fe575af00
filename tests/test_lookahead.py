import pytest

from simtrans.lookahead import choose_token
from simtrans.translators.base import END, Continuation

TRAP = {
    "": {" ": 0.5, " the": 0.3},
    " ": {"s": 0.1, "r": 0.1},
    " the": {" house": 0.9},
}


def choose(*tables, declines=False, may_write=lambda _token: True):
    """One table for each hypothesis."""
    asked = []

    def after(token):
        odds = [table.get(token, {" and": 0.5}) for table in tables]
        return tuple(Continuation(next(iter(each)), each) for each in odds)

    def ask(tails):
        yield from ()
        asked.append(tails)
        return [] if declines else [after(tail[-1]) for tail in tails]

    with pytest.raises(StopIteration) as stop:
        next(choose_token(ask, may_write, after("")[0].token, after("")))
    return stop.value.value, len(asked)


def test_a_token_that_opens_only_unlikely_words_is_passed_over():
    assert choose(TRAP) == (" the", 1)


def test_a_token_is_chosen_whose_sequel_holds_under_a_guess_too():
    bare = {"": {" a": 0.5, " b": 0.4}, " a": {" x": 0.9}, " b": {" y": 0.9}}
    assert choose(bare)[0] == " a"
    assert choose(bare, bare | {" a": {" z": 0.9}})[0] == " b"


@pytest.mark.parametrize("odds", [{" a": 0.9, " b": 0.05}, {" a": 1.0}, {".": 0.4, " b": 0.4}])
def test_a_clear_token_or_a_stop_costs_no_query(odds):
    assert choose({"": odds}) == (next(iter(odds)), 0)


def test_a_translator_that_declines_keeps_the_proposed_token():
    assert choose({"": {" a": 0.3, " b": 0.5}}, declines=True) == (" a", 1)


def test_a_token_that_may_not_be_written_is_no_rival():
    assert choose(TRAP, may_write=" ".__eq__) == (" ", 0)


def test_an_abbreviation_is_not_blamed_for_its_full_stop():
    table = {"": {" Mr": 0.6, " the": 0.3}, " Mr": {".": 0.99, " Li": 0.01}, " the": {" man": 0.9}}
    assert choose(table)[0] == " Mr"


def test_a_tail_is_neither_chosen_nor_blamed_for_running_out_of_source():
    table = {
        "": {" a": 0.4, END: 0.3, " b": 0.3},
        " a": {END: 0.7, " x": 0.25},
        " b": {" y": 0.7},
    }
    assert choose(table)[0] == " a"
