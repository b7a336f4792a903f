"""The name and the symbol that stand to the left of a value in a sentence, and the noun to its right."""

import re
from dataclasses import replace

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.lists import subject_phrase
from hapagent.knowledge.evidence.names import TERM, is_symbol, names_a_measure
from hapagent.knowledge.evidence.phrases import (
    HOLDER,
    Token,
    nouns_after,
    phrase_starts,
    take_links,
    take_symbol,
    take_unit,
)
from hapagent.knowledge.evidence.quantities import Quantity
from hapagent.knowledge.evidence.runs import Run
from hapagent.knowledge.evidence.statement import Form, Label, Statement

_BOUND = re.compile(
    r"(?:[<>≤≥⩽⩾]=?|[∈{] ?[\[({]?|\b(?:at least|than|exceed\w*|below|above|beyond|under|within|"
    r"between|from|every|first|last|after|until)) ?(?:about |approximately |around )?$"
)
_CAP = re.compile(
    r"\b(?:up to|at most|(?:no|not) (?:more|faster|larger|greater|higher) than|"
    rf"(?:can ?not|(?:does|do|must|should|may) not|never) exceeds?) (?:about |around |{TERM} ?= ?)?$"
)
_SOURCE = re.compile(
    r"\b(?:data|information|signals?|tasks|requests) from $|(?:ends|stops|terminate[sd]) after $"
)
_SENT_TO = re.compile(
    r"\b(?:transmit|send|broadcast|deliver|provid|connect|servic|offer|forward|relay)\w*(?: [\w-]+){0,6} to "
    rf"(?:{TERM} ?= ?)?$"
)
_OPEN_END = re.compile(
    r" (?:(?:or|and) (?:above|below|beyond)|(?:or |and )?(?:more|less|higher|lower|greater|larger|smaller|"
    rf"longer|shorter|faster))\b| ?[<≤] ?{TERM}|\+"
)
_SETTING = re.compile(r"\b(?:sets?|setting|fix\w*|equal\w*|initiali[sz]\w+|assum\w+|configur\w+)\b", re.I)
_PART_OF = re.compile(
    r"\b(?:average|mean|window|batch|group|cluster|trajector|out|interval)\w* of $|\bthe(?:se)? $|[+×*/] ?$"
)
_NO_NOUN = re.compile(
    r"it|they|we|which|that|and|to|will|would|should|must|each|"
    r"\w+(?:ed|ing|ly)|fl(?:y|ies)|(?:move|travel|operate|work)s?"
)
_GLOSS = re.compile(r" \(([A-Za-z][a-z' -]{3,40})\)|(?::| [–—-]) ([A-Za-z][a-z' -]{3,40})$")
_KEY_START = re.compile(r"[\W\d]*(?<!--)")  # a command's flag is no row
_ROW_LINKS = frozenset(":=-–—≈~")
_ROLE = re.compile(r" (?:as|for) (?:the|our)(?= )")
_CHOSEN = re.compile(r"(?:\b(?:use|used|choose|chose|take|adopt|select|assume) |= ?)$")
_FOR = re.compile(r"(?: (?:is|was) \w+ed)? for (?:the|each|all|both|an?)(?= )")
_NEXT_VALUE = re.compile(r" ?[=:]| -?\d|(?<!s) of -?\d")
_EACH = re.compile(r" (?:per|in each|for each|at each) \w+")
_ASSIGNED = re.compile(rf"({TERM}) ?= ?$")
_PLURAL = re.compile(r" (?!is |as |was |has )[a-z]+s\b(?<!ss)(?: (?:each|per|of|and)\b|[.,]|$)")
_SUBJECT = re.compile(
    r"(\w+) (?:with|has|have|is|are|(?:operat|run|work)\w* at)(?: (?:assumed|to|be|an?|about))* $"
)


def statement_before(run: Run, tokens: list[Token], opens_line: bool) -> Statement:
    """The first quantity of a run, with what the tokens to its left say of it."""
    quantity = run.quantities[0]
    cap = run.search_before(_CAP, 40)
    if bound := cap or (not run.search_before(_SOURCE, 30) and run.search_before(_BOUND, 30)):
        tokens = [token for token in tokens if token.start < bound.start()]
    assigned = take_symbol(tokens)
    links = take_links(tokens)
    while (note := take_unit(tokens, run.text, bool(quantity.unit))) != (1, ""):
        quantity = replace(quantity, number=quantity.number * note[0], unit=quantity.unit or note[1])
    phrase = subject_phrase(run.text, tokens)
    assigning = not english.ASSIGNING.isdisjoint(links)
    in_a_row = len(phrase) == 1 and not links and quantity.unit and phrase[0].start == run.floor + 1
    if not assigned and (assigning or in_a_row) and phrase and is_symbol(phrase[-1].text):
        assigned = phrase[-1]
    form: Form = "assignment" if assigned or assigning else "mention"
    if phrase and _is_row(run, phrase[0], links, opens_line):
        form = "table"
    is_named = phrase and _is_linked(links, quantity, form) and not _names_another(run, phrase, links, form)
    labels = _labels(run, phrase, assigned, links, form) if is_named else ()
    in_formula = not phrase and not links and tokens and tokens[-1].text in "+-*/^·√|)"
    symbol = Label(assigned.text, assigned.start, quantity.end, form) if assigned and not in_formula else None
    return Statement(quantity, labels, symbol, run.scope, "cap" if cap else _doubt(run, links, bool(bound)))


def _labels(
    run: Run, phrase: list[Token], symbol: Token | None, links: list[str], form: Form
) -> tuple[Label, ...]:
    """Each noun that may head the name. "The motor has an efficiency of" is also the motor's efficiency."""
    hint = f" ({symbol.text})" if symbol and is_symbol(symbol.text) else ""
    hint += "" if english.CAPS.isdisjoint(links) else " (maximum)"
    holder = HOLDER.search(run.text, max(run.floor, phrase[0].start - 40), phrase[0].start)
    noun = holder[1].split()[-1] if holder else ""
    if not noun.islower() or _NO_NOUN.fullmatch(noun) or names_a_measure(noun):
        noun = ""
    is_subject, end = form == "table" or not english.COPULAS.isdisjoint(links), run.quantities[0].end
    starts = [phrase[index].start for index in phrase_starts(phrase, is_subject)]
    labels = [Label(run.text[start : phrase[-1].end] + hint, start, end, form, noun) for start in starts]
    if holder and labels:
        labels.append(Label(f"{labels[-1].text} of {holder[1]}", holder.start(), end, form))
    return (*_with_its_owner(run, labels[0]), *labels) if labels else ()


def _with_its_owner(run: Run, label: Label) -> tuple[Label, ...]:
    """The whole name in "an efficiency of 0.8 for the motor"."""
    link = _FOR.match(run.text, label.end)
    if not link or not (stop := nouns_after(run.text, link.end(), run.scope[1])):
        return ()
    return (
        Label(f"{label.text} of{run.text[link.end() : stop]}", label.start, stop, label.form, pieced=True),
    )


def _doubt(run: Run, links: list[str], is_bounded: bool) -> str:
    is_moved = links == ["to"] and not _SETTING.search(run.text, run.scope[0], run.start)  # "lowered to"
    is_moved = is_moved and not run.search_before(_SENT_TO, 70)
    return "bound" if is_bounded or _OPEN_END.match(run.text, run.quantities[0].end) else "change" * is_moved


def _is_linked(links: list[str], quantity: Quantity, form: Form) -> bool:
    """Whether the words between a phrase and a value, last first, make the one the name of the other."""
    if links[-1:] == ["by"] or "has" in links or "have" in links:
        return False
    if form != "mention":
        return True
    if "," in links and "i.e." not in links:
        return False
    return bool(quantity.unit or quantity.sides) or "of" in links or quantity.number != round(quantity.number)


def _names_another(run: Run, phrase: list[Token], links: list[str], form: Form) -> bool:
    """As in "3 users over K = 4 channels", "a 1 MHz bandwidth at 2 GHz" and "episodes of 50 steps"."""
    quantity = run.quantities[0]
    follows_a_value = run.floor > run.scope[0] and phrase[0].start == run.floor + 1
    if follows_a_value and (links == ["at"] or phrase[-1].word in english.PREPOSITIONS):
        return True
    return form == "mention" and not quantity.unit and bool(_PLURAL.match(run.text, quantity.end))


def _is_row(run: Run, name: Token, links: list[str], opens_line: bool) -> bool:
    """A line such as "- Bandwidth: 10 MHz", or a row of a table that was flattened into a paragraph."""
    goes_on = run.text[run.end : run.scope[1]].lstrip()[:1].islower()
    if goes_on or not _ROW_LINKS.issuperset(links) or run.start - name.start > 70:
        return False
    if opens_line and _KEY_START.fullmatch(run.text, run.scope[0], name.start):
        return True
    return run.floor > run.scope[0] and name.start == run.floor + 1 and name.text.istitle() and not links


def label_after(run: Run, quantity: Quantity, start: int) -> tuple[Label, ...]:
    """The name in "a 20 km altitude", "K = 9 users" or "20 m/s (airspeed)". start: of the first value."""
    text, (opening, end) = run.text, run.scope
    if gloss := _GLOSS.match(text, quantity.end, end):
        return (Label(gloss[1] or gloss[2], start, gloss.end(), "mention"),)
    role = _ROLE.match(text, quantity.end, end)
    if (
        role
        and _CHOSEN.search(text, max(opening, start - 12), start)
        and (stop := nouns_after(text, role.end(), end))
        and names_a_measure(text[role.end() : stop])
    ):
        return (Label(text[role.end() : stop], start, stop, "assignment"),)
    return _noun_labels(run, quantity, start)


def _noun_labels(run: Run, quantity: Quantity, start: int) -> tuple[Label, ...]:
    text, (opening, end) = run.text, run.scope
    is_an_array = bool(quantity.sides) and text.endswith(("a ", "an "), 0, start)
    stop = nouns_after(text, quantity.end, end, titled=is_an_array)
    if stop is None or _NEXT_VALUE.match(text, stop):
        return ()
    name = text[quantity.end + 1 : stop]
    if not quantity.unit and quantity.number == round(quantity.number):
        counts = (name.endswith("s") or quantity.sides) and not name.startswith("of ")  # not "5 user groups"
        if not counts or _PART_OF.search(text, max(opening, start - 30), start):
            return ()
    name += each[0] if (each := _EACH.match(text, stop)) else ""
    if assigned := _ASSIGNED.search(text, max(opening, start - 12), start):
        if quantity.unit and name.partition(" ")[0].istitle():
            return ()  # it opens the next row of a flattened table
        hint = f" ({assigned[1]})" if is_symbol(assigned[1]) and not quantity.sides else ""
        return (Label(name + hint, assigned.start(), stop, "assignment"),)
    label = Label(name, start, stop, "mention")
    if subject := _SUBJECT.search(text, max(opening, start - 40), start):  # "the motor is 90% efficient"
        return label, Label(f"{name} of {subject[1]}", subject.start(), stop, "mention")
    return (label,)
