"""Numbers that change a quantity and do not state it: "10% longer", "twice the range", "up by 3 dB"."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from hapagent.agent.questions.quantities import kinds_of
from hapagent.agent.questions.tokens import COMMA, Text
from hapagent.errors import Refusal, UsageError
from hapagent.parameters.numbers import parse_number
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import COUNT, GAIN, POWER, YES_NO


@dataclass(frozen=True)
class Shift:
    """A factor, or else a step in a unit. words: the places of those that make it a change"""

    words: frozenset[int]
    factor: float | None = None
    step: float = 0
    unit: str = ""

    def suits(self, parameter: Parameter) -> bool:
        if self.factor is not None:
            return parameter.kind is not YES_NO
        kinds = [kind.name for kind in kinds_of(self.unit)] if self.unit else [COUNT.name]
        return parameter.kind.name in kinds or (GAIN.name in kinds and parameter.kind.name == POWER.name)

    def factor_for(self, parameter: Parameter, base: float | None) -> float:
        """base: the value before the change, if the user gave one"""
        if self.factor is not None:
            return self.factor
        if self.unit and GAIN in kinds_of(self.unit):
            return 10 ** (self.step / 10)
        if not base:
            raise Refusal(
                f"To change the {parameter.label} by so much, give its value before the change too."
            )
        return 1 + (parameter.kind.to_si(self.step, self.unit) - parameter.kind.to_si(0, self.unit)) / base


def shift_at(text: Text, at: int) -> Shift | None:
    tokens, quantity = text.tokens, text.tokens[at].quantity
    assert quantity
    unit, number = quantity.units[0] if quantity.units else "", None
    with suppress(UsageError):
        number = parse_number(quantity.text.removesuffix(unit))
    if number is None:
        return None
    start = next((i + 1 for i in range(at - 1, -1, -1) if tokens[i].gap >= COMMA or tokens[i].quantity), 0)
    before = [i for i in range(start, at) if not tokens[i].among("links") or tokens[i].stem in ("of", "is")]
    verbs = [i for i in before if tokens[i].among("rising", "falling")]
    times = at + 1 < len(tokens) and tokens[at + 1].text == "times" and not unit
    after = [
        i for i in range(at + 1 + times, min(at + 2 + times, len(tokens))) if tokens[i].among("more", "less")
    ]
    said = tokens[before[-1]].stem if before else ""
    if after:
        words = after
    elif verbs and (
        said == "by"
        or times
        or verbs[-1] == before[-1]
        or (unit == "%" and said not in ("to", "at", "of", "from", "is"))
    ):
        words = verbs[-1:]
    elif times or said == "another" or (unit == "%" and tokens[at].text[0] in "+-"):
        words = []
    else:
        return None
    sign = -1 if any(tokens[i].among("less", "falling") for i in words) else 1
    if times:
        return Shift(frozenset([*words, at + 1]), number**sign if number > 1 else number)
    if unit.lower() in ("%", "percent", "per cent"):
        return Shift(frozenset(words), 1 + sign * number / 100)
    return Shift(frozenset(words), None, sign * number, unit)


def difference_asked(text: Text) -> str:
    """How far two cases lie apart, if that is asked: as a "difference", a "factor" or in "percent"."""
    words = [token.stem for token in text.tokens]
    if words[:1] == ["extra"]:
        return "difference"
    for at, (one, other) in enumerate(pairwise(words)):
        clause = next((i for i in range(at + 1, len(words)) if text.tokens[i].gap >= COMMA), len(words))
        rest = Text(tuple(token for token in text.tokens[at + 2 : clause]))
        if one == "what" and other in ("factor", "percent", "percentag"):
            return other[:7]
        if (one, other) in (("how", "much"), ("how", "many")):
            if rest.tokens[:1] and rest.tokens[0].stem == "tim":
                return "factor"
            moves = (
                rest.tokens and rest.tokens[0].among("joining") and rest.has("rising", "falling", "comparing")
            )
            if words[at - 1 : at] == ["by"] or Text(rest.tokens[:2]).has("more", "less") or moves:
                return "percent" if "percent" in words[at:clause] else "difference"
    return (
        "difference"
        if "differenc" in words
        or words[-2:] == ["sav", "?"]
        or "saving" in (token.text for token in text.tokens)
        else ""
    )
