"""What a sentence says of a value without naming it: "flies at 20 km", and whose value it is."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import TERM, WORDINGS, Naming, parse_phrase, qualifiers, stem
from hapagent.knowledge.evidence.quantities import Quantity
from hapagent.knowledge.evidence.statement import Form, Label, Statement
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter

_IDIOM_REACH, _SUBJECT_REACH = 70, 110  # characters
_HAVING = re.compile(
    r"(?:(?! \d).){0,22}\b(?:with|has|have|having|whose|is allocated|is assigned|occupies)\b"
)
_WORD = re.compile(r"[Bb]ase stations?|(?:[Ss]ub-)?[A-Za-z]+|\d")
_DISTANCE = re.compile(r" (?:from|away|apart)\b")


@lru_cache(maxsize=256)
def _patterns(unit: str) -> list[tuple[Parameter, re.Pattern[str], re.Pattern[str]]]:
    """The idioms before and after a value, for each parameter that may have this unit."""
    never, lead = "(?!)", rf"(?:about |approximately |around |up to |no \w+er than |{TERM} ?= ?)?"
    return [
        (
            CATALOGUE[name],
            re.compile(rf"\b(?:{wording.before or never}) \(?{lead}$", re.I),
            re.compile(rf"(?: \([^()]{{1,25}}\))?[ -]?(?:{wording.after or never})", re.I),
        )
        for name, wording in WORDINGS.items()
        if (wording.before or wording.after)
        and Quantity(1, unit, 0, 0).value(CATALOGUE[name].kind) is not None
    ]


def idioms(statement: Statement, text: str) -> Iterator[tuple[Naming, Label]]:
    quantity, (start, end) = statement.quantity, statement.scope
    for parameter, before, after in _patterns(quantity.unit):
        if quantity.value(parameter.kind) is None:
            continue
        match = after.match(text, quantity.end, end)
        if not match and not _DISTANCE.match(text, quantity.end):
            match = before.search(text, max(start, quantity.start - _IDIOM_REACH), quantity.start)
        if match:
            span = min(match.start(), quantity.start), max(match.end(), quantity.end)
            form: Form = "assignment" if "=" in match[0] else "mention"
            yield Naming(parameter, "exact", loose=True), Label(match[0], *span, form)


def subject_of(naming: Naming, label: Label, statement: Statement, text: str, heading: str) -> str:
    """Whose the value is, where its name does not say: "building" in "a building with a height of"."""
    words = qualifiers(naming.parameter.name)
    owners = english.PLATFORMS | words.owners
    if not words.other_owners or not naming.words.isdisjoint(owners):
        return ""
    subject = None if label.form == "table" else _subject(label, statement, text, owners | words.other_owners)
    above = parse_phrase(f"{statement.part} {heading}" if naming.loose else statement.part).words
    return subject or min(above & owners or above & words.other_owners, default="")


def _subject(label: Label, statement: Statement, text: str, things: frozenset[str]) -> str | None:
    """The last of `things` that the sentence names before the value, if it can own the value."""
    end = label.start + len(label.text.split(" ")[0]) * (stem(label.text.split(" ")[0]) in things)
    before = re.sub(english.CITATION, "", text[max(statement.scope[0], label.start - _SUBJECT_REACH) : end])
    past_a_value = False
    for match in reversed(list(_WORD.finditer(before))):
        word, rest = "bs" if " " in match[0] else stem(match[0].replace("-", "")), before[match.end() :]
        past_a_value = past_a_value or word.isdigit()
        if word in english.PLATFORMS:
            return word
        if word in things and not rest.startswith(" at "):  # "serves users at a height of"
            is_owner = _HAVING.match(rest) or not (past_a_value or re.search("[,;:]| and ", rest))
            return word if is_owner else None
    return None
