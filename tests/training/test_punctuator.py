from random import Random

import pytest
import torch

from simtrans import SimtransError
from simtrans.training.punctuator import train_punctuator
from simtrans.transcript.punctuator import Gap, Punctuator


def test_training_learns_a_toy_language_and_resumes(tmp_path, monkeypatch):
    random, nouns = Random(0), [f"Ding{letter}" for letter in "abcdefghijkl"]
    lines = [
        "Wir sehen {} {}, weil {} lebt.".format(*random.choices(nouns, k=3)) for _ in range(900)
    ]
    text = tmp_path / "text"
    text.write_text("\n".join(lines))
    monkeypatch.setattr("simtrans.training.punctuator.BATCH_SIZE", 4)
    monkeypatch.setattr("simtrans.training.punctuator.CHECKPOINT_STEPS", 20)
    first = train_punctuator([text], tmp_path, None)
    resumed = train_punctuator([text], tmp_path, None)
    assert torch.allclose(first.pieces.weight, resumed.pieces.weight)

    resumed.save(tmp_path / "saved")
    before = ["wir", "sehen", "dinga", "dingb", "weil", "dingc", "lebt"]
    gaps = [Gap(before[:2], ["dinga"]), Gap(before[:4], before[4:]), Gap(before, ["wir"])]
    readings = Punctuator.load(tmp_path / "saved").read(gaps)
    assert [max(each.marks, key=each.marks.get) for each in readings] == ["", ",", "."]
    assert readings[0].word == "Dinga"


def test_text_without_sentence_ends_is_refused(tmp_path):
    (tmp_path / "text").write_text("wir sehen es\n")
    with pytest.raises(SimtransError, match="too few lines"):
        train_punctuator([tmp_path / "text"], tmp_path, None)
