"""A question in regular wording: digits for number words, and one spelling for multiples and units."""

import re
from collections.abc import Callable
from functools import lru_cache

from hapagent.errors import UsageError
from hapagent.parameters.numbers import NUMBER, parse_number, plain_signs
from hapagent.parameters.units import read_compound

_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    # Labels, whose digits are no quantity.
    (r"\b(zero|one|two|half)[ -](forc|step|way|ray|lift|power|wave|angle|day\b)", r"\1\2"),
    (
        r"\b(?:eqs?|equations?|figs?|(?<!noise )figures?|section|TR|rev|rel|release|version|slide|page)"
        r"\b\.? ?\d[\d.]*\b(?! ?dB)",
        " ",
    ),
    (
        r"(?<![\w.])[2-6](?-i:G)\b|\b(?:ISA|US)[ -]?(?:19)?76\b|\b1976\b(?! ?(?:m|ft|kg|W)\b)"
        r"|\b3GPP\b|\b24/7\b",
        " ",
    ),
    (
        r"\b(?:ITU(?:-R)? )?P\. ?\d{3}(?:-\d+)?|\b3 ?-?dB(?= beam)|\^ ?\(?2/3\)?|\btwo.thirds(?: power)?\b",
        " ",
    ),
    (r"\b(which|this|that|the|best|other|quick|easy|simple|small|big|another|last|new|same) one\b", r"\1"),
    (r"\bone (?=platform|HAPS?|airship|user|beam|of|more (?:q|thing)|thing|question|night|prop)", "a "),
    # Units and numbers in other words.
    (r"\bFL ?(\d{3})\b|\bflight level (\d{3})\b", r"altitude \1\g<2>00 ft"),
    (r"\b(\d+) ?(?-i:k) ?(ft|feet)\b", r"\1 kft"),
    (
        r"(\d ?°? ?(?-i:[NS])),? (\d{1,3}(?:\.\d+)?) ?°? ?(?-i:W)\b(?! (?:payload|of|for|radio))",
        r"\1, \2 west",
    ),
    (r"\bplus or minus\b|\bgive or take\b", "±"),
    (r"\bkilos?\b(?!-)|\bkgs\b", "kg"),
    (r"\b(?-i:LoS|LOS|los)\b(?! [A-Z][a-z])", "line of sight"),
    (
        r"(\d[\d.]* ?(?:bytes?|bits?|kB)) (?:an|per|every|each) (hour|minute|day)\b",
        r"packets of \1, packet interval 1 \2",
    ),
    (r"(?<=\d) ?(?:(?:°|deg(?:rees?)?) ?)?(?:(?-i:C)|celsius|centigrade)\b(?![ _]?[=LD]\b)", " °C"),
    (r"(?<=\d) ?(?:(?:°|deg(?:rees?)?) ?)?(?:(?-i:F)|fahrenheit)\b(?! ?=)", " °F"),
    (r"\b(\d[\d.]*) (usable|installed|nameplate|electrical|gross) (k?Wh?|kg)\b", r"\2 \1 \3"),
    (r"\bone(?= (?:at|with|that|in)\b)", "it"),
    (r"\b(?:k?Wh|energy) (?:per|a|each) day\b", "energy used in 24 h"),
    (r"η_?", "eta "),
    (r"\b(?:an?|each|one|every) (?:cubic met(?:re|er)|m\^?3)\b", "1 m3"),
    (r"\bor (?:better|more|less|higher|lower|above|below|so)\b(?! than)", ""),
    (r"\bfrom (?:zero|0) to(?= \S+ ?k?Pa)", "to"),
    (r"Δ ?", "delta "),
    (r"(?<=of )(?-i:He)\b|(?<=\d )(?-i:He)\b|(?<=[3,] )(?-i:He)\b", "helium"),
    (r"\(?(?:lifting )?(?:gas|helium|hydrogen) (?:not counted|not included|excluded)\)?", ""),
    (
        r"\b(?:but|except|excluding|not counting|without|less) (?:the |its )?(?:lifting )?(?:gas|helium)\b",
        "total",
    ),
    (r"\bzero (?=(?:super|over)pressure|loss|superheat|margin)", "no "),
    (r"\bklicks\b", "km"),
    (r"\bgigs?\b", "GHz"),
    (r"\bhalf an? (?=hour|day|met|kilo|watt|deg)", "0.5 "),
    (r"\b(for|over|of) (?:an?|a full|a whole|one full) (?=(?:hour|day|week)\b)", r"\1 1 "),
    (r"\b(\d+)(?:st|nd|rd|th)[ -]percentile\b|\bp(9\d)\b", r"percentile \1\2%"),
    (
        r"\b(three|four|five) nines\b",
        lambda n: f"availability 99.{'9' * ['three', 'four', 'five'].index(n[1].lower())}9%",
    ),
    (r"(?<=\d)[ -]?(?:%|percent) points?\b", "%"),
    (r"\bISA ?([-+]) ?(\d+)(?: ?(?:K|°?C)\b)?", r"ISA offset \1\2 K"),
    (r"(?<=\d) (usable|net|gross|useful|stored|installed|dry) ([kM]?Wh?|kg)\b", r" \2 \1"),
    (r"\beas(?:es?|ed|ing)\b", "drops"),  # its stem is EAS
    (r"\bin place of\b", "instead of"),
    # Multiples.
    (r"\b(?:doubl(?:e[sd]?|ing)|twice)\b(?![ -]check)", "2 times"),
    (r"\b(?:tr[ie][pb]l(?:e[sd]?|ing)|thrice)\b", "3 times"),
    (r"\bquadrupl(?:e[sd]?|ing)\b", "4 times"),
    (
        r"\bhalv(?:e[sd]?|ing)\b|(?<!and a )\b(?:(?:in|by|to) )?half\b(?= (?:the|as|of|that|its)\b|[,.?]|$)",
        "0.5 times",
    ),
    (
        r"(?<!and )\b(?:a|one)[ -](third|quarter|fifth|tenth)\b",
        lambda part: f"{100 / _PARTS[part[1].lower()]:.6g}%",
    ),
    (r"(?<!safety )\b(?:by )?a factor of (\S+?)(?=[,.?]?(?: |$))", r"\1 times"),
    (
        r"(?<![\w.])(?<!\d )(?<!\d m )(?<!\d ft )[x×] ?(\d[\d.]*)\b(?! ?(?:m|ft|h|hrs?|hours?|k?W)\b)"
        r"|\b(\d[\d.]*)(?:[x×]|-?fold)(?!\w| ?\d)",
        r"\1\2 times",
    ),
    (r"\b(can|do|does|did|is|are|wo|would|could|should|has|have)n?['’]?n?t\b", r"\1 not"),
    (r"(?<=[a-z])['’](?:re|ve|ll|m|d)\b", ""),
)
_SHARED_SCALE = r"(?<![\w.,])([\d.]+)( ?- ?| to | or | and )([\d.]+)(k| thousand| million)\b"


@lru_cache(maxsize=64)
def normalise(question: str) -> str:
    """The question in regular wording, without labels whose digits are no quantity ("6G", "eq. 5")."""
    text = " ".join(plain_signs(question).split())
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    text = re.sub(_SHARED_SCALE, _with_both_scales, text)
    return _without_compounds(re.sub(rf"(?<![\w.,^/]){NUMBER}", _in_digits, text))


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
