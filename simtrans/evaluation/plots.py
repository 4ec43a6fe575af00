"""The figures, as SVG."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from io import StringIO

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simtrans.evaluation.scores import Scores

# A policy has the same colour in every figure. These stay apart for the colour-blind.
_COLOURS = {
    "learned": "#0072B2",
    "batch": "#555555",
    "monotone": "#D55E00",
    "wait-k": "#E69F00",
    "local-agreement": "#CC79A7",
    "hold-n": "#56B4E9",
    "oracle": "#009E73",
}
_STYLE = rc_context(
    {
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": "#e8e8e8",
        "legend.frameon": False,
        # Names come from the user's files, and a $ in one is no formula.
        "text.parse_math": False,
        "svg.hashsalt": "simtrans",
    }
)


@_STYLE
def plot_curves(systems: Sequence[Scores], unit: str) -> str:
    """BLEU against lag, one line for each policy, with 95% intervals."""
    labels = {"LAAL": f"LAAL ({unit})", "DAL": f"DAL ({unit})"}
    if "StreamLAAL" in systems[0]:
        labels["LAAL"] = f"StreamLAAL ({unit})"
    if "StreamLAAL_seconds" in systems[0]:
        labels["StreamLAAL_seconds"] = "StreamLAAL (seconds, with compute)"
    policies: dict[str, list[Scores]] = defaultdict(list)
    for system in sorted(systems, key=lambda system: system["lag"] or 0):
        policies[system["policy"] or system["name"]].append(system)
    figure = Figure((10, 4.2), layout="constrained")
    panels = figure.subplots(1, len(labels), sharey=True)
    for panel, (metric, label) in zip(panels, labels.items(), strict=True):
        for number, (policy, points) in enumerate(policies.items()):
            colour = _COLOURS.get(policy, f"C{number}")
            if policy == "batch" and len(policies) > 1:
                # Its lag is so long that, as a point, it would squeeze the others together.
                panel.axhline(points[0]["BLEU"], color=colour, linestyle="--", label=policy)
            else:
                _draw_curve(panel, policy, colour, points, metric)
        panel.set_xlabel(label)
    panels[0].set_ylabel("BLEU")
    return _finish(figure)


def _draw_curve(panel: Axes, name: str, colour: str, points: Sequence[Scores], metric: str) -> None:
    points = [point for point in points if point.get(metric) is not None]
    lags, bleus = [point[metric] for point in points], [point["BLEU"] for point in points]
    panel.plot(lags, bleus, "o-", color=colour, label=name)
    for point, lag, bleu in zip(points, lags, bleus, strict=True):
        panel.plot([lag, lag], point["intervals"]["BLEU"], color=colour, alpha=0.3)
        panel.plot(point["intervals"][metric], [bleu, bleu], color=colour, alpha=0.3)
        if point["lag"] is not None:
            text = f"{point['lag']:g}"
            panel.annotate(text, (lag, bleu), (5, -11), textcoords="offset points", color=colour)


@_STYLE
def plot_rewards(rewards: Mapping[str, Sequence[Sequence[float]]]) -> str:
    """The mean reward along the sentence, given each sentence's reward after each word."""
    percents = np.arange(101)
    figure = Figure((10, 4.2), layout="constrained")
    current, earned = figure.subplots(1, 2)
    for number, (name, sentences) in enumerate(rewards.items()):
        colour = _COLOURS.get(name.partition(" ")[0], f"C{number}")
        steps = [np.array([0, *along]) for along in sentences]
        sums = [np.cumsum(each) / (len(each) - 1) for each in steps]
        for panel, curves in ((current, steps), (earned, sums)):
            mean = np.mean([each[percents * (len(each) - 1) // 100] for each in curves], axis=0)
            panel.plot(percents, mean, color=colour, label=name)
            panel.set_xlabel("% of the sentence read")
    current.set_ylabel("BLEU of the output so far")
    earned.set_ylabel("reward earned: sum of BLEU ÷ source length")
    return _finish(figure)


def _finish(figure: Figure) -> str:
    lines, names = figure.axes[0].get_legend_handles_labels()
    figure.legend(lines, names, loc="outside upper center", ncols=min(len(names), 6))
    svg = StringIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()
