from hypothesis import given
from hypothesis import strategies as st

from simtrans import Flush, Update, Words
from simtrans.formats.output import write_text
from simtrans.formats.plain import text_messages
from simtrans.stream import word_by_word
from simtrans.textfiles import split_lines


@given(st.lists(st.text("ab \r\n\u00a0\u0308", min_size=1, max_size=4)))
def test_a_pipe_gives_the_messages_of_a_file(chunks):
    expected = [message for line in split_lines(chunks) for message in word_by_word(line)]
    assert list(text_messages(chunks)) == expected


def test_a_word_waits_for_a_space_or_a_pause():
    chunks = iter(["ein Rat", "haus", "", "unread"])
    messages = text_messages(chunks)
    assert [next(messages), next(messages)] == [Words("ein"), Words("Rathaus")]
    assert next(chunks) == "unread"
    assert list(messages) == [Flush()]


def test_a_terminals_guess_fits_its_row_and_is_erased(monkeypatch):
    monkeypatch.setenv("COLUMNS", "12")
    updates = [Update(1, " We", tentative=" have a question"), Update(2, " had", True, "")]
    assert "".join(write_text(updates, terminal=True)) == (
        "We\x1b7\x1b[2m have a \x1b[22m\x1b8\x1b[K had\n"
    )
