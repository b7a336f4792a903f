"""A run's options in the notes of its rows, for a file that holds only rows: `[run with --uplink]`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from hapagent.models import OPTIONS
from hapagent.models.relation import RELATIONS
from hapagent.parameters.options import Options
from hapagent.parameters.table import Table

_NOTE = re.compile(r" ?\[run with (--[^\]]*)\]$")
#: The options that describe the design and its setting, and not how one study computes.
LASTING = {"blade", "polar", *(option.name for by in RELATIONS for option in by.options if not option.sets)}


def notable(options: Options) -> Options:
    """The switches and single choices that were set. A date is left out, since it has a row of its own."""
    return {
        each.name: value
        for each in OPTIONS
        if each.type in ("switch", "text", "integer") and not each.sets
        if isinstance(value := options.get(each.name), str | int) and each.read(value) != each.read(None)
    }


def lasting(options: Options) -> dict[str, Any]:
    """Those that were set, and that hold in any other study too."""
    files = {name: value for name, value in options.items() if isinstance(value, Path)}
    return {name: value for name, value in {**notable(options), **files}.items() if name in LASTING}


def with_noted(table: Table, options: Options) -> Table:
    """On every row that has no note, so that deleting one loses nothing; failing those, on the first."""
    flags = " ".join(
        f"--{name.replace('_', '-')}" + f" {value}" * (value is not True)
        for name, value in notable(options).items()
    )
    rows = ([row for row in table if not row.note] or table.rows[:1]) if flags else ()
    return table.with_rows(replace(row, note=f"{row.note} [run with {flags}]".strip()) for row in rows)


def noted(layers: Iterable[Table]) -> Options:
    """The last layer's count most."""
    notes = (found[1] for layer in layers for row in layer if (found := _NOTE.search(row.note)))
    flags = (flag.strip().partition(" ") for note in notes for flag in note.split("--")[1:])
    return {name.replace("-", "_"): value or True for name, _, value in flags}


def without_noted(table: Table) -> Table:
    marked = (row for row in table if _NOTE.search(row.note))
    return table.with_rows(replace(row, note=_NOTE.sub("", row.note)) for row in marked)
