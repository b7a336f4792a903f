"""Dates and time stamps as people spell them."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cache

from hapagent.errors import UsageError

USUAL_YEAR = 2027  # for a date that names none
MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
_TURNING_POINTS = ((12, 21), (3, 20), (6, 21), (9, 22))
#: Names for the turning points as they fall in the north, where winter is in December.
_SEASONS = {
    r"(mid-?)?winter(\s+solstice)?|shortest\s+day|longest\s+night": 0,
    r"(spring|vernal)\s+equinox|spring": 1,
    r"(mid-?)?summer(\s+solstice)?|longest\s+day|shortest\s+night": 2,
    r"(autumn(al)?|fall)\s+equinox|autumn": 3,
}
_FIXED = {r"dec\w*\s+solstice": 0, r"(mar\w*\s+)?equinox": 1, r"june?\s+solstice": 2, r"sep\w*\s+equinox": 3}
_TWO_NUMBERS = re.compile(r"\s*(\d{1,2})([./-])(\d{1,2})(?!\d)")
_CLOCK = re.compile(r"(?i)(?:(?<=\d)T)?(\d\d?:\d\d[:.\d]*\s*(?:[ap]m)?\s*(?:Z|UTC|GMT|[+-]\d\d:?\d\d)?)")

_MONTH = "(?:" + "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + r"|sept)\b"
_DAY, _YEAR = r"\d{1,2}(?:st|nd|rd|th)?", r"(?:,?\s+(?:19|20)\d\d\b(?!\s*(?:w|m|kg|kwh)\b))?"
_NOT_A_QUANTITY = r"(?![.,]?\d|\s*(?:°|%|(?:[nsmw]|k[mwgnt]\w*|deg\w*|north|south|knots|mph|users)\b))"
_NAMED = re.sub(r"\((?!\?)", "(?:", "|".join([*_FIXED, *_SEASONS, "solstice"]))
#: Finds a date in a question. "May" alone counts only after "in" or "during".
DATE_IN_TEXT = (
    rf"(?i:\b(\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./](?:19|20)\d\d|day\s+\d{{1,3}}\b"
    rf"|(?<![\d.]){_DAY}(?:\s+of)?[\s-]*{_MONTH}{_YEAR}|{_MONTH}\.?\s+(?:the\s+)?{_DAY}\b{_NOT_A_QUANTITY}{_YEAR}"
    rf"|(?:{_NAMED})\b|(?!may\b){_MONTH}{_YEAR}|(?<=\bin\s)may\b|(?<=during\s)may\b))"
)


def read_date(text: str, *, southern: bool = False) -> date:
    """Read `21 December`, `2027-12-21`, `Dec 21`, `day 355` or `winter solstice`. A month means its 15th."""
    words = re.sub(r"^the\s+", "", text.strip().lower())
    for names, shift in ((_FIXED, 0), (_SEASONS, 2 * southern)):
        for pattern, index in names.items():
            if re.fullmatch(pattern, words):
                return date(USUAL_YEAR, *_TURNING_POINTS[(index + shift) % 4])
    if (number := re.fullmatch(r"day\s+(\d{1,3})", words)) and 1 <= int(number[1]) <= 366:
        return day_of_year(int(number[1]))
    plain, day_first = re.sub(r"\bthe\b", "", words), _day_comes_first([words])
    if short := re.fullmatch(r"(\d\d?)[./-](\d\d?)\.?", plain):
        plain = f"{short[1]}/{short[2]}/{USUAL_YEAR}"
    numbers = [int(number) for number in re.findall(r"\d+", plain)]
    year = USUAL_YEAR + (29 in numbers and "feb" in plain)  # the next is a leap year
    one, other = (_parse(plain, day_first, datetime(year, month, 15)) for month in (1, 3))
    day_read_as_year = len(numbers) == 1 and numbers[0] < 100 and one and one.day != numbers[0]
    if not one or one != other or day_read_as_year or not 1900 <= one.year <= 2200:
        raise UsageError(f"'{text}' is not a date. Write it as 21 December, 2027-12-21 or winter solstice.")
    return one.date()


def day_of_year(number: int) -> date:
    return date(USUAL_YEAR, 1, 1) + timedelta(number - 1)


def read_times(texts: Sequence[str]) -> list[datetime | None]:
    """Time stamps that share one spelling; None for each that is not a whole date."""
    texts = [_spelled_out(text) if text[:9].isdecimal() else text for text in texts]
    try:
        return [datetime.fromisoformat(text) for text in texts]
    except ValueError:
        day_first = _day_comes_first(texts)
    # The general parser is slow, and a series has few distinct days and times of day.
    read = cache(lambda text, default: _parse(text, day_first, default))

    def stamp(text: str) -> datetime | None:
        clock = _CLOCK.search(text)
        rest = _CLOCK.sub(" ", text).strip(" ,")
        hour, next_day = re.subn("^24:(?=00)", "0:", clock[1] if clock else "0:00")
        day, time = read(rest, datetime.min), read(hour, datetime.min)
        if not (day and time) or day != read(rest, datetime(2, 3, 2)):  # a default filled in a part
            return None
        return datetime.combine(day, (time if clock else day).timetz()) + timedelta(next_day)

    return [stamp(text) for text in texts]


def _spelled_out(digits: str) -> str:
    """`2027122118`, with or without minutes and seconds, or Unix time in seconds or milliseconds."""
    if compact := re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?(\d\d)?", digits):
        return "{}-{}-{} {}:{}:{}".format(*compact.groups("00"))
    if unix := re.fullmatch(r"(1[0-8]\d{8})(\d{3}|\.\d+)?", digits):
        return datetime.fromtimestamp(int(unix[1]), UTC).isoformat()
    return ""


def _parse(text: str, day_first: bool, default: datetime) -> datetime | None:
    from dateutil.parser import parse

    try:
        return parse(text, default=default, dayfirst=day_first)
    except (ValueError, OverflowError):
        return None


def _day_comes_first(texts: Sequence[str]) -> bool:
    """Whether 01/02 is in February. A number above 12 settles it, as does the dot of `01.02.2027`."""
    pairs = [match for text in texts if (match := _TWO_NUMBERS.match(text))]
    day_first = any(int(pair[1]) > 12 or pair[2] == "." for pair in pairs)
    month_first = any(int(pair[3]) > 12 for pair in pairs)
    unclear = next((pair for pair in pairs if int(pair[1]) != int(pair[3])), None)
    if unclear and day_first == month_first:
        raise UsageError(
            f"'{unclear.string}' may have the day or the month first. Write dates as 2027-12-21, "
            "or name the month."
        )
    return day_first
