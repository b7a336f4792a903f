"""Phrases that the studies' answers share."""

from collections.abc import Sequence

from hapagent.parameters.numbers import format_number
from hapagent.parameters.places import AT_PLACE
from hapagent.parameters.table import Table
from hapagent.parameters.units import LENGTH


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].rstrip()}."


def listed(words: Sequence[str], joint: str = "and") -> str:
    """`a, b and c`"""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def craft(table: Table) -> str:
    return "aircraft" if "wing_area" in table else "ship"


def altitude_text(altitude: float) -> str:
    return LENGTH.format(altitude, 4)


def latitude_text(table: Table) -> str:
    """`38° N`, with its place's name, or whether it was assumed."""
    row = table.row("latitude")
    side = "" if row.value == 0 else " N" if row.value > 0 else " S"
    text = f"{format_number(abs(row.value), 4)}°{side}"
    if row.note.startswith(AT_PLACE):
        return f"{row.note.removeprefix(AT_PLACE)} ({text})"
    return text + " (assumed)" * (row.origin == "assumed")
