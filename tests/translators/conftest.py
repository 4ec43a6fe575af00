import json

import pytest
import sentencepiece
import torch
from transformers import MarianConfig, MarianMTModel, MarianTokenizer

# The shape of Helsinki-NLP/opus-mt-de-en.
OPUS_MT = {
    "activation_function": "swish",
    "d_model": 512,
    "decoder_attention_heads": 8,
    "decoder_ffn_dim": 2048,
    "decoder_layers": 6,
    "decoder_start_token_id": 58100,
    "decoder_vocab_size": 58101,
    "encoder_attention_heads": 8,
    "encoder_ffn_dim": 2048,
    "encoder_layers": 6,
    "eos_token_id": 0,
    "max_position_embeddings": 512,
    "pad_token_id": 58100,
    "scale_embedding": True,
    "share_encoder_decoder_embeddings": True,
    "vocab_size": 58101,
}

TEXTS = {
    "source": 'Ich bin mit dem Zug nach Ulm gefahren. Er sagte: "Wir haben das Haus gekauft, ja?"',
    "target": 'I went to Ulm by train. He said: "We have bought the house, yes?"',
}


@pytest.fixture(scope="module", params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("no GPU")
    return torch.device(request.param)


@pytest.fixture(scope="session")
def opus_mt_shape():
    return OPUS_MT


@pytest.fixture(scope="session")
def marian_folders(tmp_path_factory):
    """One Marian model with random weights, saved in both formats."""
    pieces_folder = tmp_path_factory.mktemp("pieces")
    pieces = {"</s>": None, "<unk>": None}
    for side, text in TEXTS.items():
        with (pieces_folder / f"{side}.spm").open("wb") as file:
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter([text] * 20),
                model_writer=file,
                model_type="bpe",
                vocab_size=70,
                minloglevel=2,
            )
        splitter = sentencepiece.SentencePieceProcessor(file.name)
        # Reversed, so that taking SentencePiece's ids for the model's would show.
        pieces |= dict.fromkeys(splitter.id_to_piece(list(range(69, 2, -1))))
    filling = [f"▁word{number}" for number in range(len(pieces), OPUS_MT["pad_token_id"])]
    vocabulary = {piece: number for number, piece in enumerate([*pieces, *filling, "<pad>"])}
    (pieces_folder / "vocab.json").write_text(json.dumps(vocabulary))
    tokenizer = MarianTokenizer(
        *(str(pieces_folder / name) for name in ("source.spm", "target.spm", "vocab.json"))
    )

    torch.manual_seed(0)
    model = MarianMTModel(MarianConfig(**OPUS_MT, init_std=0.05)).requires_grad_(False)
    for name, tensor in model.state_dict().items():
        if name.endswith("bias") or "layer_norm" in name:
            tensor.add_(0.2 * torch.randn_like(tensor))
    model.final_logits_bias[0, OPUS_MT["pad_token_id"]] = 30

    folders = {kind: tmp_path_factory.mktemp(kind) for kind in ("safetensors", "bin")}
    model.save_pretrained(folders["safetensors"])
    model.config.save_pretrained(folders["bin"])
    torch.save(model.state_dict(), folders["bin"] / "pytorch_model.bin")
    for folder in folders.values():
        tokenizer.save_pretrained(folder)
    return folders
