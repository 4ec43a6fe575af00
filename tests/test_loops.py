import pytest

from simtrans.loops import without_loops
from simtrans.translators.base import Continuation
from simtrans.translators.lexicon import split_tokens

OFFER = Continuation(" sailor", {" sailor": 0.6, " friend": 0.3})


@pytest.mark.parametrize(
    ("source", "output", "token"),
    [
        ("Boll ist ein Segler", "Boll is a sailor who is a", " friend"),
        ("Boll ist ein Segler", "Boll is a sailor and a", " sailor"),
        ("Er ist Segler, sie ist Segler", "He is a sailor, she is a", " sailor"),
        ("Er ist Segler, sie ist Segler", "He is a sailor, she is a sailor who is a", " friend"),
    ],
)
def test_only_what_the_source_repeats_is_repeated(source, output, token):
    assert without_loops(OFFER, split_tokens(output), source.split()).token == token


def test_the_only_token_on_offer_stays():
    output = split_tokens("is a sailor who is a")
    for offer in [Continuation(" sailor"), Continuation(" sailor", {" sailor": 1.0})]:
        assert without_loops(offer, output, ["Segler"]) == offer
