"""Phrases that the studies' answers share."""

from collections.abc import Sequence

from hapagent.parameters.numbers import format_number
from hapagent.parameters.table import Table
from hapagent.parameters.units import LENGTH

#: Words that ask for the speed that a ship can hold.
HOW_FAST = (
    r"how fast|fastest|how (?:much|strong an?) (?:head)?wind"
    r"|(?:top|max(?:imum)?|highest|strongest|what|which) (?:(?:head)?winds?(?: speed)?|(?:air)?speed)"
    r"|what(?:'?s| is) the (?:cruise |flight )?(?:air)?speed"
)


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].rstrip()}."


def listed(words: Sequence[str], joint: str = "and") -> str:
    """`a, b and c`"""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def altitude_text(altitude: float) -> str:
    return LENGTH.format(altitude, 4)


def latitude_text(table: Table) -> str:
    """`38° N`, and whether that was assumed."""
    row = table.row("latitude")
    side = "" if row.value == 0 else " N" if row.value > 0 else " S"
    return f"{format_number(abs(row.value), 4)}°{side}{' (assumed)' * (row.origin == 'assumed')}"
