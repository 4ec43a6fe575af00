import json

import pytest

TEXT = {
    "index": 0,
    "source": "a b c",
    "source_length": 3,
    "prediction": "x y z",
    "delays": [1, 2, 3],
    "reference": "x y z",
}


@pytest.fixture
def log(write):
    return lambda *changes, name="log": write(name, [json.dumps(TEXT | each) for each in changes])


def test_logs_are_paired_by_index(command, log):
    ours = log({}, {"index": 1, "reference": "y"}, name="ours")
    theirs = log({"index": 1, "reference": "y"}, {"delays": [3, 3, 3]}, name="theirs")
    run = command("score", ours, theirs)
    assert [each["LAAL"] for each in run.scores["systems"]] == [1, 2]
    assert "LAAL +1.00 [+0.00, +2.00]" in run.out


def test_a_speech_log_gets_the_metrics_that_need_no_words(command, log):
    speech = {"source": ["a.wav"], "source_length": 3000.0, "delays": [500, 1500.0, 3000]}
    scores = command("score", log(speech)).scores
    assert (scores["AL"], scores["LBLEU"], "ATD" in scores) == (
        pytest.approx(2000 / 3),
        None,
        False,
    )


def test_a_log_without_output_has_no_lag(command, log):
    scores = command("score", log({"prediction": "", "delays": []})).scores
    assert (scores["BLEU"], scores["LAAL"], scores["sentences_without_output"]) == (0, None, 1)


def test_reference_files_replace_the_logs_own(command, log, write):
    run = command("score", log({"reference": None}), "--reference", write("en", ["x y z"]))
    assert run.scores["chrF"] == 100


def test_scoring_into_a_logs_folder_keeps_the_log(command, log, tmp_path):
    path = log({}, name="instances.log")
    before = path.read_bytes()
    assert command("score", tmp_path, "--overwrite", output=".").status == 0
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("logs", "message"),
    [
        ([[]], "has no instances"),
        ([[{}, {}]], "line 2: index 0 comes twice"),
        ([[{"delays": [1]}]], "line 1: Value error, 3 words have 1 delays"),
        ([[{"delays": [3, 2, 1]}]], "must not fall"),
        ([[{"delays": None}]], "line 1: delays"),
        ([[{"source_length": -1}]], "line 1: source_length"),
        ([[{"reference": None}]], "pass --reference"),
        ([[{}], [{}, {"index": 1}]], "has 1 instances but"),
        ([[{}], [{"reference": "other"}]], "differ in the reference at index 0"),
    ],
)
def test_faulty_logs(command, log, logs, message):
    run = command("score", *(log(*lines, name=f"log{n}") for n, lines in enumerate(logs)))
    assert (run.status, message in run.err) == (1, True), run.err
