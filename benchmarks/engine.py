"""What a word costs inside the engine: by its place, in memory, and in arithmetic."""

import argparse
import gc
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import psutil
import torch
from transformers import MarianConfig, MarianMTModel

from simtrans import Interpreter
from simtrans.driver import Script, play
from simtrans.messages import Settings, Words
from simtrans.stream import word_by_word
from simtrans.textfiles import read_lines
from simtrans.translators import int8
from simtrans.translators.base import Query
from simtrans.translators.cache import EXACT
from simtrans.translators.linear import Linear, fastest_precision, pack_linear
from simtrans.translators.marian import convert_marian
from simtrans.translators.neural import NeuralTranslator

SESSIONS = 32


def by_position(models: Interpreter, sentences: list[list[str]]) -> None:
    """Single words differ widely, so each figure is the mean of eleven places."""
    seconds = []
    for words in sentences:
        seconds.append([])
        with models.open() as stream:
            for word in words[:65]:
                start = perf_counter()
                stream.words(word)
                seconds[-1].append(perf_counter() - start)
    for place in (10, 60):
        mean = fmean(time for times in seconds for time in times[place - 6 : place + 5])
        print(f"word {place}: {1000 * mean:.0f} ms ({len(sentences)} sentences)")


def memory(models: Interpreter, sentences: list[list[str]]) -> None:
    def megabytes() -> float:
        gc.collect()
        return psutil.Process().memory_info().rss / 2**20

    print(f"loaded: {(loaded := megabytes()):.0f} MB")
    idle = [models.engine.open(Settings()) for _ in range(1000)]
    print(f"an idle session: {((opened := megabytes()) - loaded) / len(idle):.3f} MB")
    for session in idle[SESSIONS:]:
        models.engine.close(session)
    long_enough = (words for words in sentences if len(words) > 25)
    scripts = [
        Script(session, map(Words, words[:25]), None)
        for session, words in zip(idle[:SESSIONS], long_enough, strict=False)
    ]
    list(play(models.engine, scripts))
    print(f"a session 25 words into a sentence: {(megabytes() - opened) / len(scripts):.1f} MB")
    for script in scripts:
        models.engine.close(script.session)


def count_operations() -> list[float]:
    """Every int8 product that is packed from now on adds its operations to the result."""
    total, pack = [0.0], int8._pack

    def counting(weight: torch.Tensor, *others: torch.Tensor) -> Linear:
        linear, size = pack(weight, *others), weight.numel()

        def counted(rows: torch.Tensor) -> torch.Tensor:
            total[0] += 2 * size * len(rows)
            return linear(rows)

        return counted

    int8._pack = counting
    return total


def throughput(models: Interpreter, sentences: list[list[str]], operations: list[float]) -> None:
    scripts = [Script(models.engine.open(Settings()), word_by_word(s), None) for s in sentences]
    operations[0], start = 0.0, perf_counter()
    list(play(models.engine, scripts, 16))
    seconds = perf_counter() - start
    reached = operations[0] / seconds
    print(f"16 streams: {sum(map(len, sentences)) / seconds:.1f} words a second")
    linear, rows = int8._pack(torch.randn(4096, 768), None, torch.ones(768)), torch.randn(512, 768)
    operations[0], start = 0.0, perf_counter()
    for _ in range(100):
        linear(rows)
    peak = operations[0] / (perf_counter() - start)
    print(f"{reached / 1e9:.0f} of {peak / 1e9:.0f} billion int8 operations a second")


def marian(models: Interpreter, sentences: list[list[str]], config: Path) -> None:
    """Random weights make no decisions worth timing, so it is asked what T5 was asked."""
    t5: Any = models.engine.translator
    model = MarianMTModel(MarianConfig.from_pretrained(config)).requires_grad_(False)
    pack = partial(pack_linear, precision=fastest_precision(models.device, allow_int8=False))
    other = NeuralTranslator("marian", convert_marian(model, pack), t5._vocabulary, EXACT)
    for streams, count in ((1, 10), (16, len(sentences))):
        batches: list[Sequence[Query]] = []
        t5.submit = lambda queries, asked=batches: (
            asked.append(queries) or NeuralTranslator.submit(t5, queries)
        )
        spoken = sentences[:count]
        scripts = [Script(models.engine.open(Settings()), word_by_word(s), None) for s in spoken]
        list(play(models.engine, scripts, streams))
        start = perf_counter()
        for queries in batches:
            other.submit(queries)
        seconds = (perf_counter() - start) / sum(map(len, spoken))
        print(f"Marian, {streams} streams: {1000 * seconds:.0f} ms a word")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="with some sentences of 66 words")
    parser.add_argument("--translator", default="google/flan-t5-base")
    parser.add_argument("--marian", type=Path, help="a folder with a Marian model's config.json")
    arguments = parser.parse_args()
    sentences = [line.split() for path in arguments.texts for line in read_lines(path)]
    operations = count_operations()
    models = Interpreter(arguments.translator)
    list(models.translate("Das ist ein Satz zum Aufwärmen."))
    memory(models, sentences)
    whole = (s for s in sentences if len(s) > 65 and not any(w[-1] in ".?!:;" for w in s[:65]))
    by_position(models, list(whole)[:6])
    throughput(models, sentences[::40][:48], operations)
    if arguments.marian:
        marian(models, sentences[::40][:32], arguments.marian)


if __name__ == "__main__":
    main()
