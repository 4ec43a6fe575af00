"""report.html, which needs no other file and no network, and the figures beside it."""

import gzip
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from math import isnan

from jinja2 import Environment, PackageLoader

from simtrans.evaluation.plots import plot_curves, plot_rewards
from simtrans.evaluation.scores import RESAMPLED, Scored, Scores
from simtrans.evaluation.table import headings


def make_pages(
    systems: Sequence[Scored], scores: Scores, rewards: Mapping[str, Sequence[Sequence[float]]]
) -> dict[str, str]:
    """Give the text of each file by its name."""
    in_words = all(each.counts_words for system in systems for each in system.result.instances)
    unit = "source words" if in_words else "the log's unit"
    figures = {"curves.svg": plot_curves(scores["systems"], unit)}
    if rewards:
        figures["reward.svg"] = plot_rewards(rewards)
    texts = [[each.source, each.references] for each in systems[0].result.instances]
    columns = headings(scores)
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    page = environment.get_template("report.html").render(
        scores=scores,
        unit=unit,
        columns=columns,
        compared=[name for name in RESAMPLED if name in columns],
        figures={name: b64encode(svg.encode()).decode() for name, svg in figures.items()},
        rewards=rewards,
        texts=_pack(texts),
        outputs=[_pack(_outputs(system)) for system in systems] if in_words else [],
    )
    return figures | {"report.html": page}


def _outputs(system: Scored) -> list[dict[str, object]]:
    def value(metric: str, at: int) -> float | None:
        if metric not in system.measures or isnan(x := system.measures[metric].of_sentence(at)):
            return None
        return round(x, 1)

    decisions = system.result.decisions
    return [
        {
            "words": instance.prediction,
            "delays": instance.delays,
            "bleu": value("sentence_BLEU", at),
            "lag": value("LAAL", at),
            "stall": value("stall", at),
            "decisions": decisions[at] if decisions else [],
        }
        for at, instance in enumerate(system.result.instances)
    ]


def _pack(data: object) -> str:
    """A fraction of the size, and base64 holds nothing that a browser could take for markup."""
    text = json.dumps(data, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
