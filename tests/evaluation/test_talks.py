import sys
from itertools import combinations_with_replacement, count, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans.evaluation.replay import replay
from simtrans.evaluation.takes import Speech
from simtrans.evaluation.talks import cut
from simtrans.messages import Flush, Settings, Words


@pytest.mark.parametrize(
    ("output", "references", "expected"),
    [
        ("a b c d", ["A b.", "C, d!"], ["a b", "c d"]),
        ("a b c d", ["", "a b", "", "c d", ""], ["", "a b", "", "c d", ""]),
        ("a b e f", ["a b", "c d", "e f"], ["a b", "", "e f"]),
        # mweralign never leaves the first sentence empty.
        ("c d e f", ["a b", "c d", "e f"], ["c", "d", "e f"]),
        ("a b", ["a b", "c d", "e f"], ["a b", "", ""]),
        ("a ### b </s> c", ["a ### b", "</s> c"], ["a ### b", "</s> c"]),
        ("", ["a", "b"], ["", ""]),
    ],
)
def test_cut(output, references, expected):
    words = output.split()
    assert [" ".join(words[span]) for span in cut(words, references)] == expected


def word_errors(first, second):
    row = list(range(len(second) + 1))
    for word in first:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(second):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


phrases = st.lists(st.sampled_from("abcd"), min_size=1, max_size=6)


@given(phrases, st.lists(phrases, min_size=2, max_size=3))
def test_no_other_cut_has_fewer_word_errors(words, references):
    def errors(spans):
        return sum(map(word_errors, (words[span] for span in spans), references, strict=True))

    ends = combinations_with_replacement(range(1, len(words) + 1), len(references) - 1)
    fewest = min(errors([slice(*pair) for pair in pairwise([0, *end, None])]) for end in ends)
    assert errors(cut(words, list(map(" ".join, references)))) == fewest


def test_a_talk_is_one_stream(command, write):
    lines = ["eins zwei drei", "null", "vier fünf sechs sieben"]
    files = ["--source", write("de", lines), "--reference", write("en", map(str.upper, lines))]
    run = command("eval", *files, "--docids", write("ids", "aba"), "--policy", "wait-k:2")
    assert [each["prediction"] for each in run.log()] == [line.upper() for line in lines]
    # DREI waits for a word of the talk's next line.
    assert [each["delays"] for each in run.log()] == [[2, 3, 4], [1], [2, 3, 4, 4]]
    assert run.scores["StreamLAAL"] == run.scores["LAAL"] == pytest.approx(5 / 3)
    assert run.scores["stall"] == pytest.approx(4 / 3)


def test_talks_name_the_missing_aligner(command, texts, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "mweralign", None)
    run = command("eval", *texts.options, "--docids", write("ids", "aabb"))
    assert (run.status, '".[talks]"' in run.err, run.folder.exists()) == (1, True, False)


def test_replay_charges_compute_catches_up_and_flushes_after_silence():
    sent = []

    def exchange(message, _read):
        sent.append(message)
        return " x"

    speech = Speech(tuple("abcde"), (1, 1.25, 1.5, 3, 10))
    take = replay(speech, exchange, stopwatch=count(0, 0.5).__next__)
    assert sent == [Words("a"), Words("b c"), Words("d"), Flush(), Words("e"), Flush()]
    assert take.delays == [1, 3, 4, 4, 5, 5]
    assert take.word_times == [1.5, 2, 3.5, 6, 10.5, 11]


@pytest.mark.parametrize("pause", [1.9, 2.1])
def test_replay_ends_a_segment_when_a_live_session_would(shouting, pause):
    engine = shouting.engine
    session = engine.open(Settings(policy="batch"))
    session.send(Words("eins"))
    for now in (0, 0, pause, pause):
        while engine.step(now) or session.busy:
            pass
    live = "".join(update.text for update in session.take_updates())
    engine.close(session)
    with shouting.open("batch") as stream:
        speech = Speech(("eins", "zwei"), (0, pause))
        take = replay(speech, lambda message, _: stream.exchange(message), lambda: 0)
    assert (take.delays[0] == 1) == bool(live) == (pause > 2)


def test_cues_give_lag_in_seconds(command, write):
    cues = ["doc\tstart_s\tend_s\tde\ten", "t\t0\t100\tja\tJA", "t\t200\t300\tgut\tGUT"]
    run = command("eval", "--cues", write("cues", cues), "--policy", "batch")
    first, second = (each["seconds"]["delays"][0] for each in run.log())
    # The first word is written after two seconds of silence, the last at the talk's end.
    assert (first >= 102, second >= 100) == (True, True)
    assert run.scores["StreamLAAL_seconds"] == pytest.approx((first + second) / 2)
    lags = {"mean": (first + second) / 2, "p95": 0.95 * first + 0.05 * second}
    assert run.scores["word_lag_seconds"] == pytest.approx(lags)
