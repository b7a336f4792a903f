"""A model's reply, with every number filled in by code and every claim beside its quote."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from hapagent.agent.answer import Answer
from hapagent.agent.llm.amounts import KINDS, Amount, find_amounts, kinds_of, unit_at
from hapagent.agent.llm.arithmetic import Value
from hapagent.agent.llm.origins import RESULT, Basis, Origins, is_expression
from hapagent.agent.llm.quoting import QUOTE
from hapagent.errors import Refusal
from hapagent.parameters.numbers import format_number, plain_signs
from hapagent.parameters.table import Source
from hapagent.parameters.units import RATIO, SUFFIXES, YES_NO

DIGITS = 4
LONGEST_REPLY = 8000  # characters

_SLOT = re.compile(rf"(?<![_^])\{{((?:{QUOTE.pattern}|[^{{}}])+)\}}|{QUOTE.pattern}", re.DOTALL)
_MARK = "\ue000"  # stands for a slot while the words around it are checked
_SENTENCE = re.compile(rf"(?<!\bal\.)(?<!\bFig\.)(?<=[.!?]) +(?=[A-Z])|(?<=[.!?] {_MARK}) +(?=[A-Z])|\n+")
_GLUED = re.compile(r"[\w^]|[.,]\d")
_SCRIPT = re.compile(r"(?<=[^\W\d]|[|)])[_^]\{?[0-3]\}?(?![\w.]\d)(?!\d)")  # as in V_0 and |b|^2


@dataclass(frozen=True)
class Written:
    """asked: the key and value of each number that was filled in. basis: all that the text rests on.

    dismissed: the numbers of the question that the model calls irrelevant
    """

    text: str
    asked: tuple[tuple[str, float], ...]
    basis: Basis
    dismissed: str = ""


def write(template: str, origins: Origins, answers: Mapping[str, Answer], cited: list[Source]) -> Written:
    """Fill in `{r1.drag}`, `{arithmetic}`, `{r1}`, `{r1.equations}` and `[[quotes]]`, or refuse the text.

    cited: the quotes that have their numbers already
    """
    if len(template) > LONGEST_REPLY or _MARK in template:
        raise Refusal("That reply is too long.")
    slots, basis = _SLOT.finditer(template), Basis(quotes=list(cited))
    skeleton, asked = _SLOT.sub(_MARK, template).strip(), list[tuple[str, float]]()
    fillings: list[str] = []
    for sentence in filter(None, _SENTENCE.split(skeleton)):
        own, pieces = Basis(), sentence.split(_MARK)
        for after, slot in zip(pieces[1:], slots, strict=False):
            if slot[3]:
                source = origins.quote(slot[3], own).source
                basis.add(own)
                fillings.append(f"[{basis.quotes.index(source) + 1}]")
            elif (whole := re.fullmatch(r"(r\d+)(\.equations)?", slot[1])) and whole[1] in answers:
                origins.use(whole[1], own)
                answer = answers[whole[1]]
                fillings.append(
                    "; ".join(answer.equations) if whole[2] else answer.outcome.headline.rstrip(".")
                )
                asked += [] if whole[2] else answer.asked
            else:
                if re.search(r"(?:[\w}-]|[\d}\s][.,])$", template[: slot.start()]) or _GLUED.match(after):
                    raise Refusal(f"Put a space on each side of {slot[0]}.")
                text, number = _number(slot[1].strip(), after, origins, answers, own)
                fillings.append(text)
                asked += number
        if not (own.results or own.quotes or own.spans or re.fullmatch(r"(?i)(yes|no)\W*", sentence)):
            raise Refusal(f"'{sentence[:60]}' rests on nothing. Give it a result or a quote, or drop it.")
        require_sourced(sentence, origins, own.quotes)
        basis.add(own)
    if not fillings:
        raise Refusal("The reply holds no result and no quote.")
    filled = iter(fillings)
    return Written(re.sub(_MARK, lambda _: next(filled), skeleton), tuple(dict.fromkeys(asked)), basis)


def require_sourced(text: str, origins: Origins, quotes: list[Source]) -> None:
    """A number that the model types must be the question's, or that of a quote in the same sentence."""
    if re.search(r"\[\d+\]", text):
        raise Refusal("Cite a paper by its exact words, as [[words]].")
    quoted = [plain_signs(quote.quote) for quote in quotes]
    known = [*origins.amounts, *(amount for each in quoted for amount in find_amounts(each))]
    for file in origins.documents:
        text = text.replace(file, " ")
    text = plain_signs(text)
    rest = text
    for amount in find_amounts(text):
        written = text[amount.start : amount.end]
        if not any(_same(amount, other) for other in known) and written.lower() != "one":
            raise Refusal(f"You typed '{written}' yourself. Write it as {{r1.NAME}}, or quote it.")
        rest = rest[: amount.start] + " " * len(written) + rest[amount.end :]
    names = " ".join([origins.words, *quoted, "Q3E 3GPP"]).lower()
    for word in re.findall(r"\w+", _SCRIPT.sub(" ", rest)):
        if any(map(str.isnumeric, word)) and not re.search(rf"\b{word.lower()}\b", names):
            raise Refusal(f"You typed '{word}' yourself. Leave it out.")


def _same(typed: Amount, known: Amount) -> bool:
    if not typed.unit:
        return typed.number == known.number and (not known.unit or known.shares_unit)
    return bool(known.unit) and any(known.equals(typed.value(kind), kind) for kind in kinds_of(typed.unit))


def _number(
    expression: str, after: str, origins: Origins, answers: Mapping[str, Answer], basis: Basis
) -> tuple[str, list[tuple[str, float]]]:
    """The text of a slot, in the unit that follows it if one does; and its entry in `asked`."""
    if reference := RESULT.fullmatch(expression):
        key, value = origins.result(reference, basis)
        table = answers[reference[1]].table if reference[1] in answers else ()
        origin = next((row.origin for row in table if row.parameter.key == key), None)
        is_found = reference[1] in answers and key in dict(answers[reference[1]].asked)
    else:
        value, is_found = origins.expression(expression, basis), False
        origin = None if is_expression(expression) else "user"
        key = "value" + SUFFIXES.get((value.kind or RATIO).unit, "")
    text = _shown(value, unit_at(plain_signs(after), 0)[0], bool(reference))
    if origin in ("assumed", "reference"):
        return f"{'an assumed' if origin == 'assumed' else 'the reference'} {text}", []
    return text, [] if origin in ("user", "document") and not is_found else [(key, value.number)]


def _shown(value: Value, spelling: str, is_absolute: bool) -> str:
    kind = value.kind or RATIO
    if not spelling:
        return ("yes" if value.number else "no") if kind is YES_NO else kind.format(value.number, DIGITS)
    fitting = [each for each in (kind, *KINDS) if value.fits(each) and each in kinds_of(spelling)]
    unit = fitting[0].find_unit(spelling) if fitting else None
    if not unit or (unit.decibel and value.number <= 0) or (unit.offset and not is_absolute):
        raise Refusal(f"A {kind.name} cannot be given in {spelling}. Code adds the unit: leave it out.")
    return format_number(unit.from_si(value.number), DIGITS)
