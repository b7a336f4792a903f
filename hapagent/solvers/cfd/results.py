"""What OpenFOAM wrote into a case."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.cfd.mesh import WEDGE_SHARE

_SAVED_FIELDS = ("U", "p", "k", "omega", "nut", "phi")
_EQUATIONS = ("Ux", "Uy", "p", "k", "omega")  # Uz is round-off in a wedge, so its residual means nothing


@dataclass(frozen=True)
class History:
    """residuals: by equation. loads: such as drag or thrust, by name. One entry an iteration."""

    iterations: FloatArray
    residuals: dict[str, FloatArray]
    loads: dict[str, FloatArray]


def saves(folder: Path) -> dict[int, bool]:
    """Each saved iteration, and whether it is whole. A run that is killed while it saves leaves a part."""
    found = [path for path in folder.iterdir() if path.name.isdecimal() and path.name != "0"]
    return {int(path.name): all(_is_whole(path / name) for name in _SAVED_FIELDS) for path in found}


def last_save(folder: Path) -> int:
    return max((iteration for iteration, whole in saves(folder).items() if whole), default=0)


def read_history(folder: Path, iteration: int) -> History:
    """Residuals and the whole hull's drag [N], up to an iteration."""
    residuals = _monitor(folder, "residuals", "solverInfo", [f"{e}_initial" for e in _EQUATIONS], iteration)
    forces = _monitor(folder, "forces", "force", ["total_x"], iteration)
    iterations = sorted(residuals.keys() & forces.keys())
    by_equation = dict(zip(_EQUATIONS, np.array([residuals[i] for i in iterations]).T, strict=True))
    drag = np.array([forces[i][0] for i in iterations]) / WEDGE_SHARE
    return History(np.array(iterations, dtype=float), by_equation, {"drag": drag})


def read_friction(folder: Path, iteration: int) -> float:
    """The part of the hull's drag [N] that is skin friction."""
    return _monitor(folder, "forces", "force", ["viscous_x"], iteration)[iteration][0] / WEDGE_SHARE


def read_y_plus(folder: Path, iteration: int) -> float:
    """The mean over the wall's faces."""
    return _monitor(folder, "yPlus", "yPlus", ["average"], iteration)[iteration][0]


def read_field(folder: Path, iteration: int, name: str) -> FloatArray:
    """A saved field, shape (cells, components)."""
    text = (folder / str(iteration) / name).read_text(errors="replace")
    match = re.search(r"internalField\s+nonuniform\s+List<\w+>\s*(\d+)\s*\((.*?)\)\s*;", text, re.DOTALL)
    if not match:
        raise ValueError(f"{iteration}/{name} is not a field saved as text")
    return np.array(re.sub("[()]", "", match[2]).split(), dtype=float).reshape(int(match[1]), -1)


def _is_whole(file: Path) -> bool:
    return file.is_file() and file.read_bytes().rstrip().endswith(b"* //")


def _monitor(folder: Path, monitor: str, stem: str, columns: list[str], last: int) -> dict[int, list[float]]:
    """Columns of a function object's output, by iteration. Each resumed run starts a file of its own."""
    rows = {}
    files = (folder / "postProcessing" / monitor).glob(f"*/{stem}*.dat")
    for file in sorted(files, key=lambda file: (int(file.parent.name), file.name)):
        header: list[str] = []
        text = re.sub("[()]", " ", file.read_text())  # older versions put vectors in brackets
        for line in text.split("\n")[:-1]:  # what follows the last line end may be cut short
            if line.startswith("#"):
                header = line[1:].split()
            elif (cells := line.split()) and int(cells[0]) <= last:
                rows[int(cells[0])] = [float(cells[header.index(column)]) for column in columns]
    if last not in rows:
        raise ValueError(f"postProcessing/{monitor} has no record of iteration {last}")
    return rows
