"""Trains the neural predictor."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout, linear
from tqdm import trange

from simtrans.predict.network import FLAGS, UNLISTED, LanguageModel, WordLists, classes_of
from simtrans.predict.tokens import is_word
from simtrans.predict.vocabulary import START
from simtrans.training.corpus import SEED, usual_spellings
from simtrans.training.labels import Labelled

INPUT_WORDS = 32_000
OUTPUT_WORDS = 12_000
VERBS = 1500
HIDDEN = 512
BATCH_TOKENS = 2048
LEARNING_RATE = 6e-3
DROPOUT = 0.05
VERB_WEIGHT = 2.0
# A small corpus is read again until it has given this many updates.
MIN_UPDATES = 100
UPDATES_PER_CHECKPOINT = 500

_IGNORED = -100
_NEXT_WORD, _VERB, _WORD_CLASS, _FIRST_FLAG = range(4)
_FIRST_PIECE = _FIRST_FLAG + len(FLAGS)


def train_language_model(
    corpus: Sequence[list[str]],
    sentences: Sequence[Labelled],
    epochs: int,
    device: torch.device,
    work: Path,
) -> LanguageModel:
    lists = _choose_words(corpus, sentences)
    batches = _batches(map(_encoder(lists), sentences))
    digest = sha256(b"".join(batch.numpy().tobytes() for batch in batches)).hexdigest()[:16]
    checkpoint = work / f"language-model-{epochs}-{digest}.pt"
    counts = torch.cat([batch[..., _NEXT_WORD].flatten() for batch in batches])
    shares = counts[counts >= 0].bincount(minlength=len(lists.outputs) + 1) + 1.0
    shares = (shares / shares.sum()).to(device)
    chance = random.Random(SEED)
    passes = max(epochs, -(-MIN_UPDATES // len(batches)))
    order = [batch for _ in range(passes) for batch in chance.sample(batches, len(batches))]

    torch.manual_seed(SEED)
    model = LanguageModel(lists, HIDDEN).to(device)
    model.word_bias.data.copy_(shares.log())
    optimizer = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.99), weight_decay=0.03, fused=True
    )
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint, device, weights_only=True)
        model.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    has_bfloat16 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    for update in trange(done, len(order), desc="language model", initial=done, total=len(order)):
        torch.manual_seed(update)
        progress = update / len(order)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(50 * progress + 0.01, 1 - progress)
        with torch.autocast(device.type, enabled=has_bfloat16):
            loss = _loss(model, order[update].to(device).long(), shares)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.lstm.parameters(), 0.5)
        optimizer.step()
        if (update + 1) % UPDATES_PER_CHECKPOINT == 0:
            partial = checkpoint.with_suffix(".partial")
            torch.save((update + 1, model.state_dict(), optimizer.state_dict()), partial)
            partial.replace(checkpoint)
    return model.eval()


def _loss(model: LanguageModel, batch: Tensor, shares: Tensor) -> Tensor:
    hidden, _ = model.lstm(model.embed(batch[..., _FIRST_PIECE:]))
    labels = batch.flatten(0, 1)
    word, verb, flags, classes = model.read_out(dropout(hidden.flatten(0, 1), DROPOUT))
    # In a large vocabulary, the softmax takes only the batch's own words, corrected for each
    # one's chance of being there.
    has_next = labels[:, _NEXT_WORD] != _IGNORED
    present, next_words = labels[has_next, _NEXT_WORD].unique(return_inverse=True)
    chances = 1 - (1 - shares[present]) ** len(next_words)
    bias = model.word_bias[present] - chances.log()
    if len(shares) <= BATCH_TOKENS:
        present, bias = torch.arange(len(shares), device=shares.device), model.word_bias
        next_words = labels[has_next, _NEXT_WORD]
    word_logits = linear(word[has_next], model.outputs(present), bias)
    owed = labels[:, _VERB] != _IGNORED
    verb_logits = linear(verb[owed], model.verb_vectors(), model.verb_bias)
    wanted_flags = labels[:, _FIRST_FLAG:_FIRST_PIECE].float()
    total = (
        cross_entropy(word_logits, next_words, reduction="sum")
        + VERB_WEIGHT * cross_entropy(verb_logits, labels[owed, _VERB], reduction="sum")
        + binary_cross_entropy_with_logits(flags.float(), wanted_flags, reduction="sum")
        + cross_entropy(classes, labels[:, _WORD_CLASS], reduction="sum")
    )
    return total / BATCH_TOKENS


def _choose_words(corpus: Sequence[list[str]], sentences: Sequence[Labelled]) -> WordLists:
    counts = Counter(token.lower() for tokens in corpus for token in tokens)
    spellings = usual_spellings(corpus)
    outputs = [spellings[word] for word, _ in counts.most_common() if word in spellings]
    listed = classes_of(outputs[:OUTPUT_WORDS])
    verbs = Counter(each.tokens[at].lower() for each in sentences for at in each.main_verbs)
    return WordLists(
        inputs=[word for word, _ in counts.most_common(INPUT_WORDS)],
        outputs=outputs[:OUTPUT_WORDS],
        verbs=[verb for verb, _ in verbs.most_common() if verb in listed][:VERBS],
    )


def _encoder(lists: WordLists) -> Callable[[Labelled], np.ndarray]:
    """Gives a row of labels and inputs for each token, behind one for the start."""
    outputs, verbs, pieces = classes_of(lists.outputs), classes_of(lists.verbs), cache(lists.pieces)

    def encode(sentence: Labelled) -> np.ndarray:
        # Whether a mark comes is a flag of its own, so only words are asked for.
        next_words = [
            outputs.get(token.lower(), UNLISTED) if is_word(token) else _IGNORED
            for token in [*sentence.tokens, "."]
        ]
        columns = zip(
            next_words,
            [None, *sentence.pending],
            [0, *sentence.word_classes],
            [sentence.flags[0], *sentence.flags],
            [START, *sentence.tokens],
            strict=True,
        )
        rows = [
            (word, verbs.get(verb, UNLISTED) if verb else _IGNORED, kind, *flags, *pieces(token))
            for word, verb, kind, flags, token in columns
        ]
        return np.array(rows, dtype=np.int32)

    return encode


def _batches(sentences: Iterable[np.ndarray]) -> list[Tensor]:
    """Each is [tokens, sentences, columns], of one length, so that nothing needs padding."""
    by_length = defaultdict(list)
    for sentence in sentences:
        by_length[len(sentence)].append(sentence)
    return [
        batch
        for length, alike in by_length.items()
        for batch in torch.from_numpy(np.stack(alike, 1)).split(max(BATCH_TOKENS // length, 1), 1)
    ]
