"""Where each number of a model's comes from: the user's words, a quote, a result, or arithmetic on those."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hapagent.agent.llm.amounts import KINDS, Amount, find_amounts, kinds_of
from hapagent.agent.llm.arithmetic import Value, calculate
from hapagent.agent.llm.quoting import QUOTE, Quote, find_in
from hapagent.errors import Refusal
from hapagent.knowledge.document import Document
from hapagent.parameters.given import Change, Given, read_given
from hapagent.parameters.numbers import plain_signs
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.table import Source, Table
from hapagent.parameters.units import COUNT, FRACTION, RATIO, Kind
from hapagent.studies.result_keys import split_key

RESULT = re.compile(r"\b(r\d+)\.([a-z]\w*)(?:\[(\d+)\])?")
LONGEST_EXPRESSION = 1000  # characters

#: Words of a question that stand for a number.
_IMPLIED = {
    r"radius|diameter|round.trip|two.way|both|average|mean": "2",
    r"(?:an|one|per|each|every) hour|hourly": "1 h",
    r"(?:a|one|per|each|every|whole|full|all) day|daily": "1 day",
    r"week(?:ly)?": "7 days",
    r"(?:a|one|per|each|every|whole|full|all) year|annual(?:ly)?": "365 days",
    r"overhead|zenith|nadir|(?:directly|straight|right) (?:above|below|beneath|under\w*|down|up)": "90°",
}
_NOTHING = r"\b(?:no|zero|without|off|ignor\w+|neglect\w*|equator|sea.level|horizon|still air|calm)\b"


class Unsourced(Refusal):
    """A number that only the model vouches for."""


@dataclass
class Basis:
    """What a value rests on. spans: where in the user's words. results: their names."""

    spans: set[int] = field(default_factory=set)
    results: set[str] = field(default_factory=set)
    quotes: list[Source] = field(default_factory=list)

    def add(self, other: "Basis") -> None:
        self.spans |= other.spans
        self.results |= other.results
        self.quotes += [quote for quote in other.quotes if quote not in self.quotes]


class Origins:
    """All that a model may take a number from. Each check adds what it relied on to a `Basis`.

    lines: the user's, the question last
    documents: those that tools have shown
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self.words = plain_signs("\n".join(lines))
        self.amounts = find_amounts(self.words)
        self.documents: dict[str, Document] = {}
        self._question_starts = len(self.words) - len(plain_signs(lines[-1]))
        self._results: dict[str, dict[str, tuple[str, Any]]] = {}
        self._bases: dict[str, Basis] = {}
        implied = [
            text for words, text in _IMPLIED.items() if re.search(rf"\b(?:{words})\b", self.words, re.I)
        ]
        self._implied = [
            Amount(each.number, each.unit, -1) for text in implied for each in find_amounts(text)
        ]

    def add_result(self, table: Table, results: Mapping[str, Any], basis: Basis) -> str:
        """Returns its name. results: by key; a column of a sweep is an array."""
        name = f"r{len(self._results) + 1}"
        keyed = {row.parameter.key: row.value for row in table} | dict(results)
        self._results[name] = {
            spelling: (key, value)
            for key, value in keyed.items()
            for spelling in (split_key(key)[0].replace(" ", "_"), key)
        }
        self._bases[name] = Basis(set(basis.spans), {name, *basis.results}, list(basis.quotes))
        return name

    def use(self, result: str, basis: Basis) -> None:
        if result not in self._bases:
            raise Refusal(f"There is no result {result}.")
        basis.add(self._bases[result])

    def result(self, reference: re.Match[str], basis: Basis) -> tuple[str, Value]:
        """The key and the value that a match of `RESULT` names."""
        result, name, index = reference.groups()
        self.use(result, basis)
        key, value = self._results[result].get(name, (name, None))
        if np.ndim(value) == 1:
            if index is None or int(index) >= len(value):
                raise Refusal(f"{result}.{name} is a list. Choose a point, from {result}.{name}[0].")
            value = value[int(index)]
        if not isinstance(value, int | float | np.number | np.bool_) or not math.isfinite(value):
            raise Refusal(f"{result} has no number named {name}.")
        return key, Value.of(float(value), split_key(key)[1])

    def quote(self, written: str, basis: Basis) -> Quote:
        quote = find_in(self.documents, written)
        basis.add(Basis(quotes=[quote.source]))
        return quote

    def quoted_value(self, written: str, basis: Basis, kind: Kind | None = None) -> tuple[Value, Source]:
        """The one value within the quoted words. It is read in its sentence, so it cannot be clipped."""
        quote = self.quote(written, basis)
        text = quote.source.quote
        start, end = (len(plain_signs(text[:offset])) for offset in (quote.start, quote.end))
        inside = [each for each in find_amounts(plain_signs(text)) if start <= each.start < end]
        kinds = [(each, kind or _kind(each)) for each in inside]
        values = [Value.of(number, own) for each, own in kinds if (number := each.value(own)) is not None]
        if len(values) != 1 or math.isnan(values[0].number):
            raise Refusal(f"[[{written[:60]}]] must hold exactly one value, with its unit.")
        return values[0], Source(quote.source.file, quote.source.page, text[quote.start : quote.end])

    def given(self, parameter: Parameter, text: str, basis: Basis) -> Given:
        """Read a value as a flag would hold it, or an expression. Raises `Unsourced`."""
        if is_expression(text):
            value = self.expression(text, basis)
            if not value.fits(parameter.kind):
                raise Refusal(f"{parameter.name}: '{text}' is no {parameter.kind.name}.")
            return value.number
        given, written = read_given(parameter, text), find_amounts(plain_signs(text))
        if not written:
            raise Unsourced(f"{parameter.name}: '{text}' is not in the question.")
        for start in (each.start for each in self.amounts if written[0].unit and len(written) > 1):
            if re.match(
                rf"{re.escape(plain_signs(text))}(?![\w.,]?\d|\w)", self.words[start:]
            ):  # as "46 ft 6 in"
                basis.spans |= {start + each.start for each in written}
                return given
        for amount in written[:2] if ":" in text else written:  # a range's step is free
            if isinstance(given, Change):
                self._require_factor(given.factor, text, basis)
            else:
                kind = FRACTION if amount.unit == "%" else parameter.kind
                self._require(kind.to_si(amount.number, amount.unit), kind, text, basis)
        return given

    def expression(self, text: str, basis: Basis) -> Value:
        operands: dict[str, Value] = {}
        own = Basis()

        def named(value: Value) -> str:
            name = "_" * (len(operands) + 1)
            operands[name] = value
            return f" {name} "

        if len(text) > LONGEST_EXPRESSION:
            raise Refusal("That expression is too long.")
        plain = QUOTE.sub(lambda match: named(self.quoted_value(match[1], own)[0]), text)
        plain = RESULT.sub(lambda match: named(self.result(match, own)[1]), plain)
        plain = plain_signs(plain).replace("×", "*").replace("·", "*")
        for amount in reversed(find_amounts(plain)):
            before, after = plain[: amount.start], plain[amount.end :]
            if not before.rstrip().endswith("**"):
                is_minus = plain[amount.start] == "-" and before.rstrip().endswith(("_", ")"))
                literal = Amount(abs(amount.number) if is_minus else amount.number, amount.unit)
                value = self._literal(Amount(literal.number) if amount.shares_unit else literal, own)
                plain = before + "-" * is_minus + named(value) + after
        try:
            value = calculate(plain.replace("^", "**"), operands)
        except Refusal as refusal:
            raise Refusal(f"'{text}' cannot be calculated: {refusal}.") from None
        if own == Basis():
            raise Unsourced(f"'{text}' rests on nothing that the user gave.")
        basis.add(own)
        return value

    def require_words(self, text: str, basis: Basis) -> None:
        """A place, a date or a file must be one that the user named. "Dec" counts as "December"."""
        for word in re.findall(r"[^\W\d]+|\d+", text):
            pattern = rf"(?<!\d){word}(?!\d)" if word.isdigit() else rf"\b{word[:3]}"
            if not (matches := list(re.finditer(pattern, self.words, re.IGNORECASE))):
                raise Refusal(f"'{text}' is not in the question. Copy the user's own words.")
            basis.spans |= {match.start() for match in matches}

    def unused(self, basis: Basis) -> list[str]:
        """The question's numbers that are not in `basis`. The 5 of "5G" and a lone "one" are none."""
        return [
            self.words[each.start : each.end]
            for each in self.amounts
            if each.start >= self._question_starts
            and each.start not in basis.spans
            and (each.unit or not re.match(r"(?i)one\b|\d+[a-z]", self.words[each.start :]))
        ]

    def _literal(self, amount: Amount, basis: Basis) -> Value:
        kind, text = _kind(amount), f"{amount.number:g} {amount.unit}".strip()
        if (unit := kind.find_unit(amount.unit or "1")) and unit.offset:
            raise Refusal(f"'{text}' cannot be part of a sum or a product.")
        value = kind.to_si(amount.number, amount.unit)
        if amount.unit:
            self._require(value, FRACTION if amount.unit == "%" else kind, text, basis)
        elif value != 1 and not self._matches(value, COUNT, basis):
            self._require_factor(value, text, basis)
        return Value.of(value, kind)

    def _require(self, value: float, kind: Kind, text: str, basis: Basis) -> None:
        is_nothing = value == 0 and re.search(_NOTHING, self.words, re.IGNORECASE)
        if not self._matches(value, kind, basis) and not is_nothing:
            raise Unsourced(f"'{text}' is not in the question.")

    def _require_factor(self, factor: float, text: str, basis: Basis) -> None:
        """A "10% longer" allows 0.1, 1.1 and 0.9, and "half" allows 2."""
        if not any(
            self._matches(each, FRACTION, basis) for each in (factor, abs(factor - 1), 1 / (factor or 1))
        ):
            raise Unsourced(f"'{text}' is not in the question.")

    def _matches(self, value: float, kind: Kind, basis: Basis) -> bool:
        found = [each for each in self.amounts if each.equals(value, kind)]
        found = found or [each for each in self._implied if each.equals(value, kind)]
        basis.spans |= {each.start for each in found}
        return bool(found)


def is_expression(text: str) -> bool:
    """Whether it is more than a flag's value. The slash of `m/s` and the sign of `-3 dB` are no operators."""
    plain = plain_signs(text)
    return bool(RESULT.search(plain) or QUOTE.search(plain) or re.search(r"\S ?[*(]| [-+/] |/ ?\d", plain))


def _kind(amount: Amount) -> Kind:
    """Of a unit that several kinds have, such as N or Hz, the commonest."""
    return min(kinds_of(amount.unit), key=KINDS.index) if amount.unit else RATIO
