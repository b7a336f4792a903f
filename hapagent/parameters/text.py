"""The text of a file that a user supplies."""

import re
from pathlib import Path

from hapagent.errors import HapagentError

MAX_TEXT_BYTES = 100_000_000
_LEGACY_ENCODINGS = ["cp1252", "cp932", "gb18030", "cp949", "big5hkscs"]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise HapagentError(f"{path} is over the limit of {MAX_TEXT_BYTES // 10**6} MB for a text file.")
        return decode(path.read_bytes())
    except OSError as error:
        raise HapagentError(f"Cannot read {path}: {error.strerror}.") from None


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it, with `\\n` line ends."""
    from bs4.dammit import UnicodeDammit
    from chardet import detect

    # Only East Asian words are judged: Western text never has four such bytes in a row, and would drown them.
    words = b" ".join(re.findall(rb"(?:[\x81-\xfe][\x40-\x80]){0,9}[\x81-\xfe]{4}\S*", data[:1_000_000]))
    likeliest = detect(words, include_encodings=_LEGACY_ENCODINGS, empty_input_encoding="cp1252")["encoding"]
    encodings = ["utf-8", likeliest or "cp1252", *_LEGACY_ENCODINGS]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
