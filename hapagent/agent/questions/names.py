"""Which parameter each quantity of a question sets: by its unit, and by the words beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from hapagent.agent.questions.phrases import LINKS, phrases_in
from hapagent.agent.questions.quantities import Quantity, is_list_gap
from hapagent.errors import HapagentError, Refusal
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Change, Given, Sweep, Uncertain, read_given, read_with_implied
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import FREQUENCY, LENGTH
from hapagent.studies import STUDY_NAMES, load_study
from hapagent.studies.study import Study

LOWEST_UNNAMED_ALTITUDE = 5_000  # m
BANDWIDTHS_BELOW, CARRIERS_FROM = 300e6, 1e9  # Hz; an unnamed frequency between them could be either

_BREAKS = r"[,;.?!]|\b(?:and|or|at|in|with|for|on|to|if|but|is|when|from|by|than|vs|needs?|takes?|hold)\b"
_PURPOSE = r" (?:for|of|to|on) (?:the |my |its )?[^,;.?!\s]+(?: [^,;.?!\s]+)?"
_AT = r"\bat (?:about |around )?$"
_BARE_LINKS = (" ", " of ", " = ", " is ")
_RELATIVE_BEFORE = r"\b(?:by|another|an extra|add|plus|minus|not|except|instead of|rather than) $"
_RELATIVE_AFTER = (
    r" ?(?:times|x|more|less|fewer|extra|longer|shorter|wider|bigger|larger|smaller|higher|lower|faster"
    r"|slower)\b"
)
_FLIGHT = r"\b(?:fast(?:est)?|fl(?:y|ies|ying|ight)|cruis\w+|(?:head)?winds?|(?:air)?speed|propulsion)\b"
_RELATIVE_WORDS = r"\b(?:twice|half|halved?|doubled?|doubling|tripled?|dozens?|mach)\b"


class _Place(IntEnum):
    """Where a name stands, the surest first."""

    BEFORE = 0  # "length 160 m"
    AFTER = 1  # "160 m long"
    CUE_BEFORE = 2  # "hull of 160 m"
    SHARED = 3  # "2 kW for the radio", or a name that may be the next quantity's
    BEFORE_BARE = 4  # "thrust of a 3", where the number lacks the name's unit


@dataclass(frozen=True)
class _Name:
    """Words that point to a parameter. rank: lower is surer. end: where they end in the question."""

    rank: tuple[int, ...]
    parameter: Parameter
    end: int


def name_quantities(text: str, quantities: Sequence[Quantity], study: Study) -> dict[str, Given]:
    """Give every quantity to one of the study's parameters, or refuse: none is dropped."""
    if relative := re.search(_RELATIVE_WORDS, text, re.IGNORECASE):
        raise Refusal(f"I cannot turn '{relative[0]}' into a value. Give the value itself, with its unit.")
    named: dict[str, Quantity] = {}
    for quantity, parameter, continues in _placed(text, quantities, study):
        said = text[quantity.start : quantity.end]
        if parameter.name not in study.parameters:
            advice = _elsewhere(quantity, parameter.name)
            raise Refusal(
                f"'{said}' reads as {parameter.label}, which the {study.name} study does not use. {advice}"
            )
        if earlier := named.get(parameter.name):
            if not continues:
                raise Refusal(
                    f"Both '{text[earlier.start : earlier.end]}' and '{said}' read as {parameter.label}. "
                    f"To compare them, put them side by side; else name each: {_labels(quantity, study)}."
                )
            quantity = replace(quantity, start=earlier.start, text=f"{earlier.text}; {quantity.text}")
        named[parameter.name] = quantity
    try:
        values = [read_with_implied(CATALOGUE[name], quantity.text) for name, quantity in named.items()]
    except HapagentError as error:
        raise Refusal(str(error)) from None
    return {name: given for read in values for name, given in read.items()}


def _placed(
    text: str, quantities: Sequence[Quantity], study: Study
) -> Iterator[tuple[Quantity, Parameter, bool]]:
    """Each quantity, its parameter, and whether it continues a list. A word names one quantity at most."""
    has_speed = any(q.units and _takes(CATALOGUE["airspeed"], q) for q in quantities)
    flies = has_speed or bool(re.search(_FLIGHT, text, re.IGNORECASE))
    limits = [*(quantity.start for quantity in quantities[1:]), len(text)]
    used_up_to, previous_end, previous = 0, 0, None
    for quantity, limit in zip(quantities, limits, strict=False):
        before, after = text[used_up_to : quantity.start], text[quantity.end : limit]
        said = text[quantity.start : quantity.end]
        if quantity.word:
            before = f" {quantity.word} "
        elif re.search(_RELATIVE_BEFORE, before, re.I) or re.match(_RELATIVE_AFTER, after, re.I):
            raise Refusal(f"'{said}' reads as a change or a comparison. Give the value itself.")
        listed = bool(
            previous and quantity.units and is_list_gap(before) and _is_possible(previous, quantity)
        )
        name = min(_names(quantity, before, after, study), key=lambda name: name.rank, default=None)
        # In "50 kW total and 5 kW", the word between them ends the list.
        listed = listed and (bool(name) or is_list_gap(text[previous_end : quantity.start]))
        if name:
            parameter = name.parameter
        elif previous and listed:
            parameter = previous
        elif previous and before in _BARE_LINKS and _takes(previous, quantity):
            raise Refusal(f"I cannot tell whether '{said}' is the {previous.label}. Part values with commas.")
        else:
            parameter = _by_unit(quantity, said, study, flies)
            if parameter.name == "altitude" and not _reads_as_altitude(quantity, before, after):
                raise Refusal(
                    f"'{said}' may be no altitude. Put a name before it: {_labels(quantity, study)}."
                )
        yield quantity, parameter, listed and parameter is previous
        previous_end, previous = quantity.end, parameter
        used_up_to = quantity.end + (name.end if name else 0)


def _takes(parameter: Parameter, quantity: Quantity) -> bool:
    return all(map(parameter.kind.find_unit, quantity.units))


def _first_value(parameter: Parameter, quantity: Quantity) -> float | None:
    try:
        given = read_given(parameter, quantity.text)
    except HapagentError:
        return None
    if isinstance(given, Change):
        return None
    return (
        given.values[0]
        if isinstance(given, Sweep)
        else given.value
        if isinstance(given, Uncertain)
        else given
    )


def _is_possible(parameter: Parameter, quantity: Quantity) -> bool:
    value = _first_value(parameter, quantity)
    return value is not None and parameter.possible[0] <= value <= parameter.possible[1]


def _names(quantity: Quantity, before: str, after: str, study: Study) -> Iterator[_Name]:
    """The phrases on either side that could name the quantity. A longer phrase beats its part."""
    purpose = re.match(_PURPOSE, after, re.IGNORECASE)
    clause = purpose[0] if purpose else re.split(_BREAKS, after, maxsplit=1, flags=re.IGNORECASE)[0]
    unknown_word = not purpose and re.match(r" ?[^\W\d]", clause) and not any(phrases_in(clause))
    after_at = re.search(_AT, before, re.IGNORECASE)
    for parameter, pattern, loose in (*phrases_in(f"{before} {clause}"), *_symbols_ending(before)):
        foreign = parameter.name not in study.parameters
        # Where no ship has a limit, "max speed" is just the speed.
        if not _takes(parameter, quantity) or (foreign and parameter.name == "top_airspeed"):
            continue
        is_length = parameter.kind is LENGTH
        unlikely = (is_length and after_at) or not _is_possible(parameter, quantity)
        lacks_unit = parameter.kind.unit != "1" and not quantity.units
        if loose and unlikely:
            continue
        if left := re.search(rf"({pattern}){LINKS}$", before, re.IGNORECASE):
            if lacks_unit and unknown_word and not foreign:
                word = clause.split()[0]
                raise Refusal(f"'{word}' is no unit of {parameter.label}. Give it in {parameter.kind.unit}.")
            place = _Place.BEFORE_BARE if lacks_unit else _Place.CUE_BEFORE if loose else _Place.BEFORE
            yield _Name((place, 0, -len(left[1]), foreign), parameter, 0)
        right = re.search(pattern, clause.replace("-", " "), re.IGNORECASE)
        if not right or lacks_unit or (purpose and loose and is_length):
            continue
        gap, shared = len(clause[: right.start()].split()), after[right.end() :] in _BARE_LINKS
        if gap <= 2 and not (shared and unlikely):
            place = _Place.SHARED if shared or purpose else _Place.AFTER
            yield _Name((place, gap, -len(right[0]), foreign), parameter, right.end())


def _symbols_ending(before: str) -> Iterator[tuple[Parameter, str, bool]]:
    """A symbol names a parameter only before an equals sign, and only in its own letter case."""
    if written := re.search(r"(\w+) ?= ?$", before):
        for parameter in CATALOGUE.values():
            if written[1].replace("_", "") in (symbol.replace("_", "") for symbol in parameter.symbols):
                yield parameter, rf"\b{written[1]}(?= ?=)", False


def _by_unit(quantity: Quantity, said: str, study: Study, flies: bool) -> Parameter:
    """With no flight to take propulsion's share, an unnamed power is the radio's where it can be."""
    if not quantity.units:
        raise Refusal(
            f"I cannot tell what '{said}' is. Give it a unit that I know, or a name from "
            f"'hapagent solve {study.name} --help'."
        )
    passed_over = "platform_power" if "comm_power" in study.unnamed and not flies else None
    for name in study.unnamed:
        if name != passed_over and _takes(CATALOGUE[name], quantity):
            return CATALOGUE[name]
    fitting = [CATALOGUE[name] for name in study.parameters if _takes(CATALOGUE[name], quantity)]
    if len(fitting) > 1 and quantity.units and fitting[0].kind is FREQUENCY:
        value = _first_value(fitting[0], quantity) or 0
        meant = (
            "carrier_frequency" if value >= CARRIERS_FROM else "bandwidth" if value < BANDWIDTHS_BELOW else ""
        )
        fitting = [parameter for parameter in fitting if parameter.name == meant] or fitting
    if len(fitting) == 1:
        return fitting[0]
    if not fitting:
        raise Refusal(f"The {study.name} study has no use for '{said}'. {_elsewhere(quantity)}")
    raise Refusal(f"'{said}' could be more than one thing. Put a name before it: {_labels(quantity, study)}.")


def _reads_as_altitude(quantity: Quantity, before: str, after: str) -> bool:
    """An unnamed length does after "at", or if it is high and describes nothing, unlike "a 30 km cell"."""
    if re.search(_AT, before, re.IGNORECASE):
        return True
    following = re.split(_BREAKS, after, maxsplit=1, flags=re.IGNORECASE)[0]
    describes = re.search(r"\b(?:an?|the|my|our) $", before, re.IGNORECASE) and following.strip()
    is_distance = re.match(r" (?:wide|long|across|away|apart|range|distance|radius|diameter)", following)
    return (_first_value(CATALOGUE["altitude"], quantity) or 0) >= LOWEST_UNNAMED_ALTITUDE and not (
        describes or is_distance
    )


def _labels(quantity: Quantity, study: Study) -> str:
    fitting = [CATALOGUE[name] for name in study.parameters if not name.startswith("map_")]
    return ", ".join([parameter.label for parameter in fitting if _takes(parameter, quantity)][:8])


def _elsewhere(quantity: Quantity, name: str | None = None) -> str:
    """Advice for a quantity, or for the parameter that it names, that this study does not take."""
    studies = [
        study.name
        for study in map(load_study, STUDY_NAMES)
        if name in study.parameters
        or (not name and any(_takes(CATALOGUE[n], quantity) for n in study.unnamed))
    ]
    return f"Leave it out, or see 'hapagent solve {studies[0]} --help'." if studies else "Leave it out."
