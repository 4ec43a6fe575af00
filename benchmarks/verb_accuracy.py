"""How often the predictor is right on a German text, one sentence a line.

The true verbs are model-labelled, by the tagger and clause rules that training uses. A clause's
verb is the first of its final group: *gemacht* in *gemacht worden ist*.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from simtrans.predict.ngram import NGRAM_WEIGHT, NgramPredictor
from simtrans.predict.tokens import is_word
from simtrans.training.clauses import find_clauses, pending_verbs
from simtrans.training.corpus import sample_tokens
from simtrans.training.tagging import tag_sentence

SHIPPED = Path(__file__).parent.parent / "models" / "de" / "predictor"


def outcomes(
    predictor: NgramPredictor, tokens: Sequence[str], unpunctuated: bool
) -> Iterator[tuple[str, float]]:
    """Yield a measure's name and value, for each time that the sentence tests it."""
    shown = [token.lower() * is_word(token) if unpunctuated else token for token in tokens]
    prefixes = [[token for token in shown[: at + 1] if token] for at in range(len(tokens))]
    started = time.perf_counter()
    guesses = predictor.guess(prefixes)
    yield "ms a prefix", 1000 * (time.perf_counter() - started) / len(prefixes)

    clauses = find_clauses(tag_sentence(tokens))
    for clause in clauses:
        if not clause.final_verbs:
            continue
        position = clause.final_verbs[0]
        verb = tokens[position].lower()
        before = [at for at in clause.positions if at < position and is_word(tokens[at])]
        yield "% of final verbs that are known", 100 * (verb in predictor.verbs)
        if verb in predictor.verbs and before:
            half = before[(len(before) - 1) // 2]
            yield "% known verb, always the commonest", 100 * (verb == predictor.verbs[0])
            yield "% known verb, at half of the clause", 100 * (verb == guesses[half].verb)
            yield "% known verb, just before it", 100 * (verb == guesses[position - 1].verb)

    for at, pending in enumerate(pending_verbs(clauses)[:-1]):
        guess, is_pending, following = guesses[at], pending is not None, tokens[at + 1]
        if is_word(following):
            yield "% next word", 100 * (guess.next_word.lower() == following.lower())
        if is_word(tokens[at]):
            yield "% verb pending, always yes", 100 * is_pending
            yield "% verb pending", 100 * ((guess.verb_pending > 0.5) == is_pending)
            yield "% clause end, always no", 100 * is_word(following)
            yield "% clause end", 100 * ((guess.clause_end > 0.5) != is_word(following))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--predictor", type=Path, default=SHIPPED)
    parser.add_argument("--max-sentences", type=int, default=3000, help="a seeded sample")
    parser.add_argument("--unpunctuated", action="store_true", help="and lower-case, like speech")
    parser.add_argument(
        "--ngram-weight", type=float, default=NGRAM_WEIGHT, help="1 is the 2014 model alone"
    )
    arguments = parser.parse_args()

    started = time.perf_counter()
    predictor = NgramPredictor(arguments.predictor, arguments.ngram_weight)
    print(f"loaded in {time.perf_counter() - started:.2f} s")
    results: defaultdict[str, list[float]] = defaultdict(list)
    for tokens in sample_tokens([arguments.text], arguments.max_sentences):
        for name, value in outcomes(predictor, tokens, arguments.unpunctuated):
            results[name].append(value)
    for name, values in sorted(results.items()):
        print(f"{fmean(values):6.2f} {name} (n = {len(values)})")


if __name__ == "__main__":
    main()
