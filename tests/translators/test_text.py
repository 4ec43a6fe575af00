import pytest

from simtrans.translators.base import END, Handle, Query
from simtrans.translators.text import TextTranslator


@pytest.mark.parametrize(
    ("committed", "translation", "token"),
    [
        ("", "I went home.", " I"),
        ("I went", "I went home.", " home."),
        ("I went home", "I went home.", END),
        ("Yesterday I", "I went home yesterday.", " went"),
        ("I drove", "I went home.", " home."),
        ("yes", "yes yes", " yes"),
    ],
)
def test_a_translation_goes_on_from_the_committed_words(committed, translation, token):
    tokens = tuple(" " + word for word in committed.split())
    (future,) = TextTranslator("box", lambda _: translation).submit([Query(Handle(), "x", tokens)])
    assert future.result()[0].token == token


def test_each_source_is_translated_once():
    calls = []
    translator, handle = TextTranslator("box", lambda text: calls.append(text) or text), Handle()
    for committed in [(), (" a",), (" a", " b")]:
        translator.submit([Query(handle, "a b", committed, ("c", "c"))])[0].result()
    assert calls == ["a b", "a b c"]
