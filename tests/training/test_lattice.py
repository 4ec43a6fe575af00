"""Lattices and rewards, on a real model."""

from dataclasses import replace

import pytest

from simtrans.driver import Script, play
from simtrans.errors import SimtransError
from simtrans.evaluation.meaning import loses_word, particle_word, without_particle
from simtrans.language import Language
from simtrans.messages import Settings
from simtrans.stream import word_by_word
from simtrans.training.lattice import Detour
from simtrans.training.rewards import MEANING_COST, QualityLessLag
from simtrans.training.sentences import sample_sentences
from simtrans.training.surveying import survey_all

GERMAN, ENGLISH = Language.load("de"), Language.load("en")
TEXT = "Wir haben den Bericht der Kommission gestern nicht angenommen."
SENTENCE = TEXT.split()


@pytest.fixture(scope="module")
def lattice(small, tmp_path_factory):
    return survey_all(
        small.direction, small.predictor, [SENTENCE], tmp_path_factory.mktemp("work")
    )[0]


def test_a_lattice_shows_what_a_live_policy_sees(small, lattice):
    policy, live = small.direction.make_policy(Settings(lag=0)), []
    policy.on_decision = lambda evidence, _action, _token: live.append(evidence)
    session = small.engine.open(Settings(), policy=policy)
    list(play(small.engine, [Script(session, word_by_word(SENTENCE), None)]))
    first = next(lattice.evidence(1))
    assert (live[0].written, live[0].candidates) == (first.written, first.candidates)
    for seen, stored in zip(live[0].continuations, first.continuations, strict=True):
        odds = seen.probabilities[seen.token], stored.probabilities[seen.token]
        assert odds[0] == pytest.approx(odds[1], abs=0.03)


def test_every_token_that_leaves_the_path_is_rolled_out(lattice):
    leaving = {
        (len(evidence.written), token)
        for read in range(1, len(SENTENCE))
        for evidence in lattice.evidence(read)
        for token in evidence.candidates.values()
        if token != lattice.path[len(evidence.written)]
    }
    assert leaving and leaving == {(each.at, each.token) for each in lattice.detours}
    for each in lattice.detours:
        assert each.text.startswith("".join(lattice.path[: each.at]) + each.token)
    assert max(each.deficit for each in lattice.detours) > 3


def test_a_lost_negation_or_particle_costs_more_than_any_wrong_word(lattice):
    lattice = replace(lattice, path=(" We", " do", " not", " refuse"), particle_word="refuse")
    costs = QualityLessLag(lattice, None, ENGLISH)
    wrong, affirmed, unsplit = (
        costs.detour(Detour(1, "", text, 99))
        for text in (" They never refused", " We do refuse", " We do not beat")
    )
    assert (wrong, affirmed, unsplit) == (1, 1 + MEANING_COST, 1 + MEANING_COST)


def test_a_detour_towards_the_reference_is_cheaper(lattice):
    detour = Detour(1, "", " We rejected the report.", 3.0)
    alone, referred = (QualityLessLag(lattice, own, ENGLISH) for own in (None, detour.text))
    assert referred.detour(detour) < alone.detour(detour)


def test_the_particles_word_is_found_in_any_form():
    assert without_particle(["Er", "schlägt", "es", "aus,", "sagt", "sie."], GERMAN)[2:] == [
        "es,",
        "sagt",
        "sie.",
    ]
    assert without_particle(["Er", "kommt", "aus", "Ulm."], GERMAN) is None
    word = particle_word("He rejects the offer.", "He beats the offer.")
    assert (loses_word("He rejected it.", word), loses_word("He beat it.", word)) == (False, True)


def test_references_stay_with_their_lines_or_are_refused(tmp_path):
    source, reference = tmp_path / "de", tmp_path / "en"
    source.write_text("".join(f"Das ist der Satz Nummer {n} hier.\n" for n in range(9)))
    reference.write_bytes(b"\xef\xbb\xbf" + b"".join(b"%d\r\n" % n for n in range(9)) + b"\r\n")
    sentences = sample_sentences([source], 5, GERMAN, 0, [reference])
    assert [words[5] for words in sentences] == list(sentences.values())
    reference.write_text("one line")
    with pytest.raises(SimtransError, match="has 9 lines"):
        sample_sentences([source], 5, GERMAN, 0, [reference])
