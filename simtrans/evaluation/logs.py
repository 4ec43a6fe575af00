"""Any system's instances.log, made ready for scoring."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from simtrans.errors import SimtransError
from simtrans.evaluation.corpus import read_parallel, single_spaced
from simtrans.evaluation.instances import Instance, read_log
from simtrans.evaluation.scores import Result


def load_results(paths: Sequence[Path], references: Sequence[Path]) -> list[Result]:
    """A path is a log or its folder. Reference files, if given, replace the logs' references."""
    results = [_load(path, references) for path in dict.fromkeys(paths)]
    first, *others = results
    for other in others:
        if len(other.instances) != len(first.instances):
            raise SimtransError(
                f"{first.name} has {len(first.instances)} instances but {other.name} has "
                f"{len(other.instances)}; logs are compared sentence by sentence"
            )
        for ours, theirs in zip(first.instances, other.instances, strict=True):
            if _task(ours) != _task(theirs):
                raise SimtransError(
                    f"{first.name} and {other.name} differ in the reference at index "
                    f"{ours.index}; logs are compared sentence by sentence"
                )
    return results


def _load(path: Path, references: Sequence[Path]) -> Result:
    log = path / "instances.log" if path.is_dir() else path
    instances = read_log(log)
    columns = [read_parallel(file, len(instances), log) for file in references]
    for instance, lines in zip(instances, zip(*columns, strict=True), strict=False):
        instance.reference, *instance.other_references = map(single_spaced, lines)
    for instance in instances:
        if instance.reference is None:
            raise SimtransError(f"{log} has no reference at {instance.index}; pass --reference")
        if len(instance.references) != len(instances[0].references):
            raise SimtransError(f"{log} has another number of references at {instance.index}")
    content = "\n".join(instance.model_dump_json() for instance in instances)
    return Result(str(path), instances, {"log": sha256(content.encode()).hexdigest()[:12]})


def _task(instance: Instance) -> tuple[int, list[str]]:
    return instance.index, list(map(single_spaced, instance.references))
