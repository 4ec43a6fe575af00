import json
import shutil
from types import SimpleNamespace

import pytest
import torch

from simtrans import SimtransError
from simtrans.devices import choose_device
from simtrans.translators import hub
from simtrans.translators.base import END, Handle, Query
from simtrans.translators.loading import load_translator
from simtrans.translators.pair import Pair, choose_code, primary
from simtrans.translators.vocabulary import Vocabulary

CPU = torch.device("cpu")


def test_the_default_is_the_preferred_model_when_it_can_be_had(monkeypatch, caplog):
    monkeypatch.setattr(hub, "PREFERRED", "google/flan-t5-small")
    name, folder = hub.find_default()
    assert (name, caplog.messages) == ("google/flan-t5-small", [])
    assert (folder / "model.safetensors").exists()


def test_the_fallback_is_told_in_one_line(monkeypatch, caplog):
    monkeypatch.setattr(hub, "PREFERRED", "not a/hub name")
    monkeypatch.setattr(hub, "FALLBACK", "google/flan-t5-small")
    assert hub.find_default()[0] == "google/flan-t5-small"
    assert caplog.messages == ["not a/hub name cannot be downloaded; using google/flan-t5-small"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("./no/such/folder", "is no folder"),
        ("python:no_such_module:f", "No module named"),
        ("python:json:no_such_function", "no_such_function"),
        ("python:json", "python:module:function"),
        ("openai:", "openai:http://host:port"),
        ("libretranslate:somewhere", "libretranslate:http://host:port"),
    ],
)
def test_a_bad_name_is_explained(name, message):
    with pytest.raises(SimtransError, match=message):
        load_translator(name, CPU)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (None, "cannot load"),
        ('{"model_type": "t5"}', "no file"),
        ('{"model_type": "bert"}', "bert"),
    ],
)
def test_a_bad_folder_is_explained(tmp_path, config, message):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(SimtransError, match=message):
        load_translator(str(tmp_path), CPU)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_a_missing_gpu_is_an_error_only_when_asked_for():
    assert choose_device("auto") == CPU
    with pytest.raises(SimtransError, match="no GPU"):
        choose_device("cuda")


def test_the_default_is_named_after_the_pair(monkeypatch, tmp_path):
    (tmp_path / "opus-mt-fr-de").mkdir()
    monkeypatch.setattr(hub, "PREFERRED", f"{tmp_path}/opus-mt-{{}}-{{}}")
    assert hub.find_default(Pair("fra_Latn", "de-AT"))[1] == tmp_path / "opus-mt-fr-de"
    with pytest.raises(SimtransError, match="available are de, en, fr, ro") as caught:
        hub.find_default(Pair("ja", "en"))
    assert caught.value.code == "unsupported_language"


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [("de", "deu_Latn"), ("zh-TW", "zho_Hant"), ("zh", "zho_Hans"), ("ar", "arb_Arab")],
)
def test_the_nearest_of_a_translators_codes_is_taken(wanted, chosen):
    offered = ["arb_Latn", "arb_Arab", "deu_Latn", "zho_Hant", "zho_Hans", "ns"]
    assert choose_code(wanted, offered, "box") == chosen


@pytest.mark.parametrize("code", ["", "German", "../de", "xx", "und"])
def test_what_is_no_language_code_is_refused(code):
    with pytest.raises(SimtransError, match="no language code"):
        primary(code)


def test_t5_is_prompted_with_the_pair():
    translator, handle, tokens = (
        load_translator("google/flan-t5-small", CPU, "en", "de"),
        Handle(),
        (),
    )
    while END not in tokens and len(tokens) < 10:
        (future,) = translator.submit([Query(handle, "I have a question.", tokens, final=True)])
        tokens += (future.result()[0].token,)
    assert "".join(tokens).startswith(" Ich habe")


def test_a_marian_model_with_several_targets_is_given_its_tag(marian_folders, tmp_path):
    shutil.copy(marian_folders["bin"] / "source.spm", tmp_path)
    pieces = ["</s>", "<unk>", ">>spa<<", ">>fra<<"]
    (tmp_path / "vocab.json").write_text(json.dumps({p: i for i, p in enumerate(pieces)}))
    config = SimpleNamespace(share_encoder_decoder_embeddings=True, decoder_start_token_id=0)
    assert Vocabulary.of_marian(tmp_path, config, Pair("en", "fr")).source_ids("") == [3, 0]


def test_a_marian_model_for_another_pair_is_refused(tmp_path):
    stated = {"source_lang": "fr", "target_lang": "en"}
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(stated))
    with pytest.raises(SimtransError, match="source language is fr, not de"):
        Vocabulary.of_marian(tmp_path, None)
