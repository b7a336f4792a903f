"""What the catalogue says about one quantity."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from hapagent.errors import HapagentError, UsageError
from hapagent.parameters.units import SUFFIXES, Kind

PAPER = "Xing et al. 2026"  # arXiv:2604.09015, whose airship and radio are the reference design
_TWO_WAYS = re.compile(r"\s*[1-9]\d{0,2}(?:,\d{3}|\.\d\d0)(?![\d.,eE])")  # 2,125 and 18.500
_WRITTEN = {word: word.upper() for word in ("snr", "eirp", "pfd", "psd", "rf", "pa", "tn", "ntn")} | {
    "g_over_t": "G/T",
    "cn0": "C/N0",
    "eb_n0": "Eb/N0",
}


def capital(text: str) -> str:
    """With its first letter raised, and the rest as they are."""
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Wording:
    """How documents speak of a parameter, beyond its aliases. Names lie between bars, words between spaces.

    names: further names. Word order is free: "efficiency of the motor" is "motor efficiency".
    loose: names that other quantities have too; they count only if every word beside them is understood
    in_decibels: loose names and symbols that mean it only where the value is in decibels
    reciprocals: names of one over the parameter
    symbols: further customary symbols, where `*` is any subscript
    owners: things, other than the platform, that it may belong to
    other_owners: things that have such a quantity too, which is not this one
    beside: other words that may stand beside a loose name
    others: words that make a name another quantity's
    before, after: regular expressions for idioms that name it next to the value ("flies at", "long")
    topic: a regular expression that a document on this subject matches often; loose names need it
    apart_from: next to these parameters its loose names mean something else, as a hull's "height" does
    plausible: a value outside this range is taken for a misprint or for something else
    offered_above: a higher value is never settled, but offered to the engineer
    unmistakable: in this range a bare number can only be in the SI unit
    maximum: what "maximum" means beside its name: the same thing, a stand-in for a nominal value that is
        not stated, or the end of a range
    """

    names: str = ""
    loose: str = ""
    in_decibels: str = ""
    reciprocals: str = ""
    symbols: str = ""
    owners: str = ""
    other_owners: str = ""
    beside: str = ""
    others: str = ""
    before: str = ""
    after: str = ""
    topic: str = ""
    apart_from: tuple[str, ...] = ()
    plausible: tuple[float, float] | None = None
    offered_above: float = float("inf")
    unmistakable: tuple[float, float] | None = None
    maximum: Literal["same", "stand-in", "bound"] = "stand-in"


@dataclass(frozen=True)
class Default:
    """The value that a quantity takes when nothing states or derives it.

    note: its source, or why it was chosen. origin: "reference" if a publication states it.
    span: the range that real designs have, for bounds and rankings
    """

    value: float
    note: str
    span: tuple[float, float] | None = None
    origin: Literal["reference", "assumed"] = "assumed"


@dataclass(frozen=True)
class Parameter:
    """A quantity, input or result. Flags, file keys, extraction, prompts, checks and docs derive from it.

    possible: values outside this closed range are refused
    usual: values outside this range get a warning
    group: what it describes. Documents supply a group whole or not at all ("hull", "wing", "radio").
        None marks the operating point, which only the user sets.
    aliases: lower-case phrases that name it in documents, questions and files
    symbols: how papers write it, with `_` before a subscript
    cues: further words that point to it in a question, though too loose for a document
    depends_on: overriding one of these invalidates a value that came from elsewhere
    wording: more vocabulary for reading documents; with it, a parameter is read even if it has no group
    fixes: given without that quantity, it is a target, and that quantity is solved for
    """

    name: str
    description: str
    kind: Kind
    possible: tuple[float, float] = (-math.inf, math.inf)
    usual: tuple[float, float] | None = None
    group: str | None = None
    aliases: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    wording: Wording | None = None
    default: Default | None = None
    fixes: str | None = None

    @property
    def key(self) -> str:
        """Its name in results, which ends in its unit: `airspeed_m_s`."""
        return self.name + SUFFIXES.get(self.kind.unit, "")

    @property
    def label(self) -> str:
        """Its name as an engineer writes it."""
        return _WRITTEN.get(self.name) or " ".join(_WRITTEN.get(word, word) for word in self.name.split("_"))

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, text: str) -> float:
        """Read a typed value; an error names this parameter."""
        try:
            value = self.kind.parse(text)
        except HapagentError as error:
            raise type(error)(f"{self.name}: {error}") from None
        near_default = self.default and (self.default.value / 10, self.default.value * 10)
        low, high = self.usual or near_default or self.possible
        if not low <= value <= high and (figures := _TWO_WAYS.match(text)):
            swapped = figures[0].translate(str.maketrans(".,", ",."))
            other = self.kind.parse(swapped + text[figures.end() :])
            if low <= other <= high:
                either = f"{self.format(value)} or {self.format(other)}"
                raise UsageError(f"{self.name}: '{text}' may be {either}. Write it so that it reads one way.")
        return value

    def format(self, value: float, digits: int = 5) -> str:
        return self.kind.format(value, digits)
