"""Whose a value is, where the parameter's name suits more than one part of a system."""

import re

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import stem
from hapagent.knowledge.evidence.readings import Reader, Reading

SPACE = 100e3  # m; nothing flies or floats above it

_TERMINALS = frozenset({"sensor", "device", "user", "terminal", "node", "iot", "handset", "phone", "tag"})
_SATELLITES = frozenset({"satellite", "cubesat", "spacecraft", "leo", "meo", "geo", "orbit", "orbital"})
_OWNERS = _TERMINALS | _SATELLITES | english.PLATFORMS | {"bs", "base", "payload"}
#: What follows is whom the value is for, not whose it is.
_RECIPIENT = re.compile(r"\b(?:per|to|towards?|serving|serves?|we)\b.*", re.IGNORECASE)
_CLAUSE_START = re.compile(r".*(?:[,;] |\b(?:and|while|whereas|that) (?=(?:the|each|an?|every|all) ))")


def other_owner(reading: Reading, reader: Reader) -> str:
    """Who has the value, if a platform has such a value too: "satellite", "ground terminal" or nobody."""
    if reading.name == "altitude" and reading.value > SPACE:
        return "satellite"
    if reading.name not in ("altitude", "airspeed", "transmit_power"):
        return ""
    text, label = reader.texts[reading.page], reading.label
    clause = _CLAUSE_START.sub("", text[reading.statement.scope[0] : label.start])
    subject = [] if label.form == "table" else _words(clause)[:5]
    if subject[:1] and subject[0] in english.PREPOSITIONS | {"with"}:
        subject = subject if subject[0] in ("for", "at") and "each" in subject else []
    for words in (
        _words(label.text),
        subject,
        _words(reading.statement.part),
        _words(reader.lead_in(reading)),
    ):
        if owners := _OWNERS.intersection(words):
            if owners <= _SATELLITES:
                return "satellite"
            return "ground terminal" if owners <= _TERMINALS and reading.name == "transmit_power" else ""
    return ""


def _words(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[A-Za-z]+", _RECIPIENT.sub("", text))]


def is_not_the_platforms(reading: Reading, reader: Reader) -> bool:
    """Whether a document about a high platform gives this value for a satellite or a ground terminal."""
    return reader.is_about_a_high_platform and bool(other_owner(reading, reader))
