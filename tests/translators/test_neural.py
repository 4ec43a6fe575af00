from simtrans.translators.base import END, Handle, Query, leaves_word_whole


def ask(small, *queries):
    return [future.result() for future in small.engine.translator.submit(queries)]


def test_each_query_gets_its_own_hypotheses_in_order(small):
    guessed, thanks = ask(
        small,
        Query(Handle(), "Ich habe eine", (" I", " have", " ", "a"), ("Frage.", "Familie.")),
        Query(Handle(), "Danke.", ()),
    )
    assert [continuation.token for continuation in guessed[1:]] == [" question", " family"]
    assert [continuation.token for continuation in thanks] == [" Thank"]


def test_a_shown_word_is_never_extended(small):
    tokens = (" I", " live", " in", " Ul")
    (free,), (closed,) = ask(
        small,
        Query(Handle(), "Ich wohne in Ulm.", tokens),
        Query(Handle(), "Ich wohne in Ulm.", tokens, word_closed=True),
    )
    assert free.token == "m"
    assert all(map(leaves_word_whole, closed.probabilities))


def test_a_translation_is_never_empty(small):
    ((first,),) = ask(small, Query(Handle(), ".", ()))
    assert END not in first.probabilities


def test_finished_segments_leave_no_memory_behind(small):
    pool = small.engine.translator._model.source_pool
    sizes = []
    for _ in range(3):
        list(small.translate("Wir haben das Haus gekauft."))
        sizes.append(len(pool._free))
    assert sizes[0] == sizes[2] > 0
