"""Fonts that show other signs at the codes of letters: in Symbol, `m` is μ."""

import re

from hapagent.knowledge.readers.notation import UNKNOWN

_PICTORIAL = re.compile(
    r"wingdings|webdings|dingbats|mt extra|marlett|euclid (extra|math)|greek[cs]$",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"(euclid ?|standard ?|open)?symbol(s ?[lp]s?| ?mt|ps)?", re.IGNORECASE)
_PRIVATE = 0xF000  # where Word keeps such a font's characters, and `notation.mend` looks for Symbol's


def in_font(text: str, font: str) -> str:
    """The characters that `text` shows in a font, with a gap for each that is not known."""
    if _SYMBOL.fullmatch(font):
        return re.sub("[!-~\xa1-\xff]", lambda found: chr(_PRIVATE + ord(found[0])), text)
    return re.sub("[!-~\xa1-\xff\uf021-\uf0ff]", UNKNOWN, text) if _PICTORIAL.search(font) else text
