"""Whether a value is all of the number that a text has at its place.

This is a second opinion on the reader of numbers, so it shares no grammar with it and computes no value. It
only asks whether what stands next to the value could belong to a number.
"""

import re

_WORDS = (
    r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|"
    r"(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_MULTIPLES = r"(?:dozen|hundred|thousand|lakh|crore|[mb]illion|trillion)"
_RAISED = "⁰¹²³⁴-⁹"
_BEFORE = re.compile(
    rf"(?:\d[.·'’]?|\d\^[{{(]?-?|\ufffd ?|\b{_MULTIPLES}(?: and)? |\d ?(?:ft|feet) |(?<![\w)%\]])[-−])$", re.I
)
_AFTER_A_UNIT = re.compile(r"\ufffd")
_AFTER_A_NUMBER = re.compile(
    rf"[\d{_RAISED}¼-¾]|[.·'’]\d|,\d{{3}}(?!\d)|\^[-−{{(]*\d|[eE][-−+]?\d|k\b| ?\ufffd| ?[x×·] ?10\b|"
    rf"[ -]{_MULTIPLES}|[ -](?:\d/\d\b|[¼-¾])| and a half",
    re.I,
)
#: Pairs of what precedes a value and how the value opens.
_JOINED = (
    (re.compile(rf"{_WORDS}(?:[ -]| point )$", re.I), re.compile(_WORDS, re.I)),
    (re.compile(r"(?<![\w.^-])\d{1,3}[, ]$"), re.compile(r"0\d\d")),
)


def longer_number(text: str, start: int, end: int) -> str:
    """The longer number of which text[start:end], a number with any unit, is a part; or "" if it is whole."""
    floor = max(0, start - 24)
    before = _BEFORE.search(text, floor, start)
    for left, opening in _JOINED:
        before = before or (left.search(text, floor, start) if opening.match(text, start) else None)
    written = text[start:end]
    if re.search(rf"(?:{_WORDS}|{_MULTIPLES})$", written, re.I):
        after = re.compile(rf"(?:[ -]| point )(?:{_WORDS}|{_MULTIPLES})\b| and a half", re.I).match(text, end)
    elif re.search(r"(?:ft|feet)$", written):
        after = re.compile(r" \d+ ?in(?:ch(?:es)?)?\b|\ufffd").match(text, end)
    else:
        after = (_AFTER_A_NUMBER if written[-1:].isdigit() else _AFTER_A_UNIT).match(text, end)
    return (
        text[before.start() if before else start : after.end() if after else end] if before or after else ""
    )
