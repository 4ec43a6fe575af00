"""Runs the real SimulEval and OmniSTEval, from the environment that tests/scorers.txt describes."""

import csv
import json
import re
import subprocess
from random import Random

import pytest

from simtrans.evaluation.instances import Instance, write_log

LATENCY = ["AL", "LAAL", "AP", "DAL"]


@pytest.fixture
def scorer(root, tmp_path):
    programs = root / ".venv-scorers" / "bin"
    if not programs.exists():
        pytest.skip("`make test` installs the scorers")

    def run(name, *options):
        done = subprocess.run(
            [programs / name, *options], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def varied(command, write, tmp_path):
    """Our scores for a log with short, long, early, late and missing output."""
    random = Random(0)

    def text(length):
        return " ".join(random.choices(["a", "b", "c,", "Öl", "the"], k=length))

    instances = []
    for index in range(200):
        source, output = random.randint(1, 12), random.randint(0, 14)
        instances.append(
            Instance(
                index=index,
                source=text(source),
                source_length=source,
                prediction=text(output),
                delays=sorted(min(random.randint(1, source + 3), source) for _ in range(output)),
                reference=text(random.randint(1, 14)),
            )
        )
    write_log(instances, tmp_path / "log")
    write("references", [each.reference for each in instances])
    return command("score", tmp_path / "log").scores


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def assert_same(theirs, ours, names):
    expected = pytest.approx({name: ours[name] for name in names}, abs=6e-4)
    assert {name: float(theirs[name]) for name in names} == expected


def test_simuleval_scores_our_log_alike(scorer, varied, tmp_path):
    printed = scorer("simuleval", "--score-only", "--output", "log", "--latency-metrics", *LATENCY)
    names, values = map(str.split, printed.splitlines()[-2:])
    assert_same(dict(zip(names, values[1:], strict=True)), varied, ["BLEU", *LATENCY])


def test_omnisteval_scores_our_log_alike(scorer, varied, tmp_path):
    files = ["--hypothesis_file", "log/instances.log", "--ref_sentences_file", "references"]
    scorer("omnisteval", "shortform", *files, "--word_level", "--output_folder", "omni")
    rows = table(tmp_path / "omni" / "scores.tsv")
    theirs = {row["metric"].removesuffix(" (CU)"): row["value"] for row in rows}
    assert_same(theirs, varied, ["BLEU", "chrF", "YAAL", *LATENCY])
    assert (theirs["Likely Degenerate Simultaneous Policy"] == "YES") == varied["degenerate"]


def test_simuleval_gives_our_atd_for_text(scorer, varied):
    # Its command takes any log for speech, so hand its scorer the log as text instances.
    program = """if True:
        import json
        from simuleval.evaluator.instance import TextToTextInstance
        from simuleval.evaluator.scorers.latency_scorer import ATDScorer
        instances = {}
        for index, line in enumerate(open("log/instances.log")):
            instances[index] = TextToTextInstance(index, None, None)
            instances[index].delays = json.loads(line)["delays"]
        print(ATDScorer()(instances))
    """
    assert float(scorer("python", "-c", program)) == pytest.approx(varied["ATD"])


def test_the_agent_behaves_as_in_eval(scorer, command, texts, server, tmp_path):
    options = ["--policy", "monotone", "--server", server.ws]
    ours = command("eval", *texts.options, *options, "--at-once", 1, "--reward-sentences", 0)
    agent = ["--agent-class", "simtrans.evaluation.agent.SimtransAgent", *options]
    files = ["--source", texts.source, "--target", texts.reference, "--output", "agent"]
    scorer("simuleval", *agent, *files, "--latency-metrics", *LATENCY)
    (theirs,) = table(tmp_path / "agent" / "scores.tsv")
    assert_same(theirs, ours.scores, ["BLEU"])
    log = (tmp_path / "agent" / "instances.log").read_text().splitlines()
    for inside, alone in zip(map(json.loads, log), ours.log(), strict=True):
        # A full stop that comes after the last word is, to SimulEval, one more word.
        words = re.sub(r" \W+$", "", inside["prediction"]).split()
        assert inside["delays"][: len(words)] == alone["delays"]
    rescored = command("score", tmp_path / "agent", output="rescored").scores
    assert_same(theirs, rescored, ["BLEU", *LATENCY])


def test_the_agent_loads_a_translator_itself(scorer, write, tmp_path):
    files = ["--source", write("de", ["eins zwei drei", ""]), "--target", write("en", "ab")]
    agent = ["--agent-class", "simtrans.evaluation.agent.SimtransAgent", "--output", "agent"]
    options = ["--translator", "python:builtins:str.upper", "--policy", "wait-k", "--lag", "2"]
    scorer("simuleval", *agent, *files, *options)
    log = map(json.loads, (tmp_path / "agent" / "instances.log").read_text().splitlines())
    assert [(each["prediction"], each["delays"]) for each in log] == [
        ("EINS ZWEI DREI", [2, 3, 3]),
        ("", []),
    ]
