"""Learns an open end under which a prefix is translated as its whole sentence would be.

The translator is its own teacher, and its weights stay as they are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import trange

from simtrans.errors import SimtransError
from simtrans.interpreter import Interpreter
from simtrans.training.frozen import speed_up
from simtrans.training.teacher import Lesson, teach
from simtrans.translators.checkpoint import read_checkpoint
from simtrans.translators.hub import find_model
from simtrans.translators.neural import NeuralTranslator
from simtrans.translators.open_end import OpenEnd, fingerprint, takes_no_open_end
from simtrans.translators.pair import Pair
from simtrans.translators.vocabulary import Vocabulary

FIRST_PIECES = ("<extra_id_0>", "<unk>", ".", "</s>")
"""Where learning starts. Each piece costs a row of the encoder at every word."""
LEAST_BACKLOG, MOST_BACKLOG = 0.3, 5.5
"""In source words: the tokens that a policy may be asked about."""
WRITTEN_SHARE = 0.3
"""Of the target is the beam search's token. The rest is the odds under the whole source."""
BATCH_SIZE = 8
LEARNING_RATE = 0.04
"""As a share of the embeddings' spread."""
WARM_UP_UPDATES = 10
MAX_GRADIENT = 0.3
UPDATES_PER_CHECKPOINT = 50
_BANNED = -1e4


@dataclass(frozen=True, slots=True)
class Cut:
    """A lesson after some of its words."""

    lesson: Lesson
    source_ids: list[int]
    places: list[int]
    """Of the tokens that count."""


def train_open_end(
    models: Interpreter,
    pair: Pair,
    sentences: Sequence[Sequence[str]],
    updates: int,
    seed: int,
    work: Path,
) -> OpenEnd:
    name = models.direction.translator.name
    if not isinstance(models.direction.translator, NeuralTranslator):
        raise takes_no_open_end(name)
    lessons = teach(models.direction, sentences, work)
    model, vocabulary = read_checkpoint(name, find_model(name), models.device, pair)
    assert isinstance(vocabulary, Vocabulary)
    embeddings = _learn(model, vocabulary, lessons, updates, seed, work)
    return OpenEnd(embeddings, fingerprint(model, pair))


def _learn(
    model: Any,
    vocabulary: Vocabulary,
    lessons: Sequence[Lesson],
    updates: int,
    seed: int,
    work: Path,
) -> Tensor:
    table = model.get_input_embeddings().weight
    spread = table.std()
    learned = nn.Parameter(table[vocabulary.piece_ids(FIRST_PIECES)] / spread)
    optimizer = torch.optim.Adam([learned], betas=(0.9, 0.98))
    identity = repr((learned.tolist(), lessons, updates, seed))
    checkpoint = work / f"open-end-{sha256(identity.encode()).hexdigest()[:16]}.pt"
    done = 0
    if checkpoint.exists():
        done, learned.data, moments = torch.load(checkpoint, model.device, weights_only=True)
        optimizer.load_state_dict(moments)
    batches = _batches(lessons, vocabulary, Random(seed))
    speed_up(model)
    for update in trange(done, updates, desc="open end", initial=done, total=updates):
        rate = min((update + 1) / WARM_UP_UPDATES, 1 - update / updates)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate
        optimizer.zero_grad()
        loss(model, vocabulary, batches[update % len(batches)], learned * spread).backward()
        nn.utils.clip_grad_norm_(learned, MAX_GRADIENT)
        optimizer.step()
        if (update + 1) % UPDATES_PER_CHECKPOINT == 0:
            partial = checkpoint.with_suffix(".partial")
            torch.save((update + 1, learned.data, optimizer.state_dict()), partial)
            partial.replace(checkpoint)
    embeddings: Tensor = learned.data * spread
    return embeddings


def cuts(lesson: Lesson, vocabulary: Vocabulary) -> Iterator[Cut]:
    for read in range(1, len(lesson.source)):
        backlogs = enumerate(read - place for place in lesson.places)
        if places := [at for at, words in backlogs if LEAST_BACKLOG <= words < MOST_BACKLOG]:
            yield Cut(lesson, vocabulary.source_ids(" ".join(lesson.source[:read]))[:-1], places)


def _batches(lessons: Sequence[Lesson], vocabulary: Vocabulary, chance: Random) -> list[list[Cut]]:
    """Each has sources of one length, so that the open end follows them without padding."""
    by_length = defaultdict(list)
    for cut in (cut for lesson in lessons for cut in cuts(lesson, vocabulary)):
        by_length[len(cut.source_ids)].append(cut)
    batches = []
    for alike in by_length.values():
        alike.sort(key=lambda cut: cut.places[-1])
        batches += [alike[at : at + BATCH_SIZE] for at in range(0, len(alike), BATCH_SIZE)]
    if not batches:
        raise SimtransError("the translator gave no text for any of the sentences")
    return chance.sample(batches, len(batches))


def loss(model: Any, vocabulary: Vocabulary, batch: Sequence[Cut], open_end: Tensor) -> Tensor:
    """The cross-entropy with the teacher, whose unlisted tokens count as one."""
    scores = logits(model, vocabulary, batch, open_end)
    # As in the engine. Marian would otherwise give much of its probability to padding.
    bans = scores.new_full(scores.shape[1:], _BANNED)
    bans[list(vocabulary.tokens)] = 0
    log_odds = (scores + bans).log_softmax(dim=1)
    wanted = torch.zeros(log_odds.shape)
    steps = [(cut.lesson.path[at], cut.lesson.odds[at]) for cut in batch for at in cut.places]
    for row, (token, odds) in zip(wanted, steps, strict=True):
        _start, written, *listed = vocabulary.target_ids((token, *odds))
        row[listed] = (1 - WRITTEN_SHARE) * torch.tensor(list(odds.values()))
        row[written] += WRITTEN_SHARE
    wanted = wanted.to(log_odds.device)
    unlisted = log_odds.masked_fill(wanted > 0, -torch.inf).logsumexp(dim=1)
    return -((wanted * log_odds).sum(dim=1) + (1 - wanted.sum(dim=1)) * unlisted).mean()


def logits(model: Any, vocabulary: Vocabulary, batch: Sequence[Cut], open_end: Tensor) -> Tensor:
    """[the places of all cuts, vocabulary]"""
    words = model.get_input_embeddings().weight[torch.tensor([cut.source_ids for cut in batch])]
    sources = torch.cat([words, open_end.expand(len(batch), -1, -1)], dim=1)
    outputs = [vocabulary.target_ids(cut.lesson.path[: cut.places[-1]]) for cut in batch]
    padded = nn.utils.rnn.pad_sequence(list(map(torch.tensor, outputs)), batch_first=True)
    rows, places = torch.tensor([(n, at) for n, cut in enumerate(batch) for at in cut.places]).T
    # The head is a fifth of the decoder, so it runs only where it counts.
    with model.lm_head.register_forward_pre_hook(lambda _, given: given[0][None, rows, places]):
        computed: Tensor = model(
            inputs_embeds=sources * getattr(model.get_encoder(), "embed_scale", 1.0),
            decoder_input_ids=padded.to(model.device),
            use_cache=False,
        ).logits[0]
    return computed
