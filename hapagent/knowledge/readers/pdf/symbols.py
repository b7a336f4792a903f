"""Glyphs whose character code is missing or wrong, recognised by the shape of their ink.

Math fonts often carry no usable codes. A minus sign that is lost, or read as a digit, gives a wrong number.
"""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hapagent.knowledge.readers.fonts import in_font
from hapagent.knowledge.readers.notation import UNKNOWN
from hapagent.knowledge.readers.pdf import batch

# Where TeX's text fonts keep their ligatures, quotes and dashes.
_LIGATURES = dict(zip([*range(0x0B, 0x10), *range(0x1B, 0x20)], "ﬀﬁﬂﬃﬄ" * 2, strict=True))
_SLASH = "\u0338"  # TeX draws it ahead of the sign that it strikes out
_ACCENTS = [ord(accent) for accent in "ˆ˜¯˙"]
_IS_LATIN = np.array([bytes([code]).isalpha() or chr(code) in "´£³»" for code in range(256)])
_AMBIGUOUS = [ord(character) for character in ":;=¼þðÞ⇥↵"]


def _is_unknown(codes: NDArray[Any]) -> NDArray[np.bool_]:
    is_private = (codes >= 0xE000) & (codes < 0xF900) & (codes >> 8 != 0xF0)  # F0xx is the Symbol font
    return (codes < 0x20) | ((codes >= 0x7F) & (codes < 0xA0)) | is_private | np.isin(codes, [0xFFFD, 0xFFFE])


def inked_blanks(handle: int, codes: NDArray[Any]) -> NDArray[Any]:
    """The indices of symbols ahead of a number that a subset font has put at the code of a blank."""
    is_blank = (codes == 0x20) | (codes == 0x0A) | (codes == 0x0D)
    blanks = np.flatnonzero(is_blank[:-1] & (codes[1:] >= ord("0")) & (codes[1:] <= ord("9")))
    left, right, bottom, top = batch.written("FPDFText_GetCharBox", blanks.tolist(), 4, handle).T
    return blanks[(right - left > 1) & (top - bottom > 0.2)]


def is_garbled(handle: int, indices: NDArray[Any], codes: NDArray[Any]) -> bool:
    """Whether a page's fonts lack a character map, so that its codes are not its text."""
    if np.mean(_is_unknown(codes)) > 0.3:
        return True
    sample = indices[:: 1 + len(indices) // 50].tolist()
    if np.mean(batch.returned("FPDFText_HasUnicodeMapError", sample, handle)) < 0.5:
        return False
    # Without a map, the codes of many fonts are ASCII all the same; then they hold vowels as language does.
    return bool(np.isin(codes, list(b"aeiou")).sum() < 0.15 * np.sum((codes > ord("@")) & (codes < 0x250)))


def mend_codes(
    handle: int,
    indices: NDArray[Any],
    codes: NDArray[Any],
    sizes: NDArray[np.float64],
    is_odd: NDArray[np.bool_],
    turns: NDArray[Any],
) -> NDArray[Any]:
    """The right code of each glyph, or 0 to leave it out.

    is_odd: a glyph that stands alone in its font, and may be a symbol under an ASCII code
    """
    unknown, digit = _is_unknown(codes), (codes >= ord("0")) & (codes <= ord("9"))
    suspects = np.flatnonzero(unknown | np.isin(codes, _AMBIGUOUS) | (is_odd & (codes < 0x7F)))
    where = indices[suspects].tolist()
    left, right, bottom, top = batch.written("FPDFText_GetCharBox", where, 4, handle).T
    ink = np.array([right - left, top - bottom]) / sizes[suspects]
    widths, heights = np.where(turns[suspects] % 2, ink[::-1], ink).tolist()
    hyphens = batch.returned("FPDFText_IsHyphen", where, handle)
    letter = (codes >= ord("a")) & (codes <= ord("z"))
    in_word = (np.r_[letter[1:], False] | np.r_[False, letter[:-1]]) & (turns >= 0)
    before_digit = np.r_[digit[1:], False]
    is_bracket_piece = (codes >= 0x239B) & (codes <= 0x23B3)
    mended = np.where((np.isin(codes, _ACCENTS) & ~before_digit) | is_bracket_piece, 0, codes)
    for i, width, height, is_hyphen in zip(suspects.tolist(), widths, heights, hyphens, strict=True):
        if is_hyphen:
            mended[i] = ord("-")
        elif unknown[i] and before_digit[i] and 0.45 < width < 0.58 and abs(height - width) < 0.015:
            mended[i] = ord("×")
        elif unknown[i]:
            mended[i] = ord(_unknown_symbol(int(codes[i]), width, height, bool(in_word[i])))
        else:
            mended[i] = ord(_misnamed_symbol(chr(codes[i]), width, height))
    beside_digit = before_digit | np.r_[False, digit[:-1]]
    _mend_symbol_font(
        handle, indices, mended, np.flatnonzero(beside_digit & _IS_LATIN.take(mended, mode="clip"))
    )
    struck = np.flatnonzero((mended[:-1] == ord(_SLASH)) & (mended[1:] == ord("=")))
    mended[struck], mended[struck + 1] = ord("≠"), 0
    return mended


def _mend_symbol_font(handle: int, indices: NDArray[Any], codes: NDArray[Any], chosen: NDArray[Any]) -> None:
    """Some programs give a glyph of the Symbol font the code that was typed for it: m for μ."""
    owners = batch.returned("FPDFText_GetTextObject", indices[chosen].tolist(), handle)
    fonts = np.array([font or 0 for font in batch.returned("FPDFTextObj_GetFont", owners)])
    for font in set(fonts.tolist()):
        name, own = ctypes.create_string_buffer(64), chosen[fonts == font]
        batch.getter("FPDFFont_GetBaseFontName")(font, name, len(name))
        typed = "".join(map(chr, codes[own].tolist()))
        codes[own] = list(map(ord, in_font(typed, name.value.decode("latin-1").rpartition("+")[2])))


def _is_bar(width: float, height: float) -> bool:
    return width > 0.35 and 0 < height < width / 5


def _unknown_symbol(code: int, width: float, height: float, in_word: bool) -> str:
    if _is_bar(width, height):
        return "−"
    if in_word and code in _LIGATURES and 0.6 < height < 0.8 and width > 0.42:
        return _LIGATURES[code]
    is_blank_or_bracket = width * height < 1e-3 or height > 0.95 or 0xF8E5 <= code < 0xF8FF
    return "\0" if is_blank_or_bracket else UNKNOWN


def _misnamed_symbol(character: str, width: float, height: float) -> str:
    if not width * height:
        return character
    if character not in "=-_~" and _is_bar(width, height):
        return "−"
    if character.isascii() and character.isalnum() and height > 0.97 and width > 0.9:
        return "∑" if character in "PX" else "\0"  # TeX's large operators
    if character.isalnum() and height > 1.3:
        return "\0"  # and its large brackets
    match character:
        case ":" if height < 1.5 * width:
            return "."
        case ";" if height < 0.42:
            return ","
        case "=" if height > 1.5 * width:
            return "/"
        case "⇥" if height > 0.9 * width:
            return "×"
        case "6" if height > 0.85:
            return _SLASH
        case "↵":
            return "ﬀ" if height > 0.6 else "α"
        case "þ" if height < 1.2 * width:
            return "+"
        case "ð" | "Þ" if height > 2.5 * width:
            return "(" if character == "ð" else ")"
    return "=" if character in "¼0123456789" and width > 1.6 * height else character
