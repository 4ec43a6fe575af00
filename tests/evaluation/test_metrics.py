import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from simtrans.evaluation.instances import Instance
from simtrans.evaluation.measures import measure
from simtrans.evaluation.scores import Result, Scored, summarise
from simtrans.evaluation.takes import Take


def instance(delays, source_length, reference_length, index=0):
    return Instance(
        index=index,
        prediction=" ".join(f"w{n}" for n in range(len(delays))),
        delays=delays,
        reference=" ".join(f"w{n}" for n in range(reference_length)),
        source="x " * source_length,
        source_length=source_length,
    )


def scores(*instances, beta=None):
    return {name: each.score for name, each in measure(instances, beta).items()}


@pytest.mark.parametrize(
    ("delays", "source", "reference", "expected"),
    [
        # AL, LAAL, DAL, AP, ATD, YAAL, stall
        ([2, 3, 4, 4], 4, 4, [2, 2, 2, 13 / 16, 2, 2, 2]),
        ([4, 4, 4, 4], 4, 4, [4, 4, 4, 1, 4, None, 4]),
        ([1, 6, 6], 6, 3, [2.5, 2.5, 3, 13 / 18, 11 / 3, 1, 5]),
        ([1, 1, 2, 2], 2, 2, [1 / 3, 5 / 6, 1, 1.5, 2, 0.75, 1]),
        ([1, 2], 4, 4, [1, 1, 1, 3 / 16, 1, 1, 2]),
    ],
)
def test_latency(delays, source, reference, expected):
    found = scores(instance(delays, source, reference))
    names = ["AL", "LAAL", "DAL", "AP", "ATD", "YAAL", "stall"]
    assert [found.get(name) for name in names] == pytest.approx(expected)


@pytest.mark.parametrize(("beta", "weight"), [(None, 4), (0, 0), (0.5, 0.5)])
def test_latency_bleu_is_the_papers_sum(beta, weight):
    outputs = ["", "w0 w1", "w0 w1 w2", "w0 w1 w2 w3"]
    along = [sacrebleu.sentence_bleu(text, ["w0 w1 w2 w3 w4"]).score for text in outputs]
    found = scores(instance([2, 2, 3, 4], 4, 5), beta=beta)
    assert found["LBLEU_running"] == pytest.approx(sum(along) / 4)
    assert found["LBLEU_final"] == pytest.approx(weight * along[-1])
    assert found["LBLEU"] == pytest.approx(sum(along) / 4 + weight * along[-1])


def test_silence_costs_quality_but_has_no_lag_and_an_empty_line_costs_nothing():
    spoken = instance([4] * 4, 4, 4)
    found = scores(spoken, instance([], 4, 4), instance([], 0, 0))
    assert found["LAAL"] == 4
    assert found["LBLEU"] == pytest.approx(scores(spoken)["LBLEU"] / 2)
    assert found["BLEU"] == pytest.approx(100 / np.e)


def test_a_words_delay_is_that_of_its_last_letter():
    take = Take.word_by_word(["", "Yes", ", we", " can", "."])
    assert list(zip(take.words, take.delays, strict=True)) == [("Yes,", 2), ("we", 3), ("can.", 4)]


sentences = st.builds(
    instance, st.lists(st.integers(1, 6), max_size=8).map(sorted), st.just(6), st.integers(1, 8)
)


@given(st.lists(st.tuples(sentences, st.integers(1, 3)), min_size=1, max_size=4))
def test_a_resample_scores_like_the_corpus_that_it_stands_for(drawn):
    counts = np.array([[count for _, count in drawn]], dtype=float)
    corpus = [each for each, count in drawn for _ in range(count)]
    measures = measure([each for each, _ in drawn])
    resampled = {name: each.resample(counts)[0] for name, each in measures.items()}
    assert resampled == pytest.approx(scores(*corpus))
    texts = [each.prediction for each in corpus], [[each.reference for each in corpus]]
    assert resampled["BLEU"] == pytest.approx(sacrebleu.corpus_bleu(*texts).score)
    assert resampled["chrF"] == pytest.approx(sacrebleu.corpus_chrf(*texts).score)


def test_differences_are_paired():
    def system(name, extra):
        return Scored.of(Result(name, [instance([n + extra], 50, 1, n) for n in range(1, 40)]))

    summary = summarise([system("early", 0), system("late", 1)])
    early, late = (each["intervals"]["LAAL"] for each in summary["systems"])
    assert early[0] < late[0] < early[1] < late[1]
    # The mean of 39 draws from 1 to 39 has a standard error of 1.8.
    assert early == pytest.approx([20 - 1.96 * 1.8, 20 + 1.96 * 1.8], abs=0.4)
    (pair,) = summary["comparisons"]
    assert (pair["system"], pair["baseline"], pair["LAAL"]["difference"]) == ("late", "early", 1)
    assert pair["LAAL"]["interval"] == pytest.approx([1, 1])
