"""Numbers in English words. `numbers` is the reader that everything else calls."""

import re

_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL = dict(zip(f"{_BELOW_TWENTY} {_TENS}".split(), (*range(20), *range(20, 100, 10)), strict=True))
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"lakh": 10**5, "crore": 10**7}
_PARTS = {"half": 2, "third": 3, "quarter": 4}

SCALE = "|".join(SCALES)
_WORD = rf"(?:{'|'.join(SMALL)}|{SCALE})\b"
# "One hundred and two" is one number; "one hundred and two hundred" is two.
_AND = "|".join(
    rf"(?<={scale})(?:,? and|,) (?!(?:\w+[ -]){{1,2}}{scale})" for scale in SCALES if scale != "dozen"
)
_PART = r" and a half\b|[ -](?:half|thirds?|quarters?|first|(?:four|fif|six|seven|eigh|nin|ten)ths?)\b"
_OPENING = (
    rf"(?:(?:a )?(?:half|quarter)(?: of)? a|a|few|several|many|couple(?: of)?) (?:{SCALE})\b|"
    r"half an?(?=$| (?:kilo|mega|giga|hour|met(?:er|re)|ton|watt))"
)

_REST = rf"(?:(?:[ -]| point |{_AND}){_WORD}|{_PART}| [0-9]{{1,3}} (?:{SCALE})){{0,40}}"

#: A whole run of number words, well formed or not, so that a part of it is never read alone.
WORDS = rf"\b(?i:(?:{_OPENING}|{_WORD}){_REST})"
#: The words that may go on from digits: "1.2 million".
AFTER_DIGITS = rf"(?i:(?:[ -]?(?:{SCALE})| and a half)\b{_REST})"


def words_value(text: str, leading: float | None = None) -> float | None:
    """The value of a run of `WORDS`, or None if it is no one number ("two fifty", "several hundred").

    leading: the number in digits before the words, as in "1.2 million"
    """
    words = [word for word in re.findall(r"\w+", text.lower()) if word not in ("and", "of")]
    groups: list[float] = []  # each is smaller than the scale of the one before
    current, room, last_scale = leading, 0.0, float("inf")  # room: what the next word must stay below
    while words:
        word = words.pop(0)
        if word == "a":
            continue
        if word.isdigit() and current is None:
            current, room = int(word), 0
        elif word in SMALL and (current is None or 0 < SMALL[word] < room):
            current, room = (current or 0) + SMALL[word], 10 if SMALL[word] >= 20 else 0
        elif word == "point" and current is not None and SMALL.get(words[0], 10) < 10:
            count = next((i for i, each in enumerate(words) if SMALL.get(each, 10) > 9), len(words))
            current += float("0." + "".join(str(SMALL[each]) for each in words[:count]))
            words, room = words[count:], 0
        elif word == "half" and "and a half" in text.lower():
            current, room = last_scale / 2 if current is None else current + 0.5, 0
        elif word.removesuffix("s") in _PARTS and not groups and (current or 1) < 4:
            current, room = (current or 1) / _PARTS[word.removesuffix("s")], 0
        elif word in ("dozen", "hundred") and (current or 1) < 100:
            current, room = (1 if current is None else current) * SCALES[word], 100 * (word == "hundred")
        elif 1000 <= SCALES.get(word, 0) < last_scale and (current is not None or not groups):
            groups.append((1 if current is None else current) * SCALES[word])
            current, last_scale = None, SCALES[word]
        else:
            return None
    return float(f"{sum(groups) + (current or 0):.15g}")
