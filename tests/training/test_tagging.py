from pathlib import Path

import pytest

from simtrans.training import tagging


@pytest.fixture
def tagged(monkeypatch):
    """Stand in for HanTa, and list the sentences that it is asked about."""
    asked = []

    def shout(tokens):
        if tokens == ["interrupt"]:
            raise KeyboardInterrupt
        asked.append(tokens)
        return [token.upper() for token in tokens]

    monkeypatch.setattr(tagging, "tag_sentence", shout)
    monkeypatch.setattr(tagging, "CHECKPOINT_SENTENCES", 2)
    return asked


def test_an_interrupted_run_resumes(tagged, tmp_path: Path):
    with pytest.raises(KeyboardInterrupt):
        list(tagging.tag_corpus([["a"], ["b"], ["c"], ["interrupt"]], tmp_path))
    tagged.clear()
    assert list(tagging.tag_corpus([["a"], ["b"], ["c"]], tmp_path)) == [["A"], ["B"], ["C"]]
    assert tagged == [["c"]]


def test_a_checkpoint_of_other_text_is_not_reused(tagged, tmp_path: Path):
    list(tagging.tag_corpus([["a"], ["b"]], tmp_path))
    assert list(tagging.tag_corpus([["a"], ["c"]], tmp_path)) == [["A"], ["C"]]
