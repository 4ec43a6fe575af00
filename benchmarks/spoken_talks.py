"""How much quality is left when a talk comes as one lower-case stream without punctuation."""

from argparse import ArgumentParser
from collections.abc import Sequence
from itertools import chain, groupby
from pathlib import Path

from sacrebleu import corpus_bleu, corpus_chrf
from tabulate import tabulate

from simtrans.cli.options import add_model_options, load_interpreter
from simtrans.driver import CONCURRENT_SPEAKERS
from simtrans.evaluation import talks
from simtrans.evaluation.corpus import read_corpus
from simtrans.evaluation.local import LocalSystem
from simtrans.evaluation.takes import Speech, Take
from simtrans.messages import Settings


def as_spoken(words: Sequence[str]) -> tuple[str, ...]:
    bare = (word.lower().strip(".,;:!?…\"'„“”‚‘’«»()[]-–—") for word in words)
    return tuple(filter(None, bare))


def longest_stall(take: Take) -> int:
    runs = groupby(take.answers, key=bool)
    return max((len(list(run)) for has_text, run in runs if not has_text), default=0)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    for name in ("--source", "--reference", "--docids"):
        parser.add_argument(name, type=Path, required=True)
    parser.add_argument("--lines", type=int, help="the first so many of each talk (default: all)")
    parser.add_argument("--work", type=Path, default="work/spoken", help="to resume from")
    add_model_options(parser, source_is_file=True)
    arguments = parser.parse_args()
    corpus = read_corpus(arguments.source, [arguments.reference], arguments.docids)
    groups = [[corpus[at] for at in lines[: arguments.lines]] for lines in talks.group(corpus)]
    references = [[" ".join(as_spoken(s.references[0].split())) for s in talk] for talk in groups]
    system = LocalSystem(load_interpreter(arguments), CONCURRENT_SPEAKERS)

    sentences = [Speech(tuple(sentence.words)) for talk in groups for sentence in talk]
    clean = system.run(Settings(), sentences, arguments.work)
    streams = [Speech(as_spoken(talks.as_speech(talk).words)) for talk in groups]
    spoken = system.run(Settings(), streams, arguments.work)

    def row(name: str, takes: list[Take], lines: list[Sequence[str]]) -> list[object]:
        scored = [" ".join(as_spoken(line)) for line in lines], [list(chain(*references))]
        stall = max(map(longest_stall, takes))
        return [name, corpus_bleu(*scored).score, corpus_chrf(*scored).score, stall]

    def cut(words: Sequence[str], wanted: Sequence[str]) -> list[Sequence[str]]:
        return [words[span] for span in talks.cut(words, wanted)]

    pieces = [cut(take.words, wanted) for take, wanted in zip(spoken, references, strict=True)]
    rows = [
        row("clean sentences", clean, [take.words for take in clean]),
        row("one spoken stream a talk", spoken, [line for talk in pieces for line in talk]),
    ]
    print(f"{len(groups)} talks, {len(sentences)} sentences")
    print(tabulate(rows, ["input", "BLEU", "chrF", "longest stall"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
