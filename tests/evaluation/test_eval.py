import os
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import sacrebleu

from simtrans import Interpreter
from simtrans.cli.eval import parse_sweep
from simtrans.evaluation.corpus import read_corpus
from simtrans.evaluation.hindsight import OracleSystem
from simtrans.evaluation.local import LocalSystem
from simtrans.evaluation.sweep import evaluate
from simtrans.messages import Settings

NO_PLOT = ["--reward-sentences", "0"]


@pytest.fixture
def box(monkeypatch):
    """A translator that notes its calls, and fails on the word in `fails_on`."""

    def translate(text):
        if box.fails_on in text.split():
            raise OSError("the box is down")
        box.calls.append(text)
        return text.upper()

    box = SimpleNamespace(translate=translate, calls=[], fails_on=None)
    box.option = ["--translator", "python:noting_box:translate", *NO_PLOT]
    monkeypatch.setitem(sys.modules, "noting_box", box)
    return box


def test_one_setting(command, write):
    source = write("de", ["eins zwei drei vier", "", "fünf sechs"])
    references = [["ZWEI DREI VIER EINS", "", "FÜNF"], ["EINS ZWEI DREI VIER", "", "FÜNF SECHS X"]]
    files = [write(f"en{n}", lines) for n, lines in enumerate(references)]
    run = command(
        "eval", "--source", source, "--reference", *files, "--policy", "wait-k", "--lag", 2
    )
    first, empty, last = run.log()
    assert first == {
        "index": 0,
        "source": "eins zwei drei vier",
        "source_length": 4,
        "prediction": "EINS ZWEI DREI VIER",
        "prediction_length": 4,
        "delays": [2, 3, 4, 4],
        "elapsed": [0, 0, 0, 0],
        "reference": "ZWEI DREI VIER EINS",
        "other_references": ["EINS ZWEI DREI VIER"],
    }
    assert (empty["index"], empty["prediction"], last["prediction"]) == (1, "", "FÜNF SECHS")
    predictions = [each["prediction"] for each in run.log()]
    assert run.scores["BLEU"] == sacrebleu.corpus_bleu(predictions, references).score
    assert (run.scores["LAAL"], run.scores["BLEU_signature"][:7]) == (2, "nrefs:2")
    assert "|policy:wait-k|lag:2|" in run.scores["signature"]
    assert sorted(file.name for file in run.folder.iterdir()) == [
        *("config.yaml", "curves.svg", "instances.log", "report.html", "reward.svg", "scores.json")
    ]
    assert command("score", run.folder, output="again").scores["LBLEU"] == run.scores["LBLEU"]


@pytest.mark.parametrize(
    ("policies", "lags", "expected"),
    [
        (["learned"], [], [("learned", None)]),
        (["batch", "wait-k"], ["2", "3", "2"], [("batch", None), ("wait-k", 2), ("wait-k", 3)]),
        (["hold-n:0,1", "learned"], ["2.5"], [("hold-n", 0), ("hold-n", 1), ("learned", 2.5)]),
    ],
)
def test_parse_sweep(policies, lags, expected):
    assert [(each.policy, each.lag) for each in parse_sweep(policies, lags)] == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--policy", "eager"], "must be one of"),
        (["--policy", "wait-k", "--lag", "2.5"], "whole number"),
        (["--lag", "3,5"], "a lag is a number"),
        (["--lag", "nan"], "lag must be from"),
        (["--reference", "missing.en"], "missing.en"),
        (["--server", "ws://127.0.0.1:1"], "leave out"),
    ],
)
def test_faults_are_told_before_the_model_loads(command, texts, options, message):
    run = command("eval", *texts.options, "--translator", "python:no:such", *options)
    assert (run.status, message in run.err, run.folder.exists()) == (1, True, False)


def test_a_result_is_replaced_only_on_request_and_by_a_whole_one(command, texts, box):
    options = [*texts.options, *box.option, "--policy", "batch"]
    first = command("eval", *options, "monotone")
    (first.folder / "settings" / "notes.txt").write_text("mine")
    refused = command("eval", *options)
    assert (refused.status, "--overwrite" in refused.err) == (1, True)
    box.fails_on = "Danke!"
    failed = command("eval", *options, "--overwrite")
    assert (failed.status, failed.scores) == (1, first.scores)
    box.fails_on = None
    assert command("eval", *options, "--overwrite").scores["name"] == "batch"
    assert [file.name for file in first.folder.glob("settings/*")] == ["notes.txt"]


def test_an_interrupted_run_resumes(command, texts, box):
    options = [*texts.options, *box.option, "--policy", "batch", "--at-once", 1]
    box.fails_on = "Buch"
    assert command("eval", *options).status == 1
    box.fails_on, box.calls = None, []
    resumed = command("eval", *options)
    assert box.calls == texts.german[2:]
    assert resumed.log() == command("eval", *options, output="whole").log()


def test_a_sweep_shares_work_and_changes_no_result(command, texts, box):
    options = [*texts.options, *box.option, "--policy"]
    policies = ["learned:2", "learned:3", "wait-k:2", "hold-n:2"]
    alone = [command("eval", *options, each, output=each[-3::2]).log() for each in policies]
    calls_alone, box.calls = len(box.calls), []
    sweep = command("eval", *options, *policies)
    assert [sweep.log(f"settings/{each.replace(':', '-')}") for each in policies] == alone
    assert len(box.calls) < calls_alone
    assert (len(sweep.scores["comparisons"]), "BLEU" in sweep.scores) == (6, False)


def test_a_models_shared_scores_are_its_live_behaviour(small, texts, tmp_path):
    sentences = read_corpus(texts.source, [texts.reference])[1:3]
    system = LocalSystem(small, 1, share=True)
    for policy, lag in [("batch", None), ("wait-k", 9), ("learned", 3)]:
        result = evaluate(system, Settings(policy=policy, lag=lag), sentences, tmp_path)
        live = ["".join(small.translate(each.words, policy, lag)) for each in sentences]
        assert [each.prediction for each in result.instances] == live


def test_the_oracle_writes_batchs_translation_early(shouting, texts, tmp_path):
    sentences = read_corpus(texts.source, [texts.reference])
    oracle = evaluate(OracleSystem(shouting, 4), Settings(), sentences, tmp_path).instances
    assert [each.prediction for each in oracle] == [line.upper() for line in texts.german]
    for each in oracle:
        assert all(delay <= at for at, delay in enumerate(each.delays, 1))


def test_another_policy_file_is_another_signature_and_journal(shouting, texts, tmp_path):
    sentences = read_corpus(texts.source, [texts.reference])[3:]
    replace(shouting.trained, lags=[0.0, 40.0], log_prices=[0.0, -9.0]).save(tmp_path / "other")
    other = Interpreter(str.upper, policy_file=tmp_path / "other")
    systems = [LocalSystem(shouting, 1), LocalSystem(other, 1)]
    first, second = (evaluate(each, Settings(), sentences, tmp_path) for each in systems)
    assert first.signature["policy-file"] != second.signature["policy-file"]
    assert len(list(tmp_path.glob("*.jsonl"))) == 2


@pytest.mark.parametrize("transport", ["ws", "grpc"])
def test_a_server_gives_the_local_result(command, texts, server, small, tmp_path, transport):
    url = getattr(server, transport)
    options = ["--policy", "wait-k", "--at-once", 1, *NO_PLOT]
    run = command("eval", *texts.options, "--server", url, *options)
    sentences = read_corpus(texts.source, [texts.reference])
    local = evaluate(LocalSystem(small, 1), Settings(policy="wait-k"), sentences, tmp_path)
    assert [(each["prediction"], each["delays"]) for each in run.log()] == [
        (each.prediction, each.delays) for each in local.instances
    ]
    assert run.scores["name"] == "wait-k 3"
    assert "translator:google/flan-t5-small" in run.scores["signature"]


def test_a_test_set_comes_from_sacrebleus_cache(texts, tmp_path):
    cache = tmp_path / "cache" / "wmt15"
    cache.mkdir(parents=True)
    for field in sacrebleu.DATASETS["wmt15"].fieldnames("de-en"):
        original = texts.source if field == "src" else texts.reference
        (cache / f"wmt15.de-en.{field}").write_bytes(original.read_bytes())
    options = ["--test-set", "wmt15", "--translator", "python:builtins:str.upper", *NO_PLOT]
    subprocess.run(
        [sys.executable, "-m", "simtrans", "eval", *options, "--output", tmp_path / "out"],
        env=os.environ | {"SACREBLEU": str(cache.parent)},
        check=True,
    )
    log = (tmp_path / "out" / "instances.log").read_text().splitlines()
    assert all(english in line for english, line in zip(texts.english, log, strict=True))


def test_an_unknown_test_set_lists_the_known(command):
    run = command("eval", "--test-set", "wmt99")
    assert (run.status, "wmt15" in run.err) == (1, True)
