"""The output folder. Until a run is complete, it holds only the journal."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from simtrans.errors import SimtransError
from simtrans.evaluation.instances import write_log
from simtrans.evaluation.scores import Result, Scores

SUMMARIES = ("scores.json", "report.html", "curves.svg", "reward.svg")
_LOGS = ("instances.log", "config.yaml")


class OutputFolder:
    """Refuses at once a folder that holds a result, and replaces one only with a whole new one."""

    def __init__(self, path: Path, overwrite: bool, *, with_logs: bool = True) -> None:
        self.path = path
        self.journal = path / "unfinished"
        self._patterns = list(SUMMARIES)
        if with_logs:
            self._patterns += [*_LOGS, *(f"settings/*/{name}" for name in _LOGS)]
        if (earlier := self._earlier_files()) and not overwrite:
            raise SimtransError(f"{earlier[0]} exists; choose another --output or pass --overwrite")
        path.mkdir(parents=True, exist_ok=True)

    def save(self, scores: Scores, pages: dict[str, str], logs: Sequence[Result] = ()) -> None:
        _remove(self._earlier_files(), self.path)
        if logs:
            write_log(logs[0].instances, self.path)
        if len(logs) > 1:
            for result in logs:
                write_log(result.instances, self.path / "settings" / result.name.replace(" ", "-"))
        for name, text in (pages | {"scores.json": json.dumps(scores, indent=2) + "\n"}).items():
            (self.path / name).write_text(text, encoding="utf-8")
        if logs:
            # A translator's name does not show that its code changed, so a new run starts afresh.
            _remove(list(self.journal.glob("*.jsonl")), self.path)

    def _earlier_files(self) -> list[Path]:
        return [file for pattern in self._patterns for file in self.path.glob(pattern)]


def _remove(files: Sequence[Path], root: Path) -> None:
    """Remove the files, and the folders below the root that this leaves empty."""
    for file in files:
        file.unlink()
        for folder in file.relative_to(root).parents[:-1]:
            with suppress(OSError):
                (root / folder).rmdir()
