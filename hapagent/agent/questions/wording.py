"""A question in regular wording: digits for number words, whole words for shorthand, and typos fixed."""

import re
from difflib import get_close_matches
from functools import lru_cache

from hapagent.errors import UsageError
from hapagent.parameters.numbers import NUMBER, parse_number, plain_signs
from hapagent.parameters.units import read_compound

_SHORTHAND = (
    (r"\beff(?:\.|\b)|\befficiencies\b", "efficiency"),
    (r"\bprop (?=efficiency|diameter)", "propeller "),
    (r"\balt\b\.?", "altitude"),
    (r"\b(length|diameter|volume|altitude|(?:air)?speed|bandwidth|latitude)s\b", r"\1"),
    (
        r"(\d ?°? ?(?-i:[NS])),? (\d{1,3}(?:\.\d+)?) ?(?-i:W)\b(?= ?(?:$|[,.?;)]|(?:at|in|on|with|and)\b))",
        r"\1, \2 west",
    ),
    (r"(\bmass\D{1,6}\d[\d.]*) ?t\b", r"\1 tonnes"),
    (r"\btop(?:s|ping)? out at\b", "top airspeed"),
    (r"\b(\w+)[ -]blade[sd]? (prop(?:eller)?s?)\b", r"\2, \1 blades"),
    (r"[ -]bladed\b", " blades"),
    (r"(?<=W) (?:going|goes|reserved|set aside) (?=to|for)", " "),
    (r"\b(radiat|transmitt)(?:ing|es|s)(?= (?:about |at )?-?\d)", "transmit power"),
    (r"\bplus or minus\b|\bgive or take\b", "±"),
)
_WITHOUT_DIGITS = (
    (r"\bsea.?level\b", "altitude 0 m"),
    (r"\b(no wind|still air|(dead )?calm( air)?)\b", "airspeed 0 m/s"),
    (r"\b(no|without( a| any)?) payload\b", ", payload power 0 W,"),
    (r"\bthe equator\b", "0 N"),
    (r"\bFL ?(\d{3})\b", r"altitude \g<1>00 ft"),
)
_NO_QUANTITIES = (
    (r"\b(zero|one|two)[ -](forc|step|way|ray)", r"\1\2"),
    (r"\b(?:eqs?|equations?|figs?|figures?|table|section|TR)\.? ?\d+(?:\.\d+)?(?![\d.]* ?dB)", " "),
    (r"\b[2-6](?-i:G)\b|\bISA.?1976\b|\b1976 (?=standard|atmos)|\b24/7\b", " "),
    (r"\b(which|this|that|the|best|other) one\b", " "),
    (r"(?<![\w.])[a-z][\w-]*\.(pdf|md|txt|tex|html?|docx)\b", " "),
)
_SHARED_SCALE = r"(?<![\w.,])([\d.]+)( ?- ?| to | or | and )([\d.]+)(k| thousand| million)\b"
_KEY_WORDS = (
    "airspeed", "altitude", "antennas", "bandwidth", "battery", "beamforming", "diameter", "efficiency",
    "frequency", "latitude", "length", "payload", "propeller", "propulsion", "spectrum", "volume",
)  # fmt: skip


@lru_cache(maxsize=64)
def normalise(question: str) -> str:
    """The question in regular wording, without labels whose digits are no quantity ("6G", "eq. 5")."""
    text = re.sub(r"\b[A-Za-z]{6,14}\b", _without_typo, " ".join(plain_signs(question).split()))
    for pattern, replacement in (*_SHORTHAND, *_WITHOUT_DIGITS, *_NO_QUANTITIES):
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    text = re.sub(_SHARED_SCALE, _with_both_scales, text)
    return _without_compounds(re.sub(rf"(?<![\w.,^/]){NUMBER}", _in_digits, text))


def _without_typo(match: re.Match[str]) -> str:
    """The key word meant, if two letters are swapped or one is lost or doubled. Endings are left alone."""
    word = match[0].lower()
    if any(word.startswith(key[:-1]) for key in _KEY_WORDS):
        return match[0]
    swapped = [key for key in _KEY_WORDS if key[0] == word[0] and sorted(key) == sorted(word)]
    return next(iter(swapped or get_close_matches(word, _KEY_WORDS, 1, 0.9)), match[0])


def _with_both_scales(match: re.Match[str]) -> str:
    """Write "1 to 2 million" as "1 million to 2 million". "500 to 2k" stays."""
    first, joint, second, scale = match.groups()
    try:
        return f"{first}{scale}{joint}{second}{scale}" if float(first) < float(second) else match[0]
    except ValueError:
        return match[0]


def _in_digits(number: re.Match[str]) -> str:
    """A number with words or a suffix as plain digits. What is no number stays, to be refused as a whole."""
    if not re.search("[A-Za-z]{2}|[kKM]$", number[0]):
        return number[0]
    try:
        return f"{parse_number(number[0]):.15g}"
    except UsageError:
        return number[0]


def _without_compounds(text: str) -> str:
    """Write "46 ft 6 in" as "46.5 ft"."""
    position = 0
    while whole := re.compile(r"(?<![\w.,])[0-9]+").search(text, position):
        position = whole.end()
        if compound := read_compound(text, position):
            head = f"{text[: whole.start()]}{float(whole[0]) + compound[0]:.12g} {compound[1]}"
            text, position = head + text[compound[2] :], len(head)
    return text
