"""What the learned policy loses against batch, as a share of a fixed policy's loss at equal LAAL.

Each argument is an `instances.log` of `simtrans eval`, on the same sentences.
"""

import argparse
from pathlib import Path

import numpy as np
from lost_meaning import read_log

from simtrans.evaluation.measures import Array, measure
from simtrans.evaluation.scores import bootstrap_counts

METRICS = ("LAAL", "BLEU", "chrF")


def draws(path: Path) -> Array:
    """[metrics, the whole sample and then each resample]"""
    instances = read_log(path)
    counts, measures = bootstrap_counts(len(instances)), measure(instances, None)
    return np.array([measures[name].resample(counts) for name in METRICS])


def at_lag(curve: list[Array], lag: Array) -> Array:
    """On the line through the two settings around that lag, or else the nearest two."""
    curve = sorted(curve, key=lambda point: point[0, 0])
    after = min(max(sum(point[0, 0] < lag[0] for point in curve), 1), len(curve) - 1)
    low, high = curve[after - 1], curve[after]
    point: Array = low + (high - low) * (lag - low[0]) / (high[0] - low[0])
    return point


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batch", type=Path)
    parser.add_argument("--learned", nargs="+", type=Path, required=True)
    parser.add_argument("--fixed", nargs="+", type=Path, required=True, help="at least two")
    arguments = parser.parse_args()
    batch, fixed = draws(arguments.batch), list(map(draws, arguments.fixed))
    for path in arguments.learned:
        learned = draws(path)
        rival = at_lag(fixed, learned[0])
        print(f"{path}: LAAL {learned[0, 0]:.2f}")
        for at, name in enumerate(METRICS[1:], 1):
            share = (batch[at] - learned[at]) / (batch[at] - rival[at])
            low, high = np.percentile(share[1:], [2.5, 97.5])
            scores = f"{learned[at, 0]:.2f} against {rival[at, 0]:.2f}"
            print(f"  {name} {scores}, share {share[0]:.2f} ({low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
