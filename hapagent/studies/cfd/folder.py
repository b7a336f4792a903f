"""A case's folder: what `cfd write` records beside OpenFOAM's files, and how far its run has come."""

import io
import json
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hapagent.errors import HapagentError
from hapagent.models.propeller.columns import uncited
from hapagent.outputs import Output, make_folder
from hapagent.parameters.files import read_table, table_data
from hapagent.parameters.table import Table
from hapagent.solvers.cfd.convergence import drift
from hapagent.solvers.cfd.grid import Points
from hapagent.solvers.cfd.results import History, last_save, read_history
from hapagent.studies.cfd.openfoam import LOG, iteration_limit, locked
from hapagent.validators.cfd import check_history
from hapagent.validators.check import Check

#: Residuals meet 1e-5 while the drag is still some 3% from its final value, so the drag itself must settle.
SETTLED_DRIFT = 0.002
_TABLE, _GRID = "parameters.json", "grid.npy"
_SETUP = (_TABLE, _GRID, "case.foam", "0", "constant", "system")


@dataclass(frozen=True)
class Case:
    """iteration: the last that is saved; 0 before the first run"""

    folder: Path
    table: Table
    iteration: int

    def grid(self) -> Points:
        with readable(self.folder):
            return np.load(self.folder / _GRID, allow_pickle=False)

    def history(self) -> History:
        with readable(self.folder):
            return read_history(self.folder, self.iteration)

    def converged(self, margin: float = 1) -> bool:
        """The residuals are within their target and the drag has settled, each by this factor to spare."""
        if not self.iteration:
            return False
        history = self.history()
        residual = max(values[-1] for values in history.residuals.values())
        moved = drift(history.iterations, history.loads["drag"])
        return bool(margin * residual <= self.table["residual_target"] and margin * moved <= SETTLED_DRIFT)

    def check_run(self) -> list[Check]:
        """A run that was cut short fails. One that reached its limit is judged by Table II alone."""
        resume = f"hapagent cfd run {self.folder}"
        if not self.converged() and self.iteration < iteration_limit(self.folder):
            state = f"stopped at iteration {self.iteration}" if self.iteration else "has not run"
            return [Check("the run has finished", "fail", f"{self.folder} {state}. Go on with: {resume}")]
        mend = f"Go on with '{resume} --max-iterations {2 * self.iteration}', or write a finer grid."
        return [
            replace(check, message=f"{self.folder}: {check.message} {mend}") if check.message else check
            for check in check_history(self.history(), self.table["residual_target"])
        ]


def case_files(folder: Path) -> list[Path]:
    """The files of a case that hapagent or OpenFOAM wrote. A user's other files in its folder are not."""
    parts = [*(folder / name for name in _SETUP), *_results(folder)]
    return [file for part in parts for file in (part, *part.rglob("*")) if file.is_file()]


def check_folder(folder: Path, force: bool, inputs: Sequence[Path]) -> None:
    """Raise unless a case may be written here: the folder is new or empty, or holds a case to replace."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not ((folder / _GRID).is_file() and (folder / "system").is_dir()):
        raise HapagentError(f"{folder} exists already, and is not a case. Choose another name.")
    if (folder / LOG).exists():
        if not force:
            raise HapagentError(f"{folder} has run. Choose another name, or drop its results with --force.")
        with locked(folder):  # refuses a case that is running
            pass
    for file in case_files(folder):
        Output(file, force, inputs).check()


def write_case(folder: Path, texts: Mapping[str, str], table: Table, grid: Points) -> None:
    """Write a case into a folder that passed `check_folder`. Its table comes last, and marks it as whole."""
    (folder / _TABLE).unlink(missing_ok=True)
    for result in _results(folder):
        shutil.rmtree(result) if result.is_dir() else result.unlink()
    points = io.BytesIO()
    np.save(points, grid, allow_pickle=False)
    record = json.dumps(table_data(Table(tuple(map(uncited, table)))), indent=2)
    files: dict[str, str | bytes] = {_GRID: points.getvalue(), **texts, _TABLE: record}
    for name, content in files.items():
        make_folder((folder / name).parent)
        Output(folder / name, force=True).write(content)


def open_case(folder: Path) -> Case:
    table = read_table(folder / _TABLE).table if (folder / _TABLE).is_file() else Table()
    if not {"airspeed", "grid_refinement", "residual_target"} <= table.values().keys():
        raise HapagentError(f"{folder} is not a case from 'hapagent cfd write': it lacks a whole {_TABLE}.")
    return Case(folder, table, last_save(folder))


def _results(folder: Path) -> list[Path]:
    """What a run leaves: its saves, its ranks' folders, its monitors and its log."""
    names = rf"[1-9]\d*|processor\d+|postProcessing|{re.escape(LOG)}"
    return [path for path in folder.glob("*") if re.fullmatch(names, path.name)]


@contextmanager
def readable(folder: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, IndexError, EOFError) as error:
        raise HapagentError(f"{folder} is damaged: {error}. Write and run the case again.") from None
