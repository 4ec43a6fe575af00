from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Adjust, End, Flush, Hypothesis, SimtransError, Update, Words
from simtrans.alignment import fold
from simtrans.messages import MAX_MESSAGE_CHARACTERS, POLICIES, Settings

WORDS = ["ich", "Haus", "ja,", "geht.", "3.", "Das", "-", "👍", "„so“", "X1", "a@b.example", "…"]
texts = st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)
messages = st.one_of(
    st.builds(Words, texts),
    st.builds(Words, st.text(max_size=12)),
    st.builds(Hypothesis, texts, st.booleans(), st.sampled_from(["", "a", "b"])),
    st.just(Flush()),
)


def settle(engine, session, now=0.0):
    while engine.step(now) or session.busy:
        assert session.error is None
    return session.take_updates()


@given(st.sampled_from(POLICIES), st.lists(st.tuples(messages, st.integers(0, 3)), max_size=12))
def test_any_messages_at_any_pace_are_all_acknowledged_in_order(shouting, policy, paced):
    engine = shouting.engine
    session = engine.open(Settings(policy=policy))
    for message, steps in [*paced, (End(), 0)]:
        session.send(message)
        for _ in range(steps):
            engine.step()
    acks = [update.ack for update in settle(engine, session)]
    engine.close(session)
    assert session.done
    assert all(earlier <= later for earlier, later in pairwise(acks))
    assert acks[-1] == len(paced) + 1


@given(st.sampled_from(POLICIES), st.lists(st.sampled_from(WORDS[:8] + WORDS[9:]), max_size=14))
def test_every_word_comes_out_once_and_in_order(shouting, policy, words):
    written = "".join(shouting.translate(words, policy, lag=3))
    said = [word for word, _ in groupby(words)]
    assert [word for word, _ in groupby(map(fold, written.split()))] == list(map(fold, said))
    assert len(written.split()) >= len(words) - words.count("ich")


def test_a_session_that_has_fallen_behind_takes_its_words_in_one_step(shouting):
    session = shouting.engine.open(Settings(policy="wait-k", lag=2))
    for word in ["Eins", "zwei.", "Drei", "vier", "fünf"]:
        session.send(Words(word))
    assert settle(shouting.engine, session) == [
        Update(2, "EINS ZWEI.", segment_end=True),
        Update(5, " DREI VIER"),
    ]
    shouting.engine.close(session)


def test_a_silence_writes_what_is_pending_and_repeats_the_ack(shouting):
    engine = shouting.engine
    session = engine.open(Settings(policy="batch"))
    session.send(Hypothesis("wir haben das"))
    assert settle(engine, session, 10.0) == [Update(1, "")]
    session.send(Hypothesis("wir haben das Haus"))
    assert settle(engine, session, 11.5) == [Update(2, "")]
    session.send(Hypothesis("wir haben das Haus"))
    assert settle(engine, session, 13.4) == [Update(3, "")]
    assert settle(engine, session, 13.5) == [Update(3, "WIR HABEN DAS HAUS", segment_end=True)]
    session.send(Hypothesis("Wir haben das Haus gekauft.", final=True))
    assert settle(engine, session, 23.0) == [Update(4, " GEKAUFT.", segment_end=True)]


def test_endless_speech_is_written_steadily_in_bounded_state(shouting):
    words = [f"w{number}" for number in range(400)]
    with shouting.open("batch") as stream:
        pieces = list(stream.translate(words))
    assert list(map(fold, "".join(pieces).split())) == words
    assert max(len(piece.split()) for piece in pieces) <= 80


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Settings(policy="eager"), "one of learned"),
        (lambda: Settings(lag=-1), "from 0 to 40"),
        (lambda: Settings(lag=float("nan")), "from 0 to 40"),
        (lambda: Settings(policy="wait-k", lag=0), "from 1 to 40"),
        (lambda: Settings(policy="hold-n", lag=2.5), "whole number"),
        (lambda: Words("a" * (MAX_MESSAGE_CHARACTERS + 1)), "65536 characters"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(SimtransError, match=message):
        make()


def test_language_codes_are_compared_by_language(shouting):
    for source, target in [("de-DE", "en-GB"), ("deu_Latn", "eng_Latn"), ("DE", "en")]:
        assert shouting.engine.open(Settings(source, target)).error is None
    with pytest.raises(SimtransError, match="available: de to en"):
        shouting.engine.open(Settings("fr"))


def test_nothing_follows_the_end_or_a_close(shouting):
    ended, closed = shouting.open(), shouting.open()
    ended.end()
    closed.close()
    for stream, message in [(ended, "follow end"), (closed, "closed")]:
        with pytest.raises(SimtransError, match=message):
            stream.words("noch")


@given(st.lists(messages, max_size=12))
def test_every_segment_is_ended_once_and_nothing_stays_tentative(shouting, sent):
    with shouting.open(tentative=True, explain=True) as stream:
        updates = [update for message in [*sent, End()] for update in stream.answer(message)]
    read = written = 0
    for update in updates:
        read += len(update.explanation.read)
        written += len(update.text)
        if update.segment_end:
            assert read and written and not update.tentative
            read = written = 0
    assert read == written == 0


def test_tentative_text_is_the_rest_and_changes_no_committed_word(small):
    words = ["Ich", "habe", "eine", "Frage", "an", "den", "Minister."]
    with small.open(lag=3, tentative=True) as stream:
        updates = [update for word in words for update in stream.answer(Words(word))]
    assert "".join(update.text for update in updates[:4]) + updates[3].tentative == (
        "I have a question"
    )
    assert [u.text for u in updates if u.text] == list(small.translate(words, lag=3))


def test_tentative_text_uses_up_no_copied_word(shouting):
    with shouting.open("batch", tentative=True) as stream:
        assert stream.answer(Words("Siehe a@b.example"))[0].tentative == "SIEHE a@b.example"
        assert stream.end() == "SIEHE a@b.example"


def test_updates_carry_the_times_of_their_segment(shouting):
    with shouting.open("batch") as stream:
        updates = stream.answer(Words("Gut. Na ja", 10, 14)) + stream.answer(Words("klar.", 15, 16))
    assert [(u.start_time, u.end_time, u.segment_end) for u in updates] == [
        (10, 12, True),
        (12, 14, False),
        (12, 16, True),
    ]


def test_an_explanation_has_the_words_the_guess_and_each_step(small):
    with small.open(lag=1, explain=True) as stream:
        (update,) = stream.answer(Words("Ich habe eine Frage an"))
    told = update.explanation
    assert told.read == ["Ich", "habe", "eine", "Frage", "an"]
    assert told.verb and told.next_word
    assert told.steps[-1].action == "wait"
    assert "".join(step.token for step in told.steps[:-1]).strip().startswith(update.text)


def test_the_lag_can_be_changed_during_a_session(shouting):
    with shouting.open("wait-k", 9) as stream:
        assert stream.words("Wir sind heute hier") == ""
        with pytest.raises(SimtransError, match="whole number"):
            stream.exchange(Adjust(1.5))
        stream.exchange(Adjust(2))
        assert stream.words("in") == "WIR SIND HEUTE HIER"
