"""Names that are listed together, and the words that they share."""

import re

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import names_a_measure, parse_phrase
from hapagent.knowledge.evidence.phrases import Token, take_phrase

_COMPLEMENT = re.compile(r" (?:of|for|at|in|to|from|between) ")
_JOINTS = (",", "and", "×", "/")
_OPEN_A_CLAUSE = frozenset({"that", "which", "used", "be"})
_HINGES = _OPEN_A_CLAUSE | english.VERBS | {*_JOINTS, "can", "may"}


def listed_phrases(tokens: list[Token], count: int) -> list[list[Token]]:
    """The `count` phrases of "A, B and C" at the end of the tokens, or none."""
    phrases: list[list[Token]] = []
    while phrase := take_phrase(tokens):
        phrases.insert(0, phrase)
        if len(phrases) == count:
            return phrases
        if not _take_joints(tokens):
            break
    return []


def _take_joints(tokens: list[Token]) -> bool:
    count = len(tokens)
    while tokens and tokens[-1].word in _JOINTS:
        tokens.pop()
    return len(tokens) < count


def subject_phrase(text: str, tokens: list[Token]) -> list[Token]:
    """The phrase at the end or, if that names no quantity, the one that it hangs on.

    So "the frequency of the UAV and the BS" and "the bandwidth that the UAV can use" are whole.
    """

    def words(phrase: list[Token]) -> str:
        return text[phrase[0].start : phrase[-1].end] if phrase else ""

    whole, phrase = list(tokens), take_phrase(tokens)
    if names_a_measure(words(phrase)) or (whole and whole[-1].word == "and"):
        return phrase
    rest, crossed = list(tokens), set[str]()
    while rest and rest[-1].word in _HINGES:
        while rest and rest[-1].word in _HINGES:
            crossed.add(rest.pop().word)
        if names_a_measure(words(first := take_phrase(rest))):
            is_listed = "and" in crossed and bool(_COMPLEMENT.search(words(first)))
            is_one = is_listed if crossed & set(_JOINTS) else bool(crossed & _OPEN_A_CLAUSE)
            return whole[len(rest) :] if is_one else phrase
    return phrase


def whole_names(names: list[str]) -> list[str]:
    """Give each name what it shares with the first or the last."""
    return [_whole(name, names[0], names[-1]) for name in names]


def _whole(name: str, first: str, last: str) -> str:
    if not parse_phrase(name).heads or _COMPLEMENT.search(name):
        return name
    lead, tail = _COMPLEMENT.search(first), _COMPLEMENT.search(last)
    if lead and not names_a_measure(name):  # the power of the UAV and [the power of] the HAP
        return first[: lead.end()] + name
    if not names_a_measure(name) and names_a_measure(last):  # the minimum [altitude] and maximum altitude
        return f"{name} {re.sub(r'^(?:the )?[^ ]+ (?=[^ (])', '', last)}" if " " in last else name
    return name + last[tail.start() :] if tail else name  # the length [of the hull] and width of the hull
