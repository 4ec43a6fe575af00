from concurrent.futures import ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue

import pytest

from simtrans import Adjust, End, Flush, Hypothesis, SimtransError, Words, connect, session

TEXT = "Wir haben gestern mit den Kindern ein Haus gekauft."


@pytest.fixture(params=["local", "remote"])
def open_stream(request):
    if request.param == "local":
        return request.getfixturevalue("shouting").open
    return partial(connect, request.getfixturevalue("box_server").ws)


@pytest.fixture
def short_silence(monkeypatch):
    monkeypatch.setattr(session, "SILENCE_SECONDS", 0.05)


def text_of(updates):
    return "".join(update.text for update in updates)


def test_a_silence_writes_the_pending_words(open_stream, short_silence):
    inbox = SimpleQueue()
    with open_stream("batch") as stream:
        updates = stream.feed(iter(inbox.get, None))
        inbox.put(Hypothesis("Wir haben, so"))
        assert next(update for update in updates if update.text).text == "WIR HABEN, SO"
        inbox.put(Words("Gut, danke."))
        inbox.put(None)
        assert text_of(updates) == " GUT, DANKE."


@pytest.mark.parametrize("way", ["feed", "answer_all"])
def test_the_words_before_a_fault_of_the_input_are_translated(open_stream, way):
    def messages():
        yield Words("Wir, also")
        raise OSError("the microphone is gone")

    updates = []
    with open_stream("batch") as stream, pytest.raises(OSError, match="microphone"):
        updates.extend(getattr(stream, way)(messages()))
    assert text_of(updates) == "WIR, ALSO"


def test_feeding_reads_no_further_than_it_may_run_ahead(open_stream):
    read = []

    def messages():
        for word in TEXT.split():
            read.append(word)
            yield Words(word)

    with open_stream() as stream:
        for update in stream.feed(messages(), ahead=2):
            assert len(read) <= update.ack + 3
    assert read == TEXT.split()


def test_sending_need_not_wait_in_process(shouting):
    with shouting.open() as stream:
        for message in [*map(Words, TEXT.split()), End()]:
            stream.send(message)
        assert text_of(stream.updates()) == TEXT.upper()
        with pytest.raises(SimtransError, match="follow end"):
            stream.send(Flush())


def test_a_refused_message_leaves_the_stream_usable(shouting):
    with shouting.open("wait-k") as stream:
        with pytest.raises(SimtransError, match="whole number"):
            stream.answer(Adjust(1.5))
        assert "".join(stream.translate(TEXT)) == TEXT.upper()


def test_closing_wakes_the_thread_that_waits(shouting):
    with ThreadPoolExecutor() as pool, shouting.open() as stream:
        waiting = pool.submit(list, stream.updates())
        stream.close()
        assert "closed" in str(waiting.exception())


def test_another_streams_clock_ends_no_segment(shouting, short_silence):
    with shouting.open("batch") as waiting, shouting.open("batch") as live:
        assert waiting.words("Wir, also") == ""
        live.send(Words("Ja, gut"))
        assert next(update for update in live.updates() if update.text).text == "JA, GUT"
        assert waiting.words("ihr") == ""


def test_threads_share_a_model(small):
    def translate(_):
        return "".join(small.translate(TEXT))

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(translate, range(3))) == {translate(0)}
