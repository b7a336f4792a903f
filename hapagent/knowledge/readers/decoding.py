"""The source of a document in a text format."""

import re
from pathlib import Path

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.readers.notation import UNKNOWN
from hapagent.parameters.text import decode, read_text

MAX_CHARACTERS = 10_000_000

# A sign such as × or − in GBK or UTF-8 that some program took for two or three Western characters.
_GARBLED = re.compile("[¡¦£][\xa1-\xff]|¨C|[ÂÎ][\xa0-\xbf]|Ã[—·]|â[€ˆ‰].")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read_source(path: Path) -> str:
    return _checked(read_text(path))


def decode_source(data: bytes) -> str:
    return _checked(decode(data))


def within_limit(source: str) -> str:
    if len(source) > MAX_CHARACTERS:
        limit = f"{MAX_CHARACTERS:,} characters"
        raise UnreadableError(f"Its text is over the limit of {limit}. Split it into parts.")
    return source


def _checked(source: str) -> str:
    if "\0" in source[:100] or source.startswith("%PDF-"):
        raise UnreadableError("It is not a text file. Check that its name ends as its format does.")
    return _GARBLED.sub(UNKNOWN, _TERMINAL_COLOUR.sub("", source))
