"""Every parameter that hapagent knows, one module a discipline."""

from hapagent.errors import UsageError
from hapagent.parameters.catalogue import (
    aircraft,
    beamforming,
    energy,
    envelope,
    geometry,
    iot,
    learning,
    link,
    platform,
    propeller,
    radio,
    spectrum,
)
from hapagent.parameters.parameter import Parameter

_MODULES = (
    platform,
    propeller,
    energy,
    envelope,
    aircraft,
    radio,
    beamforming,
    learning,
    iot,
    spectrum,
    geometry,
    link,
)

CATALOGUE: dict[str, Parameter] = {p.name: p for module in _MODULES for p in module.PARAMETERS}


def find_parameter(key: str) -> Parameter:
    """The parameter that a file key or keyword names, in any letter case and with spaces or dashes."""
    words = " ".join(key.lower().replace("_", " ").replace("-", " ").split())
    named = [p for p in CATALOGUE.values() if words == p.name.replace("_", " ") or key == p.key]
    matches = named or [p for p in CATALOGUE.values() if words in p.aliases]
    if len(matches) == 1:
        return matches[0]
    from difflib import get_close_matches

    close = [p.name for p in matches] or get_close_matches(words.replace(" ", "_"), CATALOGUE, n=3)
    hint = f"Did you mean {' or '.join(close)}?" if close else "'hapagent quantities' lists them."
    raise UsageError(f"'{key}' is not a parameter. {hint}")
