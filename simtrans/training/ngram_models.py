"""Training for the KenLM predictor's n-gram models: their vocabularies, orders and pruning."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from simtrans.predict.manifest import (
    MANIFEST_FILE,
    NEXT_WORD_FILE,
    SUCCESSORS_FILE,
    Manifest,
    verb_model_path,
)
from simtrans.predict.tokens import open_clause
from simtrans.predict.vocabulary import END, START, UNKNOWN, Vocabulary, word_shape
from simtrans.training.clauses import SUBORDINATORS
from simtrans.training.corpus import usual_spellings
from simtrans.training.kneser_ney import BackoffModel, Ngram, estimate
from simtrans.training.labels import Labelled

VERBS = 100
VERB_MODEL_WORDS = 2500
NEXT_WORD_MODEL_WORDS = 20_000
# A word opens a clause for the verb model if it is tagged as a subordinator this often.
SUBORDINATOR_SHARE = 0.8
SHAPES = 150
VERB_MIN_COUNTS = (3, 3)
# Most verbs end only a thousand clauses or so; their models lean on all verbs' words.
VERB_BACKGROUND_WEIGHT = 2000
# The next-word model keeps an n-gram that occurs once in this many sentences.
SENTENCES_PER_KEPT_NGRAM = 100_000
# How many successors are listed for no context, one word and two words.
SUCCESSORS = (10, 4, 1)


def train_ngram_models(
    corpus: Sequence[list[str]], sentences: Sequence[Labelled], output: Path
) -> None:
    word_counts = Counter(token.lower() for tokens in corpus for token in tokens)
    verb_counts = Counter(s.tokens[verb].lower() for s in sentences for verb in s.main_verbs)
    subordinating = Counter(
        token.lower()
        for sentence in sentences
        for token, tag in zip(sentence.tokens, sentence.tags, strict=True)
        if tag in SUBORDINATORS
    )
    manifest = Manifest(
        sentences=len(sentences),
        verb_counts=dict(verb_counts.most_common(VERBS)),
        subordinators=sorted(
            word
            for word, count in subordinating.items()
            if count >= SUBORDINATOR_SHARE * word_counts[word]
        ),
        verb_symbols=_choose_symbols(word_counts, VERB_MODEL_WORDS),
        next_word_symbols=_choose_symbols(word_counts, NEXT_WORD_MODEL_WORDS),
    )
    output.mkdir(parents=True, exist_ok=True)
    # The manifest goes first and comes last, so that a half-written folder cannot be loaded.
    (output / MANIFEST_FILE).unlink(missing_ok=True)
    _train_verb_models(
        _clauses_by_verb(sentences, manifest), Vocabulary(manifest.verb_symbols), output
    )
    _train_next_word_model(
        [sentence.tokens for sentence in sentences],
        Vocabulary(manifest.next_word_symbols),
        usual_spellings(corpus),
        output,
    )
    manifest.write(output)


def _clauses_by_verb(
    sentences: Iterable[Labelled], manifest: Manifest
) -> list[list[Sequence[str]]]:
    """What came before each verb, cut just as it will be when predicting."""
    subordinators = frozenset(manifest.subordinators)
    clauses: dict[str, list[Sequence[str]]] = {verb: [] for verb in manifest.verb_counts}
    for sentence in sentences:
        for position in sentence.main_verbs:
            if (verb := sentence.tokens[position].lower()) in clauses:
                clauses[verb].append(open_clause(sentence.tokens[:position], subordinators))
    return list(clauses.values())


def _choose_symbols(word_counts: Counter[str], words: int) -> list[str]:
    """The commonest words, and the commonest shapes of the others."""
    ranked = word_counts.most_common()
    shapes: Counter[str] = Counter()
    for word, count in ranked[words:]:
        shapes[word_shape(word)] += count
    return [START, UNKNOWN, *(symbol for symbol, _ in ranked[:words] + shapes.most_common(SHAPES))]


def _train_verb_models(
    clauses_by_verb: Sequence[Sequence[Sequence[str]]], vocabulary: Vocabulary, output: Path
) -> None:
    """All models share one vocabulary, or their likelihoods could not be compared."""
    encoded = [[vocabulary.encode(clause) for clause in clauses] for clauses in clauses_by_verb]
    background = _word_distribution(chain.from_iterable(encoded), vocabulary)
    for rank, clauses in enumerate(tqdm(encoded, desc="verb models", unit=" verbs")):
        path = verb_model_path(output, rank)
        path.parent.mkdir(exist_ok=True)
        estimate(clauses, background, VERB_MIN_COUNTS, VERB_BACKGROUND_WEIGHT).write_arpa(path)


def _train_next_word_model(
    sentences: Sequence[Sequence[str]],
    vocabulary: Vocabulary,
    spellings: Mapping[str, str],
    output: Path,
) -> None:
    """`spellings` gives the usual casing of each word that may be guessed."""
    encoded = [vocabulary.encode(sentence) for sentence in sentences]
    min_count = 1 + len(sentences) // SENTENCES_PER_KEPT_NGRAM
    model = estimate(
        tqdm(encoded, desc="next-word model", unit=" sentences"),
        _word_distribution(encoded, vocabulary),
        (min_count, min_count),
    )
    model.write_arpa(output / NEXT_WORD_FILE)
    (output / SUCCESSORS_FILE).write_text("".join(_successor_rows(model, spellings)), "utf-8")


def _word_distribution(
    sentences: Iterable[Sequence[str]], vocabulary: Vocabulary
) -> dict[str, float]:
    counts = Counter(symbol for symbol in [*vocabulary.ids, END] if symbol != START)
    for sentence in sentences:
        counts.update([*sentence, END])
    total = counts.total()
    return {symbol: count / total for symbol, count in counts.items()}


def _successor_rows(model: BackoffModel, spellings: Mapping[str, str]) -> Iterable[str]:
    for table, limit in zip(model.probabilities, SUCCESSORS, strict=True):
        followers: defaultdict[Ngram, list[tuple[float, str]]] = defaultdict(list)
        for ngram, probability in table.items():
            if ngram[-1] in spellings:
                followers[ngram[:-1]].append((probability, spellings[ngram[-1]]))
        for context, scored in sorted(followers.items()):
            words = (word for _, word in heapq.nlargest(limit, scored))
            yield f"{' '.join(context)}\t{' '.join(words)}\n"
