"""Signs that a reading, though it accounts for every word, answers another question than the one asked."""

import re

from hapagent.agent.questions.changes import difference_asked
from hapagent.agent.questions.fitting import Fit, Scenario
from hapagent.agent.questions.graph import above
from hapagent.agent.questions.tokens import Text
from hapagent.models import PRODUCERS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Sweep

MANY_NUMBERS, MANY_WORDS = 4, 14
_CHAINED = re.compile(
    r"\b(?:and then|(?<=, )then (?:its|the|use|find|work|size)|(?:and|,) from (?:that|this|there)|"
    r"(?:on|with|spend|use|put) (?:the rest|the remain\w+|what(?:ever)? is left))\b"
)
_DAY_AND_NIGHT = re.compile(
    r"night|solar|sun|array|panel|winter|summer|season|year|clock|dawn|dusk|dark|latitude|solstice|equinox|"
    r"\bdays?\b|daily|diurnal|surviv|feasib|station|balance|clos(?:es?|ure)\b"
)
#: Given one of these, the question has said what the vehicle draws or stores.
_OWN_BALANCE = {"propulsion_power", "load_power", "duration", "drag", "carrier_frequency"}


def is_involved(text: Text) -> bool:
    """Whether an LLM, if there is one, should read it first. Rules misread such questions most often."""
    is_long = len(text.numbers) >= MANY_NUMBERS or len(text.tokens) >= MANY_WORDS
    return bool(text.numbers and (is_long or difference_asked(text)))


def doubt_about(found: Fit, text: Text, scenario: Scenario) -> str:
    """Why no number should be given. Empty if there is no such reason."""
    words = " ".join(token.text.lower() for token in text.tokens)
    if text.numbers[1:] and (chained := _CHAINED.search(words)):
        return f"'{chained[0].strip(', ')}' chains one result into another. Ask one step at a time."
    return (
        _wrong_study(found, text, scenario, words)
        or _unclear_change(found, text, scenario)
        or _left_unread(found, text, words)
    )


def _wrong_study(found: Fit, text: Text, scenario: Scenario, words: str) -> str:
    values, study = found.request.values, found.request.study
    is_new_study = not (scenario.form and scenario.form.study == study.name)
    is_placed = text.dates or "latitude" in values or any(token.place for token in text.tokens)
    if study.name == "energy" and is_new_study and not is_placed and not _DAY_AND_NIGHT.search(words):
        for name in _OWN_BALANCE & {*values, *scenario.values}:
            return (
                f"I could only answer that by simulating a solar day, which does not start from the "
                f"{CATALOGUE[name].label}. Name the quantity that you want, or give a place and a date."
            )
    uses_place = "latitude" in values or not {"place", "date", "month"}.isdisjoint(found.request.options)
    if is_placed and not uses_place and not is_new_study and not found.ask.words:
        return "The last answer does not depend on a place or a date. Name what you want to know there."
    return ""


def _unclear_change(found: Fit, text: Text, scenario: Scenario) -> str:
    values = found.request.values
    for each in found.assignment:
        is_vague = each.shift and not each.whole and each.target not in {*scenario.values, *found.said.given}
        if is_vague and each.target in PRODUCERS and CATALOGUE[each.target].group != "hull":
            return f"I cannot tell which value to change. Is it the {CATALOGUE[each.target].label}? Name it."
    for name in found.said.shifts.keys() - scenario.values.keys() - found.said.given.keys():
        for stated in (each for each in scenario.values if each not in values and name in above([each])):
            return f"You gave the {CATALOGUE[stated].label}, not the {CATALOGUE[name].label}. Change that."
    for at, each in zip(text.numbers, found.assignment, strict=True):
        after = Text(text.tokens[at + 1 : at + 2])
        if scenario.values.get(each.target) and not each.shift and after.has("more", "less"):
            return f"I cannot tell whether {text.tokens[at].text} is a change. Give the new value."
    return ""


def _left_unread(found: Fit, text: Text, words: str) -> str:
    values = found.request.values
    is_derated = {"depth_of_discharge", "usable_energy"}.isdisjoint(values)
    if "usable" in words and is_derated and "battery_mass" in found.form.gives:
        return "I cannot tell what is usable. Give the depth of discharge, such as 100%, and any losses."
    cases = (*values.values(), *found.request.options.values())
    has_cases = found.said.shifts or any(isinstance(each, Sweep) or "," in str(each) for each in cases)
    if " than " in words and difference_asked(text) and not has_cases and not found.form.gives[1:]:
        return "The question compares two cases, and I can read only one. Ask for each."
    return ""
