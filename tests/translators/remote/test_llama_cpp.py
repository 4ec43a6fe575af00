"""A real language model behind llama.cpp's server."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

import gguf
import pytest
import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from simtrans.translators.base import Handle, Query
from simtrans.translators.loading import load_translator

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama-server")


def write_gguf(folder, path):
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokens = list(json.loads((folder / "vocab.json").read_bytes()))
    kinds = [gguf.TokenType["CONTROL" if token[:2] == "<|" else "NORMAL"] for token in tokens]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, tensor in load_file(folder / "model.safetensors").items():
        if "q_proj" in name or "k_proj" in name:
            # llama.cpp rotates neighbouring channels, transformers the two halves of a head.
            tensor = tensor.unflatten(0, (-1, 2, half_head)).transpose(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType["Q8_0" if tensor.dim() == 2 else "F32"]
        packed = gguf.quantize(tensor.float().numpy(), kind)
        writer.add_tensor(names.get_name(name, (".weight",)), packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    path = tmp_path_factory.mktemp("llama") / "smol.gguf"
    patterns = ["*.json", "merges.txt", "model.safetensors"]
    folder = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=patterns)
    write_gguf(Path(folder), path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["llama-server", "--model", path, "--port", str(port), "-t", "1", "-c", "2048"]
    with (
        subprocess.Popen(command, stderr=subprocess.DEVNULL) as process,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr("simtrans.translators.service.STARTUP_PATIENCE", 300)
        patch.delenv("OPENAI_MODEL", raising=False)
        try:
            yield load_translator(f"openai:http://127.0.0.1:{port}", torch.device("cpu"))
        finally:
            process.kill()


def test_the_model_goes_on_from_the_committed_text_with_probabilities(llama):
    (future,) = llama.submit([Query(Handle(), "Das Haus ist groß.", (" The", " house"))])
    (step,) = future.result()
    assert (llama.text_only, step.token) == (False, " is")
    assert len(step.probabilities) > 1
    assert 0.5 < sum(step.probabilities.values()) <= 1.001


@pytest.mark.parametrize("policy", ["learned", "wait-k"])
def test_a_sentence_is_translated(llama, translate, policy):
    english = translate(llama, "Das Haus ist groß.", policy)
    assert english.startswith("The house is")
    assert english.split().count("house") == 1
