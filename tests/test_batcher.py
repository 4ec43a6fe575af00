import pytest

from simtrans.asking import Call
from simtrans.batcher import run_all


def test_works_share_batches_and_give_their_results(shouting):
    batches = []

    def double(numbers):
        batches.append(len(numbers))
        return [2 * number for number in numbers]

    def work(number):
        return (yield Call(double, number))

    results = run_all({n: work(n) for n in range(5)}, shouting.engine.translator, at_once=3)
    assert (dict(results), batches) == ({n: 2 * n for n in range(5)}, [3, 2])


def test_a_fault_is_raised(shouting):
    def work():
        yield Call(lambda numbers: [1 / number for number in numbers], 0)

    with pytest.raises(ZeroDivisionError):
        list(run_all({0: work()}, shouting.engine.translator, at_once=3))
