import gc
import subprocess
import sys
from threading import Barrier, Event
from time import monotonic

import pytest

from simtrans import SimtransError
from simtrans.translators.base import Handle, Query
from simtrans.translators.line import TryAgain
from simtrans.translators.text import TextTranslator

PATIENCE = 60


def ask(translator, source, guesses=(), handle=None):
    (future,) = translator.submit([Query(handle or Handle(), source, (), guesses)])
    return future


def failing(*errors):
    waiting = list(errors)

    def translate(text):
        if waiting:
            raise waiting.pop(0)
        return text.upper()

    return translate


@pytest.mark.parametrize("error", [SystemExit(3), KeyboardInterrupt(), GeneratorExit(), KeyError()])
def test_whatever_a_function_raises_ends_only_its_session(load, translate, error):
    box = load(failing(error))
    with pytest.raises(SimtransError, match=type(error).__name__):
        translate(box, "Guten Morgen.", "batch")
    assert translate(box, "Guten Morgen.", "batch") == "GUTEN MORGEN."


def test_the_pending_words_are_translated_after_an_outage(load, translate, caplog):
    box = load(failing(ConnectionResetError("Guten"), TimeoutError(), TryAgain()))
    assert translate(box, "Guten Morgen zusammen.", "batch") == "GUTEN MORGEN ZUSAMMEN."
    assert (box.usage.calls, box.usage.answered) == (4, 1)
    assert caplog.messages == [f"{box.name} is not answering (ConnectionResetError); trying again"]


def test_an_outage_without_end_ends_the_session(load, translate, monkeypatch):
    monkeypatch.setenv("SIMTRANS_CALL_PATIENCE", "0.1")
    with pytest.raises(SimtransError, match="gave up after"):
        translate(load(failing(*[ConnectionError()] * 1000)), "Hallo.")


def test_calls_for_a_session_that_has_gone_stop(load):
    handle = Handle()
    future = ask(load(failing(*[ConnectionError()] * 100_000)), "a", handle=handle)
    del handle
    gc.collect()
    assert isinstance(future.exception(PATIENCE), SimtransError)


def test_a_call_that_hangs_is_made_again(load, translate, monkeypatch):
    monkeypatch.setenv("SIMTRANS_CALL_TIMEOUT", "0.05")
    calls, released = [], Event()
    box = load(lambda text: calls.append(text) or ((len(calls) > 1 or released.wait()) and "Hi."))
    assert translate(box, "Hallo.", "batch") == "Hi."
    released.set()


def test_an_answer_after_the_time_out_still_counts(load, translate, monkeypatch):
    monkeypatch.setenv("SIMTRANS_CALL_TIMEOUT", "0.05")
    events = iter([repeated := Event(), released := Event()])

    def slow(_text):
        own = next(events, released)
        if own is released:
            repeated.set()
        own.wait()
        return "Hi."

    assert translate(load(slow), "Hallo.", "batch") == "Hi."
    released.set()


def test_a_pause_holds_back_every_call(load, caplog, monkeypatch):
    times, paused, handle = [], Event(), Handle()
    monkeypatch.setattr("simtrans.translators.line.logger.warning", lambda *_: paused.set())

    def limited(text):
        times.append(monotonic())
        if len(times) == 1:
            raise TryAgain(after=0.3)
        return text

    box = load(limited)
    first = ask(box, "a", handle=handle)
    assert paused.wait(PATIENCE)
    assert [each.result()[0].token for each in (ask(box, "b"), first)] == [" b", " a"]
    assert min(times[1:]) - times[0] >= 0.3


def test_calls_run_side_by_side_and_equal_ones_are_shared():
    together = Barrier(4)
    box = TextTranslator("box", lambda text: together.wait(PATIENCE) is None or text)
    futures = [ask(box, "a", ("b", "c")), ask(box, "a", ("b",)), ask(box, "d")]
    assert [len(future.result()) for future in futures] == [3, 2, 1]
    assert box.usage.calls == 4


def test_a_batched_function_gets_one_call_for_a_word_and_the_languages(load):
    calls = []

    def translate(texts, source, target):
        calls.append((texts, source, target))
        return texts

    translate.batched = True
    ask(load(translate, "fra_Latn", "de-DE"), "a", ("b", "c")).result()
    assert calls == [(["a", "a b", "a c"], "fr", "de")]


@pytest.mark.parametrize(
    ("result", "batched", "message"),
    [(None, False, "str, not NoneType"), ("ab", True, "a list"), (["a"], True, "for each text")],
)
def test_a_wrong_kind_of_result_is_explained(result, batched, message):
    with pytest.raises(SimtransError, match=message):
        ask(TextTranslator("box", lambda _: result, batched=batched), "a", ("b",)).result()


def test_a_key_in_a_functions_error_is_hidden(load, monkeypatch):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "made-up-0123")
    error = ask(load(failing(ValueError("bad key made-up-0123"))), "a").exception()
    assert str(error).endswith("ValueError('bad key $DEEPL_AUTH_KEY')")


def test_a_bad_limit_is_explained(load, monkeypatch):
    monkeypatch.setenv("SIMTRANS_CALL_CONCURRENCY", "0")
    with pytest.raises(SimtransError, match=r"SIMTRANS_CALL_CONCURRENCY: .* greater than 0"):
        load(str.upper)


def test_a_call_that_hangs_lets_the_process_end():
    program = """
from threading import Event
from simtrans.translators.base import Handle, Query
from simtrans.translators.text import TextTranslator
TextTranslator("box", lambda _: Event().wait()).submit([Query(Handle(), "a", ())])
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=300)
