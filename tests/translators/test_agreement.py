"""Our inference loop against transformers."""

import json
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from simtrans import Interpreter
from simtrans.translators.base import Handle, Query
from simtrans.translators.cache import EXACT
from simtrans.translators.checkpoint import load_checkpoint
from simtrans.translators.hub import find_model
from simtrans.translators.layout import MIN_THIN_SEGMENTS
from simtrans.translators.linear import fastest_precision

CPU = torch.device("cpu")
PAIRS = [
    ("Ich bin mit dem Zug nach Ulm gefahren.", "I went to Ulm by train"),
    ("Wir haben", "We"),
    ("Er sagte: " + "Wir haben das Haus gekauft, " * 25, "He said: " + "We have bought " * 45),
]


class Reference:
    def __init__(self, folder, prompt=""):
        self.folder = folder
        self.prompt = prompt
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(folder).requires_grad_(False)

    def tokens(self, text):
        ids = self.tokenizer(text_target=text.strip()).input_ids[:-1]
        return tuple(p.replace("▁", " ") for p in self.tokenizer.convert_ids_to_tokens(ids))

    def logits(self, source, tokens):
        ids = self.tokenizer.convert_tokens_to_ids([token.replace(" ", "▁") for token in tokens])
        return self.model(
            input_ids=self.tokenizer(self.prompt + source.strip(), return_tensors="pt").input_ids,
            decoder_input_ids=torch.tensor([[self.model.config.decoder_start_token_id, *ids]]),
        ).logits[0, -1]

    def assert_agrees(self, translator, queries):
        expected = [
            self.logits(source, output)
            for query in queries
            for output in query.outputs
            for source in query.sources
        ]
        ours = translator.logits(queries).cpu()
        allowed = ours.isfinite()
        assert allowed.float().mean() > 0.99
        torch.testing.assert_close(ours[allowed], torch.stack(expected)[allowed], atol=2e-3, rtol=0)


@pytest.fixture(scope="module")
def t5():
    return Reference(find_model("google/flan-t5-small"), "translate German to English: ")


@pytest.fixture(scope="module", params=["t5", "safetensors", "bin"])
def reference(request):
    if request.param == "t5":
        return request.getfixturevalue("t5")
    return Reference(request.getfixturevalue("marian_folders")[request.param])


@pytest.fixture(scope="module")
def exact(reference, device):
    return load_checkpoint("exact", reference.folder, device, "float32", EXACT)


def test_a_batch_of_sessions_and_guesses_agrees(reference, exact):
    guesses = [("gekauft", "das Haus"), ("gefahren",), ()]
    queries = [
        Query(Handle(), source, reference.tokens(target), guessed)
        for (source, target), guessed in zip(PAIRS, guesses, strict=True)
    ]
    reference.assert_agrees(exact, queries)


@pytest.mark.parametrize("count", [1, MIN_THIN_SEGMENTS])
def test_a_cache_agrees_as_source_and_output_grow_and_a_draft_is_dropped(reference, exact, count):
    handle, neighbours = Handle(), [Handle() for _ in range(count)]
    words, tokens = PAIRS[0][0].split(), reference.tokens(PAIRS[0][1])
    for read, written in [(2, 1), (2, 2), (2, 4), (2, 3), (5, 3), (5, 3), (8, 5)]:
        query = Query(handle, " ".join(words[:read]), tokens[:written], ("gekauft",))
        others = [Query(neighbour, "Wir haben", tokens[:read]) for neighbour in neighbours]
        reference.assert_agrees(exact, [*others, query])


def test_a_final_query_is_exact_whatever_state_was_reused_before(t5):
    translator = load_checkpoint("reusing", t5.folder, CPU, "float32")
    handle, words, tokens = Handle(), PAIRS[0][0].split(), t5.tokens(PAIRS[0][1])
    for read in range(1, len(words)):
        translator.logits([Query(handle, " ".join(words[:read]), tokens[:read], ("gemacht",))])
    t5.assert_agrees(translator, [Query(handle, PAIRS[0][0], tokens, final=True)])


@pytest.mark.parametrize("precision", ["bfloat16", "float16", "int8"])
def test_short_numbers_keep_the_distribution(t5, precision):
    if precision != "bfloat16" and not torch.cpu.get_capabilities().get("avx2"):
        pytest.skip("this processor has no such kernel")
    translator = load_checkpoint("fast", t5.folder, CPU, precision)
    source = "Der Ausschuss wird morgen über die neuen Regeln für kleine Betriebe abstimmen."
    tokens = t5.tokens("The committee will vote tomorrow on the new rules for small businesses.")
    prefixes = [tokens[:end] for end in range(1, len(tokens))]
    ours = translator.logits([Query(Handle(), source, prefix) for prefix in prefixes]).softmax(1)
    expected = torch.stack([t5.logits(source, prefix) for prefix in prefixes]).softmax(1)
    assert ((ours - expected).abs().sum(1) / 2).mean() < 0.04


@pytest.mark.parametrize("kind", ["safetensors", "bin"])
def test_a_marian_folder_translates_with_no_approximation_and_no_padding(marian_folders, kind):
    interpreter = Interpreter(str(marian_folders[kind]), device="cpu")
    reference = Reference(marian_folders[kind])
    translator, handle = interpreter.engine.translator, Handle()
    words, tokens = PAIRS[0][0].split(), reference.tokens(PAIRS[0][1])
    for read in (3, 8):
        source = " ".join(words[:read])
        (answer,) = translator.submit([Query(handle, source, tokens)])[0].result()
    # The padding token has by far the highest logit, and is masked before the softmax.
    expected = reference.logits(source, tokens)[:-1].softmax(0).max().item()
    tolerance = 0.2 if fastest_precision(CPU, allow_int8=False) == "bfloat16" else 0.01
    assert answer.probabilities[answer.token] == pytest.approx(expected, rel=tolerance)

    english = "".join(interpreter.translate("Er sagte: „Wir haben das Haus gekauft 👍“"))
    assert "👍" in english
    assert "<" not in english


def test_the_marian_under_test_has_the_published_shape(opus_mt_shape):
    published = Path(__file__).parents[3] / "shared/data/opus-mt-de-en/config.json"
    if not published.exists():
        pytest.skip("the published configuration is not at hand")
    assert opus_mt_shape.items() <= json.loads(published.read_text()).items()


def test_a_drafted_token_is_answered_without_a_pass_and_agrees(t5, monkeypatch):
    translator, handle = load_checkpoint("exact", t5.folder, CPU, "float32", EXACT), Handle()
    (first,) = translator.submit([Query(handle, "Wir haben", (" We",))])[0].result()
    t5.assert_agrees(translator, [Query(handle, "Wir haben das", (" We",), ("Haus",))])
    with monkeypatch.context() as patch:
        patch.setattr(translator._model, "decode", None)
        t5.assert_agrees(
            translator, [Query(handle, "Wir haben das", (" We", first.token), ("Haus",))]
        )
    for committed in [(" We", first.token, " the"), (" We", " bought", " the")]:
        t5.assert_agrees(translator, [Query(handle, "Wir haben das", committed, ("Haus",))])


def test_the_rivals_of_a_beam_search_agree(reference, exact):
    handle = Handle()
    for texts in [("I", "We"), ("We went", "I went", "We have"), ("We have bought", "I went to")]:
        first, *rivals = map(reference.tokens, texts)
        query = Query(handle, PAIRS[0][0], first, rivals=tuple(rivals), final=True)
        reference.assert_agrees(exact, [query])


@pytest.mark.parametrize("drafting", [0, 1])
def test_a_look_ahead_agrees_and_its_winner_is_not_computed_again(
    reference, exact, drafting, monkeypatch
):
    monkeypatch.setattr("simtrans.translators.neural.MAX_DRAFTING_QUERIES", drafting)
    handle, (written, *tails) = Handle(), map(reference.tokens, ["We", "We have", "We went"])
    reference.assert_agrees(exact, [Query(handle, "Wir haben", written, ("das", "gekauft"))])
    for first, *rivals in [tails, [reference.tokens("We have bought"), tails[1]]]:
        query = Query(handle, "Wir haben", first, ("das", "gekauft"), tuple(rivals), optional=True)
        reference.assert_agrees(exact, [query])
    monkeypatch.setattr(exact._model, "decode", None)
    reference.assert_agrees(exact, [Query(handle, "Wir haben", tails[1], ("das", "gekauft"))])
    cache = exact._caches[handle]
    assert all(run.kept > len(written) for run in cache.targets)


def test_only_t5_is_told_that_the_source_goes_on(reference, exact):
    tokens = reference.tokens("We")
    ours = exact.logits([Query(Handle(), "Wir haben", tokens, ("das",), goes_on=True)]).cpu()
    bare = "Wir haben<extra_id_0> ☃ ☃." if reference.prompt else "Wir haben"
    expected = torch.stack([reference.logits(source, tokens) for source in (bare, "Wir haben das")])
    allowed = ours.isfinite()
    torch.testing.assert_close(ours[allowed], expected[allowed], atol=2e-3, rtol=0)
