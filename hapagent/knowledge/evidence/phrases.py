"""The noun phrases to the left and right of a position in a sentence."""

import re
from dataclasses import dataclass
from itertools import takewhile

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import TERM, has_head_word, is_symbol
from hapagent.knowledge.evidence.quantities import kinds_of
from hapagent.parameters.numbers import GAP, split_scale

REACH = 220  # characters; no name stands further from its value

#: Who has the quantity that is named next: "the motor has", "noise with zero mean and".
HOLDER = re.compile(
    r"\b((?:\w+ )?\w+) (?:has|have|having|(?<!ed )with|\w+ed with) (?:(?:zero.mean|mean \w+) and )?$"
)

_TOKEN = re.compile(
    rf"{english.CITATION}|i\.e\.|e\.g\.|[Nn]o\.|[Mm](?:ax|in)\.|{TERM}(?:(?:[-/]|['’]){TERM})*['’]?|\d+(?:\.\d+)?\w*|\S"
)
_TERM = re.compile(TERM)
_NOUNS = re.compile(rf"[ -](?:of )?((?:{TERM}[ -]){{0,4}}{TERM})")


@dataclass(slots=True)  # not frozen, which would make each slower to build
class Token:
    text: str
    word: str
    start: int
    end: int


def tokens_before(text: str, start: int, end: int) -> list[Token]:
    """The last tokens of text[start:end], without citations."""
    return [
        Token(match[0], match[0].lower(), *match.span())
        for match in _TOKEN.finditer(text, max(start, end - REACH), end)
        if match[0][0] != "[" or len(match[0]) == 1
    ]


def take_symbol(tokens: list[Token]) -> Token | None:
    """Remove `B =` or `N_x × N_y =` from the end, and give the symbol; a product's has no text."""
    symbol = None
    if [token.text for token in tokens[-4:-3] + tokens[-2:]] == ["|", "|", "="]:  # the size of a set
        del tokens[-4], tokens[-2]
    while len(tokens) > 1 and tokens[-1].text in "=≈≃≜":
        is_chained = len(tokens) > 2 and tokens[-3].text == "="
        if not is_chained and not _may_be_symbol(tokens[-2]):
            break
        symbol = tokens[-2]
        del tokens[-2:]
        if any(token.text == "×" for token in tokens[-2:]):
            while tokens and (tokens[-1].text == "×" or is_symbol(tokens[-1].text)):
                tokens.pop()
            return Token("", "", symbol.start, symbol.end)
    return symbol


def _may_be_symbol(token: Token) -> bool:
    """Before an equals sign, a short token that is no word is a symbol whose subscript was flattened."""
    if is_symbol(token.text) or token.text == "a":
        return True
    short = len(token.text) <= 3 or token.text.isupper()
    return short and token.text[0].isalpha() and not has_head_word(token.text)


def take_links(tokens: list[Token]) -> list[str]:
    """Remove "is set to" and its like from the end, and give those words."""
    links: list[str] = []
    while tokens and _is_link(tokens, links):
        links.append(tokens.pop().word)
    return links


def _is_link(tokens: list[Token], links: list[str]) -> bool:
    word = tokens[-1].word
    if word in ("level", "value") and links == ["of"]:  # "is kept at a fixed level of"
        before = takewhile((english.LINKS | {"the"}).__contains__, (token.word for token in tokens[-2::-1]))
        return not (english.COPULAS | {"takes", "set"}).isdisjoint(before)
    return word in english.LINKS or (word == "the" and links[-1:] in (["same"], ["value"]))


def take_unit(tokens: list[Token], text: str, has_unit: bool) -> tuple[float, str]:
    """Remove the scale and unit at the end, as in "volume (10^3 m^3)" and `bandwidth_mhz`, and give them.

    has_unit: the value has its own unit, so that only a scale is looked for
    """
    name, _, unit = tokens[-1].text.rpartition("_") if tokens and not has_unit else ("", "", "")
    if len(name) > 1 and kinds_of(unit) and (len(unit) > 1 or has_head_word(name)):
        tokens[-1] = Token(name, name.lower(), tokens[-1].start, tokens[-1].start + len(name))
        return 1, unit
    if tokens and tokens[-1].text in ")]":
        for index in range(len(tokens) - 2, max(-1, len(tokens) - 12), -1):
            if tokens[index].text not in "([":
                continue
            note = text[tokens[index].end : tokens[-1].start].strip()
            factor, unit = (1, GAP) if GAP in note else split_scale(note) if note != "k" else (1, "")
            unit = unit.removeprefix("in ")
            is_a_unit = unit == GAP or bool(kinds_of(unit))
            if not has_unit if is_a_unit else factor != 1:
                del tokens[index:]
                return factor, unit if is_a_unit else ""
    return 1, ""


def take_phrase(tokens: list[Token]) -> list[Token]:
    """Remove the noun phrase at the end, with the phrases that prepositions hang on it."""
    index = len(tokens)
    while index:
        token = tokens[index - 1]
        if token.text == ")" and (opening := _opening(tokens, index - 1)) is not None:
            index = opening
        elif token.text == "," and index == len(tokens) - 1 and is_symbol(tokens[index].text):
            index -= 1
        elif token.word in english.BREAKS or not (token.text[0].isalpha() or token.text == "#"):
            break
        else:
            index -= 1
            before = tokens[index - 1].word if index else ""
            if token.word in english.DETERMINERS and before not in english.PREPOSITIONS | {"all", "both"}:
                break
    phrase = tokens[index:]
    del tokens[index:]
    return phrase


def _opening(tokens: list[Token], closing: int) -> int | None:
    near = range(closing - 1, max(0, closing - 8), -1)
    return next((index for index in near if tokens[index].text == "("), None)


def phrase_starts(phrase: list[Token], subject: bool) -> list[int]:
    """Where in the phrase the name may begin.

    A subject is named by its first noun ("the power of the UAV is"); anything else by its last ("flies at
    an altitude of"), or by an earlier one that the last depends on ("a power of the UAV of").
    """
    starts = [0] + [i + 1 for i, token in enumerate(phrase[:-1]) if token.word in english.PREPOSITIONS]
    if phrase and phrase[0].word in english.PREPOSITIONS:
        starts = starts[1:]
    if subject:
        return starts[:1]
    return [start for start in reversed(starts) if not _is_complement(phrase, start)]


def _is_complement(phrase: list[Token], start: int) -> bool:
    """Whether this noun follows "of" or "per", and so only qualifies the one before."""
    if start < 2 or phrase[start - 1].word not in ("of", "per"):
        return False
    return phrase[start - 2].word.removesuffix("s") not in english.PLATFORMS | english.TRANSPARENT


def nouns_after(text: str, start: int, end: int, *, titled: bool = False) -> int | None:
    """The end of the noun phrase that a value stands before, as in "a 2 GHz carrier frequency".

    titled: its words may have capitals, which otherwise open the next row of a flattened table
    """
    match = _NOUNS.match(text, start, end)
    stop, last = None, ""
    for found in _TERM.finditer(text, *match.span(1)) if match else ():
        word = found[0].lower()
        if word in english.BREAKS or word in english.PREPOSITIONS or word in english.DETERMINERS:
            break
        if found[0].istitle() and len(word) > 3 and word not in ("rician", "gaussian") and not titled:
            break
        plural = last.endswith("s") and not last.endswith(("ss", "us"))
        if (plural and last not in ("haps", "bs")) or (
            has_head_word(last) and word.endswith(("ed", "ing", "ly"))
        ):
            break
        stop, last = found.end(), word
    return stop
