"""What a question sets in words and not by a number: options, dates, places, files and what it leaves out."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from hapagent.agent.questions.changes import difference_asked
from hapagent.agent.questions.tokens import COMMA, Text
from hapagent.agent.questions.vocabulary import TABLES, group, names_of, stems
from hapagent.errors import Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter
from hapagent.studies.study import Study

#: A quantity of these kinds can be nil: a loss, a load.
_MAY_BE_NIL = ("gain", "power", "mass", "pressure", "temperature difference")


@dataclass(frozen=True)
class Setting:
    """name: of a quantity or an option. words: the places of those that set it."""

    name: str
    value: str
    words: frozenset[int]


@cache
def settings_in(text: Text) -> tuple[Setting, ...]:
    """In the order said. Of phrases that overlap, the longest counts."""
    found = [
        Setting(setting.partition("=")[0], setting.partition("=")[2], frozenset(span))
        for table in ("settings", "options")
        for phrases, setting in TABLES[table].items()
        for phrase in phrases.split("|")
        for span in text.find(stems(phrase))
        if span[0] not in denied(text) and (difference_asked(text) or not _is_replaced(text, span[0]))
    ]
    kept = [one for one in found if not any(one.words < other.words for other in found)]
    return tuple(sorted(kept, key=lambda each: (not _is_replaced(text, min(each.words)), min(each.words))))


def _is_replaced(text: Text, at: int) -> bool:
    return [token.stem for token in text.tokens[max(at - 2, 0) : at]] in (
        ["instead", "of"],
        ["rather", "than"],
    )


@cache
def denied(text: Text) -> dict[int, int]:
    """The places of the words that a "no" or an "ignoring" rules out, each with the place of that word."""
    found: dict[int, int] = {}
    for at in (at for at, token in enumerate(text.tokens) if token.among("denying")):
        for place, token in enumerate(text.tokens[at + 1 : at + 6], at + 1):
            ends = token.among("joining", "wanting") and not token.among("links", "clauses")
            if ends or not token.is_word or (token.gap >= COMMA and token.stem not in ("and", "or")):
                break
            found[place] = at
            if text.tokens[at].stem in stems("ideal perfect lossless zero") and token.gap:
                break
    return found


def left_out(
    text: Text, names: Collection[str], taken: Collection[int]
) -> Iterator[tuple[Parameter, float | None]]:
    """Those of these quantities that the question rules out, each with the value that then stands, if any."""
    starts = {at for at, token in enumerate(text.tokens) if token.stem == "lossless"}
    for start in (starts | set(denied(text).values())) - set(taken):
        places = [place for place, at in denied(text).items() if at == start and place not in taken]
        said = frozenset().union(*(text.tokens[place].senses for place in places))
        if ("loss" in said or text.tokens[start].stem == "lossless") and all(
            text.tokens[at].among("idle_before_losses", "joining") for at in places
        ):
            losses = [name for name in names if name in TABLES["targets"]["lossless"].split()]
            losses = [name for name in losses if "charge" in name] or losses  # a lossless battery
            yield from ((CATALOGUE[name], float("efficiency" in name)) for name in losses)
            continue
        for parameter in (CATALOGUE[name] for name in names if name in CATALOGUE):
            cores = [name.words - group("generic") for name in names_of(parameter.name) if name.strength == 1]
            if not any(core and core <= said for core in cores):
                continue
            is_ideal = "loss" in said or text.tokens[start].stem in stems("ideal perfect lossless")
            if "efficiency" in parameter.name or parameter.name.endswith("_factor"):
                yield parameter, 1.0 if is_ideal or parameter.name.endswith("_factor") else None
            else:
                can_be_nil = parameter.kind.name in _MAY_BE_NIL and parameter.possible[0] <= 0
                yield parameter, 0.0 if (can_be_nil and not is_ideal) or "loss" in parameter.name else None


def options_for(study: Study, text: Text) -> dict[str, Any]:
    """The study's options that the question sets. Two choices for one are compared, if it says so."""
    own = {option.name: option for option in study.options}
    chosen: dict[str, list[str]] = {}
    for setting in (each for each in settings_in(text) if each.name in own):
        chosen[setting.name] = list(dict.fromkeys([*chosen.get(setting.name, ()), setting.value]))
    options: dict[str, Any] = {}
    for name, values in chosen.items():
        if own[name].type == "switch":
            options[name] = values[0] == "yes"
        else:
            compared = text.has("comparing") or name in ("gas", "method", "environment")
            options[name] = ",".join(values) if compared else values[0]
    if text.dates and (day := next((name for name in ("date", "month") if name in own), None)):
        options[day] = text.dates[0]
    for file in text.files:
        files = [name for name, option in own.items() if option.type == "file"]
        stated = [name for name in files if name.rstrip("s") in file.lower()]
        is_users = (
            "users" in files and re.search(r"\.[ct]sv$", file) and not re.search("wind|era5|igra", file)
        )
        if not (named := stated or ["users"] * bool(is_users) or ["wind"] * ("wind" in files)):
            flags = [own[name].flag for name in files[:3]]
            raise Refusal(f"Give {file} after the question, with {' or '.join([*flags, '--params'])}.")
        options[named[0]] = file
    return options


def place_in(text: Text) -> str:
    names = list(dict.fromkeys(token.place for token in text.tokens if token.place))
    if len(names) > 1:
        raise Refusal(f"The question names {' and '.join(names)}. Ask about one place at a time.")
    return names[0]
