"""A question in regular wording: digits for number words, whole words for shorthand, and typos mended."""

import re
from difflib import get_close_matches
from functools import lru_cache

from hapagent.parameters.numbers import plain_signs

_ONES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_TEENS = ("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORD_VALUES = {word: i for i, word in enumerate(_ONES + _TEENS)} | {
    word: 20 + 10 * i for i, word in enumerate(_TENS)
}
_SCALES = {"hundred": 100, "thousand": 1_000, "million": 1_000_000}
_NUMBER_WORD = "|".join([*_WORD_VALUES, *_SCALES])
_SPELLED = (
    rf"\b(?:(?:a|(?<![.,])\d{{1,6}}) (?=hundred|thousand|million))?(?:{_NUMBER_WORD})"
    rf"(?:(?:[ -]|(?<=hundred) and )(?:{_NUMBER_WORD}))*\b"
)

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
    (r"\b(\d{1,6})k\b(?! ?ft)", r"\g<1>000"),
)
_NO_QUANTITIES = (
    (r"\b(zero|one|two)[ -](forc|step|way|ray)", r"\1\2"),
    (r"\b(?:eqs?|equations?|figs?|figures?|table|section|TR)\.? ?\d+(?:\.\d+)?(?![\d.]* ?dB)", " "),
    (r"\b[2-6](?-i:G)\b|\bISA.?1976\b|\b1976 (?=standard|atmos)|\b24/7\b", " "),
    (r"\b(which|this|that|the|best|other) one\b", " "),
    (r"(?<![\w.])[a-z][\w-]*\.(pdf|md|txt|tex|html?|docx)\b", " "),
)
_KEY_WORDS = (
    "airspeed", "altitude", "antennas", "bandwidth", "battery", "beamforming", "diameter", "efficiency",
    "frequency", "latitude", "length", "payload", "propeller", "propulsion", "spectrum", "volume",
)  # fmt: skip


@lru_cache(maxsize=64)
def normalise(question: str) -> str:
    """Labels whose digits are no quantity, such as "6G" and "eq. 5", are taken out."""
    text = re.sub(r"\b[A-Za-z]{6,14}\b", _mended, " ".join(plain_signs(question).split()))
    for pattern, replacement in (*_SHORTHAND, *_WITHOUT_DIGITS, *_NO_QUANTITIES):
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return re.sub(_SPELLED, _digits, text, flags=re.IGNORECASE)


def _mended(match: re.Match[str]) -> str:
    """A key word with two letters swapped, or one lost or doubled. Another ending is no typo."""
    word = match[0].lower()
    if any(word.startswith(key[:-1]) for key in _KEY_WORDS):
        return match[0]
    swapped = [key for key in _KEY_WORDS if key[0] == word[0] and sorted(key) == sorted(word)]
    return next(iter(swapped or get_close_matches(word, _KEY_WORDS, 1, 0.9)), match[0])


def _digits(words: re.Match[str]) -> str:
    total = part = 0
    for word in re.split("[ -]", words[0].lower()):
        if word == "hundred":
            part = (part or 1) * 100
        elif word in _SCALES:
            total, part = total + (part or 1) * _SCALES[word], 0
        else:
            part += int(word) if word.isdecimal() else _WORD_VALUES.get(word, 0)
    return str(total + part)
