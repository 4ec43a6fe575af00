import pytest

from simtrans import Interpreter

WORDS = ["A1", "b2", "c3", "d4", "e5."]


@pytest.mark.parametrize(
    ("policy", "lag", "written"),
    [
        ("batch", None, [0, 0, 0, 0, 5]),
        ("monotone", None, [1, 1, 1, 1, 1]),
        ("wait-k", None, [0, 0, 1, 1, 3]),
        ("wait-k", 1, [1, 1, 1, 1, 1]),
        ("hold-n", 1, [0, 1, 1, 1, 2]),
        ("hold-n", None, [0, 0, 0, 0, 5]),
        ("local-agreement", None, [0, 1, 1, 1, 2]),
        ("local-agreement", 3, [0, 0, 1, 1, 3]),
    ],
)
def test_words_written_after_each_word_read(shouting, policy, lag, written):
    with shouting.open(policy, lag) as stream:
        assert [len(stream.words(word).split()) for word in WORDS] == written


def test_local_agreement_waits_while_translations_differ():
    translations = {1: "I am", 2: "I have", 3: "I went by", 4: "I went by train"}
    box = Interpreter(lambda text: translations[len(text.split())])
    with box.open("local-agreement") as stream:
        assert [stream.words(word) for word in "abcd"] == ["", "I", "", " went by"]


@pytest.mark.parametrize("policy", ["monotone", "wait-k", "local-agreement", "hold-n"])
def test_no_policy_ends_a_sentence_early(small, policy):
    with small.open(policy, lag=1) as stream:
        early = "".join(map(stream.words, ["Ich", "habe", "eine", "Frage", "an", "Sie"]))
    assert early.startswith("I")
    assert not early.endswith(".")
