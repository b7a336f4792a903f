"""A result's key ends in its unit. That is all that is needed to label and format it."""

import re
from typing import Any

from hapagent.parameters import units
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.units import KINDS, SUFFIXES, Kind

BY_KEY = {parameter.key: parameter for parameter in CATALOGUE.values()}
_KINDS = {SUFFIXES[kind.unit]: kind for kind in reversed(KINDS) if kind.unit in SUFFIXES}


def split_key(key: str) -> tuple[str, Kind]:
    """A key's label and kind: `drag_n` is "drag", a force."""
    if key in BY_KEY:
        return BY_KEY[key].label, BY_KEY[key].kind
    suffix = max((suffix for suffix in _KINDS if key.endswith(suffix)), key=len, default="")
    share = re.search("availability|share|uncertainty|efficiency$|delivery", key)
    return key.removesuffix(suffix).replace("_", " "), _KINDS.get(
        suffix, units.FRACTION if share else units.RATIO
    )


def format_result(key: str, value: Any, digits: int = 3) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return "none"
    kind = split_key(key)[1]
    return ("yes" if value else "no") if kind is units.YES_NO else kind.format(value, digits)
