"""Counts the negations and separable particles that logs of `simtrans eval` lose against batch."""

import argparse
from pathlib import Path

from simtrans.cli.options import add_model_options, load_interpreter
from simtrans.evaluation.instances import Instance
from simtrans.evaluation.meaning import loses_negation, loses_word, particle_word, without_particle
from simtrans.textfiles import read_lines


def read_log(path: Path) -> list[Instance]:
    return list(map(Instance.model_validate_json, read_lines(path)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", type=Path, help="the instances.log of `--policy batch`")
    parser.add_argument("logs", nargs="+", type=Path)
    add_model_options(parser)
    arguments = parser.parse_args()
    models = load_interpreter(arguments)
    source, target = models.language, models.direction.target_language
    offline = read_log(arguments.batch)
    negated, particles = [], {}
    for at, each in enumerate(offline):
        if source.negates(each.source) and target.negates(each.prediction):
            negated.append(at)
        if shorter := without_particle(each.source.split(), source):
            other = "".join(models.translate(shorter, policy="batch"))
            if word := particle_word(each.prediction, other):
                particles[at] = word
    print(f"{len(negated)} negations, {len(particles)} particles")
    for path in arguments.logs:
        texts = [each.prediction for each in read_log(path)]
        uncorrected = [text.partition(target.correction)[0] for text in texts]
        lost, at_first = (
            sum(loses_negation(own[at], offline[at].prediction, target) for at in negated)
            for own in (texts, uncorrected)
        )
        unsplit = sum(loses_word(texts[at], word) for at, word in particles.items())
        print(f"{path}: {at_first} negations, {lost} after corrections; {unsplit} particles")


if __name__ == "__main__":
    main()
