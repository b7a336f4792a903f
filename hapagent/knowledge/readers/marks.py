"""What stands beside a number and is no part of it: a note's mark, a picture, a tab."""

import re
from collections import Counter

from hapagent.knowledge.readers.notation import CELL_BREAK, UNKNOWN

PICTURE = "\ufdd8"  # a non-character: a picture, which is a figure if it stands alone and else a gap

_LEADING_FIGURE = re.compile(rf"^\s*{PICTURE}[\s{PICTURE}]*(?=[A-Z][a-z]{{2}})")
_BETWEEN_NUMBERS = re.compile(rf"(?<=\d)(?= *[\t{CELL_BREAK}]\s*\d{{3}}(?!\d))")
_SCRIPT = re.compile(r"\^(?:\{([^{}]*)\}|(\d+|[a-z]|[*†‡])(?!\w|\.\d))")
_NOTE = re.compile(r"(?:\| )?\^(?:\{(\d\d?|[a-z])\)?\}|(\d\d?|[a-z]) ) ?[A-Z][A-Za-z ]")
_NEVER_A_POWER = re.compile(r"\[[\d,;\s-]+\]|\d+(?:, ?\d+)*\)|[*†‡§¶]+")
_UNLIKELY_POWER = re.compile(r"[1a-d]|\d+(?:[,-] ?\d+)+")
_VALUE = re.compile(
    r"(?<![\w.^{×·*])(?<![×·*x] )(?P<number>\d(?:[\d.,]*\d)?)(?P<unit>%| [A-Za-zμ°%/]{1,6})?$"
)


def mark(label: str) -> str:
    """A footnote or citation mark, which is never a digit nor a power."""
    return "^[" + ",".join(re.findall(r"[^\[\]()^,\s]+", label)) + "]"


def with_gaps(text: str) -> str:
    """Pictures as gaps, and a semicolon where a tab or a break would pass for a thousands separator."""
    text = _LEADING_FIGURE.sub("", text)
    return _BETWEEN_NUMBERS.sub(";", text).replace(PICTURE, UNKNOWN)


def with_marks(blocks: list[str]) -> list[str]:
    """A page's blocks, with each superscript on a number or a unit that is a note's mark written as one."""
    labels = {note[1] or note[2] for block in blocks if (note := _NOTE.match(block))}
    scripts = (found for block in (blocks if labels else []) for found in _SCRIPT.finditer(block, 3))
    uses = Counter(label for found in scripts for label in (found[1] or found[2] or "").split(","))

    def spell(found: re.Match[str]) -> str:
        label, before = found[1] or found[2] or "", found.string[max(found.start() - 16, 0) : found.start()]
        value = _VALUE.search(before)
        if not value or found.string.startswith("/_", found.end()):  # or the top of a fraction
            return found[0]
        takes_powers = not value["unit"] and value["number"] in ("2", "10")
        is_large = value["unit"] or re.match(r"[2-9]\d|\d{3}", value["number"])  # 3^15 is a power
        is_unlikely = _UNLIKELY_POWER.fullmatch(label) or (is_large and re.fullmatch(r"[5-9]|\d\d+", label))
        is_noted = label in labels and (uses[label] == 1 or not (takes_powers or value["unit"]))
        is_mark = _NEVER_A_POWER.fullmatch(label) or is_noted or (is_unlikely and not takes_powers)
        return mark(label) if is_mark else found[0]

    return [_SCRIPT.sub(spell, block) if "^" in block else block for block in blocks]
