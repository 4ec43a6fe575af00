from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import SimtransError
from simtrans.textfiles import open_output, read_lines, split_lines


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("eins\rzwei\ndrei\n", ["eins zwei", "drei"]),
        ("eins\rzwei\r\n\r\ndrei", ["eins zwei", "", "drei"]),
        ("eins\r\r\nzwei\r\r\n", ["eins", "zwei"]),
        ("a\u2028b\x85c\x0cd\ne\n", ["a\u2028b\x85c\x0cd", "e"]),
        ("", []),
    ],
)
def test_only_lf_and_crlf_end_a_line(tmp_path, content, lines):
    (tmp_path / "text").write_bytes(content.encode())
    assert list(read_lines(tmp_path / "text")) == lines


@pytest.mark.parametrize("content", [b"eins\rzwei\r", b"eins\rzwei", b"a\rb\rc\rd\n"])
def test_a_file_with_cr_alone_is_refused(tmp_path, content):
    (tmp_path / "text").write_bytes(content)
    with pytest.raises(SimtransError, match="CR alone"):
        list(read_lines(tmp_path / "text"))


def test_letters_survive_the_edges_of_chunks(tmp_path):
    lines = ["größer 👍" * 5] * 5000
    (tmp_path / "text").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert list(read_lines(tmp_path / "text")) == lines


@given(st.lists(st.text("a \r\n", max_size=4)))
def test_lines_do_not_depend_on_how_the_text_arrives(chunks):
    assert list(split_lines(chunks)) == list(split_lines(["".join(chunks)]))


@pytest.mark.parametrize("name", ["out.txt", "out.txt.gz"])
def test_an_old_output_is_replaced_only_by_a_complete_one(tmp_path, name):
    path = tmp_path / name
    for text in ["alt", "schön"]:
        with open_output(path) as file:
            file.write(text)
    with suppress(KeyboardInterrupt), open_output(path) as file:
        file.write("halb")
        raise KeyboardInterrupt
    assert list(read_lines(path)) == ["schön"]
