"""No file that a run writes may be one that it reads."""

import os
from collections.abc import Iterable
from pathlib import Path

from hapagent.errors import UsageError
from hapagent.studies.study import Options, Study


def refuse_overwrites(study: Study, options: Options, others: Iterable[Path] = ()) -> None:
    """others: what the run reads beside the study's own files"""

    def paths(kind: str) -> list[Path]:
        given = (options.get(option.name) for option in study.options if option.type == kind)
        return [Path(path).expanduser() for path in given if path]

    inputs = [*paths("file"), *others]
    for output in paths("output"):
        refuse_overwrite(output, inputs)


def refuse_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if any(_is_same(output, given) for given in inputs):
        raise UsageError(
            f"{output} is in use by this run too, and would be overwritten. Choose another name."
        )


def _is_same(path: Path, other: Path) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return os.path.abspath(path) == os.path.abspath(other)
