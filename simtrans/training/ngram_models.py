"""Training for the predictor's n-gram models: their vocabularies, orders and pruning."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from simtrans.predict.manifest import NEXT_WORD_FILE, SUCCESSORS_FILE, verb_model_path
from simtrans.predict.vocabulary import END, START, UNKNOWN, Vocabulary, word_shape
from simtrans.training.kneser_ney import BackoffModel, Ngram, estimate

SHAPES = 150
VERB_MIN_COUNTS = (3, 3)
# Most verbs end only a thousand clauses or so; their models lean on all verbs' words.
VERB_BACKGROUND_WEIGHT = 2000
# The next-word model keeps an n-gram that occurs once in this many sentences.
SENTENCES_PER_KEPT_NGRAM = 100_000
# How many successors are listed for no context, one word and two words.
SUCCESSORS = (10, 4, 1)


def choose_symbols(word_counts: Counter[str], words: int) -> list[str]:
    """The commonest words, and the commonest shapes of the others."""
    ranked = word_counts.most_common()
    shapes: Counter[str] = Counter()
    for word, count in ranked[words:]:
        shapes[word_shape(word)] += count
    return [START, UNKNOWN, *(symbol for symbol, _ in ranked[:words] + shapes.most_common(SHAPES))]


def train_verb_models(
    clauses_by_verb: Sequence[Sequence[Sequence[str]]], vocabulary: Vocabulary, output: Path
) -> None:
    """All models share one vocabulary, or their likelihoods could not be compared."""
    encoded = [[vocabulary.encode(clause) for clause in clauses] for clauses in clauses_by_verb]
    background = _word_distribution(chain.from_iterable(encoded), vocabulary)
    for rank, clauses in enumerate(tqdm(encoded, desc="verb models", unit=" verbs")):
        path = verb_model_path(output, rank)
        path.parent.mkdir(exist_ok=True)
        estimate(clauses, background, VERB_MIN_COUNTS, VERB_BACKGROUND_WEIGHT).write_arpa(path)


def train_next_word_model(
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
