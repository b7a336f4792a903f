"""Statements read with the catalogue's vocabulary: which parameter, if any, each value is tied to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import accumulate, islice
from typing import Literal

from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence.cells import table_statements
from hapagent.knowledge.evidence.designs import Designs
from hapagent.knowledge.evidence.idioms import idioms, subject_of
from hapagent.knowledge.evidence.names import (
    WORDINGS,
    Naming,
    could_name,
    has_head_word,
    is_plausible,
    is_symbol,
    may_qualify,
    names_a_measure,
    namings,
    parse_phrase,
    qualifiers,
    stem,
    symbol_key,
)
from hapagent.knowledge.evidence.notation import looks_grouped, other_reading, regular_notation
from hapagent.knowledge.evidence.prose import prose_statements
from hapagent.knowledge.evidence.quantities import Quantity, kinds_of, plain
from hapagent.knowledge.evidence.sections import Sections
from hapagent.knowledge.evidence.statement import Label, Statement
from hapagent.knowledge.evidence.symbols import Symbols
from hapagent.parameters.catalogue import CATALOGUE

#: What ties a value: a name, an idiom, a defined or a customary symbol, or only the words around it.
Tie = Literal["name", "idiom", "definition", "custom", "context"]

TOPIC_SPACING = 20_000  # characters; a document on a topic mentions it at least this often
SUBJECT_SPACING = 4_000  # characters; and its main subject this often

_HIGH_PLATFORM = re.compile(r"hap(?<!\whap)s{0,2}\b|airship|high.altitude p|stratospheric (?:pl|bal|air|uav)")
_BLOCK = re.compile(r"(?P<table>^\|[^\n]*(?:\n\|[^\n]*)*)|[^\n]+", re.MULTILINE)
_LEAD_IN = re.compile(r"^(# .*|(?:Table|TABLE).{3,90}(?=\s*\Z)|.{3,40}:)$", re.MULTILINE)
_ABBREVIATION = re.compile(r"\b[A-Z][A-Za-z]{0,3}[A-Z]s\b")
_FIGURES = re.compile(r"[-– ]*([0-9]+[.,][0-9]{3})(?![0-9]|[.,][0-9]| ?[x×*·] ?10|[eE][-+0-9]| [0-9]{3})")
_SCALED_CAPTION = re.compile(r"\bin (?:thousands|millions)\b")
_SCALED_NOTE = re.compile(  # among the notes under a table
    r"(?:\n+[^\n]{1,200}){0,3}?\n+ *(?:[*†‡§^\[•-]|[a-d][.)]? |Notes?\b|All |Values )[^\n]{0,80}"
    r"(?:\b[Ii]n (?:thousands|millions)|[x×] ?(?:10\^|1,?000)|['’]000)"
)
_LOST_POWER = re.compile("10[2-9]")
_TYPESET = (".pdf", ".tex", ".docx", ".html", ".htm")


@dataclass(frozen=True, slots=True)
class Reading:
    """A value tied to a parameter.

    page: its index
    block: the span of its paragraph or table
    subject: whose it is by its sentence or heading, if its name does not say
    other_value: what else the same figures may mean, as 1.200 may be 1.2 or 1200
    design: the revision or alternative that it is for, such as "Rev B", if the document has several
    set_aside: that design is not the document's current or chosen one
    """

    naming: Naming
    value: float
    tie: Tie
    label: Label
    statement: Statement
    page: int
    block: tuple[int, int]
    subject: str
    other_value: float | None = None
    design: str = ""
    set_aside: bool = False

    @property
    def name(self) -> str:
        return self.naming.parameter.name


class Reader:
    """Reads any part of one document in the light of the whole."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.texts, self._decimal_marks = regular_notation([plain(page.text) for page in document.pages])
        self._offsets = [0, *accumulate(len(text) + 1 for text in self.texts)]
        whole = "\n".join(self.texts)
        self._symbols, self._designs, self._lower = Symbols(whole), Designs(whole), whole.lower()
        self._blocks = [list(_BLOCK.finditer(text)) for text in self.texts]
        self.sections = Sections(self.texts)
        self._topics: dict[str, bool] = {}

    def blocks(self, page: int) -> list[re.Match[str]]:
        """The paragraphs and tables of a page."""
        return self._blocks[page]

    def statements(self, block: re.Match[str]) -> tuple[Statement, ...]:
        """The statements in a block. Recent blocks are cached, since the gate reads the same ones often."""
        return _statements(block.string, *block.span(), bool(block["table"]))

    def read(self, statement: Statement, page: int, block: tuple[int, int]) -> Reading | None:
        """Tie a statement to a parameter. Of two ways to read its figures, a lone plausible one is taken."""
        quantity = statement.quantity
        factor = self._other_factor(statement, page)
        first = self._read(statement, page, block)
        if factor == 1:
            return first
        other = replace(
            statement, quantity=replace(quantity, number=float(f"{quantity.number * factor:.15g}"))
        )
        both = (first, self._read(other, page, block))
        plausible = [each for each in both if each and is_plausible(each.name, each.value)]
        if len(plausible) == 2:
            low, high = plausible[0].naming.parameter.usual or plausible[0].naming.parameter.possible
            if self.is_clear(statement, page) and low <= plausible[0].value <= high:
                return first
            return replace(plausible[0], other_value=plausible[1].value)
        return plausible[0] if plausible else first

    def is_clear(self, statement: Statement, page: int) -> bool:
        """Whether its figures can be read in only one way."""
        quantity = statement.quantity
        figures = _FIGURES.match(self.texts[page], quantity.start)
        is_grouped = figures and self._decimal_marks == "" and looks_grouped(figures[1], quantity.unit)
        is_plain = self._other_factor(statement, page) == 1 or (is_grouped and not statement.other_factor)
        return bool(is_plain) and not self._may_be_flattened(self.texts[page], quantity)

    def in_its_design(self, reading: Reading) -> Reading:
        """The reading with its design. Where none is chosen, a design's value is one of several."""
        if not self._designs.standing:
            return reading
        page, statement = reading.page, reading.statement
        heading = f"{self.lead_in(reading)} {self.sections.at(page, reading.block[0]).title}"
        design, standing = self._designs.of(statement, self.texts[page], reading.block[0], heading)
        if design and statement.doubt in ("", "list", "change"):
            is_list = standing == "open" or (statement.doubt == "list" and reading.label.form != "table")
            statement = replace(statement, doubt="list" if is_list else "")
        return replace(reading, statement=statement, design=design, set_aside=standing == "other")

    def _other_factor(self, statement: Statement, page: int) -> float:
        figures = _FIGURES.match(self.texts[page], statement.quantity.start)
        return statement.other_factor or (other_reading(figures[1], self._decimal_marks) if figures else 1)

    def _read(self, statement: Statement, page: int, block: tuple[int, int]) -> Reading | None:
        quantity, text = statement.quantity, self.texts[page]
        if (quantity.unit and not kinds_of(quantity.unit)) or self._may_be_flattened(text, quantity):
            return None
        for naming, tie, label in self._ties(statement, page):
            if (value := _value(naming, quantity)) is None:
                continue
            heading = self._heading(page, block)
            if label.form == "table" and not quantity.unit and _SCALED_CAPTION.search(heading):
                return None  # the caption does not say which rows it scales
            if label.form == "table" and _SCALED_NOTE.match(text, block[1]):
                return None
            subject = subject_of(naming, label, statement, text, heading)
            words = qualifiers(naming.parameter.name)
            if subject in words.other_owners:
                naming = replace(naming, fit="other")
            elif naming.loose and label.holder and stem(label.holder) not in words.understood:
                naming = replace(naming, fit="other" if naming.fit == "other" else "qualified")
            return self.in_its_design(Reading(naming, value, tie, label, statement, page, block, subject))
        return None

    def is_on_topic(self, name: str) -> bool:
        topic, needed = WORDINGS[name].topic, 1 + len(self._lower) // TOPIC_SPACING
        if topic not in self._topics:
            self._topics[topic] = len(list(islice(re.finditer(topic, self._lower), needed))) == needed
        return self._topics[topic]

    @cached_property
    def is_about_a_high_platform(self) -> bool:
        """Whether it names a HAP or an airship often, and not just in a list of what else flies."""
        is_often = len(_HIGH_PLATFORM.findall(self._lower)) >= 2 + len(self._lower) // SUBJECT_SPACING
        return is_often or bool(re.search(r"\bhaps?\b", self._lower[:200]))

    def lead_in(self, reading: Reading) -> str:
        """The heading or line that a table row or list item stands under; "" for running text."""
        return self._heading(reading.page, reading.block) if reading.label.form == "table" else ""

    def _heading(self, page: int, block: tuple[int, int]) -> str:
        """What a block stands under: the line that leads into its list or table, or else a title."""
        leads = _LEAD_IN.findall(self.texts[page], max(0, block[0] - 300), block[0])
        return leads[-1] if leads else self.sections.at(page, block[0]).title

    def _may_be_flattened(self, text: str, quantity: Quantity) -> bool:
        """Whether a bare number in plain text may have lost its superscript, as 105 for 10^5."""
        typeset = self.document.file.lower().endswith(_TYPESET)
        return not typeset and bool(_LOST_POWER.fullmatch(text, quantity.start, quantity.end))

    def _ties(self, statement: Statement, page: int) -> Iterator[tuple[Naming, Tie, Label]]:
        for label in statement.labels:
            found = self._namings(label.text)
            yield from (
                (each, "name", label) for each in found if each.fit != "qualified" or not label.pieced
            )
        if statement.symbol and any(names_a_measure(label.text) for label in statement.labels[:1]):
            yield from _borne_out(statement.labels[0], statement.symbol, statement.quantity)
        elif statement.symbol and not _counts_other_things(statement):
            position = self._offsets[page] + statement.quantity.start
            yield from self._symbol_ties(statement.symbol, statement, position)
        yield from ((naming, "idiom", label) for naming, label in idioms(statement, self.texts[page]))

    def _namings(self, phrase: str) -> tuple[Naming, ...]:
        if (found := namings(phrase)) or not (short := _ABBREVIATION.search(phrase)):
            return found
        return namings(phrase.replace(short[0], self._symbols.spelled_out(short[0]) or short[0]))

    def _symbol_ties(
        self, symbol: Label, statement: Statement, position: int
    ) -> Iterator[tuple[Naming, Tie, Label]]:
        """Tie a symbol by its nearest fitting definition or, without one, by its customary meaning."""
        quantity = statement.quantity
        if symbol.form == "table" and any(parse_phrase(label.text).heads for label in statement.labels):
            return  # the row's own name says more than its symbol's use elsewhere
        if symbol.form != "table" and not quantity.unit and quantity.number in (0, 1):
            return
        custom = _customary(symbol.text, quantity)
        for definition in sorted(self._symbols.definitions(symbol.text), key=lambda d: d.distance(position)):
            phrase = f"{definition.phrase} ({symbol.text})"
            if meant := [n for n in self._namings(phrase) if _is_plausible(n, quantity)]:
                yield meant[0], "definition", symbol
                return
            if definition.explicit and could_name(definition.phrase, quantity):
                return
        # Many a symbol is 1.3; few but one are 1.225.
        is_telling = (
            quantity.unit or abs(quantity.number) >= 10 or round(quantity.number, 1) != quantity.number
        )
        if custom and (is_telling or custom.parameter.kind.unit == "1"):
            yield custom, "custom", symbol


@lru_cache(maxsize=16)
def _statements(text: str, start: int, end: int, is_table: bool) -> tuple[Statement, ...]:
    return tuple((table_statements if is_table else prose_statements)(text, start, end))


def _counts_other_things(statement: Statement) -> bool:
    """Whether a noun after the value names something else, as in "N = 3600 time slots"."""
    after = [
        label.text.partition(" (")[0] for label in statement.labels if label.end > statement.quantity.end
    ]
    return any(name.islower() and name.endswith("s") and not has_head_word(name) for name in after)


def _borne_out(label: Label, symbol: Label, quantity: Quantity) -> Iterator[tuple[Naming, Tie, Label]]:
    """Accept a loose name with unknown words if its symbol is the customary one: "relay speed v_max"."""
    custom = _customary(symbol.text, quantity) if symbol_key(symbol.text)[1:] and quantity.unit else None
    phrase = parse_phrase(label.text)
    named = {each.parameter.name for head in phrase.heads for each in namings(head)}
    if custom and custom.parameter.name in named and may_qualify(custom, phrase):
        yield replace(custom, fit="qualified", words=phrase.words), "name", label


def _value(naming: Naming, quantity: Quantity) -> float | None:
    """The SI value, or None if the unit does not fit. Under a loose name it must also be plausible."""
    value = quantity.value(naming.parameter.kind)
    if not quantity.unit and (bare := WORDINGS[naming.parameter.name].unmistakable):
        value = quantity.number if bare[0] <= quantity.number <= bare[1] else None
    if value is None or (naming.in_decibels and not quantity.unit.lower().startswith("db")):
        return None
    if naming.reciprocal:
        return 1 / value if value else None
    return value if not naming.loose or is_plausible(naming.parameter.name, value) else None


def _is_plausible(naming: Naming, quantity: Quantity) -> bool:
    return _value(replace(naming, loose=True), quantity) is not None


def _customary(symbol: str, quantity: Quantity) -> Naming | None:
    if "vertical" in parse_phrase(symbol).words:
        return None
    key = symbol_key(symbol)
    fitting = {
        naming.parameter.name: naming
        for pattern, naming in _customs()
        if pattern.fullmatch(key) and _value(naming, quantity) is not None
    }
    return replace(*fitting.values(), words=parse_phrase(symbol).words) if len(fitting) == 1 else None


@cache
def _customs() -> list[tuple[re.Pattern[str], Naming]]:
    """The customary symbols as patterns. A lone letter counts only if its unit is specific, as Hz for B."""
    customs = []
    for name, wording in WORDINGS.items():
        parameter, in_decibels = CATALOGUE[name], wording.in_decibels.split("|")
        for symbol in (*parameter.symbols, *wording.symbols.split(), *filter(is_symbol, in_decibels)):
            key = re.escape(symbol_key(symbol)).replace(r"\*", ".{1,6}")
            if len(key) > 1 or parameter.kind.unit not in ("1", "m", "dB"):
                naming = Naming(parameter, "exact", loose=True, in_decibels=symbol in in_decibels)
                any_case = len(key) > 1 and key != "V0"  # v_0 is a rotor's induced velocity
                customs.append((re.compile(key, re.IGNORECASE if any_case else 0), naming))
    return customs
