"""Revisions and alternative designs within one document: "Rev B", "Option 2"."""

import re
from collections import defaultdict
from typing import Literal

from hapagent.knowledge.evidence.quantities import unit_at
from hapagent.knowledge.evidence.statement import Statement

#: own: the current revision or the chosen design. other: any beside it. open: none is chosen.
Standing = Literal["own", "other", "open"]

_NAME = (
    r"\b(?:(?P<revision>[Rr]ev(?:ision)?|REV|Mk|Mark|[Vv]ersion)\.? ?|"
    r"(?P<design>(?i:design|option|concept|variant|configuration)) )"
    r"(?P<mark>[A-H]|\d\d?|I{1,3}|IV)\b(?![.,]\d| ?[x×])"
)
_NAMES = re.compile(_NAME)
_FOLLOWING = re.compile(rf" (?:\(|(?:in|for|on) ){_NAME}")
_CONTRAST = re.compile(r"(?i:unlike|than|from|over|since|supersedes|replaces|compared \w+) $")
_CHOSEN = "(?:[Bb]aseline|selected|chosen|preferred|recommended)"
_BEFORE_CHOICE = re.compile(rf"(?:\b[Ww]e (?:select|choo?se|adopt|recommend)\w*|{_CHOSEN}(?: is|:)?) $")
_AFTER_CHOICE = re.compile(rf" (?:\(|(?:is|was) (?:the |our )?){_CHOSEN}")
TITLE = 200  # characters


class Designs:
    """The names count only where a document has two of a sort."""

    def __init__(self, text: str) -> None:
        sorts = defaultdict(list)
        for match in _NAMES.finditer(text):
            if not unit_at(text, match.end())[0]:
                sorts[_name(match).split()[0]].append(match)
        self.standing: dict[str, Standing] = {}
        for matches in sorts.values():
            if len(names := set(map(_name, matches))) > 1:
                own = _own(matches)
                self.standing |= {n: "own" if n == own else "other" if own else "open" for n in names}

    def of(self, statement: Statement, text: str, block: int, heading: str) -> tuple[str, Standing]:
        """The design that a value is for, by its sentence, its column or its heading; "" if none is named.

        block: where its paragraph or table starts
        """
        start, end = statement.quantity.start, statement.quantity.end
        before = [
            match
            for match in _NAMES.finditer(text, statement.scope[0], start)
            if not _CONTRAST.search(text, max(0, match.start() - 16), match.start())
        ]
        titles = (_column_title(text, block, start), heading)
        for match in (_FOLLOWING.match(text, end), *reversed(before), *map(_NAMES.search, titles)):
            if match and _name(match) in self.standing:
                return _name(match), self.standing[_name(match)]
        return "", "own"


def _name(match: re.Match[str]) -> str:
    word = (match["revision"] or match["design"]).title()
    return f"{ {'Revision': 'Rev', 'Mark': 'Mk'}.get(word, word) } {match['mark']}"


def _own(matches: list[re.Match[str]]) -> str:
    """The design that the document says it chose; or the revision in its title, or else the latest."""
    chosen = {
        _name(match)
        for match in matches
        if _AFTER_CHOICE.match(match.string, match.end())
        or _BEFORE_CHOICE.search(match.string, max(0, match.start() - 24), match.start())
    }
    if len(chosen) == 1 or matches[0]["design"]:
        return chosen.pop() if len(chosen) == 1 else ""
    titled = [match for match in matches if match.end() <= TITLE and "\n" not in match.string[: match.end()]]
    return _name(max(titled or matches, key=lambda match: match["mark"].zfill(2 * match["mark"].isdigit())))


def _column_title(text: str, block: int, position: int) -> str:
    if text[block] != "|":
        return ""
    column = text.count("|", text.rfind("\n", 0, position) + 1, position)
    return "".join(text[block : text.find("\n", block)].split("|")[column : column + 1])
