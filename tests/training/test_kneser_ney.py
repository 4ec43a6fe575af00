import random
from itertools import product
from pathlib import Path

import pytest

from simtrans.predict.vocabulary import END, START, UNKNOWN
from simtrans.training.kneser_ney import estimate

kenlm = pytest.importorskip("kenlm")

WORDS = ["a", "b", "c", "ä"]
UNIFORM = dict.fromkeys([*WORDS, UNKNOWN, END], 1 / 6)


def probability(model, context, word):
    state, scratch = kenlm.State(), kenlm.State()
    model.NullContextWrite(state)
    for earlier in context:
        model.BaseScore(state, earlier, scratch)
        state, scratch = scratch, state
    return 10 ** model.BaseScore(state, word, scratch)


@pytest.mark.parametrize("seed", range(25))
def test_every_context_sums_to_one_in_kenlm(seed: int, tmp_path: Path):
    chance = random.Random(seed)
    sentences = [
        chance.choices(WORDS, [8, 4, 2, 1], k=chance.randint(0, 8))
        for _ in range(chance.choice([1, 5, 200]))
    ]
    min_counts = sorted(chance.randint(1, 4) for _ in range(chance.randint(1, 3)))
    weight = chance.choice([1, 100])
    estimate(sentences, UNIFORM, min_counts, weight).write_arpa(tmp_path / "model.arpa")

    model = kenlm.Model(str(tmp_path / "model.arpa"))
    for length, start in product(range(model.order), [(), (START,)]):
        for context in product([*WORDS, "unseen"], repeat=length):
            total = sum(probability(model, start + context, word) for word in UNIFORM)
            assert total == pytest.approx(1, abs=0.005)


def test_a_word_with_many_predecessors_beats_an_equally_frequent_one_with_few():
    sentences = [["a", "b"]] * 3 + [["a", "c"], ["b", "c"], ["ä", "c"]]
    unigrams = estimate(sentences, UNIFORM, [1]).probabilities[0]
    assert unigrams["c",] > unigrams["b",]


def test_rare_ngrams_are_pruned():
    bigrams = estimate([["a", "b"], ["a", "b"], ["a", "c"]], UNIFORM, [2]).probabilities[1]
    assert set(bigrams) == {(START, "a"), ("a", "b"), ("b", END)}
