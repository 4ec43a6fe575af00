"""The experiment of "Don't Until the Final Verb Wait" (Grissom II et al., 2014).

On verb-final sentences it compares batch, monotone and the oracle under splice consensus, and
beside them the shipped policy, which forces its prefix on the translator instead.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import splice
from tqdm import tqdm

from simtrans.cli.eval import add_scoring_options
from simtrans.cli.options import add_model_options, load_interpreter, positive_integer
from simtrans.driver import CONCURRENT_SPEAKERS
from simtrans.errors import SimtransError
from simtrans.evaluation.corpus import Sentence, read_corpus
from simtrans.evaluation.instances import Instance
from simtrans.evaluation.local import LocalSystem
from simtrans.evaluation.output import OutputFolder
from simtrans.evaluation.report import make_pages
from simtrans.evaluation.reward import rewards
from simtrans.evaluation.scores import Result, Scored, summarise
from simtrans.evaluation.sweep import evaluate
from simtrans.evaluation.table import as_text
from simtrans.evaluation.takes import Speech
from simtrans.messages import Settings
from simtrans.predict.tokens import is_word, split_tokens
from simtrans.training.clauses import find_clauses
from simtrans.training.tagging import tag_sentence

MIN_WORDS = 5


def is_verb_final(sentence: Sentence) -> bool:
    tokens = split_tokens(" ".join(sentence.words))
    words = [at for at, token in enumerate(tokens) if is_word(token)]
    clauses = find_clauses(tag_sentence(tokens)) if words else []
    return any(words[-1] in clause.final_verbs for clause in clauses)


def set_up_games(
    system: LocalSystem, sentences: Sequence[Sentence], journal: Path
) -> list[list[splice.Turn]]:
    """Translate, from scratch, what each action would hand to the translator."""
    games = []
    for sentence in sentences:
        prefixes = [sentence.words[:end] for end in range(1, len(sentence.words))]
        turns = [
            {
                splice.WAIT: (),
                splice.COMMIT: prefix,
                splice.NEXT_WORD: (*prefix, guesses.next_word),
                splice.VERB: (*prefix, guesses.verb),
            }
            for prefix, guesses in zip(
                prefixes, system.interpreter.predictor.guess(prefixes), strict=True
            )
        ]
        games.append([*turns, {splice.COMMIT: sentence.words}])
    sources = list(dict.fromkeys(s for game in games for turn in game for s in turn.values()))
    takes = system.run(Settings(policy="batch"), list(map(Speech, sources)), journal)
    english = {source: tuple(take.words) for source, take in zip(sources, takes, strict=True)}
    return [[{a: english[s] for a, s in turn.items()} for turn in game] for game in games]


def replay(instance: Instance, game: Sequence[splice.Turn], actions: Sequence[str]) -> Instance:
    """The instance's sentence, with the output that the actions give."""
    delays: list[int] = []
    for read, output in enumerate(splice.outputs(game, actions), 1):
        delays += [read] * (len(output) - len(delays))
    return instance.model_copy(update={"prediction": " ".join(output), "delays": delays})


def run(arguments: argparse.Namespace) -> None:
    if len(arguments.reference or []) != 1:
        raise SimtransError("the experiment takes one --reference")
    corpus = read_corpus(arguments.source, arguments.reference)
    output = OutputFolder(arguments.output, arguments.overwrite)
    fitting = (each for each in corpus if MIN_WORDS <= len(each.words) <= arguments.max_words)
    sentences = list(islice(filter(is_verb_final, fitting), arguments.sentences))
    if not sentences:
        raise SimtransError(f"{arguments.source} has no verb-final sentence of a fitting length")

    system = LocalSystem(load_interpreter(arguments), CONCURRENT_SPEAKERS)
    learned = evaluate(system, system.resolve(Settings()), sentences, output.journal)
    games = set_up_games(system, sentences, output.journal)
    solutions = [
        splice.solve(game, sentence.references[0], arguments.beta, arguments.max_states)
        for game, sentence in zip(tqdm(games, "oracle", unit="sentence"), sentences, strict=True)
    ]
    plans = {
        "batch": [[splice.WAIT] * (len(game) - 1) + [splice.COMMIT] for game in games],
        "monotone": [[splice.COMMIT] * len(game) for game in games],
        "oracle": [solution.actions for solution in solutions],
    }
    shared = {key: value for key, value in learned.signature.items() if key != "lag"}
    results = [
        Result(
            name,
            list(map(replay, learned.instances, games, actions, strict=True)),
            shared | {"policy": name, "consensus": "splice"},
            name,
        )
        for name, actions in plans.items()
    ] + [learned]

    scored = [Scored.of(result, arguments.beta) for result in results]
    chosen = Counter(action for solution in solutions for action in solution.actions[:-1])
    oracle = {
        "solved_exactly": sum(solution.exact for solution in solutions),
        "actions": {action: chosen[action] for action in splice.ACTIONS},
    }
    scores = summarise(scored) | {"oracle": oracle}
    along = {result.name: list(map(rewards, result.instances)) for result in results}
    output.save(scores, make_pages(scored, scores, along), results)
    print(as_text(scores))
    print(f"The oracle is exact for {oracle['solved_exactly']} of {len(games)} sentences.")
    print("Its actions:", ", ".join(f"{name} {chosen[name]}" for name in splice.ACTIONS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", required=True, type=Path, metavar="F")
    add_scoring_options(parser, output_required=True)
    parser.add_argument("--sentences", type=positive_integer, default=200, help="default: 200")
    parser.add_argument("--max-words", type=positive_integer, default=15, help="default: 15")
    parser.add_argument(
        "--max-states",
        type=positive_integer,
        default=splice.MAX_STATES,
        help="that the oracle keeps for each word (default: %(default)s)",
    )
    add_model_options(parser, source_is_file=True)
    try:
        run(parser.parse_args())
    except (SimtransError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
