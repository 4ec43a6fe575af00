import importlib
import json
import sys
from itertools import product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans.evaluation.reward import bleu_against


@pytest.fixture(scope="module")
def experiment(root):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root / "benchmarks")
        return importlib.import_module("experiment_2014")


def test_the_papers_example_of_a_splice(experiment):
    translations = ["He", "It was designed", "It was renovated yesterday"]
    game = [{"commit": tuple(text.split())} for text in translations]
    *_, last = experiment.splice.outputs(game, ["commit"] * 3)
    assert " ".join(last) == "He was designed yesterday"


phrases = st.lists(st.sampled_from(["a", "b", "c", "c,", "x"]), max_size=6).map(tuple)
turns = st.fixed_dictionaries(
    {"wait": st.just(()), "commit": phrases, "next word": phrases, "verb": phrases}
)


@given(st.lists(turns, max_size=4), phrases, phrases, st.sampled_from([None, 0, 1]))
def test_the_oracle_equals_exhaustive_search(experiment, early, whole, wanted, beta):
    game, reference = [*early, {"commit": whole}], " ".join(wanted).replace("x", "y")
    bleu = bleu_against([reference])

    def reward(actions):
        along = [bleu(" ".join(output)) for output in experiment.splice.outputs(game, actions)]
        return fmean(along) + (len(game) if beta is None else beta) * along[-1]

    solution = experiment.splice.solve(game, reference, beta)
    assert solution.exact
    assert solution.reward == pytest.approx(max(map(reward, product(*game))))
    assert solution.reward == pytest.approx(reward(solution.actions))
    batch = reward(["wait"] * len(early) + ["commit"])
    assert experiment.splice.solve(game, reference, beta, max_states=1).reward >= batch - 1e-9


def test_the_command(experiment, write, tmp_path, monkeypatch):
    lines = ["Ich bin mit dem Zug nach Ulm gefahren.", "Ich fahre mit dem Zug nach Ulm."]
    files = ["--source", write("de", lines), "--reference", write("en", map(str.upper, lines))]
    options = ["--translator", "python:builtins:str.upper", "--output", tmp_path / "out"]
    monkeypatch.setattr(sys, "argv", ["experiment_2014", *map(str, files + options)])
    experiment.main()
    scores = json.loads((tmp_path / "out" / "scores.json").read_text())
    batch, monotone, oracle, learned = scores["systems"]
    assert (batch["sentences"], batch["LAAL"], monotone["LAAL"]) == (1, 8, 1)
    assert oracle["LBLEU"] >= monotone["LBLEU"] > batch["LBLEU"]
    assert (learned["policy"], scores["oracle"]["solved_exactly"]) == ("learned", 1)
