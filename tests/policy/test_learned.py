from itertools import accumulate
from statistics import mean

import pytest
import torch
from safetensors.torch import save_file

from simtrans import SimtransError
from simtrans.driver import Script, play
from simtrans.latency import laal, word_delays
from simtrans.messages import Settings
from simtrans.policy import pace
from simtrans.policy.evidence import Action, Evidence
from simtrans.policy.network import Question
from simtrans.policy.store import TrainedPolicy
from simtrans.predict.base import Guesses
from simtrans.segment import Segment, SegmentState
from simtrans.stream import word_by_word
from simtrans.translators.base import END, Continuation

SENTENCES = [
    "Die Stadt will im kommenden Jahr drei neue Schulen für mehr als tausend Kinder bauen.",
    "Wir sind der Meinung, dass die Regierung mehr Geld für die Forschung ausgeben sollte.",
    "Nach dem Unfall war die Straße zwischen den beiden Dörfern für mehrere Stunden gesperrt.",
    "Das ist eine wichtige Frage für die Menschen in Europa und in der ganzen Welt.",
]


def evidence(*continuations):
    return Evidence(
        source=("Wir", "haben", "das", "Haus"),
        written=(" We",),
        guesses=Guesses("der", 0.1, "gemacht", 0.1),
        continuations=continuations,
    )


def test_a_higher_lag_runs_further_behind(small):
    def measured(lag):
        scripts = [
            Script(small.engine.open(Settings(lag=lag)), word_by_word(text), len(text.split()))
            for text in SENTENCES
        ]
        finished = play(small.engine, scripts)
        return mean(laal(word_delays(each.answers, each.label), each.label) for each in finished)

    assert measured(1.5) + 0.5 < measured(3.5) < measured(7) - 0.5


def test_a_session_corrects_itself_towards_the_setting(shouting):
    """No policy was trained on this translator, which never needs waiting for."""
    with shouting.open(lag=5) as stream:
        lags = []
        for text in SENTENCES * 15:
            answers = list(map(stream.exchange, word_by_word(text)))
            lags.append(laal(word_delays(answers, len(text.split())), len(text.split())))
    assert mean(lags[-12:]) == pytest.approx(5, abs=0.5)


def test_short_sentences_count_towards_the_lag_but_a_run_of_them_stops_counting(small):
    policy = small.direction.make_policy(Settings(lag=4))
    short = Segment(SegmentState(words=["Ja."], delays=[1]))
    excesses = list(accumulate(range(50), lambda owed, _: policy.review(short, owed), initial=0))
    assert excesses[1:3] == [-3, -4]
    assert excesses[-1] == -4
    assert policy.review(short, -10) == -10


def test_the_shipped_policy_trusts_agreement(small):
    have, built, sold = (
        Continuation(token, {token: 0.7}) for token in (" have", " built", " sold")
    )
    price = small.trained.log_price(3.5)
    agreed, split = evidence(have, have, have), evidence(have, built, sold)
    actions = small.trained.network.choose([Question(agreed, price), Question(split, price)])
    assert actions == [Action.COMMIT, Action.WAIT]


def test_a_guess_is_offered_only_when_it_differs_and_the_end_never():
    end, have, built = (Continuation(token, {token: 0.7}) for token in (END, " have", " built"))
    assert evidence(have, have, built).candidates == {Action.COMMIT: " have", Action.VERB: " built"}
    assert evidence(end, have, end).candidates == {Action.NEXT_WORD: " have"}


def test_a_text_only_translator_is_offered_no_guess():
    have, built = map(Continuation, (" have", " built"))
    assert evidence(have, built, built).candidates == {Action.COMMIT: " have"}


def test_a_policy_file_of_another_format_is_refused(tmp_path):
    save_file({"a": torch.zeros(1)}, tmp_path / "newer", {"format": "simtrans-policy-99"})
    (tmp_path / "text").write_text("no tensors here")
    for name, message in [("newer", "policy-99"), ("text", "cannot read"), ("none", "cannot read")]:
        with pytest.raises(SimtransError, match=message):
            TrainedPolicy.load(tmp_path / name, torch.device("cpu"))


@pytest.mark.parametrize("log_price", [-2, 0, 0.5, 3])
def test_the_pace_never_goes_back_and_keeps_its_backlog_on_average(log_price):
    allowed = [pace.words_at_even_pace(read, log_price) for read in range(1, 200)]
    assert allowed == sorted(allowed)
    wanted = pace.least_backlog(log_price)
    assert mean(read + 1 - n for read, n in enumerate(allowed, 1)) == pytest.approx(
        wanted, abs=0.02
    )


def test_a_token_chosen_by_looking_ahead_is_credited_to_a_hypothesis_that_has_it():
    bare = Continuation(" have", {" have": 0.5, " are": 0.2, " built": 0.1})
    verb = Continuation(" built", {" built": 0.5, " made": 0.4})
    for token, action in [(" are", Action.COMMIT), (" built", Action.VERB), (" made", Action.VERB)]:
        assert evidence(bare, bare, verb).credit(token) == action
