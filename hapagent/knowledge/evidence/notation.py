"""A document's signs, note marks and decimal marks in one notation. Every offset stays as it is."""

import re
from collections import Counter

from hapagent.knowledge.evidence.quantities import NOTE_MARK, kinds_of, unit_at
from hapagent.parameters.numbers import is_ambiguous

MAJORITY = 4  # a decimal mark is the document's if it is this many times as common as the other

_FIGURES = re.compile(r"[0-9](?<![\w.,^/{].)[0-9]*(?:[.,][0-9]+)+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])(?:[0-9]{3}\1)*[0-9]{3}(?:\1[0-9]{3}|(?!\1)[.,][0-9]+)")
_TWO_SYMBOLS = re.compile(r"[| ]\w(?:_\S+)?, ?\w(?:_\S+)? \| $")
#: Some typesetters and converters put a space after the decimal point: "2. 4 GHz".
_SPLIT_DECIMAL = re.compile(r"\. (?<=[0-9]\. )([0-9]{1,4})(?![0-9]|[.,][0-9])")
_WHOLE_PART = re.compile(r"(?:\b(?:is|are|was|of|at|to|be|about|and|with) |[=:|≈~] ?)-?[0-9]{1,3}$")


def regular_notation(texts: list[str]) -> tuple[list[str], str]:
    """Rewrite the `plain` pages of a document with decimal points, and give the marks that it really uses.

    The marks are ".", ",", both if it mixes them, or "" if no number shows.
    """
    texts = [_SPLIT_DECIMAL.sub(_joined, NOTE_MARK.sub(_quiet_mark, text)) for text in texts]
    votes = Counter(_decimal_mark(figures) for text in texts for figures in _FIGURES.finditer(text))
    marks = "".join(mark for mark, other in (".,", ",.") if votes[mark] * MAJORITY > votes[other])
    return ([_FIGURES.sub(_with_point, text) for text in texts] if marks == "," else texts), marks


def other_reading(figures: str, marks: str) -> float:
    """The factor between a number's two readings, if the document leaves them open; otherwise 1.

    figures: as `regular_notation` leaves them, such as "2,125" (so 0.001) or "1.200" (so 1000)
    """
    if not is_ambiguous(figures):
        return 1
    if "." in figures:
        return 1000 if len(marks) != 1 or figures.endswith("000") else 1
    return 1 if len(marks) == 1 or figures.endswith("000") else 0.001


def looks_grouped(figures: str, unit: str) -> bool:
    """Whether a comma likely groups thousands: decimals seldom end in 0, or count feet and pounds."""
    return "," in figures and (
        figures.endswith("0") or unit.lower().startswith(("ft", "feet", "lb", "pound"))
    )


def _quiet_mark(mark: re.Match[str]) -> str:
    """Blank a note mark at the end of a cell or sentence. Elsewhere make it `[0]`, which names pass over."""
    text, (start, end) = mark.string, mark.span()
    if text.endswith(".", 0, start) or re.match(r" ?\||\n|$", text[end : end + 2]):
        return " " * len(mark[0])
    return mark[0] if text[start - 1 : start].isdigit() else f" [{'0' * (len(mark[0]) - 3)}]"


def _joined(match: re.Match[str]) -> str:
    """Rewrite "is 2. 4 GHz" as "is 2.40 GHz". Sentences seldom end in a number and open with a value."""
    text = match.string
    follows_a_link = _WHOLE_PART.search(text, max(0, match.start() - 12), match.start())
    if not follows_a_link:
        return match[0]
    is_one = kinds_of(unit_at(text, match.end())[0]) or follows_a_link[0].endswith(" 0")
    return f".{match[1]}0" if is_one else match[0]


def _decimal_mark(figures: re.Match[str]) -> str:
    """The decimal mark that a number proves, or "". Section numbers and lists such as 1,2 prove nothing."""
    written, text = figures[0], figures.string
    if grouped := _GROUPED.fullmatch(written):
        is_proof = grouped[1] == "," or kinds_of(unit_at(text, figures.end())[0])  # not an IP address
        return ("." if grouped[1] == "," else ",") if is_proof else ""
    mark, *more = re.findall("[.,]", written)
    if more or is_ambiguous(written) or _is_a_pair(figures):
        return ""
    fills_a_cell = text.endswith("| ", 0, figures.start()) and text.startswith(" |", figures.end())
    is_a_value = re.match(r"0(?:\.|,[0-9]{2})", written) or kinds_of(unit_at(text, figures.end())[0])
    opens_its_row = text[max(0, figures.start() - 3) : figures.start()] in ("\n| ", "| ")
    return mark if is_a_value or (fills_a_cell and not opens_its_row) else ""


def _is_a_pair(figures: re.Match[str]) -> bool:
    """Whether a comma may part two values: in brackets, "[0,10]", or beside two symbols, "M, h | 7,3 km"."""
    text, (start, end) = figures.string, figures.span()
    in_brackets = text.endswith(("[", "("), 0, start) and text.startswith(("]", ")"), end)
    return "," in figures[0] and bool(in_brackets or _TWO_SYMBOLS.search(text, max(0, start - 24), start))


def _with_point(figures: re.Match[str]) -> str:
    written = figures[0]
    if is_ambiguous(written) or (written.count(",") == 1 and "." not in written and not _is_a_pair(figures)):
        return written.translate(str.maketrans(".,", ",."))
    return written
