"""Places by name, offline: towns of 5,000 people or more, regions and countries, from GeoNames."""

import gzip
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hapagent.errors import Refusal
from hapagent.parameters.table import Row

PLACES = Path(__file__).parents[1] / "data" / "places.tsv.gz"
AT_PLACE = "at "  # how the note begins on a row that a place set
CLEAR_LEAD = 5  # times the weight of the next place of its name, at which one is taken
OTHER_NAME_WEIGHT = 0.1  # of a place that has the name only formerly, or in another language
SAME_PLACE = 0.5  # degrees
LONGEST_NAME = 12  # words
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_SHORT = {"st": "saint", "ste": "sainte", "ft": "fort", "mt": "mount", "the": ""}


@dataclass(frozen=True)
class Place:
    """latitude, longitude: north and east [deg]; area: of a country [m²]

    weight: its people times its fame, which ranks the places of one name
    """

    name: str
    latitude: float
    longitude: float
    weight: float
    area: float | None = None

    @property
    def rows(self) -> tuple[Row, ...]:
        position = {"latitude": self.latitude, "longitude": self.longitude}
        return tuple(Row(name, value, "user", note=AT_PLACE + self.name) for name, value in position.items())

    def __str__(self) -> str:
        north, east = "NS"[self.latitude < 0], "EW"[self.longitude < 0]
        return f"{self.name} ({abs(self.latitude):.1f}° {north}, {abs(self.longitude):.1f}° {east})"


def fold(name: str) -> str:
    """One spelling for `São Paulo` and `SAO-PAULO`, and for `St. John's` and `Saint Johns`."""
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_LETTERS)
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = re.findall(r"\w+", re.sub(r"['’‘ʻ`]|(?<=\b\w)\.", "", plain))
    return " ".join(filter(None, (_SHORT.get(word, word) for word in words)))


def places_named(text: str) -> list[Place]:
    """The places that `Roswell` or `Roswell, New Mexico` may mean, likeliest first; empty if none."""
    words = fold(text).split()
    for length in range(len(words) if len(words) <= LONGEST_NAME else 0, 0, -1):
        distinct: list[Place] = []
        for place in sorted(_matches(" ".join(words[:length]), words[length:]), key=lambda p: -p.weight):
            if not any(_apart(place, other) < SAME_PLACE for other in distinct):
                distinct.append(place)
        if distinct:
            return distinct
    return []


def find_place(text: str) -> Place:
    """The place that a name means. One that is unknown, or that like places share, is refused."""
    places = places_named(text)
    if not places:
        raise Refusal(
            f"No place is known as '{text}'. Name a town of 5,000 people or more, a region or a country, "
            "or give --latitude."
        )
    alike = [place for place in places if place.weight * CLEAR_LEAD > places[0].weight]
    if len(alike) > 1:
        raise Refusal(
            f"'{text}' may be {'; or '.join(map(str, alike[:5]))}. Add the region or country, as in "
            f"'{alike[1].name.partition(' (')[0]}'."
        )
    return places[0]


def _matches(name: str, rest: list[str]) -> list[Place]:
    """The places of this name whose region and country account for the rest of the words."""
    table, key, places = _table(), f"|{name}|", []
    at = table.find(key.encode())
    while at >= 0:
        end = table.index(b"\n", at)
        own, others, within, label, north, east, weight, area = (
            table[table.rindex(b"\n", 0, at) + 1 : end].decode().split("\t")
        )
        if key in own + others and re.fullmatch(f"(?:(?:{within[1:-1]}) )*", "".join(f"{w} " for w in rest)):
            share = 1 if key in own else OTHER_NAME_WEIGHT
            size = float(area) * 1e6 if area else None
            places.append(Place(label, float(north), float(east), float(weight) * share, size))
        at = table.find(key.encode(), end)
    return places


def _apart(one: Place, other: Place) -> float:
    return max(abs(one.latitude - other.latitude), abs(one.longitude - other.longitude))


@cache
def _table() -> bytes:
    """A line a place. Searching the bytes is far quicker than parsing them."""
    return gzip.decompress(PLACES.read_bytes())
