"""The files of propeller and airfoil tools that are not plain tables, rewritten as CSV line for line."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hapagent.errors import Refusal

#: How many numbers QPROP has on each line: blades, four lines of the airfoil, factors and offsets.
_QPROP_COUNTS = "[12]22[34]233"


def plain_table(path: Path, text: str) -> str:
    """An APC or QPROP blade, or Tecplot's points. Any other text comes back as it is."""
    if re.search(r"(?ims)^ *VARIABLES *=.*^ *ZONE.*POINT", text[:2000]):
        text = re.sub(r"(?im)^ *VARIABLES *=(.*)", lambda line: line[1].replace(",", " "), text)
        return re.sub(r"(?im)^ *(TITLE|ZONE)\b.*", lambda line: "# " + line[0].replace('"', " "), text)
    lines = text.split("\n")
    try:
        stations = dict(_apc(lines, text)) or dict(_qprop(lines))
    except (ValueError, IndexError, ZeroDivisionError):
        raise Refusal(f"{path} is an APC or QPROP blade, but cut short or altered. Save it anew.") from None
    rows = (",".join(f"{value:.8f}" for value in stations.get(line, ())) for line in range(1, len(lines)))
    return "\n".join(["r/R,c/R,beta", *rows]) if stations else text


def _apc(lines: list[str], text: str) -> Iterator[tuple[int, tuple[float, ...]]]:
    """APC's geometry (.PE0): a table in inches, which the line of the tip's radius ends."""
    if header := re.search(r"(?m)^ *STATION +CHORD +PITCH +PITCH.* TWIST.*", text):
        start, twist = text.count("\n", 0, header.start()) + 1, header[0].split().index("TWIST")
        end = [line.split()[:1] for line in lines].index(["RADIUS:"], start)
        rows = {i: [*map(float, lines[i].split())] for i in range(start, end) if re.match(r" *\d", lines[i])}
        if {len(row) for row in rows.values()} != {len(header[0].split())}:
            raise ValueError
        tip = max(float(lines[end].split()[1]), *(row[0] for row in rows.values()))  # its radius is rounded
        yield from ((line, (row[0] / tip, row[1] / tip, row[twist])) for line, row in rows.items())


def _qprop(lines: list[str]) -> Iterator[tuple[int, tuple[float, ...]]]:
    """QPROP's propeller file. The tip is the radius beside the count of blades, or else the last station."""
    words = {i: re.split("[!#]", line)[0].replace(",", " ").split() for i, line in enumerate(lines)}
    filled = [line for line in words if words[line]][1:]  # the first is a name
    counts = "".join(str(len(words[line])) for line in filled[:7])
    if re.fullmatch(_QPROP_COUNTS, counts) and words[filled[0]][0].isdecimal():
        factors, offsets, *rows = (np.array(words[line][:3], dtype=float) for line in filled[5:])
        stations = (np.array(rows).reshape(len(rows), 3) * factors + offsets).tolist()
        stated = [float(radius) * factors[0] + offsets[0] for radius in words[filled[0]][1:]]
        tip = float(max(stated or [station[0] for station in stations]))
        for line, (radius, chord, twist) in zip(filled[7:], stations, strict=True):
            yield line, (radius / tip, chord / tip, twist)
