import gzip

import pytest

from simtrans import SimtransError
from simtrans.evaluation.corpus import fingerprint, read_corpus
from simtrans.evaluation.cues import read_cues, word_times

SOURCE = "Guten Tag.\n\nSchön\u2028so.\n".encode()
HEADER = "doc\tstart_s\tend_s\tde\ten"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain", SOURCE),
        ("mark", b"\xef\xbb\xbf" + SOURCE),
        ("crlf", SOURCE.replace(b"\n", b"\r\n")),
        ("unended", SOURCE[:-1]),
        ("packed.gz", gzip.compress(SOURCE, mtime=0)),
        ("decomposed", SOURCE.replace("ö".encode(), "o\u0308".encode())),
    ],
)
def test_files_as_they_come(tmp_path, write, name, content):
    (tmp_path / name).write_bytes(content)
    references = [write("a", ["Good  day. ", "", "Fine."]), write("b", ["Hello.", "", "Nice."])]
    sentences = read_corpus(tmp_path / name, references)
    assert [(each.words, each.references) for each in sentences] == [
        (("Guten", "Tag."), ("Good day.", "Hello.")),
        ((), ("", "")),
        (("Schön", "so."), ("Fine.", "Nice.")),
    ]


def test_the_fingerprint_follows_the_content(write):
    def of(source, reference):
        return fingerprint(read_corpus(write("de", [source]), [write("en", [reference])]))

    assert of("Ja gut", "Yes") == of(" Ja  gut", "Yes ") != of("Ja gut", "No")


@pytest.mark.parametrize(
    ("source", "reference", "documents", "message"),
    [
        (["a", "b", "c"], ["a", "b"], None, "de has 3 lines but .*en has 2"),
        (["a"], ["a"], ["x", "y"], "de has 1 lines but .*ids has 2"),
        (["a", "b"], ["a", "b"], ["x", " "], "sentence 2 .* no document id"),
        ([], [], None, "no text"),
        ([" "], ["a"], None, "no text"),
        (["a"], [""], None, "reference .* no text"),
        (["a", "b" * 70_000], ["a", "b"], None, "line 2 has a word that is too long"),
    ],
)
def test_faulty_files(write, source, reference, documents, message):
    with pytest.raises(SimtransError, match=message):
        read_corpus(
            write("de", source), [write("en", reference)], documents and write("ids", documents)
        )


def test_cues_spread_their_words_by_letters(write):
    lines = [
        "en\tDoc\tde\tstart_s\tend_s\tnote",
        '"Yes\tt\t"a bbbbbb\t1\t5\t',
        "",
        "No\tt\tc d\t4\t5.5\t",
    ]
    sentences = read_cues(write("cues", lines))
    assert [each.references for each in sentences] == [('"Yes',), ("No",)]
    assert word_times(sentences) == [2, 5, 5, 5.5]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "must start with"),
        ([HEADER.replace("\t", ",")], "tab-separated"),
        ([HEADER, "t\t0\t1\tJa"], "line 2 has 4 columns, not 5"),
        ([HEADER, "t\t0,5\t1\tJa\tYes"], "line 2: times are seconds.*'0,5'"),
        ([HEADER, "t\t2\t1\tJa\tYes"], "line 2: a cue cannot run from 2 to 1"),
        ([HEADER, "t\t0\tnan\tJa\tYes"], "cannot run"),
        ([HEADER, "t\t5\t6\tJa\tYes", "t\t1\t2\tJa\tYes"], "line 3 starts before"),
    ],
)
def test_faulty_cues(write, lines, message):
    with pytest.raises(SimtransError, match=message):
        read_cues(write("cues", lines))
