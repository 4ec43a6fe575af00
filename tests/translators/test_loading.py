import pytest
import torch

from simtrans import SimtransError
from simtrans.devices import choose_device
from simtrans.translators import hub
from simtrans.translators.loading import load_translator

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
        ("openai:http://127.0.0.1:1", "not supported"),
    ],
)
def test_a_bad_name_is_explained(name, message):
    with pytest.raises(SimtransError, match=message):
        load_translator(name, CPU)


@pytest.mark.parametrize(
    ("config", "message"),
    [(None, "cannot load"), ('{"model_type": "t5"}', "spiece"), ('{"model_type": "bert"}', "bert")],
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
