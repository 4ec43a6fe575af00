from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Flush, SimtransError, Update, Words
from simtrans.formats import Cue, cue_messages, make_cues, read_subtitles, write_srt, write_vtt
from simtrans.formats.replay import in_real_time
from simtrans.transcript.words import split_words

CUES = [Cue(1, 2.5, "Wir sind\nschon da."), Cue(3, 4, "42"), Cue(3605, 3606, "Tom & ich")]
SRT = """\
1
00:00:01,000 --> 00:00:02,500
Wir sind
schon da.

2
00:00:03,000 --> 00:00:04,000
42

3
01:00:05,000 --> 01:00:06,000
Tom & ich

"""
VTT = """\
WEBVTT - Vortrag
Language: de

STYLE
::cue { color: red }

anfang
00:01.000 --> 00:02.500 align:start position:10%
<v Sprecherin 1>Wir <c.laut>sind</c>
<00:00:02.000>schon&nbsp;da.</v>

NOTE nicht
vorlesen

00:03.000 --> 00:04.000
42

0b7f-1
1:00:05.000 --> 1:00:06.000
Tom &amp; ich

NOTE Ende
"""
HOSTILE = r"<script>alert(1)</script> --> </s> <i> &amp; {\an8} C:\new >>fra<<"


def read(text):
    return read_subtitles(text.split("\n"))


@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        SRT.rstrip(),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n", " \t\n"),
        SRT.replace("1\n0", "46 # slide\n0").replace("\n2\n", "\n").replace("\n3\n", "\n"),
        SRT.replace(",", ".").replace(" --> ", "->").replace("00:00:0", "0:0:"),
        SRT.replace("02,500", "02,5  X1:40 X2:600"),
        SRT.replace("Wir sind", '{\\an8}<font color="red"><I>Wir</I></font> sind'),
        "\n\n".join(reversed(SRT.strip().split("\n\n"))),
        SRT + "4\n01:00:07,000 --> 01:00:08,000\n\n5\n01:00:09,000 --> 01:00:10,000\n",
    ],
    ids=range(12),
)
def test_an_untidy_file_reads_as_a_clean_one(text):
    assert read(text) == CUES


def test_automatic_captions_give_each_line_once():
    text = (
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nguten<00:00:01.000><c> Tag</c>\n\n"
        "00:02.000 --> 00:02.010\nguten Tag\n \n\n"
        "00:02.010 --> 00:04.000\nguten Tag\nich<00:00:03.000><c> bin</c>\n"
    )
    assert [cue.text for cue in read(text)] == ["guten Tag", "ich bin"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SRT.replace("00:00:04,000", ""), "line 7: write times as"),
        (SRT.replace("00:00:04,000", "00:00:02,000"), "line 7: the cue ends before"),
        ("Guten Tag", "no line has times"),
    ],
    ids=["cut", "backwards", "prose"],
)
def test_a_fault_names_its_line(text, cause):
    with pytest.raises(SimtransError, match=cause):
        read(text)


def test_srt_is_written_in_its_usual_form():
    assert "".join(write_srt(CUES)) == SRT


def test_unknown_tags_and_arrows_are_text():
    text = "<script>alert(1)</script> --> </s> a?b=1&copy=2"
    assert read(f"1\n00:00:01,000 --> 00:00:02,000\n{text}") == [Cue(1, 2, text)]


@pytest.mark.parametrize("write", [write_srt, write_vtt])
@pytest.mark.parametrize("text", [HOSTILE, "00:00:05,000 --> 00:00:06,000"])
def test_written_markup_stays_text(write, text):
    written = "".join(write([Cue(1, 2, text)]))
    assert written.count("-->") == 1
    assert "<script" not in written
    (cue,) = read(written)
    assert split_words(cue.text) == text.split()


def test_only_a_pause_between_cues_flushes():
    cues = [Cue(0, 3, "ab c"), Cue(4, 5, "d"), Cue(7, 8, "e")]
    assert list(cue_messages(cues)) == [
        Words("ab", 0, 2),
        Words("c", 2, 3),
        Words("d", 4, 5),
        Flush(),
        Words("e", 7, 8),
    ]


def test_a_segment_is_shown_while_its_source_is_spoken():
    updates = [
        Update(1, "When we had dealt with graphs,", start_time=10, end_time=12),
        Update(2, " we turned to something else", True, start_time=10, end_time=14),
    ]
    assert list(make_cues(updates)) == [
        Cue(10, 14, "When we had dealt with graphs,\nwe turned to something else")
    ]


TIMES = st.none() | st.floats(0, 100)
WORDS = st.lists(st.text("ab,", min_size=1, max_size=20), max_size=40)


@given(st.lists(st.tuples(WORDS, TIMES, TIMES), max_size=4))
def test_cues_are_readable_and_lose_nothing(segments):
    updates = [Update(0, " " + " ".join(words), True, None, *span) for words, *span in segments]
    cues = read("".join(write_vtt(make_cues(updates))))
    assert " ".join(cue.text for cue in cues).split() == [w for s in segments for w in s[0]]
    for cue in cues:
        lines = cue.text.split("\n")
        assert len(lines) <= 2 and max(map(len, lines)) <= 42
        assert 0 < cue.end - cue.start <= 7.002
    assert all(first.end <= second.start for first, second in pairwise(cues))


def test_a_replay_keeps_the_pace_and_makes_up_for_delays():
    now = [50.0]

    def wait(seconds):
        now[0] += seconds

    messages = [Words("a", 100, 101), Flush(), Words("b", 101, 101.5), Words("c", 104, 105)]
    times = []
    for _ in in_real_time(messages, lambda: now[0], wait):
        times.append(now[0])
        wait(0.5)
    assert times == [51, 51.5, 52, 55]
