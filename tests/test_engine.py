import json
import sys
from dataclasses import replace
from threading import Event

import pytest

from simtrans import Flush, Interpreter, SimtransError, Words
from simtrans.driver import Script, play
from simtrans.engine import Engine
from simtrans.messages import Settings
from simtrans.stream import word_by_word
from simtrans.translators.cache import EXACT
from simtrans.translators.checkpoint import load_checkpoint
from simtrans.translators.hub import find_model
from simtrans.translators.text import TextTranslator

SENTENCE = "Wir haben gestern mit den Kindern ein großes Haus in der Stadt gekauft."


def text_of(session):
    return "".join(update.text for update in session.take_updates())


def say(engine, session, messages):
    (script,) = play(engine, [Script(session, messages, None)])
    return "".join(script.answers)


@pytest.fixture(scope="module")
def replicas(small):
    """Exact, since reused state is not saved."""
    name = small.engine.translator.name
    loaded = (load_checkpoint(name, find_model(name), small.device, "float32", EXACT) for _ in "ab")
    return [Engine(replace(small.direction, translator=translator)) for translator in loaded]


@pytest.mark.parametrize("policy", ["learned", "wait-k", "local-agreement"])
def test_a_session_saved_mid_sentence_carries_on_in_a_new_engine(replicas, policy):
    first, second = replicas
    messages = list(word_by_word("Ich habe eine Frage und wir haben ein Problem in Europa."))
    session = first.open(Settings(policy=policy, lag=2))
    before = say(first, session, messages[:6])
    saved = session.save()
    unbroken = say(first, session, messages[6:])

    restored = second.restore(saved)
    assert before.startswith("I have")
    assert say(second, restored, messages[6:]) == unbroken
    assert restored.state.taken == len(messages)


@pytest.mark.parametrize("policy", ["learned", "wait-k", "local-agreement", "hold-n", "batch"])
def test_a_session_moved_after_every_few_steps_loses_and_doubles_nothing(shouting, policy):
    engine = shouting.engine
    session, text = engine.open(Settings(policy=policy)), ""
    for message in word_by_word(SENTENCE):
        session.send(message)
        engine.step()
        saved = session.save()
        engine.close(session)
        session = engine.restore(saved)
        text += say(engine, session, [Words("")])
    assert text == SENTENCE.upper()


@pytest.mark.parametrize("saved", ['{"format": 99}', '{"format": 1, "settings": 3}', "", "[]"])
def test_a_foreign_saved_session_is_refused(shouting, saved):
    with pytest.raises(SimtransError, match="saved session"):
        shouting.engine.restore(saved)


def test_a_slow_text_only_translator_holds_up_no_other_session(small):
    engine, released = small.engine, Event()
    box = TextTranslator("slow", lambda text: released.wait(60) and text.upper())
    slow = engine.open(Settings(), box)
    slow.send(Words("Guten Morgen."))
    try:
        assert "".join(small.translate("Ich habe eine Frage.")) == "I have a question."
        assert slow.busy
    finally:
        released.set()
    assert say(engine, slow, [Flush()]) == "GUTEN MORGEN."


def test_sessions_join_and_leave_at_any_step_and_share_one_batch(small, monkeypatch):
    engine, sizes = small.engine, []
    submit = engine.translator.submit
    monkeypatch.setattr(engine.translator, "submit", lambda qs: sizes.append(len(qs)) or submit(qs))
    sessions = []
    for text in ["Ich habe eine Frage.", SENTENCE, "Das Haus ist groß."]:
        sessions.append(engine.open(Settings()))
        sessions[-1].send(Words(text))
        engine.step()
    engine.close(sessions.pop(1))
    while engine.step():
        pass
    assert sizes[:4] == [1, 2, 3, 2]
    assert list(map(text_of, sessions)) == ["I have a question.", "The house is big."]


def test_a_fault_ends_only_its_own_session(small):
    engine = small.engine
    healthy = engine.open(Settings())
    saved = json.loads(healthy.save())
    saved["segment"]["tokens"] = [" no such token"]
    damaged = engine.restore(json.dumps(saved))
    damaged.send(Words("Guten Morgen."))
    assert say(engine, healthy, [Words("Ich habe eine Frage.")]) == "I have a question."
    assert isinstance(damaged.error, KeyError)


def test_a_full_batch_starves_nobody(small, monkeypatch):
    monkeypatch.setattr("simtrans.batcher.MAX_BATCH_QUERIES", 1)
    long, short = small.engine.open(Settings()), small.engine.open(Settings())
    long.send(Words(SENTENCE))
    assert say(small.engine, short, [Words("Danke.")]) == "Thank you."
    assert long.busy
    small.engine.close(long)


@pytest.mark.parametrize(
    "damage",
    [
        {"tokens": [" a"] * 10_000},
        {"words": ["a"], "covered": ["a" * 10_000]},
        {"words": ["a", "b"], "covered": []},
    ],
)
def test_a_saved_session_cannot_ask_for_unbounded_work(shouting, damage):
    saved = json.loads(shouting.engine.open(Settings()).save())
    saved["segment"] |= damage
    with pytest.raises(SimtransError, match="damaged"):
        shouting.engine.restore(json.dumps(saved))


@pytest.mark.parametrize(
    "text", [f"{SENTENCE} Das war gut.", f"{SENTENCE[:-1]} das war gut".lower()]
)
def test_every_checkpoint_leads_to_the_same_text(shouting, text):
    engine, messages = shouting.engine, list(word_by_word(text))
    session = engine.open(Settings(resumable=True))
    updates = []
    for message in messages:
        (script,) = play(engine, [Script(session, [message], None)])
        updates += script.last_updates
    whole, seen = "".join(update.text for update in updates), ""
    for update in updates:
        seen += update.text
        restored = engine.restore(update.checkpoint)
        assert seen + say(engine, restored, messages[restored.state.received :]) == whole
        engine.close(restored)


def test_a_translator_that_exits_ends_only_its_session(shouting):
    session = shouting.engine.open(Settings(), TextTranslator("quitter", sys.exit))
    with pytest.raises((RuntimeError, SimtransError)):
        say(shouting.engine, session, [Words("Hallo.")])
    assert "".join(shouting.translate("Hallo.")) == "HALLO."


def test_a_session_saved_at_any_step_of_a_correction_says_everything_once():
    def forgetful(text):
        return "We do not agree." if "nicht" in text else "We agree with the"

    engine = Interpreter(forgetful).engine
    session = engine.open(Settings(policy="monotone"))
    before = say(engine, session, [Words("Wir stimmen dem Plan")])
    session.send(Words("nicht zu."))
    session.send(Flush())
    saved = []
    while session.busy:
        saved.append(session.save())
        engine.step()
    whole = before + "".join(update.text for update in session.take_updates())
    assert whole.count("not") == 1
    assert {before + say(engine, engine.restore(each), [Words("")]) for each in saved} == {whole}
