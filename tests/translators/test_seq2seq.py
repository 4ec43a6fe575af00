"""Tiny models of the real architectures, with random weights, against transformers' `generate`."""

import json

import pytest
import sentencepiece
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer, SentencePieceBPETokenizer

from simtrans import Interpreter, SimtransError
from simtrans.translators.base import END, Handle, Query, leaves_word_whole
from simtrans.translators.hub import find_model
from simtrans.translators.loading import load_translator

CPU = torch.device("cpu")
TEXT = "Wir haben das Haus gekauft, ja? We have bought the house, yes. Nous avons la maison. X1 a"
SOURCE = "Wir haben das Haus"
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
# The languages' names in each family, and whether the target's starts the decoder.
FAMILIES = {
    "nllb": ("deu_Latn", "fra_Latn", "forced_bos_token_id"),
    "m2m100": ("de", "fr", "forced_bos_token_id"),
    "mbart50": ("de_DE", "fr_XX", "forced_bos_token_id"),
    "mbart25": ("de_DE", "fr_XX", "decoder_start_token_id"),
    "bart": (None, None, "forced_bos_token_id"),
}


def save_tokenizer(family, folder):
    if family in ("nllb", "bart"):
        trained = SentencePieceBPETokenizer() if family == "nllb" else ByteLevelBPETokenizer()
        trained.train_from_iterator([TEXT] * 3, special_tokens=SPECIAL, show_progress=False)
        model = json.loads(trained.to_str())["model"]
        kind = transformers.NllbTokenizer if family == "nllb" else transformers.BartTokenizer
        kind(model["vocab"], list(map(tuple, model["merges"]))).save_pretrained(folder)
        return
    with (folder / "sentencepiece.bpe.model").open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([TEXT] * 20),
            model_writer=file,
            vocab_size=90,
            hard_vocab_limit=False,
            minloglevel=2,
        )
    if family != "m2m100":
        # As on the hub, without tokenizer.json.
        kind = "MBart50Tokenizer" if family == "mbart50" else "MBartTokenizer"
        (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": kind}))
        return
    splitter = sentencepiece.SentencePieceProcessor(file.name)
    pieces = splitter.id_to_piece(list(range(3, len(splitter))))
    (folder / "vocab.json").write_text(json.dumps({p: i for i, p in enumerate(SPECIAL + pieces)}))
    transformers.M2M100Tokenizer(str(folder / "vocab.json"), file.name).save_pretrained(folder)


@pytest.fixture(scope="module", params=FAMILIES)
def saved(request, tmp_path_factory):
    family, folder = request.param, tmp_path_factory.mktemp("model")
    save_tokenizer(family, folder)
    kind = {"nllb": "m2m_100", "m2m100": "m2m_100", "bart": "bart"}.get(family, "mbart")
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    shape = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=400, d_model=32, init_std=0.5, decoder_start_token_id=2, **shape
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    model.generation_config.forced_bos_token_id = 0 if family == "bart" else None
    model.save_pretrained(folder)
    return family, folder, model


def answer(translator, *query, **options):
    return translator.submit([Query(*query, **options)])[0].result()


def test_the_tokens_are_those_that_transformers_generates(saved, device):
    family, folder, model = saved
    translator, handle, tokens = load_translator(str(folder), device, "de-DE", "fr"), Handle(), ()
    while len(tokens) < 8 and END not in tokens:
        tokens += (answer(translator, handle, SOURCE, tokens, ("gekauft, ja?",))[0].token,)

    source, target, option = FAMILIES[family]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, src_lang=source)
    piece = f"__{target}__" if family == "m2m100" else target or "<s>"
    lead = 1 if option == "decoder_start_token_id" else 2
    spelling = translator._spelling
    opening = [
        i for i, token in spelling.first_tokens.items() if token and leaves_word_whole(token)
    ]

    def allowed(_row, ids):
        return [range(400), opening, list(spelling.tokens)][min(max(len(ids) - lead + 1, 0), 2)]

    generated = model.generate(
        **tokenizer(SOURCE, return_tensors="pt"),
        **{option: tokenizer.convert_tokens_to_ids(piece)},
        prefix_allowed_tokens_fn=allowed,
        max_length=lead + 8,
        forced_eos_token_id=None,
    )
    expected = tokenizer.decode(generated[0, lead:], skip_special_tokens=True)
    assert len(tokens) > 3
    assert "".join(tokens).split() == expected.split()


def test_cached_beams_equal_fresh_passes(saved, device):
    translator, handle = load_translator(str(saved[1]), device), Handle()
    first, second, *_ = answer(translator, handle, SOURCE, ())[0].probabilities
    for outputs in [[(first,), (second,)], [(second, "a"), (first, "a"), (second, "e")]]:
        together = answer(translator, handle, SOURCE, outputs[0], rivals=tuple(outputs[1:]))
        alone = [answer(translator, Handle(), SOURCE, output)[0] for output in outputs]
        for cached, fresh in zip(together, alone, strict=True):
            assert cached.probabilities == pytest.approx(fresh.probabilities, abs=1e-3)


def test_special_tokens_in_the_source_are_text(saved):
    translator = load_translator(str(saved[1]), CPU)
    language = FAMILIES[saved[0]][0] or "<mask>"
    texts = ["Haus", "</s>", "👍", f"__{language}__" if saved[0] == "m2m100" else language]
    assert list(map(translator.can_spell, texts)) == [True, False, False, False]


@pytest.mark.parametrize("saved", ["mbart50"], indirect=True)
def test_a_language_that_the_model_lacks_is_refused_with_its_list(saved):
    with pytest.raises(SimtransError, match=r"'haw'.*available: .*de_DE"):
        load_translator(str(saved[1]), CPU, "de", "haw")


@pytest.mark.parametrize("saved", ["nllb"], indirect=True)
def test_a_folder_without_its_tokenizer_is_explained(saved, tmp_path):
    saved[2].save_pretrained(tmp_path)
    with pytest.raises(SimtransError, match="cannot load"):
        load_translator(str(tmp_path), CPU)


def test_real_weights_translate_through_transformers(tmp_path):
    # transformers 5 saves a T5 without the SentencePiece file that our own loop reads.
    for file in find_model("google/flan-t5-small").iterdir():
        if file.suffix in (".json", ".safetensors"):
            (tmp_path / file.name).symlink_to(file.resolve())
    english = "".join(Interpreter(str(tmp_path), device="cpu").translate("Ich habe eine Frage."))
    assert english == "I have a question."
