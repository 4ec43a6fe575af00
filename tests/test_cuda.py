"""What `--device auto` does where there is a GPU, against the processor."""

from itertools import product

import pytest
import torch

from simtrans import Interpreter, connect
from simtrans.cli.main import main
from simtrans.translators.base import Handle, Query
from simtrans.translators.checkpoint import load_checkpoint
from simtrans.translators.hub import find_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")

SMALL = "google/flan-t5-small"
SENTENCE = "Ich habe gestern ein neues Buch gekauft."
TEXT = "\n".join(
    f"{name} hat {time} {thing} für die Kinder gekauft."
    for name, time, thing in product(
        ["Tom", "Maria", "Mein Vater"], ["heute", "gestern"], ["ein Buch", "das Haus"]
    )
)
TRAININGS = {
    "predictor": ("predictor", []),
    "open-end": ("open_end", ["--translator", SMALL, "--updates", "60"]),
    "policy": ("policy_file", ["--translator", SMALL, "--rounds", "2"]),
}


@pytest.fixture(scope="module")
def models():
    return Interpreter(SMALL)


def test_the_default_precision_keeps_the_distribution(models):
    assert models.device.type == "cuda"
    exact = load_checkpoint(SMALL, find_model(SMALL), torch.device("cpu"), "float32")
    tokens = (" I", " bought", " ", "a", " new", " book", " yesterday")
    queries = [Query(Handle(), SENTENCE, tokens[:end]) for end in range(len(tokens))]
    ours, expected = (
        translator.logits(queries).softmax(1).cpu()
        for translator in (models.engine.translator, exact)
    )
    assert ((ours - expected).abs().sum(1) / 2).mean() < 0.04


def test_the_predictor_guesses_the_same(models, small):
    prefixes = [SENTENCE.split()[:end] for end in range(7)]
    pairs = zip(models.predictor.guess(prefixes), small.predictor.guess(prefixes), strict=True)
    for ours, expected in pairs:
        assert (ours.next_word, ours.verb) == (expected.next_word, expected.verb)
        assert ours.verb_probability == pytest.approx(expected.verb_probability, abs=1e-3)


@pytest.mark.parametrize("policy", ["learned", "wait-k", "local-agreement", "hold-n", "batch"])
def test_a_policy_translates(models, policy):
    assert "book" in "".join(models.translate(SENTENCE, policy))


def test_a_server_writes_what_the_library_does(models, start_server):
    with start_server(SMALL, "--device", "cuda") as server, connect(server.ws) as stream:
        assert list(stream.translate(SENTENCE)) == list(models.translate(SENTENCE))


@pytest.mark.parametrize("kind", TRAININGS)
def test_training_is_seeded_and_resumes_and_its_file_runs_anywhere(kind, tmp_path):
    keyword, options = TRAININGS[kind]
    (tmp_path / "text").write_text(TEXT, "utf-8")
    for output, work in [("first", "one"), ("resumed", "one"), ("again", "two")]:
        paths = ["--output", str(tmp_path / output), "--work", str(tmp_path / work)]
        assert not main(["train", kind, str(tmp_path / "text"), *options, *paths])
        assert (tmp_path / output).read_bytes() == (tmp_path / "first").read_bytes(), output
    for device in ("cpu", "cuda"):
        trained = Interpreter(SMALL, device=device, **{keyword: tmp_path / "first"})
        assert "book" in "".join(trained.translate(SENTENCE))
