"""The one reader of numbers, for questions, flags, files and documents: the whole number or none."""

import math
import re
import unicodedata
from functools import lru_cache

from hapagent.errors import UsageError
from hapagent.parameters.number_words import AFTER_DIGITS, SCALE, SCALES, WORDS, words_value

GAP = "\ufffd"  # stands where a reader could not render something

#: Typographic signs and full-width characters, each with the one plain character that it means.
PLAIN_CHARACTERS = {
    **dict(zip("−‒‑‐⋅∙∗\u00a0\u2009\u202f\u2002\u2003\u2007\u200a", "----··*       ", strict=True)),
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
}
_SIGNS = str.maketrans(PLAIN_CHARACTERS | {"–": "-"})
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_SUFFIXES = {"k": " thousand", "K": " thousand", "M": " million", "mn": " million", "bn": " billion"}

_COMMA_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{2}){0,4}(?:,[0-9]{3})+)(?![0-9])(?:[.·][0-9]+)?"
_SPACE_GROUPED = r"[1-9][0-9]{0,2}(?:[ '’][0-9]{3})+(?![0-9])(?:[.,][0-9]+)?"
_DOT_GROUPED = r"[1-9][0-9]{0,2}(?:(?:\.[0-9]{3})+,[0-9]+|(?:\.[0-9]{3}){2,}(?![0-9]))"
_DECIMAL = (
    r"[0-9]+(?:[.,·](?!10(?:\^[^\[]|\*\*|[⁻⁰¹²³⁴-⁹]))[0-9]+(?:(?<=\.[0-9]{3})(?: [0-9]{3})+\b)?)?|\.[0-9]+"
)
_EXPONENT = r"[-–+]? ?[0-9]+(?:\.[0-9]+)?"
POWER_OF_TEN = rf"10 ?(?:(?:\^|\*\*) ?(?:[({{] ?{_EXPONENT} ?[)}}]|{_EXPONENT})|[⁻⁺]?[⁰¹²³⁴-⁹]+)"
_FRACTION = (
    r"(?:[0-9]+ ?)?[¼-¾⅐-⅞]|(?:[0-9]+ )?[0-9]⁄[0-9]+|"
    r"(?:[0-9]+[ -])?(?:1/[2348]|2/3|3/4|[357]/8|1?[13579]/16|1/100+|(?<=[0-9] )[1-9]/(?:5|10))"
    r"(?![0-9/]|[.,][0-9])"
)
# Alone, "290K" is a temperature and "140M" a length. Before a unit or a plural they are multiples.
_SUFFIX = r"k(?![\w/])| ?(?:[mb]n\b|[kKM](?= (?:[a-z]{3,}s|kg|ft|feet|lbs?|m|W)\b))"
_DIGITS = (
    rf"{_FRACTION}|{POWER_OF_TEN}|(?:{_DOT_GROUPED}|{_COMMA_GROUPED}|{_SPACE_GROUPED}|{_DECIMAL})"
    rf"(?:\.?[eE](?:[-–+]?[0-9]+| ?[-–+] ?[0-9]+|\^\{{?-[0-9]+\}}?)|"
    rf"(?: ?[xX×*·] ?|\.){POWER_OF_TEN}|{_SUFFIX})?"
)
_SIGN = r"[-+]|(?<!or )\b(?:[Mm]inus|[Nn]egative) "

#: A number without its sign, and with it, in text that has been through `plain_signs`. Neither has a group.
UNSIGNED = rf"(?:(?=[0-9.¼-¾⅐-⅞])(?:{_DIGITS})(?:{AFTER_DIGITS})?|{WORDS})"
NUMBER = rf"(?:{_SIGN})?{UNSIGNED}"


def plain_signs(text: str) -> str:
    """Typographic minus signs, spaces and full-width characters as ASCII, and raised digits as `^8`."""
    return re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+", lambda run: "^" + run[0].translate(_RAISED), text.translate(_SIGNS))


@lru_cache(maxsize=4096)
def parse_number(text: str, decimal_mark: str = ".") -> float:
    """Read `85,000`, `0,85`, `1e–14`, `3 × 10⁸`, `1.5k`, `2 1/2`, `1.2 million` or `twenty five`.

    decimal_mark: decides only what could be read both ways, such as `2,125` and `1.200`
    """
    plain = re.sub(r"(?<=[0-9]) ?([kKM]|[mb]n)$", lambda end: _SUFFIXES[end[1]], plain_signs(text).strip())
    match = re.fullmatch(rf"({_SIGN})?(?=.)({_DIGITS})?({AFTER_DIGITS}|(?<![0-9]){WORDS})?", plain)
    try:
        value = _digits_value(match[2], decimal_mark) if match and match[2] else None
    except (OverflowError, ZeroDivisionError):
        value = math.inf
    if match and match[3]:
        value = words_value(match[3], value)
    if match is None or value is None:
        raise UsageError(f"'{text}' is not a number.")
    if not math.isfinite(value):
        raise UsageError(f"'{text}' is too large a number.")
    return value if match[1] in (None, "+") else -value


def _digits_value(text: str, decimal_mark: str) -> float:
    if fraction := re.fullmatch(r"([0-9]*?)[ -]?(?:([¼-¾⅐-⅞])|\b([0-9]+)[/⁄]([0-9]+))", text):
        whole, glyph, above, below = fraction.groups()
        return float(whole or 0) + (unicodedata.numeric(glyph) if glyph else float(above) / float(below))
    mantissa, *exponent = re.split(r"\.?[eE]|(?: ?[xX×*·] ?|\.|^)10 ?(?:\^|\*\*)", text)
    power = re.sub(r"[ ^(){}]", "", exponent[0]) if exponent else "0"
    if is_ambiguous(mantissa):
        grouping = "" if exponent else "," if decimal_mark == "." else "."
    else:
        is_grouped = re.fullmatch(_COMMA_GROUPED, mantissa)
        grouping = "," if is_grouped else "." if re.fullmatch(_DOT_GROUPED, mantissa) else ""
    digits = re.sub("[,·]", ".", re.sub(f"[ '’{grouping}]", "", mantissa)) or "1"
    return float(digits) * 10 ** float(power) if "." in power else float(f"{digits}e{power}")


def is_ambiguous(digits: str) -> bool:
    """Whether the mark may be a decimal sign or may group thousands, as in `2,125` and `1.200`."""
    return bool(re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", digits))


def split_scale(text: str) -> tuple[float, str]:
    """The factor that opens a unit or a header's note, and the rest: `10³ m³` is (1000, "m^3").

    Reads `×10^3`, `x1000`, `1e-3`, `'000`, `thousands`, `thousands of` and `k`. With none, the factor is 1.
    """
    thousands = r"1[, ]?000(?:,?000)?"  # alone, it is a value rather than a scale
    power = r"10 ?(?:\^|\*\*) ?(?:[({][-+]?[0-9]{1,2}[)}]|[-+]?[0-9]{1,2})|1[eE][-+]?[0-9]{1,2}"
    digits = rf"{power}|{thousands}(?!$)|(?:(?<=[xX×])|(?<=[xX×] ))(?:{thousands}|100)"
    scale = rf"(?P<digits>{digits})s?|(?P<word>(?i:{SCALE}))s?|['’]?000s?|k|(?<=in )K"
    plain = plain_signs(text)
    match = re.match(
        rf"(?:in )?(?:[Uu]nits?(?: of|:) )?[xX×*·]? ?(?:{scale})(?: of)?(?: |$|(?<=[0-9}}])(?=[a-z]))", plain
    )
    if not match:
        return 1, text
    factor = (
        parse_number(match["digits"]) if match["digits"] else SCALES[(match["word"] or "thousand").lower()]
    )
    return factor, plain[match.end() :]


def format_number(value: float, digits: int = 3, *, keep_zeros: bool = False) -> str:
    """Round to significant digits, but never inside the whole part: `53.5`, `1,242`, `1.42e-05`."""
    if value == 0 or not 1e-4 <= abs(value) < 1e9:
        return f"{value:.{digits}g}"
    magnitude = math.floor(math.log10(abs(float(f"{value:.{digits}g}"))))
    text = f"{value:,.{max(0, digits - 1 - magnitude)}f}"
    return text if keep_zeros or "." not in text else text.rstrip("0").rstrip(".")
