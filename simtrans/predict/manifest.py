"""The layout of a KenLM predictor's folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from simtrans.errors import SimtransError

FORMAT_VERSION = 2
MANIFEST_FILE = "manifest.json"
NEXT_WORD_FILE = "next-word.arpa"
SUCCESSORS_FILE = "successors.tsv"
VERBS_FOLDER = "verbs"
RETRAIN_HINT = "build one with `simtrans train predictor --kenlm`"


def verb_model_path(folder: Path, rank: int) -> Path:
    # Numbered, because file systems disagree about umlauts.
    return folder / VERBS_FOLDER / f"{rank:03}.arpa"


@dataclass(frozen=True)
class Manifest:
    sentences: int
    verb_counts: dict[str, int]
    """The clauses that each verb ended in training, commonest first."""
    subordinators: list[str]
    verb_symbols: list[str]
    next_word_symbols: list[str]

    def write(self, folder: Path) -> None:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        text = json.dumps(fields, ensure_ascii=False, indent=0)
        (folder / MANIFEST_FILE).write_text(text + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST_FILE
        if not path.is_file():
            raise SimtransError(f"{folder} holds no predictor (no {path.name}); {RETRAIN_HINT}")
        try:
            fields = json.loads(path.read_text("utf-8"))
            version = fields.pop("format_version")
            if version != FORMAT_VERSION:
                raise SimtransError(
                    f"the predictor in {folder} has format version {version}, but this release "
                    f"reads version {FORMAT_VERSION}; {RETRAIN_HINT}"
                )
            return cls(**fields)
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise SimtransError(f"{path} is not a predictor's manifest; {RETRAIN_HINT}") from error
