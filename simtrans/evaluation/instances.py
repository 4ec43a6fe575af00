"""instances.log: one JSON object a sentence, as SimulEval writes and reads it."""

import json
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, FiniteFloat, ValidationError, model_validator

from simtrans.errors import SimtransError
from simtrans.textfiles import read_lines

# SimulEval cannot compute ATD from delays like 3.0, so whole numbers stay whole.
Number = int | FiniteFloat


class Timing(BaseModel):
    """A sentence's delays once more, in seconds from its start."""

    delays: list[FiniteFloat]
    duration: FiniteFloat


class Instance(BaseModel):
    index: int
    prediction: str
    delays: list[Number]
    reference: str | None = None
    source: str | list[Any] = ""
    """SimulEval describes audio by a list."""
    source_length: Annotated[Number, Field(ge=0)]
    other_references: list[str] = []
    document: str | None = None
    """Set if the sentence was cut from a talk. Its delays may then lie outside the sentence."""
    previous_delay: Number = 0
    """When the talk's word before this sentence was written."""
    seconds: Timing | None = None

    @model_validator(mode="after")
    def _check_delays(self) -> Self:
        if any(later < earlier for earlier, later in pairwise(self.delays)):
            raise ValueError("delays must not fall")
        if len(self.delays) != len(self.prediction.split()):
            raise ValueError(f"{len(self.prediction.split())} words have {len(self.delays)} delays")
        return self

    @property
    def references(self) -> list[str]:
        return [self.reference or "", *self.other_references]

    @property
    def reference_length(self) -> int:
        """As SimulEval and OmniSTEval count it."""
        return len(self.references[0].split(" "))

    @property
    def counts_words(self) -> bool:
        """Whether delays are in source words, as against the milliseconds of a speech system."""
        return isinstance(self.source, str) and len(self.source.split()) == self.source_length


def write_log(instances: Iterable[Instance], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "instances.log").open("w", encoding="utf-8") as file:
        for instance in instances:
            count = len(instance.delays)
            # For text, SimulEval's own `elapsed` is zero as well.
            derived = {
                "source": instance.source,
                "elapsed": [0] * count,
                "prediction_length": count,
            }
            print(json.dumps(instance.model_dump(exclude_defaults=True) | derived), file=file)
    (folder / "config.yaml").write_text("source_type: text\ntarget_type: text\n")


def read_log(path: Path) -> list[Instance]:
    """Give the instances in the order of their indices."""
    instances: dict[int, Instance] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            instance = Instance.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = ": ".join(map(str, [*fault["loc"][:1], fault["msg"]]))
            raise SimtransError(f"{path}, line {number}: {cause}") from error
        if instances.setdefault(instance.index, instance) is not instance:
            raise SimtransError(f"{path}, line {number}: index {instance.index} comes twice")
    if not instances:
        raise SimtransError(f"{path} has no instances")
    return [instances[index] for index in sorted(instances)]
