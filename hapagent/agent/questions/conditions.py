"""Conditions that a question gives in words, and that a study would otherwise ignore."""

import re
from collections.abc import Collection

from hapagent.agent.questions.phrases import named_first
from hapagent.errors import Refusal
from hapagent.studies.study import Study

#: The words, the parameter that marks the studies they bear on, and what to do instead.
_UNMODELLED = (
    (
        r"rain\w*|fog\w*|snow\w*|clouds?|cloudy|\w*storms?",
        "carrier_frequency",
        "the link is in clear sky. Put the loss into a lower antenna gain",
    ),
    (
        r"(?:hot|cold|warm|tropical|arctic) (?:day|night|air|atmosphere)|ISA ?[-+]\w*",
        "air_density",
        "the air is the standard atmosphere. Give the day's air density instead",
    ),
    (
        r"fixed.?wing\w*|(?:aero|air|sail)?planes?|gliders?|\w*copters?|wings?|wingspan|zephyr|balloons?",
        "hull_length",
        "only airships are",
    ),
    (
        r"ground ?speed|over (?:the )?ground|tail ?winds?|cross ?winds?|gusts?|gusty",
        "airspeed",
        "flight is steady, into the wind. Give the one speed through the air",
    ),
    (
        r"climb\w*|ascen[dt]\w*|descen[dt]\w*|accelerat\w+|take.?off",
        "hull_length",
        "flight is level and steady",
    ),
    (r"hydrogen|fuel.?cells?", "latitude", "the ship has helium, solar cells and a battery"),
    (
        r"by day\b.*\b(?:m/s|kn|kts?|knots|km/h) (?:at|by) night",
        "latitude",
        "the wind is the same all day. Give an hourly series to the wind study",
    ),
    (r"margins?|reserves?", "hull_length", "put it into the powers that you give"),
    (r"(?:motor|engine|propeller)s? (?:out|fail\w*)", "hull_length", "all of the drive works"),
    (r"uplinks?", "num_antennas", "its beams serve the downlink"),
    (r"christmas|easter|new year\w*", "latitude", "give the date, as in '25 December'"),
    (r"(?:hull|envelope) radius", "hull_diameter", "give the hull's diameter"),
    (
        r"how (?:many|much) (?:kwh|(?:kilo)?watt.hours|energy)"
        r"|energy (?:need|requir|use|consum|per|to)\w*",
        "propulsion_power",
        "it gives power. Ask for that, or for the battery",
    ),
    (r"how long \w+ (?:\w+ ){1,3}battery last", "latitude", "ask whether it gets through the night"),
    (r"drag coefficient", "hull_length", "ask for the drag itself"),
)
_LEFT_OUT = (
    r"\b(not counting|ignor\w+|exclud\w+|neglect\w+|without|no"
    r"|(?:ideal|perfect|lossless)(?= (?:motor|prop|amp)))(?: (?:the|an?|any))?"
    r" (\w+(?: \w+)?)\b(?<!ing)(?! \w+ing\b)"
)
_PLACE = r"\b(?:in|over|above|near|at|around) (?:the )?([A-Z][a-z]+(?: [A-Z][a-z]+)*)"


def refuse_unmodelled(text: str, study: Study) -> None:
    for words, bears_on, instead in _UNMODELLED:
        found = re.search(rf"(?<!no )\b(?:{words})(?![a-z])", text, re.IGNORECASE)
        if found and bears_on in study.parameters:
            raise Refusal(f"'{found[0]}' is not modelled by the {study.name} study: {instead}.")


def refuse_left_out(text: str, study: Study, given: Collection[str]) -> None:
    """Refuse "without the tail" and "an ideal motor", where the study would put in its usual value."""
    for found in re.finditer(_LEFT_OUT, text, re.IGNORECASE):
        named = [p for p in named_first(found[2]) if p.name in study.parameters]
        if named and not any(parameter.name in given for parameter in named):
            raise Refusal(f"I cannot turn '{found[1]}' into a value. Give the {named[0].label} itself.")


def refuse_unplaced(text: str, unread: Collection[str], study: Study) -> None:
    """For a question with no latitude. unread: its words that the study has no meaning for."""
    places = [place for place in re.findall(_PLACE, text) if place.split()[0] in unread]
    if places and "latitude" in study.parameters:
        raise Refusal(f"I do not know where {places[0]} is. Give its latitude, as in '34 S'.")
