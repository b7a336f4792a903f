"""What a document's symbols and abbreviations mean, by its own definitions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.idioms import idioms
from hapagent.knowledge.evidence.lists import whole_names
from hapagent.knowledge.evidence.names import TERM, has_head_word, is_symbol, symbol_key
from hapagent.knowledge.evidence.phrases import HOLDER, phrase_starts, take_phrase, tokens_before
from hapagent.knowledge.evidence.quantities import Quantity
from hapagent.knowledge.evidence.statement import Statement

_MOST_SYMBOLS = 1000  # each is a pass over the text; a thesis assigns values to a few hundred
_MOST_USES = 80  # a symbol is defined at one of its first uses
_INDEX = r"(?:\([a-z]\)|\[[a-z]\])?"
_END = re.compile(r"(?![\w^'’]|-(?!antenna|element))")
_BRACED_END = re.compile(rf"\}}?{_END.pattern}")
_INDEXED_END = re.compile(rf"(?:_\{{?|,)[ijkmnt](?:,[ijkmnt])*{_BRACED_END.pattern}")
_SET = rf"{_INDEX}(?: ?(?:∈ ?[\[(][^\])]{{1,12}}[\])]|[<>≤≥] ?\d)| \(in [\w/]+\))?"
_MEANS = (
    r"(?:is an? \w+ (?:that|which) )?(?:is|are|be|being|as|(?:to )?(?:denote|represent|indicate)s?|denoting|"
    r"representing|stands? for|(?:refers?|corresponds?) to|accounts for|means|signifies|specifies|"
    r"called|termed|known as)(?: defined as| called| known as)?"
)
_NAME = (
    r"((?:(?!(?:and|which|that|with|where|while|is|are|used|given|\w+ing (?:the|how)|in \w+/\w+)\b)"
    r"[^\W\d][\w'’/-]* ?){1,9})"
)
_DEFINED_AFTER = re.compile(rf"{_SET}(?:,? (?:which )?{_MEANS} (?=the |an? |(\w+ \w))|: |,? (?=the )){_NAME}")
_GLOSSED = re.compile(rf" (?:[|=–—-] )?{_NAME}")
_LISTED = re.compile(rf"((?:{TERM}{_INDEX},? ){{1,6}}and {TERM}{_INDEX}) {_MEANS} ([^.;]{{5,200}})")
_GOES_ON = re.compile(rf"{_INDEX}(?:, | and )")
_VERB_AHEAD = re.compile(rf"[^.;=]{{0,40}}? {_MEANS} ")
_COUNTED = re.compile(
    r"(?: ?[>≥] ?\d)? ((?:(?!(?:is|as|has|of|and|the|to|in|for)\b)[\w-]+ ){0,3}?[\w-]{2,}s)\b"
)
_UNIT = re.compile(r" (m/s|k?m|met(?:er|re)s|[kMG]?Hz|W)\b")
_ANTENNAS = r"(?: [\w-]+){0,2} (?:antenna|planar array|UPA)"
_SURFACE = re.compile(r"RIS|IRS|surface|reflect")
_VARIANCE = re.compile(r"N ?\(0, ?$")
_LAST_MEMBER = re.compile(r"(?:…|\.\.\.|···|⋯),? ?$")
_MEMBERS = r"set of (?:the |all )*((?:[\w-]+ )??[\w-]+s)\b"
_INDEXED = r"\b(\w+s) (?:are )?(?:indexed|denoted|represented) (?:by|as)"
_SET_BEFORE = re.compile(rf"(?:{_MEMBERS}|{_INDEXED})[^{{}}.]{{0,30}}\{{[^{{}}]*$")
_SET_AFTER = re.compile(rf"\}} (?:{_MEANS} )?the {_MEMBERS}")
_AFTER_WORD = re.compile(r"[a-z]{2}(?: |, | \(| \| )$")
_DENOTING = frozenset({"denoted", "represented", "defined", "given"})
_BESIDE = frozenset({"by", "as", "of", ",", "(", "|"})
_LINKS = english.LINKS | _DENOTING | _BESIDE | {"and", "the"}


@dataclass(frozen=True, slots=True)
class Definition:
    """explicit: it says "x is the ...", rather than only setting a phrase beside the symbol."""

    phrase: str
    position: int
    explicit: bool

    def distance(self, position: int) -> int:
        """An explicit definition reaches four times as far."""
        return abs(self.position - position) * (1 if self.explicit else 4)


class Symbols:
    """Looks each symbol up once, when a value is first assigned to it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._known: dict[str, tuple[Definition, ...]] = {}

    def definitions(self, symbol: str) -> tuple[Definition, ...]:
        """The symbol's definitions. If none is explicit, those of the indexed symbol too: p_k for p."""
        key = symbol_key(symbol)
        if "×" in key:
            return self._arrays(symbol)
        if key and key not in self._known and len(self._known) < _MOST_SYMBOLS:
            rest = "".join(rf"[_^{{}}]*{re.escape(char)}" for char in key[1:])
            pattern = rf"{re.escape(key[0])}(?<![\w^{{'-].)(?<!’.){rest}(?![^\W_])"
            spans = [match.span() for match in re.finditer(pattern, self._text)]
            found = self._search(spans, _BRACED_END if key[1:] else _END)
            if not any(definition.explicit for definition in found):
                found += self._search(spans, _INDEXED_END)
            self._known[key] = found
        return self._known.get(key, ())

    def spelled_out(self, abbreviation: str) -> str:
        """ "ground terminals" for GTs, if the document says "ground terminals (GTs)"."""
        letters, text = abbreviation.removesuffix("s"), self._text
        start = max(text.find(f" ({letters})"), text.find(f" ({letters}s)"))
        words = re.findall(r"\w+", text[max(0, start - 80) : max(0, start)])[-len(letters) :]
        words = list(dropwhile(lambda word: word[0].upper() != letters[0], words))
        return (
            " ".join(words).removesuffix("s") + "s" if words and words[-1][0].upper() == letters[-1] else ""
        )

    def _arrays(self, product: str) -> tuple[Definition, ...]:
        """Definitions of N_x × N_y as the size of an antenna array. Reflecting surfaces do not count."""
        text, uses = self._text, re.finditer(re.escape(product) + _ANTENNAS, self._text)
        starts = [use.start() for use in islice(uses, _MOST_USES)]
        own = [start for start in starts if not _SURFACE.search(text, max(0, start - 120), start + 60)]
        return tuple(Definition("antenna array", start, True) for start in own)

    def _search(self, spans: list[tuple[int, int]], ending: re.Pattern[str]) -> tuple[Definition, ...]:
        """The definitions at those uses of a symbol that have this ending."""
        uses = ((start, match.end()) for start, end in spans if (match := ending.match(self._text, end)))
        return tuple(
            found for use in islice(uses, _MOST_USES) for found in (*self._after(*use), *self._before(use[0]))
        )

    def _after(self, start: int, end: int) -> Iterator[Definition]:
        """What the words after a symbol say that it is."""
        text = self._text
        listed = self._listed(start, end) or self._members(start, end)
        end += text.startswith(")", end) and bool(_VARIANCE.search(text, max(0, start - 7), start))
        in_formula = text.endswith(("+", "-", "/", "(", "of ", "+ "), 0, start)
        if listed:
            yield Definition(listed, start, True)
        elif (after := _DEFINED_AFTER.match(text, end)) and not in_formula:
            yield Definition(after[2].strip(), start, not after[1] and after[0][0] != ",")
        elif text.endswith(("\n", "| ", "\n- "), 0, start) and (gloss := _GLOSSED.match(text, end)):
            yield Definition(gloss[1].strip(), start, False)
        elif (unit := _UNIT.match(text, end)) and (name := _by_idiom(text, start, unit)):
            yield Definition(name, start, False)
        elif text.startswith(("-antenna", "-element"), end):
            yield Definition("antennas", start, False)
        elif text[start].isupper() and (counted := _COUNTED.match(text, end)):
            yield Definition(counted[1], start, False)

    def _before(self, start: int) -> list[Definition]:
        """The name in "the altitude h", "the altitude is fixed at h" and "the altitude, denoted by h"."""
        text = self._text
        start -= 4 * text.endswith(("0 < ", "0 ≤ "), 0, start)
        floor = max(text.rfind("\n", max(0, start - 80), start) + 1, start - 80)
        if not _AFTER_WORD.search(text, max(0, start - 5), start) or not has_head_word(text[floor:start]):
            return []
        tokens = tokens_before(text, floor, start)
        links = list(takewhile(_LINKS.__contains__, (token.word for token in reversed(tokens))))
        is_clause = not (english.COPULAS | _DENOTING).isdisjoint(links) and links[0] not in (
            "and",
            "the",
            ",",
        )
        if links == [","] and not is_symbol(text[start : start + 2].strip()):
            return []
        del tokens[len(tokens) - len(links if is_clause else list(takewhile(_BESIDE.__contains__, links))) :]
        phrase = take_phrase(tokens)
        if not phrase or phrase[-1].word in english.PREPOSITIONS:
            return []
        starts = phrase_starts(phrase, is_clause and not english.COPULAS.isdisjoint(links))
        if not is_clause and any(
            is_symbol(token.text) for token in phrase[max(0, max(starts, default=0) - 2) :]
        ):
            return []  # in a list of symbols, the words before one belong to the last
        counts = phrase[-1].word.removesuffix("s") in english.THINGS  # "user k" is an index
        names = [text[phrase[index].start : phrase[-1].end] for index in starts]
        if names and (holder := HOLDER.search(text, floor, phrase[0].start)):
            names.append(f"{names[-1]} of {holder[1]}")
        return [Definition(name, start, False) for name in names if not counts or " of " in name]

    def _members(self, start: int, end: int) -> str | None:
        """What K counts in "the set of users {1, …, K}"."""
        text = self._text
        if not text.startswith("}", end) or not _LAST_MEMBER.search(text, max(0, start - 5), start):
            return None
        match = _SET_AFTER.match(text, end) or _SET_BEFORE.search(text, max(0, start - 90), start)
        return f"number of {match[match.lastindex or 1]}" if match else None

    def _listed(self, start: int, end: int) -> str | None:
        """The symbol's own name in "α and γ are the learning rate and the discount factor"."""
        text = self._text
        is_listed = _GOES_ON.match(text, end) or text.endswith("and ", 0, start)
        if not is_listed or not _VERB_AHEAD.match(text, end):
            return None
        for match in _LISTED.finditer(text, max(0, start - 40), end + 260):
            symbols = list(filter(is_symbol, re.findall(rf"(?<![(\[]){TERM}", match[1])))
            names = re.split(r",? and |, ", match[2])[: len(symbols)]
            if (
                match.start(1) <= start < match.end(1)
                and text[start:end] in symbols
                and 1 < len(symbols) == len(names)
            ):
                return whole_names(names)[symbols.index(text[start:end])]
        return None


def _by_idiom(text: str, start: int, unit: re.Match[str]) -> str:
    """What a symbol is that stands where a value might: "hovers at H metres"."""
    quantity = Quantity(1, unit[1], start, unit.end())
    statement = Statement(quantity, (), None, (0, len(text)))
    return next((naming.parameter.aliases[0] for naming, _ in idioms(statement, text)), "")
