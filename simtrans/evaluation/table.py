"""The scores as a table, for the terminal and the report."""

from tabulate import tabulate

from simtrans.evaluation.scores import Scores

_HEADINGS = {
    "BLEU": "BLEU",
    "chrF": "chrF",
    "LBLEU": "LBLEU",
    "LBLEU_running": "running",
    "AL": "AL",
    "LAAL": "LAAL",
    "StreamLAAL_seconds": "seconds",
    "DAL": "DAL",
    "AP": "AP",
    "ATD": "ATD",
    "YAAL": "YAAL",
    "stall": "stall",
    "longest_stall": "longest",
    "ms_per_word": "ms/word",
}


def headings(scores: Scores) -> dict[str, str]:
    """The metrics that any system has, with their column titles."""
    systems = scores["systems"]
    titles = _HEADINGS | ({"LAAL": "StreamLAAL"} if "StreamLAAL" in systems[0] else {})
    return {
        name: title
        for name, title in titles.items()
        if any(system.get(name) is not None for system in systems)
    }


def as_text(scores: Scores) -> str:
    columns, systems = headings(scores), scores["systems"]
    rows = [[system["name"], *map(system.get, columns)] for system in systems]
    lines = [tabulate(rows, ["", *columns.values()], floatfmt=".2f", missingval="-"), ""]
    for pair in scores["comparisons"][: len(systems) - 1]:
        changes = [
            "{} {:+.2f} [{:+.2f}, {:+.2f}]".format(name, each["difference"], *each["interval"])
            for name in ("BLEU", "LAAL")
            if (each := pair.get(name)) and each["interval"]
        ]
        lines.append(f"{pair['system']} against {pair['baseline']}: {', '.join(changes)}")
    lines += [f"{system['name']}: {system['signature']}" for system in systems]
    return "\n".join([*lines, f"BLEU: {systems[0]['BLEU_signature']}"])
