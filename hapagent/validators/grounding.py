"""Grounding: the quote is in its source, and there it ties this value and unit to this quantity."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence.finding import score_readings, settle_evidence
from hapagent.knowledge.evidence.names import WORDINGS, names_another_measure
from hapagent.knowledge.evidence.owners import other_owner
from hapagent.knowledge.evidence.quantities import NOTE_MARK, Quantity, find_quantities
from hapagent.knowledge.evidence.quotes import find_quote
from hapagent.knowledge.evidence.readings import Reader, Reading
from hapagent.knowledge.evidence.scoring import is_anothers
from hapagent.knowledge.evidence.settling import is_definite
from hapagent.knowledge.evidence.statement import Statement
from hapagent.parameters.table import AGREED, Row, Table
from hapagent.parameters.units import Kind
from hapagent.validators.check import Check
from hapagent.validators.whole_numbers import longer_number

ROUNDING = 0.005  # the most that rounding a converted value may move it

#: What a retyped quote need not have at its end: a closing bracket, a note mark or a tolerance.
_LEFT_OFF = re.compile(rf"[}})\]]|{NOTE_MARK.pattern}| ?± ?[\d.]+ ?[A-Za-z/%]*")


@dataclass(frozen=True, order=True)
class _Verdict:
    """The result for one place where the quote occurs. The lowest rank counts.

    rank: 0 passes, 1 needs approval, 2 and up are refusals, the most specific first
    is_unclear: code has nothing against the value, so an LLM's independent agreement serves as well
    """

    rank: int
    reason: str = ""
    is_unclear: bool = False


def check_grounding(row: Row, document: Document) -> Check:
    """Check that a row's quote is in the document and ties the row's value to its parameter.

    If the quote has the value but its meaning is unclear, the check fails until the user approves the row.
    """
    name, flag = f"{row.parameter.label} is grounded", row.parameter.flag
    verdict = min(_verdicts(row, _reader(document)), default=None)
    if verdict is None:
        return Check(name, "fail", f"{row}: {_missing(row, document)}, or set it with {flag}.")
    is_agreed = verdict.is_unclear and row.note.endswith(AGREED)
    if verdict.rank == 0 or is_agreed or (verdict.rank == 1 and row.approved):
        return Check(name, "pass")
    if verdict.rank == 1:
        advice = f"Approve it if it is right, or set it with {flag}."
        return Check(name, "fail", f"{row}: {verdict.reason}. {advice}", held=row.name)
    return Check(name, "fail", f"{row}: {verdict.reason}. Fix the row, or set it with {flag}.")


@lru_cache(maxsize=4)
def _reader(document: Document) -> Reader:
    return Reader(document)


@lru_cache(maxsize=4)
def _settled(reader: Reader) -> Table:
    return settle_evidence(reader, score_readings(reader)).table


def _missing(row: Row, document: Document) -> str:
    if row.source is None:
        return "it has no quote. Give its file, page and quote"
    for page in document.pages:
        if find_quote(page.text, row.source.quote):
            return f'the quote "{row.source.quote}" is on page {page.number}. Fix the page'
    return f'the quote "{row.source.quote}" is not in the document. Copy it word for word'


def _verdicts(row: Row, reader: Reader) -> Iterator[_Verdict]:
    for index, page in enumerate(reader.document.pages):
        if not row.source or row.source.page not in (None, page.number):
            continue
        for start, end in find_quote(page.text, row.source.quote):
            quote = f'the quote "{" ".join(page.text[start:end].split())}"'
            yield _Verdict(4, f"{quote} does not hold that value with a unit of {row.parameter.kind.name}")
            if tail := _LEFT_OFF.match(page.text, end):
                end = tail.end()
            for block in reader.blocks(index):
                if start < block.end() and block.start() < end:
                    yield from _judge(row, reader, index, block, range(start, end + 1), quote)


def _judge(
    row: Row, reader: Reader, page: int, block: re.Match[str], span: range, quote: str
) -> Iterator[_Verdict]:
    """Read the quote in its paragraph or table, so that clipping it cannot change a number or a name."""
    statements = [each for each in reader.statements(block) if _within(each.quantity, span)]
    subjects = {}  # what the figure at each offset is known to be
    read = {each.quantity.start for each in statements}  # these have their header's unit and scale
    for statement in statements:
        reading = reader.read(statement, page, block.span())
        if reading and reading.name == row.name and reading.naming.fit != "other":
            yield _judge_reading(row, reading, reader, quote)
        if subject := _subject(statement, reading, row):
            subjects[statement.quantity.start] = subject
    sentence = max(block.start(), block.string.rfind(". ", 0, span.start))
    bare = takewhile(
        lambda each: each.start < span.stop, find_quantities(block.string, sentence, block.end())
    )
    unread = (each for each in bare if each.start not in read)
    for quantity in (*unread, *(each.quantity for each in statements)):
        if not _within(quantity, span) or not _states(quantity.value(row.parameter.kind), row):
            continue
        if whole := longer_number(block.string, quantity.start, quantity.end):
            yield _Verdict(2, f'that value is only a part of "{whole}"')
        elif quantity.start in subjects:
            yield _Verdict(2, f"{quote} gives that figure for {subjects[quantity.start]}")
        elif _is_settled_here(row, reader, page, span):
            yield _Verdict(0)
        else:
            yield _Verdict(
                1, f"{quote} holds that value but does not clearly call it {row.parameter.label}", True
            )


def _is_settled_here(row: Row, reader: Reader, page: int, span: range) -> bool:
    """Whether the whole document, read by code, gives this very value from the words around it."""
    settled = _settled(reader)
    if not _states(settled.get(row.name), row) or not (source := settled.row(row.name).source):
        return False
    places = find_quote(reader.document.pages[page].text, source.quote)
    return any(start < span.stop and span.start < end for start, end in places)


def _judge_reading(row: Row, reading: Reading, reader: Reader, quote: str) -> _Verdict:
    quantity = reading.statement.quantity
    if not _states(reading.value, row) and not _states(reading.other_value, row):
        return _Verdict(3, f"{quote} gives {row.parameter.format(reading.value, 6)}")
    if whole := longer_number(reader.texts[reading.page], quantity.start, quantity.end):
        return _Verdict(2, f'that value is only a part of "{whole}"')
    if reading.other_value is not None:
        both = (row.parameter.format(value, 6) for value in (reading.value, reading.other_value))
        return _Verdict(1, f"{quote} may mean {' or '.join(both)}")
    owner = other_owner(reading, reader)
    if owner and (reader.is_about_a_high_platform or not _states(_settled(reader).get(row.name), row)):
        return _Verdict(1, f"{quote} gives that value for a {owner}")
    if reading.set_aside:
        return _Verdict(1, f"{quote} gives that value for {reading.design}")
    if reading.value > WORDINGS[row.name].offered_above:
        return _Verdict(1, f"{quote} seems to give a whole antenna's gain, not one element's")
    if is_anothers(reading, reader):
        return _Verdict(1, f"{quote} seems to report other work or a regulation")
    if not is_definite(reading):
        return _Verdict(1, f"{quote} gives that value as a limit or as one of several", True)
    return _Verdict(0)


def _subject(statement: Statement, reading: Reading | None, row: Row) -> str:
    if reading and reading.naming.fit != "other":
        return "one over it" if reading.name == row.name else f"the {reading.naming.parameter.label}"
    named = any(names_another_measure(label.text, row.parameter) for label in statement.labels[:1])
    return f"something other than the {row.parameter.label}" if reading or named else ""


def _within(quantity: Quantity, span: range) -> bool:
    return quantity.start in span and quantity.end in span


def _states(stated: float | None, row: Row) -> bool:
    """Whether the row's value is the stated one, allowing for rounding only where a unit was converted."""
    if stated is None or not math.isclose(stated, row.value, rel_tol=ROUNDING):
        return False
    return math.isclose(stated, row.value, rel_tol=1e-9) or _is_rounded(stated, row.value, row.parameter.kind)


def _is_rounded(stated: float, value: float, kind: Kind) -> bool:
    """Whether `value` is `stated` rounded after a conversion of units, as 6.31 W is for 38 dBm."""
    for unit in set(kind.spellings.values()):
        if unit.decibel and min(stated, value) <= 0:
            continue
        exact, given = unit.from_si(stated), unit.from_si(value)
        digits = _digits(given)
        if digits < 9 < _digits(exact) and f"{exact:.{digits}g}" == f"{given:.{digits}g}":
            return True
    return False


def _digits(number: float) -> int:
    return max(1, len(f"{abs(number):.11e}".split("e")[0].replace(".", "").rstrip("0")))
