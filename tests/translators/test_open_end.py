import shutil

import pytest
import torch

from simtrans import Interpreter, SimtransError
from simtrans.cli.main import main
from simtrans.language import GERMAN_MODELS
from simtrans.training import open_end as training
from simtrans.training.frozen import speed_up
from simtrans.training.teacher import Lesson, teach
from simtrans.translators.base import Handle, Query
from simtrans.translators.cache import EXACT
from simtrans.translators.checkpoint import load_checkpoint, read_checkpoint
from simtrans.translators.hub import find_model
from simtrans.translators.open_end import FORMAT, OpenEnd, fingerprint, shipped_open_end
from simtrans.translators.pair import DEFAULT_PAIR, Pair
from simtrans.weights import save_weights

SMALL = "google/flan-t5-small"
CPU = torch.device("cpu")
LINES = ["Ich bin mit dem Zug nach Ulm gefahren.", "Wir haben das Haus am See gekauft."]


def read(folder):
    return read_checkpoint("model", folder, CPU, DEFAULT_PAIR)


@pytest.fixture(params=["t5", "marian"])
def folder(request):
    if request.param == "t5":
        return find_model(SMALL)
    return request.getfixturevalue("marian_folders")["safetensors"]


@pytest.fixture
def saved(folder, tmp_path):
    model, _ = read(folder)
    torch.manual_seed(0)
    table = model.get_input_embeddings().weight
    embeddings = torch.randn(3, table.shape[1]) * table.std()
    OpenEnd(embeddings, fingerprint(model, DEFAULT_PAIR)).save(tmp_path / "end")
    return tmp_path / "end"


def test_the_engine_reads_an_open_end_as_training_does_and_only_behind_a_prefix(folder, saved):
    model, vocabulary = read(folder)
    path = vocabulary.split("Wir haben das")
    cut = training.Cut(Lesson((), path, []), vocabulary.source_ids("Ich bin")[:-1], [1, 2])
    expected = training.logits(model, vocabulary, [cut], OpenEnd.load(saved).embeddings)
    marked, plain = (
        load_checkpoint("model", folder, CPU, "float32", EXACT, open_end=end)
        for end in (OpenEnd.load(saved), None)
    )
    ours = marked.logits([Query(Handle(), "Ich bin", path[:at], goes_on=True) for at in (1, 2)])
    allowed = ours.isfinite()
    torch.testing.assert_close(ours[allowed], expected[allowed], atol=2e-3, rtol=0)

    whole = [Query(Handle(), LINES[0], path, final=True)]
    torch.testing.assert_close(marked.logits(whole), plain.logits(whole))
    assert marked.name != plain.name


def test_fast_products_give_the_same_gradient(folder):
    model, vocabulary = read(folder)
    path = vocabulary.split("Wir haben das Haus")
    lesson = Lesson(("Ich", "bin", "mit", "dem"), path, [{token: 0.8} for token in path])
    batch = [max(training.cuts(lesson, vocabulary), key=lambda cut: len(cut.places))]

    def gradient():
        end = model.get_input_embeddings().weight[3:6].clone().requires_grad_()
        training.loss(model, vocabulary, batch, end).backward()
        return end.grad.flatten()

    plain = gradient()
    speed_up(model)
    assert torch.cosine_similarity(plain, gradient(), dim=0) > 0.98


def test_the_command_brings_prefixes_nearer_to_their_sentences_and_resumes(
    small, tmp_path, monkeypatch
):
    (tmp_path / "text").write_text("\n".join(LINES))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "UPDATES_PER_CHECKPOINT", 20)
    command = ["train", "open-end", "text", "--updates", "24", "--translator", SMALL]
    for output in ("first", "resumed"):
        assert not main([*command, "--device", "cpu", "--output", output])
    first, resumed = (OpenEnd.load(tmp_path / name).embeddings for name in ("first", "resumed"))
    torch.testing.assert_close(first, resumed)

    model, vocabulary = read(find_model(SMALL))
    lessons = teach(small.direction, [line.split() for line in LINES], tmp_path)
    cuts = [cut for lesson in lessons for cut in training.cuts(lesson, vocabulary)]
    start = model.shared.weight[vocabulary.piece_ids(training.FIRST_PIECES)]
    before, after = (
        sum(training.loss(model, vocabulary, [cut], end) for cut in cuts) for end in (start, first)
    )
    assert after < 0.9 * before
    text = "".join(Interpreter(SMALL, device="cpu", open_end="first").translate(LINES[0]))
    assert "Ulm" in text


def test_the_shipped_one_is_for_its_own_model_and_pair_wherever_the_model_lies(
    tmp_path, monkeypatch
):
    model, _ = read(find_model(SMALL))
    assert shipped_open_end(model, DEFAULT_PAIR) is None

    (tmp_path / "de").mkdir()
    own = OpenEnd(torch.ones(2, 512), fingerprint(model, DEFAULT_PAIR))
    own.save(tmp_path / "de" / "open-end.safetensors")
    monkeypatch.setattr("simtrans.translators.open_end.MODELS", tmp_path)
    model.save_pretrained(tmp_path / "copy")
    shutil.copy(find_model(SMALL) / "spiece.model", tmp_path / "copy")
    assert shipped_open_end(read(tmp_path / "copy")[0], Pair("de-AT", "en"))
    assert load_checkpoint("copy", tmp_path / "copy", CPU).name == f"copy+{own.digest}"
    assert shipped_open_end(model, Pair("de", "fr")) is None
    model.encoder.final_layer_norm.weight += 0.01
    assert shipped_open_end(model, DEFAULT_PAIR) is None


@pytest.mark.parametrize(
    ("translator", "file", "message"),
    [
        (SMALL, "open-end", "another model or pair"),
        (SMALL, "policy", "has the format simtrans-policy"),
        (SMALL, "missing", "cannot read"),
        (str.upper, "open-end", "needs a local T5 or Marian model"),
    ],
)
def test_an_open_end_that_does_not_fit_is_refused(translator, file, message):
    with pytest.raises(SimtransError, match=message):
        Interpreter(translator, device="cpu", open_end=GERMAN_MODELS / f"{file}.safetensors")


@pytest.mark.parametrize(
    "tensors",
    [
        {"embeddings": torch.ones(2, 4)},
        *(
            {"embeddings": torch.full(shape, value), "fingerprint": torch.ones(1)}
            for shape, value in [((2, 4), torch.nan), ((2, 4), torch.inf), ((0, 4), 1), ((4,), 1)]
        ),
    ],
)
def test_a_damaged_open_end_is_refused_before_a_model_is_sought(tmp_path, tensors):
    save_weights(tensors, tmp_path / "end", FORMAT)
    with pytest.raises(SimtransError, match="is damaged"):
        Interpreter(str(tmp_path), open_end=tmp_path / "end")


def test_what_cannot_be_written_does_not_count_in_the_loss(marian_folders):
    model, vocabulary = read(marian_folders["bin"])
    path = vocabulary.split("Wir haben")
    lesson = Lesson(("Ich", "bin"), path, [{token: 0.8} for token in path])
    given = [next(training.cuts(lesson, vocabulary))], model.get_input_embeddings().weight[3:6]
    favouring_padding = training.loss(model, vocabulary, *given)
    model.final_logits_bias[0, model.config.pad_token_id] = 0
    torch.testing.assert_close(training.loss(model, vocabulary, *given), favouring_padding)


def test_text_without_words_is_refused(small, tmp_path):
    with pytest.raises(SimtransError, match="gave no text"):
        training.train_open_end(small, DEFAULT_PAIR, [["-"] * 6], 1, 0, tmp_path)
