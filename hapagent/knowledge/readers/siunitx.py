"""The numbers and units of LaTeX's packages siunitx, SIunits and numprint, as plain LaTeX math."""

import re
from collections.abc import Callable

from hapagent.knowledge.readers.tokens import Stream, Tokens

_PREFIXES = {"femto": "f", "pico": "p", "nano": "n", "micro": "μ", "milli": "m", "centi": "c", "deci": "d"}
_PREFIXES |= {"hecto": "h", "kilo": "k", "mega": "M", "giga": "G", "tera": "T"}
_UNITS = {"meter": "m", "metre": "m", "second": "s", "minute": "min", "hour": "h", "day": "d", "gram": "g"}
_UNITS |= {"kilogram": "kg", "tonne": "t", "newton": "N", "pascal": "Pa", "joule": "J", "watt": "W"}
_UNITS |= {"hertz": "Hz", "kelvin": "K", "ampere": "A", "volt": "V", "ohm": "Ω", "litre": "L", "liter": "L"}
_UNITS |= {"decibel": "dB", "bel": "B", "belmilliwatt": "Bm", "percent": "%", "degree": "°", "radian": "rad"}
_UNITS |= {"celsius": "°C", "degreeCelsius": "°C", "byte": "B", "knot": "kn", "foot": "ft", "feet": "ft"}
_POWER_BEFORE = {"square": "2", "cubic": "3", "raiseto": ""}
_POWER_AFTER = {"squared": "2", "cubed": "3", "tothe": ""}
# SIunits also joins these names: \metrepersecond.
_NAME = re.compile(
    "|".join(sorted([*_PREFIXES, *_UNITS, *_POWER_BEFORE, *_POWER_AFTER, "per"], reverse=True))
)


def is_unit(token: str) -> bool:
    return token[0] == "\\" and len(token) > 1 and not _NAME.sub("", token[1:])


def number(source: str, commas_group: bool) -> str:
    """commas_group: whether the document says that a comma is no decimal mark"""
    source = re.sub(r"(?<=\d)\(\d+\)| ", "", source).replace("+-", "±").replace("x", "×")
    source = re.sub(r"(?<=\d),(?=\d)", "" if commas_group else ".", source)
    source = re.sub(r"(?<![\d.])(?=[eE][-+]?\d)", "1", re.sub(r"(?<=\d)[dD](?=[-+]?\d)", "e", source))
    return source.replace(";", ",~")


def unit(tokens: Tokens, symbol: Callable[[str], str]) -> Tokens:
    r"""A macro that is neither a unit nor a symbol, such as \km or \dBm, is its own name."""
    stream, text, power, joined = Stream(tokens), list[str](), list[str](), True
    while stream.stack:
        token = stream.stack.pop()
        name = token[1:] if re.fullmatch(r"\\[a-zA-Z]+", token) else ""
        if is_unit(token) and len(parts := _NAME.findall(name)) > 1:
            stream.push([f"\\{part}" for part in parts])
        elif name in _POWER_BEFORE:
            power = ["^", "{", *(_POWER_BEFORE[name] or stream.argument()), "}"]
        elif name in _POWER_AFTER:
            text += ["^", "{", *(_POWER_AFTER[name] or stream.argument()), "}"]
        elif name == "per":
            text, joined = [*text, "/"], True
        elif name in _PREFIXES:
            text, joined = [*text, *([] if joined else ["·"]), _PREFIXES[name]], True
        elif name in _UNITS or (name and not symbol(token)):
            spelt = _UNITS.get(name) or re.sub("^u(?=[A-Zmsg])", "μ", name)
            text += [*([] if joined or name == "hour" else ["·"]), spelt, *power]
            power, joined = [], False
        else:
            is_product = token == "." and not "".join(stream.stack[-1:]).isdigit()
            text, joined = [*text, "·" if is_product else token], True
            if token.isalpha():
                text, power = text + power, []
    return text
