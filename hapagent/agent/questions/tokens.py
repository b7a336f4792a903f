"""A question as a row of words, numbers and stops, with its dates, places and files set apart."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hapagent.agent.questions.quantities import Quantity, find_quantities
from hapagent.agent.questions.vocabulary import WORD, group, is_known, senses, spellings
from hapagent.agent.questions.wording import normalise
from hapagent.agent.questions.words import is_english, respelt, stem
from hapagent.parameters.dates import DATE_IN_TEXT
from hapagent.parameters.places import places_named

#: How far a token parts its neighbours.
LINK, PLAIN, NUMBER, COMMA, STOP = 0, 1, 2, 3, 99
WELL_KNOWN = 1e6  # the weight of a place that is one even with no "over" before it
_FILE = r"[^\s\"'(]+\.(?:csv|tsv|json|toml|dat|xlsx?|ods)\b"
_DOCUMENT = r"[^\s\"'(]+\.(?:pdf|md|txt|tex|html?|docx)\b"
_TOKEN = rf"(?P<word>{WORD})|(?P<stop>[?!]|\.(?= |$))|(?P<comma>->|=>|→|[,;]|(?<= )[-—–]+(?= )|:(?= \D))|[+@]"


@dataclass(frozen=True)
class Token:
    """stem: empty for a number or a place. place: the words that name one."""

    text: str
    stem: str
    gap: int
    quantity: Quantity | None = None
    place: str = ""

    @property
    def senses(self) -> frozenset[str]:
        return senses(self.stem)

    @property
    def is_word(self) -> bool:
        return self.stem[:1].isalpha()

    def among(self, *groups: str) -> bool:
        return any(self.stem in group(name) for name in groups)


@dataclass(frozen=True)
class Text:
    tokens: tuple[Token, ...]
    dates: tuple[str, ...] = ()
    files: tuple[str, ...] = ()

    def has(self, *groups: str) -> bool:
        return any(token.among(*groups) for token in self.tokens)

    @property
    def numbers(self) -> list[int]:
        return [at for at, token in enumerate(self.tokens) if token.quantity]

    def find(self, phrase: Sequence[str]) -> Iterator[range]:
        """Each place where these stems stand in a row."""
        for at, token in enumerate(self.tokens):
            if token.stem == phrase[0] and [t.stem for t in self.tokens[at : at + len(phrase)]] == [*phrase]:
                yield range(at, at + len(phrase))


def tokenise(question: str) -> Text:
    files = re.findall(_FILE, question, re.IGNORECASE)
    text = re.sub(f"{_FILE}|{_DOCUMENT}", " ", question, flags=re.IGNORECASE)
    dates = re.findall(DATE_IN_TEXT, text)
    text = normalise(re.sub(DATE_IN_TEXT, lambda date: " ".join(re.findall("night|day$", date[0])), text))
    tokens: list[Token] = []
    position = 0
    for quantity in find_quantities(text):
        tokens += _words(text[position : quantity.start])
        tokens += [Token(text[quantity.start : quantity.end], "", NUMBER, quantity)]
        tokens += [Token("", stem(quantity.word), LINK)] * bool(quantity.word)
        position = quantity.end
    tokens = _with_places([*tokens, *_words(text[position:])])
    return Text(tuple(part for token in tokens for part in _spelt_right(token)), tuple(dates), tuple(files))


def strange_words(question: str) -> list[str]:
    """The words that the vocabulary lacks, or that are written as names. They may name a document."""
    return [word for word in re.findall(WORD, question) if word.istitle() or not is_known(stem(word))]


def _words(text: str) -> Iterator[Token]:
    for found in re.finditer(_TOKEN, text):
        if found["word"]:
            yield _word(found[0])
        else:
            yield Token(found[0], found[0], STOP if found["stop"] else COMMA if found["comma"] else PLAIN)


def _word(text: str, meant: str | None = None) -> Token:
    word = stem(meant or text)
    return Token(text, word, LINK if word in group("links") else COMMA if word in group("clauses") else PLAIN)


def _spelt_right(token: Token) -> list[Token]:
    """A slip is mended, and two known words that were run together are parted."""
    if "_" in token.text and not is_known(token.stem):
        return [*map(_word, token.text.split("_"))]
    if not token.is_word or is_known(token.stem) or is_english(token.text) or token.text.isupper():
        return [token]
    if meant := respelt(token.text, spellings()):
        return [_word(token.text, meant)]
    for cut in range(3, len(token.text) - 2):
        parts = token.text[:cut], token.text[cut:]
        if all(is_known(stem(part)) for part in parts):
            return [*map(_word, parts)]
    return [token]


def _with_places(tokens: list[Token]) -> list[Token]:
    """Join the words of each place into one token."""
    at = 0
    while at < len(tokens):
        led = any(
            each.among("before_places")
            for each in tokens[max(at - 1 - (tokens[at - 1].stem == "the"), 0) : at]
        )
        for end in range(min(at + 5, len(tokens)), at, -1) if tokens[at].is_word else ():
            words = [each for each in tokens[at:end] if each.text != ","]
            if tokens[end - 1].is_word and _is_place(words, led):
                name = " ".join(each.text for each in tokens[at:end]).replace(" ,", ",")
                tokens[at:end] = [replace(tokens[at], text=name, stem="", place=name)]
                break
        at += 1
    return tokens


def _is_place(words: list[Token], led: bool) -> bool:
    """led: a word such as "over" stands before it"""
    titled = all(each.text[:1].isupper() or each.text in ("de", "of") for each in words)
    strange = [each for each in words if not is_known(each.stem)]
    if not all(each.is_word for each in words) or not (strange or (titled and led and words[1:])):
        return False
    if not titled and (len(strange) < len(words) - 1 or len(words) > 3 or is_known(words[-1].stem)):
        return False
    is_english_too = all(is_english(each.text) for each in words)
    if is_english_too and not (titled and (led or words[1:])):
        return False
    places = places_named(" ".join(each.text for each in words))
    return bool(places) and ((led and titled) or places[0].weight >= WELL_KNOWN / (1 + 9 * led))
