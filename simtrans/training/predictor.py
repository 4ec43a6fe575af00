"""Trains the predictor from plain German text."""

import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from simtrans.errors import SimtransError
from simtrans.predict.manifest import MANIFEST_FILE, NETWORK_FILE, Manifest
from simtrans.predict.network import FIRST_VERB, NO_VERB, OTHER_VERB
from simtrans.predict.tokens import is_word
from simtrans.predict.verbs import open_clause
from simtrans.predict.vocabulary import START, Vocabulary
from simtrans.training.clause_network import Example, train_clause_network
from simtrans.training.clauses import SUBORDINATORS, find_clauses, pending_verbs
from simtrans.training.corpus import SEED, sample_tokens
from simtrans.training.ngram_models import choose_symbols, train_next_word_model, train_verb_models
from simtrans.training.tagging import tag_corpus

VERBS = 100
VERB_MODEL_WORDS = 2500
NETWORK_WORDS = 12_000
NEXT_WORD_MODEL_WORDS = 20_000
# Many speech recognisers send no punctuation, so this share of the sentences is shown without.
UNPUNCTUATED_SHARE = 0.3
# A word opens a clause for the verb model if it is tagged as a subordinator this often.
SUBORDINATOR_SHARE = 0.8


@dataclass(frozen=True, slots=True)
class _Sentence:
    """A sentence as the models are shown it, with or without its punctuation."""

    tokens: list[str]
    main_verbs: list[int]
    """The position of each clause's first final verb."""
    pending: list[str | None]
    """The verb that is still to come after 0, 1, 2... tokens."""
    clause_ends: list[bool]
    """Whether a mark or the end came after 0, 1, 2... tokens."""


def train_predictor(
    texts: Sequence[Path], output: Path, work: Path, max_sentences: int | None = None
) -> None:
    """Write a predictor to `output`. An interrupted run resumes its tagging from `work`."""
    if max_sentences is not None and max_sentences < 1:
        raise SimtransError(f"the number of sentences must be at least 1, not {max_sentences}")
    corpus = sample_tokens(texts, max_sentences)
    word_counts = Counter(token.lower() for tokens in corpus for token in tokens)
    sentences, subordinator_counts = _label_corpus(corpus, work)
    verb_counts = Counter(s.tokens[verb].lower() for s in sentences for verb in s.main_verbs)
    if not verb_counts:
        raise SimtransError("the text has no clause that ends in a verb; give more German text")
    manifest = Manifest(
        sentences=len(sentences),
        verb_counts=dict(verb_counts.most_common(VERBS)),
        subordinators=sorted(
            word
            for word, count in subordinator_counts.items()
            if count >= SUBORDINATOR_SHARE * word_counts[word]
        ),
        verb_symbols=choose_symbols(word_counts, VERB_MODEL_WORDS),
        network_symbols=choose_symbols(word_counts, NETWORK_WORDS),
        next_word_symbols=choose_symbols(word_counts, NEXT_WORD_MODEL_WORDS),
    )

    output.mkdir(parents=True, exist_ok=True)
    # The manifest goes first and comes last, so that a half-written folder cannot be loaded.
    (output / MANIFEST_FILE).unlink(missing_ok=True)
    train_verb_models(
        _clauses_by_verb(sentences, manifest), Vocabulary(manifest.verb_symbols), output
    )
    train_next_word_model(
        [sentence.tokens for sentence in sentences],
        Vocabulary(manifest.next_word_symbols),
        _usual_spellings(corpus),
        output,
    )
    vocabulary = Vocabulary(manifest.network_symbols)
    classes = {verb: index for index, verb in enumerate(manifest.verb_counts, FIRST_VERB)}
    train_clause_network(
        [_network_example(sentence, vocabulary, classes) for sentence in sentences],
        len(vocabulary.ids),
        FIRST_VERB + len(classes),
        output / NETWORK_FILE,
    )
    manifest.write(output)


def _label_corpus(corpus: Sequence[list[str]], work: Path) -> tuple[list[_Sentence], Counter[str]]:
    """The labelled sentences, and how often each word was tagged as a subordinator."""
    chance = random.Random(SEED)
    sentences = []
    subordinator_counts: Counter[str] = Counter()
    for tokens, tags in zip(corpus, tag_corpus(corpus, work), strict=True):
        sentences.append(_label(tokens, tags, punctuated=chance.random() >= UNPUNCTUATED_SHARE))
        subordinator_counts.update(
            token.lower() for token, tag in zip(tokens, tags, strict=True) if tag in SUBORDINATORS
        )
    return sentences, subordinator_counts


def _label(tokens: list[str], tags: list[str], punctuated: bool) -> _Sentence:
    clauses = find_clauses(tags)
    main_verbs = {clause.final_verbs[0] for clause in clauses if clause.final_verbs}
    pending = [None if at is None else tokens[at].lower() for at in pending_verbs(clauses)]
    ends = [not is_word(token) for token in tokens[1:]] + [True]
    shown = [at for at, token in enumerate(tokens) if punctuated or is_word(token)]
    return _Sentence(
        tokens=[tokens[at] for at in shown],
        main_verbs=[i for i, at in enumerate(shown) if at in main_verbs and is_word(tokens[at])],
        pending=[pending[0], *(pending[at] for at in shown)],
        clause_ends=[False, *(ends[at] for at in shown)],
    )


def _clauses_by_verb(
    sentences: Iterable[_Sentence], manifest: Manifest
) -> list[list[Sequence[str]]]:
    """What came before each verb, cut just as it will be when predicting."""
    subordinators = frozenset(manifest.subordinators)
    clauses: dict[str, list[Sequence[str]]] = {verb: [] for verb in manifest.verb_counts}
    for sentence in sentences:
        for position in sentence.main_verbs:
            if (verb := sentence.tokens[position].lower()) in clauses:
                clauses[verb].append(open_clause(sentence.tokens[:position], subordinators))
    return list(clauses.values())


def _usual_spellings(corpus: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each word's commonest casing, not counting the capital that opens a sentence."""
    counts = Counter(token for tokens in corpus for token in tokens[1:])
    rarest_first = reversed(counts.most_common())
    return {token.lower(): token for token, _ in rarest_first if token[0].isalpha()}


def _network_example(
    sentence: _Sentence, vocabulary: Vocabulary, classes: Mapping[str, int]
) -> Example:
    return Example(
        [vocabulary.ids[symbol] for symbol in [START, *vocabulary.encode(sentence.tokens)]],
        [NO_VERB if verb is None else classes.get(verb, OTHER_VERB) for verb in sentence.pending],
        sentence.clause_ends,
    )
