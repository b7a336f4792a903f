"""The damage that other programs' PDF converters leave in Markdown and plain text."""

import re
from collections.abc import Iterable

_LOST_SPACE = re.compile(r"(?:(?<= (?:is|of|to|as|be))|(?<= are))(?=−\d)")
_STRAY = re.compile(
    r"(?<=\b[UA]A) (?=V)|(?<=\bA) (?=WGN)"  # kerning taken for a space
    r"|(?<=[a-z]{2})- (?!and |or |to |nor |vs)(?=[a-z]{2})"  # a hyphen from the end of a line
    r"|(?<= )[_^](?=[Α-ω] )"  # a symbol taken for a script
)
_UNFINISHED = re.compile(r"(?: (?:of|to|is|are|as|at|be|by|with|and|the|an?)| ?[=×])$")
_ENDS_IN_WORDS = re.compile(r"[A-Za-z]{2} [a-z]{3,}$")
_SYMBOLS_VALUE = re.compile(r"(?![A-Za-z](?!max|min|tot)[a-z]+ ?=)[^\W\d][^\s=]{0,7} ?= ?[-−\d]")
_OPENS_ANEW = re.compile(r"[A-Z][a-z]*\b|[^:=.]{1,40}: |[a-z_]{3,} ?=")  # a sentence, or a setting


def repaired(blocks: Iterable[str]) -> list[str]:
    """Converters end a paragraph wherever a line of type was taller, which is at a formula."""
    paragraphs: list[list[str]] = []
    for block in filter(None, blocks):
        block = _STRAY.sub("", _LOST_SPACE.sub(" ", block)).replace("_{=}", "=")
        if paragraphs and _runs_on(paragraphs[-1][-1], block):
            paragraphs[-1].append(block)
        else:
            paragraphs.append([block])
    return [" ".join(parts) for parts in paragraphs]


def _runs_on(above: str, below: str) -> bool:
    if above[0] in "#|" or below[0] in "#|":
        return False
    if _SYMBOLS_VALUE.match(below):
        return bool(_UNFINISHED.search(above[-6:]) or _ENDS_IN_WORDS.search(above[-30:]))
    return bool(_UNFINISHED.search(above[-6:])) and not _OPENS_ANEW.match(below)
