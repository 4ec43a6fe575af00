"""Keeps the results of a long job as they come, so that an interrupted run goes on from there."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter
from tqdm import tqdm


def journaled[Result](
    folder: Path,
    title: str,
    identity: object,
    count: int,
    result_type: type[Result],
    compute: Callable[[Sequence[int]], Iterable[tuple[int, Result]]],
) -> list[Result]:
    """Give results 0 to `count`; `compute` is asked for those that the folder lacks.

    The `repr` of `identity` names the job, so that another job's results are never taken.
    """
    folder.mkdir(parents=True, exist_ok=True)
    digest = sha256(repr(identity).encode()).hexdigest()[:16]
    adapter: TypeAdapter[tuple[int, Result]] = TypeAdapter(tuple[int, result_type])  # type: ignore[valid-type]
    with (folder / f"{title.split()[0]}-{digest}.jsonl").open("a+b") as file:
        file.seek(0)
        lines = [line for line in file if line.endswith(b"\n")]
        file.truncate(sum(map(len, lines)))
        results = dict(map(adapter.validate_json, lines))
        missing = [index for index in range(count) if index not in results]
        progress = tqdm(compute(missing), title, count, initial=len(results), unit="sentence")
        for index, result in progress:
            results[index] = result
            file.write(adapter.dump_json((index, result)) + b"\n")
            file.flush()
    return [results[index] for index in range(count)]
