"""What a predictor should say after each token of a sentence, worked out from its tags."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from simtrans.predict.base import WORD_CLASSES
from simtrans.predict.tokens import is_word
from simtrans.training.clauses import find_clauses, pending_verbs
from simtrans.training.corpus import SEED
from simtrans.training.tagging import tag_corpus

# Many speech recognisers send neither case nor punctuation, so some sentences are shown so.
SPOKEN_SHARE = 0.2

_TAGS_OF_CLASS = {
    "determiner": "ART PPOSAT PIAT PDAT PWAT PRELAT",
    "preposition": "APPR APPRART KOKOM PTKZU",
    "attribute": "ADJ(A) CARD",
    "noun": "NN NNA NNI",
    "name": "NE FM",
    "pronoun": "PPER PDS PIS PRF PWS",
    "adverb": "ADV ADJ(D) PROAV PTKNEG",
    "conjunction": "KON",
    "subordinator": "KOUS KOUI PRELS PWAV",
    "auxiliary": "VA(FIN) VM(FIN)",
    "finite verb": "VV(FIN) VV(IMP)",
    "non-finite verb": "VV(INF) VV(PP) VV(IZU) VA(INF) VA(PP) VM(INF) PTKVZ",
}
_CLASS_OF_TAG = {
    tag: WORD_CLASSES.index(name) for name, tags in _TAGS_OF_CLASS.items() for tag in tags.split()
}


@dataclass(frozen=True, slots=True)
class Labelled:
    """A sentence as the models are shown it. The labels are for after each token."""

    tokens: list[str]
    tags: list[str]
    main_verbs: list[int]
    """The position of each clause's first final verb."""
    pending: list[str | None]
    flags: list[tuple[bool, ...]]
    """In the order of `network.FLAGS`."""

    @property
    def word_classes(self) -> list[int]:
        return [_CLASS_OF_TAG.get(tag, 0) for tag in self.tags]


def label_corpus(corpus: Sequence[list[str]], work: Path) -> Iterator[Labelled]:
    chance = random.Random(SEED)
    for tokens, tags in zip(corpus, tag_corpus(corpus, work), strict=True):
        sentence = label(tokens, tags, spoken=chance.random() < SPOKEN_SHARE)
        if sentence.tokens:
            yield sentence


def label(tokens: Sequence[str], tags: Sequence[str], *, spoken: bool) -> Labelled:
    clauses = find_clauses(tags)
    main_verbs = {clause.final_verbs[0] for clause in clauses if clause.final_verbs}
    pending = pending_verbs(clauses)
    before_negation = {
        position
        for clause in clauses
        for at in clause.positions
        if tags[at] == "PTKNEG" or tokens[at].startswith("kein")
        for position in clause.positions
        if position < at
    }
    words = [*map(is_word, tokens), False]
    last_word = max((at for at, word in enumerate(words) if word), default=0)
    shown = [at for at in range(len(tokens)) if words[at] or not spoken]

    def flags(at: int) -> tuple[bool, ...]:
        verb = pending[at]
        return (
            verb is not None,
            verb is not None and tags[verb] == "PTKVZ",
            at in before_negation,
            not words[at + 1],
            verb is not None and verb - at <= 2,
            last_word - at <= 3,
        )

    return Labelled(
        tokens=[tokens[at].lower() if spoken else tokens[at] for at in shown],
        tags=[tags[at] for at in shown],
        main_verbs=[index for index, at in enumerate(shown) if at in main_verbs and words[at]],
        pending=[None if (verb := pending[at]) is None else tokens[verb].lower() for at in shown],
        flags=list(map(flags, shown)),
    )
