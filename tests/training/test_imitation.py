"""A toy language with a known best policy.

Words translate to themselves, but "hat" translates to the sentence's last word. So the best
policy writes every word at once, until it meets "hat", and from there waits to the end.
"""

from random import Random

import pytest
import torch

from simtrans import Interpreter
from simtrans.cli import train
from simtrans.errors import SimtransError
from simtrans.policy import pace
from simtrans.policy.store import TrainedPolicy
from simtrans.training.calibration import calibrate
from simtrans.training.imitation import METHODS, imitate, play_of
from simtrans.training.policy import training_graph
from simtrans.training.rewards import REWARDS
from simtrans.training.surveying import survey_all

NOUNS = ["Hund", "Katze", "Maus", "Haus", "Baum", "Kind", "Tisch", "Auto", "Buch", "Weg"]
PRICE = torch.tensor([-1.5])
"""Low enough that no wrong word pays."""


class Box:
    calls = 0

    def __call__(self, text):
        self.calls += 1
        words = text.split()
        return " ".join(f"<{words[-1].strip('.')}>" if word == "hat" else word for word in words)


def sentences(count):
    random = Random(0)
    for _ in range(count):
        words = random.sample(NOUNS, 7)
        words.insert(random.randint(2, 6), "hat")
        yield [*words, random.choice(["gesehen.", "gekauft.", "verloren."])]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    box, work = Box(), tmp_path_factory.mktemp("work")
    models = Interpreter(box)
    return box, models, work, survey_all(models.direction, models.predictor, [*sentences(60)], work)


def graph_of(toy, reward="quality-lag"):
    _, models, _, lattices = toy
    target = models.direction.target_language
    return training_graph(lattices, [None] * len(lattices), REWARDS[reward], target, models.device)


@pytest.fixture(scope="module")
def graph(toy):
    return graph_of(toy)


def test_the_expert_writes_up_to_the_verb_and_no_further(toy, graph):
    expert = graph.expert(PRICE)
    written = graph.visits(expert)[0] * expert.writes
    assert written.sum() == sum(lattice.source.index("hat") for lattice in toy[3])
    assert (written * expert.token_costs).sum() == 0


def test_exact_values_are_the_mean_of_sampled_roll_outs(graph):
    torch.manual_seed(0)
    play = graph.play(graph.offer_costs, torch.rand(len(graph.offer_costs), 1))
    states, total = graph.starts.repeat(300), 0.0
    for _ in range(30):
        writes = torch.rand(len(states)) < play.writes[states, 0]
        total += torch.where(writes, play.token_costs[states, 0], graph.waiting(PRICE)[states, 0])
        states = torch.where(writes, graph.after_write[states], graph.after_wait[states])
    exact = graph.values(play, PRICE)[graph.starts].mean().item()
    assert total.mean().item() == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_to_wait_only_for_the_verb(toy, graph, method, tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "BACKLOG_AT_PRICE_ONE", 0)
    network = imitate(graph, METHODS[method], rounds=2, seed=0)
    TrainedPolicy(network, [0.0, 40.0], PRICE.tolist() * 2).save(tmp_path / "policy")
    with Interpreter(toy[0], policy_file=tmp_path / "policy").open() as stream:
        words = ["Baum", "Weg", "Kind", "hat", "Maus", "Buch", "gekauft."]
        answers = [stream.words(word) for word in words]
    assert answers == ["Baum", " Weg", " Kind", "", "", "", " <gekauft> Maus Buch gekauft."]


def test_latency_bleu_is_learned_to_its_optimum(toy):
    graph = graph_of(toy, "latency-bleu")
    learned = play_of(graph, imitate(graph, METHODS["searn"], 2, seed=0).chooser, PRICE)
    best, reached = (
        graph.values(play, PRICE)[graph.starts].mean() for play in (graph.expert(PRICE), learned)
    )
    assert best <= reached < 1.1 * best


def test_training_resumes_to_the_same_weights_without_translating_again(toy, graph):
    _, _, work, lattices = toy
    models = Interpreter(box := Box())
    again = survey_all(models.direction, models.predictor, [*sentences(60)], work)
    assert (box.calls, again) == (0, lattices)
    first, second = (imitate(graph, METHODS["cloning"], 1, seed=3) for _ in range(2))
    torch.testing.assert_close(first.state_dict(), second.state_dict())


def test_calibration_gives_a_lower_price_for_a_higher_lag(toy, graph, tmp_path):
    models, network = toy[1], imitate(graph, METHODS["cloning"], 1, seed=0)
    trained = calibrate(models.engine, models.predictor, network, list(sentences(5)), tmp_path)
    assert trained.lags == sorted(trained.lags)
    assert trained.log_price(1) > trained.log_price(8)


def test_the_command_offers_every_method_and_reward():
    assert ({*train.METHODS}, {*train.REWARDS}) == ({*METHODS}, {*REWARDS})


def test_a_translator_that_gives_no_text_is_named_as_the_cause(tmp_path):
    models = Interpreter(lambda text: text if text.endswith(".") else "")
    lattices = survey_all(models.direction, models.predictor, [*sentences(2)], tmp_path)
    with pytest.raises(SimtransError, match="no text for any unfinished sentence"):
        graph_of((None, models, None, lattices))
