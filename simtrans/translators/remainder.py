"""What a new translation has still to say, after committed words that came from earlier ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from simtrans.translators.lexicon import PUNCTUATION, Lexicon, Word

Tokens = tuple[str, ...]
Link = tuple[int, int]
"""The place of a committed word, and that of the new translation's word for which it stands."""

# What a link gains, and what it costs to pass over a word of the new translation.
SAME_CONTENT = 1.3
SAME_LIGHT = 0.7
SIMILAR_SHARE = 0.6
PASSING_COST = 0.3


def remainder(committed: Tokens, translation: Tokens, lexicon: Lexicon) -> Tokens:
    """Writing its first token leaves exactly the others, so every translation comes to an end."""
    rest = translation
    for count, token in enumerate(committed, 1):
        follows = rest[:1] == (token,)
        rest = rest[1:] if follows else _realign(committed[:count], translation, lexicon)
    return rest


@lru_cache(maxsize=4096)
def _realign(committed: Tokens, translation: Tokens, lexicon: Lexicon) -> Tokens:
    said, new = lexicon.read(committed), lexicon.read(translation)
    in_order = _link_in_order(said, new)
    links = _link_moved(said, new, dict(in_order))
    covered = {*links.values(), *_reworded(said, new, in_order, links)}
    cut = in_order[-1][1] + 1 if in_order else 0
    passed = [list(run) for done, run in groupby(range(cut), covered.__contains__) if not done]
    owed = [
        new[at]
        for run in passed
        if any(new[at].kind is None for at in run)
        for at in run
        if new[at].kind != PUNCTUATION
    ]
    ahead = [new[at] for at in range(cut, len(new)) if at not in covered]
    # Words that were passed over wait for the end of the clause, so that they split no phrase.
    pause = next((at for at, word in enumerate(ahead) if word.kind == PUNCTUATION), len(ahead))
    return tuple(_spell([*ahead[:pause], *owed, *ahead[pause:]], new, translation))


def _link_in_order(said: Sequence[Word], new: Sequence[Word]) -> list[Link]:
    """Align the committed words with the beginning of the translation that suits them best."""
    best: list[tuple[float, tuple[Link, ...]]] = [(0.0, ())] * (len(new) + 1)
    for index, word in enumerate(said):
        gain = SAME_CONTENT if word.kind is None else SAME_LIGHT
        earlier = best.copy()
        for at, other in enumerate(new):
            options = [earlier[at + 1], best[at]]
            if word.key == other.key or word.resembles(other):
                score, links = earlier[at]
                share = 1.0 if word.key == other.key else SIMILAR_SHARE
                options.append((score + share * gain + PASSING_COST, (*links, (index, at))))
            best[at + 1] = max(options, key=lambda option: option[0])
    cut = max(range(len(best)), key=lambda at: best[at][0] - PASSING_COST * at)
    return list(best[cut][1])


def _link_moved(said: Sequence[Word], new: Sequence[Word], links: dict[int, int]) -> dict[int, int]:
    """Link the committed words that the new translation has in another place."""
    for index, word in enumerate(said):
        if index in links or word.kind == PUNCTUATION:
            continue
        taken = set(links.values())
        if same := [
            at for at, other in enumerate(new) if other.key == word.key and at not in taken
        ]:
            behind_last = links.get(index - 1, -1) + 1
            links[index] = behind_last if behind_last in same else same[0]
    return links


def _reworded(
    said: Sequence[Word], new: Sequence[Word], in_order: Sequence[Link], links: dict[int, int]
) -> Iterator[int]:
    """Between the same two neighbours, a committed content word stands for one new one.

    After the last neighbour nothing shows a synonym from a wrong guess, so it stands for none.
    """
    taken = set(links.values())
    for (left, new_left), (right, new_right) in pairwise([(-1, -1), *in_order]):
        spare = sum(said[at].kind is None and at not in links for at in range(left + 1, right))
        yield from [
            at
            for at in range(new_left + 1, new_right)
            if at not in taken and new[at].kind is None and not new[at].irreplaceable
        ][:spare]


def _spell(words: Sequence[Word], new: Sequence[Word], translation: Tokens) -> Iterator[str]:
    parts = Counter(word.origin for word in new)
    for origin, group in groupby(words, lambda word: word.origin):
        left = list(group)
        if len(left) < parts[origin]:
            yield from (word.token for word in left)
        elif origin == 0 and left[0].kind is not None and left[0].key != "i":
            # It no longer opens the sentence.
            yield translation[origin].lower()
        else:
            yield translation[origin]
