"""Statements in running text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.labels import label_after, statement_before
from hapagent.knowledge.evidence.lists import listed_phrases, whole_names
from hapagent.knowledge.evidence.names import TERM, could_name, has_head_word, is_symbol, names_a_measure
from hapagent.knowledge.evidence.phrases import Token, take_links, take_symbol, tokens_before
from hapagent.knowledge.evidence.quantities import Quantity, kinds_of
from hapagent.knowledge.evidence.runs import Run, find_runs, sentences
from hapagent.knowledge.evidence.statement import Label, Statement

_CHAIN = re.compile(rf"= ?({TERM}) ?= ?$")
_SIDES = re.compile(
    r"\b(?P<x>([MN])_[xh]) ?= ?(?:(?P<across>\d{1,3})(?:,| and) )?"
    r"(?P<y>\2_[yv]) ?= ?(?P<down>\d{1,3})(?![\d^]|\.\d)"
)
_TUPLE = re.compile(rf"[(\[{{]((?:{TERM}, ?)+{TERM})[)\]}}] ?= ?[(\[{{]$")
_PLURAL_SUBJECT = re.compile(r"(\w+s) (?:(?:(?:of|for) [\w ]+ )?are |of \S+ ?= ?$)")
_FORMULA = re.compile(
    r" ?(?:[+*/^×·√<>≤≥]|[-–] ?[^\W\d_]\b|[Α-ω]|,? ?(?:\. ?\.|…|· ?·|⋯))|[.,:]\d|: [A-Z][a-z]"
)
_CONDITION = re.compile(
    r" (?:at|for) (?:an? |the )?(?:\w+ of |\w ?= ?)?[\d.,]+ ?[A-Za-z/]+(?: altitude)?"
    r"(?= (?:is|are|was) |:| \()"
    r"| \([^()]*\d[^()]*\)(?= (?:is|are|was) |:)"
)
_ABBREVIATION = re.compile(" [A-Z][A-Za-z]{0,3}[A-Z]s")


def prose_statements(text: str, start: int, end: int) -> Iterator[Statement]:
    """The statements in one paragraph of a `plain` text."""
    for scope in sentences(text, start, end):
        yield from _array_sizes(text, scope)
        for run in filter(_is_worth_reading, find_runs(text, scope)):
            tokens = _left_tokens(run)
            yield from _paired(run, list(tokens)) or _unpaired(
                run, statement_before(run, tokens, scope[0] == start)
            )


def _array_sizes(text: str, scope: tuple[int, int]) -> Iterator[Statement]:
    """N_x = N_y = 16 gives the product N_x × N_y."""
    for match in _SIDES.finditer(text, *scope):
        sides = (float(match["across"] or match["down"]), float(match["down"]))
        size = Quantity(sides[0] * sides[1], "", match.start(), match.end(), sides)
        symbol = Label(f"{match['x']} × {match['y']}", *match.span(), "assignment")
        yield Statement(size, (), symbol, scope)


def _is_worth_reading(run: Run) -> bool:
    """Whether a run may be a parameter's value. Most bare numbers are indices or parts of formulas."""
    text, end = run.text, run.scope[1]
    if any(quantity.unit for quantity in run.quantities) or any(run.symbols):
        return True
    if _FORMULA.match(text, run.end, end):
        return False
    is_assigned = text.endswith(("= ", "=", "= (", "= {", " to ", " is ", " as "), 0, run.start)
    if is_assigned and run.quantities[0].number not in (0, 1):
        return True
    near = text[max(run.floor, run.start - 120) : min(end, run.end + 50)]
    return has_head_word(near) or bool(_ABBREVIATION.match(text, run.end))


def _left_tokens(run: Run) -> list[Token]:
    """The tokens before a value, without a condition such as "at 20 km" between its name and the verb."""
    text, opening = run.text, run.scope[0]
    condition = run.floor > opening and _CONDITION.search(text, max(opening, run.floor - 40), run.start)
    if not condition or condition.end() < run.floor:
        return tokens_before(text, run.floor, run.start)
    return tokens_before(text, opening, condition.start()) + tokens_before(text, condition.end(), run.start)


def _paired(run: Run, tokens: list[Token]) -> list[Statement]:
    """Pair "the length and diameter are 140 and 34 m" one to one. Empty if it is no such sentence."""
    if len(run.quantities) == 1 or run.is_range:
        return []
    if tupled := _tupled(run):
        return tupled
    if run.text.endswith(("[", "{"), 0, run.start):  # an interval or a set
        return []
    take_symbol(tokens)
    links = take_links(tokens)
    is_plural = "are" in links or not (
        any(run.symbols) or "is" in links or english.ASSIGNING.isdisjoint(links)
    )
    is_slashed = "/" in run.text[run.quantities[0].end : run.quantities[1].start]
    is_listed = is_plural or run.is_respective or is_slashed
    if not is_listed and links != ["of"]:
        return []
    phrases = listed_phrases(list(tokens), len(run.quantities))
    names = [run.text[phrase[0].start : phrase[-1].end] for phrase in phrases]
    if not is_listed and not all(map(names_a_measure, names)):  # "a length and diameter of"
        return []
    if not names and "are" in links:
        return _paired_by_unit(run, tokens)
    names = whole_names(names)
    statements = []
    for index, name in enumerate(names):
        quantity, last = run.quantities[index], phrases[index][-1].text
        label = Label(name, phrases[0][0].start, run.end, "assignment")
        symbol = replace(label, text=last) if is_symbol(last) else _own_symbol(run, index)
        guesses = dict.fromkeys((quantity, replace(quantity, unit=quantity.unit or run.quantities[-1].unit)))
        statements += [Statement(guess, (label,), symbol, run.scope) for guess in guesses]
    return statements


def _paired_by_unit(run: Run, tokens: list[Token]) -> list[Statement]:
    """Pair a long list's names with its values by unit, in order, when their counts differ."""
    if len(run.quantities) < 3 or any(run.symbols) or not tokens:
        return []
    names = re.split(", (?:and )?| and ", run.text[run.floor : tokens[-1].end])
    statements = []
    for kinds in dict.fromkeys(kinds_of(quantity.unit) for quantity in run.quantities if quantity.unit):
        alike = [quantity for quantity in run.quantities if kinds_of(quantity.unit) == kinds]
        suited = [name for name in names if could_name(name, alike[0])]
        if len(suited) == len(alike):
            labels = (Label(name, run.floor, run.end, "assignment") for name in suited)
            statements += [
                Statement(q, (label,), None, run.scope) for q, label in zip(alike, labels, strict=True)
            ]
    return statements


def _tupled(run: Run) -> list[Statement]:
    """(α, γ) = (0.1, 0.9)"""
    match = run.search_before(_TUPLE, 80)
    symbols = re.split(", ?", match[1]) if match else []
    if not match or len(symbols) != len(run.quantities):
        return []
    return [
        Statement(quantity, (), Label(symbol, match.start(), run.end, "assignment"), run.scope)
        for symbol, quantity in zip(symbols, run.quantities, strict=True)
    ]


def _unpaired(run: Run, first: Statement) -> Iterator[Statement]:
    """Statements for a run with one name, which goes to the first value and to those listed with it."""
    if len(run.quantities) == 1 and (chained := run.search_before(_CHAIN, 30)):  # G_t = G_r = 3 dB
        yield replace(first, labels=(), symbol=Label(chained[1], chained.start(1), run.end, "assignment"))
    alike = _alike(run)
    for index, quantity in enumerate(run.quantities):
        own = Statement(quantity, (), _own_symbol(run, index), run.scope) if index else first
        if not own.symbol and any(label.form == "table" for label in first.labels):  # "Payload: 5 kg, 80 W"
            own = replace(own, labels=tuple(replace(label, end=quantity.end) for label in first.labels))
        if len(alike) > 1 and index < len(alike):
            yield _one_of_several(run, own, first, alike)
        else:
            after = label_after(run, quantity, quantity.start)
            yield replace(own, labels=own.labels + after if own.symbol else after + own.labels)


def _one_of_several(run: Run, own: Statement, first: Statement, alike: list[Quantity]) -> Statement:
    last, differ = alike[-1], len({quantity.number for quantity in alike}) > 1
    labels, symbol = label_after(run, last, run.start) + first.labels, own.symbol or first.symbol
    return Statement(
        replace(own.quantity, unit=own.quantity.unit or last.unit or first.quantity.unit),
        tuple(replace(label, end=max(label.end, last.end)) for label in labels),
        symbol and replace(symbol, end=last.end),
        run.scope,
        "range" if run.is_range else "list" if differ else first.doubt,
    )


def _own_symbol(run: Run, index: int) -> Label | None:
    joiner, quantity = run.symbols[index], run.quantities[index]
    if not joiner or (not quantity.unit and _FORMULA.match(run.text, quantity.end)):
        return None
    return Label(joiner["symbol"], joiner.start("symbol"), quantity.end, "assignment")


def _alike(run: Run) -> list[Quantity]:
    """The quantities under the first one's name: "10, 20 and 30 MHz", "the rates are a = 1, b = 2"."""
    first, *rest = run.quantities
    subject = run.search_before(_PLURAL_SUBJECT, 60)
    plural = len(rest) == 1 and (run.is_respective or (subject and has_head_word(subject[1])))
    alike = [first]
    for quantity, symbol in zip(rest, run.symbols[1:], strict=True):
        same_kind = kinds_of(quantity.unit) == kinds_of(alike[-1].unit) or not (alike[-1].unit or symbol)
        if (symbol and not plural) or not (same_kind or run.is_range):
            break
        alike.append(quantity)
    return alike
