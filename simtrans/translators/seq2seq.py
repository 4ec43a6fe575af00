"""Any sequence-to-sequence model, run by transformers itself: exact, one session at a time."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from simtrans.translators.base import END, Continuation, Handle, Query, leaves_word_whole
from simtrans.translators.neural import ALTERNATIVES
from simtrans.translators.spelling import Spelling

_Row = tuple[int, tuple[int, ...]]
"""A source's index, and the decoder's ids."""


@dataclass
class _State:
    sources: list[str]
    encoded: Tensor
    mask: Tensor
    rows: list[_Row] = field(default_factory=list)
    past: Any = None
    """The decoder's keys and values for those rows."""


class Seq2SeqTranslator:
    def __init__(self, name: str, model: Any, spelling: Spelling) -> None:
        self.name = name
        self._model = model
        self._spelling = spelling
        self._states: WeakKeyDictionary[Handle, _State] = WeakKeyDictionary()
        head = model.get_output_embeddings()
        # With 256,000 outputs, the head would take most of a pass if it ran on every position.
        head.register_forward_pre_hook(lambda _head, inputs: (inputs[0][:, -1:],))
        size, tokens = head.out_features, spelling.tokens
        closed = [number for number, token in tokens.items() if leaves_word_whole(token)]
        first = [
            n for n, token in spelling.first_tokens.items() if token and leaves_word_whole(token)
        ]
        self._bans = torch.full((3, size), -torch.inf, device=model.device)
        """Added to the logits: inside a word, after a closed word, and before the first word."""
        for ban, allowed in zip(self._bans, (tokens, closed, first), strict=True):
            ban[[number for number in allowed if number < size]] = 0

    def can_spell(self, text: str) -> bool:
        return self._spelling.can_spell(text)

    def submit(self, queries: Sequence[Query]) -> list[Future[list[Continuation]]]:
        futures: list[Future[list[Continuation]]] = [Future() for _ in queries]
        for future, query in zip(futures, queries, strict=True):
            future.set_result(self._answer(query))
        return futures

    @torch.inference_mode()
    def _answer(self, query: Query) -> list[Continuation]:
        # Out of the table until the pass is through, so that a failed one leaves nothing behind.
        state = self._states.pop(query.handle, None)
        if not state or state.sources[: len(query.sources)] != query.sources:
            state = self._encode(query.sources)
        asked = [(at, output) for output in query.outputs for at in range(len(query.sources))]
        logits: dict[tuple[int, tuple[str, ...]], Tensor] = {}
        for length in set(map(len, query.outputs)):
            alike = [(at, output) for at, output in asked if len(output) == length]
            rows = [(at, self._spelling.target_ids(output)) for at, output in alike]
            logits.update(zip(alike, self._decode(state, rows), strict=True))
        self._states[query.handle] = state
        return [self._continuation(logits[at, output], output, query) for at, output in asked]

    def _encode(self, sources: list[str]) -> _State:
        ids = [torch.tensor(self._spelling.source_ids(source)) for source in sources]
        pad = torch.nn.utils.rnn.pad_sequence
        padded = pad(ids, True, self._model.config.pad_token_id or 0).to(self._model.device)
        mask = pad(list(map(torch.ones_like, ids)), True).to(self._model.device)
        encoded = self._model.get_encoder()(input_ids=padded, attention_mask=mask)
        return _State(sources, encoded.last_hidden_state, mask)

    def _decode(self, state: _State, rows: list[_Row]) -> Tensor:
        device = self._model.device
        parents = [(at, ids[:-1]) for at, ids in rows]
        past = state.past if set(parents) <= set(state.rows) else None
        if past is not None:
            past.reorder_cache(torch.tensor(list(map(state.rows.index, parents)), device=device))
        sources = [at for at, _ in rows]
        new_ids = [ids if past is None else ids[-1:] for _, ids in rows]
        result = self._model(
            encoder_outputs=BaseModelOutput(state.encoded[sources]),
            attention_mask=state.mask[sources],
            decoder_input_ids=torch.tensor(new_ids, device=device),
            cache=past,
            use_cache=True,
        )
        state.rows, state.past = rows, result.cache
        logits: Tensor = result.logits[:, -1]
        return logits

    def _continuation(self, logits: Tensor, output: tuple[str, ...], query: Query) -> Continuation:
        tokens: Mapping[int, str] = self._spelling.tokens if output else self._spelling.first_tokens
        ban = self._bans[int(query.word_closed) if output else 2]
        best = (logits + ban).softmax(dim=0).topk(ALTERNATIVES)
        pairs = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        likeliest = {tokens[number]: p for number, p in pairs if p > 0}
        return Continuation(next(iter(likeliest), END), likeliest)
