"""A toy language with a known best policy.

Words translate to themselves, but "hat" translates to the sentence's last word. So the best
policy writes every word at once, until it meets "hat", and from there waits to the end.
"""

from random import Random

import pytest
import torch

from simtrans import Interpreter
from simtrans.policy.store import TrainedPolicy
from simtrans.training.calibration import calibrate
from simtrans.training.searn import Searn

NOUNS = ["Hund", "Katze", "Maus", "Haus", "Baum", "Kind", "Tisch", "Auto", "Buch", "Weg"]


class Box:
    calls = 0

    def __call__(self, text):
        self.calls += 1
        words = text.split()
        return " ".join(f"<{words[-1].strip('.')}>" if word == "hat" else word for word in words)


def sentences(count):
    random = Random(0)
    for _ in range(count):
        words = random.sample(NOUNS, 8)
        words.insert(random.randint(2, 6), "hat")
        yield [*words, random.choice(["gesehen.", "gekauft.", "verloren."])]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    box, work = Box(), tmp_path_factory.mktemp("work")
    models = Interpreter(box)
    searn = Searn(models.engine, models.predictor, models.device, work, seed=0)
    return box, models, searn, searn.train(list(sentences(180)), rounds=2)


def test_searn_learns_to_wait_only_for_the_verb(toy, tmp_path):
    box, _, _, network = toy
    # At this price, waiting three words behind costs half as much as a wrong word.
    TrainedPolicy(network, [0.0, 40.0], [-3.5, -3.5]).save(tmp_path / "policy")
    with Interpreter(box, policy_file=tmp_path / "policy").open() as stream:
        words = ["Baum", "Weg", "Kind", "hat", "Maus", "Buch", "gekauft."]
        answers = [stream.words(word) for word in words]
    assert answers == ["Baum", " Weg", " Kind", "", "", "", " <gekauft> Maus Buch gekauft."]


def test_training_resumes_to_the_same_weights_without_translating_again(toy):
    box, _, searn, network = toy
    calls = box.calls
    again = searn.train(list(sentences(180)), rounds=2)
    assert box.calls == calls
    torch.testing.assert_close(again.state_dict(), network.state_dict())


def test_calibration_gives_a_lower_price_for_a_higher_lag(toy, tmp_path):
    _, models, _, network = toy
    trained = calibrate(models.engine, models.predictor, network, list(sentences(5)), tmp_path)
    assert trained.lags == sorted(trained.lags)
    assert trained.log_price(1) > trained.log_price(8)
