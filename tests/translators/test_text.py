from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Interpreter
from simtrans.messages import POLICIES
from simtrans.translators.base import END, Handle, Query
from simtrans.translators.lexicon import Lexicon, split_tokens
from simtrans.translators.remainder import remainder
from simtrans.translators.text import TextTranslator

ENGLISH = Lexicon.of("en")
CONTENT = ["Ulm", "Weber", "12", "not", "Bonn"]
WORDS = [*CONTENT, "the", "a", "has", "is", "bought", "sold", "house", "houses", "house,", "isn't"]
texts = st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join).map(split_tokens)


def rest(committed, translation, lexicon=ENGLISH):
    return "".join(remainder(split_tokens(committed), split_tokens(translation), lexicon))


@pytest.mark.parametrize(
    ("committed", "translation", "expected"),
    [
        ("", "I went home.", " I went home."),
        ("I went", "I went home.", " home."),
        ("I went home", "I went home.", "."),
        ("I went home.", "I went home.", ""),
        ("yes", "yes yes", " yes"),
        ("The man saw the", "The man saw the dog in the park.", " dog in the park."),
        # Moved words are not repeated.
        ("Yesterday I", "I went home yesterday.", " went home."),
        ("Yesterday", "The man came yesterday.", " the man came."),
        (
            "We have",
            "Today in Ulm with old friends we have won.",
            " Today in Ulm with old friends won.",
        ),
        # A wrong guess costs no word.
        ("We have said", "We have sold the house.", " sold the house."),
        ("I have been the", "I saw the film yesterday.", " film yesterday saw."),
        # What was passed over comes at the end of the clause.
        ("I have the contract", "I have not signed the contract, Tom.", " not signed, Tom."),
        # Rewordings are not repeated.
        ("He drove to the", "He went to the station.", " station."),
        ("He saw a", "He saw the film.", " film."),
        ("The contract", "The contracts end.", " end."),
        ("I", "I'm going.", " am going."),
        ("We don't", "We do not know.", " know."),
        ("We do", "We don't know why it's so.", " not know why it's so."),
        ("Yes,", "Yes; gladly.", " gladly."),
        # A negation, number or name is no rewording.
        ("I really want", "I never want this.", " this never."),
        ("He paid some euros", "He paid 40 euros.", " 40."),
    ],
)
def test_a_translation_goes_on_from_the_committed_words(committed, translation, expected):
    assert rest(committed, translation) == expected


def test_without_a_word_list_no_word_is_given_up():
    assert rest("Je veux ceci", "Je ne veux pas ceci.", Lexicon.of("fr")) == " ne pas."


@given(texts, texts)
def test_names_numbers_and_negations_are_neither_dropped_nor_repeated(committed, translation):
    said, new, added = (
        Counter(word.token.strip() for word in ENGLISH.read(tokens))
        for tokens in (committed, translation, remainder(committed, translation, ENGLISH))
    )
    assert [added[word] for word in CONTENT] == [max(0, new[w] - said[w]) for w in CONTENT]
    assert not added - new


@given(texts, texts)
def test_writing_a_token_leaves_the_others(committed, translation):
    tokens = remainder(committed, translation, ENGLISH)
    for count in range(len(tokens) + 1):
        assert remainder(committed + tokens[:count], translation, ENGLISH) == tokens[count:]


@given(st.text())
def test_tokens_spell_their_text(text):
    assert "".join(split_tokens(text)) == "".join(" " + word for word in text.split())


def test_closing_marks_are_tokens_of_their_own():
    assert split_tokens('(It is 3.5%), "so."') == (
        *(" (It", " is", " 3.5", "%", ")", ","),
        *(' "so', ".", '"'),
    )


@pytest.fixture(scope="module")
def full_stopping():
    return Interpreter(lambda text: text.upper().rstrip(".,") + ".")


@pytest.mark.parametrize("policy", POLICIES)
def test_a_full_stop_after_each_prefix_is_not_committed(full_stopping, policy):
    source = "Wir haben am 3. Juni ein Haus gekauft, weil es nur 5,50 Euro gekostet hat."
    assert "".join(full_stopping.translate(source, policy, lag=1)) == source.upper()


def test_each_source_is_translated_once_for_all_sessions():
    calls = []
    translator = TextTranslator("box", lambda text: calls.append(text) or text)
    for committed, token in [((), " a"), ((" a",), " b"), ((" a", " b"), END)]:
        (future,) = translator.submit([Query(Handle(), "a b", committed, ("c", "c"))])
        assert future.result()[0].token == token
    assert sorted(calls) == ["a b", "a b c"]
    assert str(translator.usage) == "2 calls, 2 answered, 8 characters"
