"""The one way in which every reader writes scripts, tables and headings (see `Page`)."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest

UNKNOWN = "\ufffd"  # stands for a glyph whose meaning the file does not give
CELL_BREAK = "\u2028"

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"
_LOWERED = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₒₓₕₖₗₘₙₚₛₜᵢᵣᵤᵥ"
_SCRIPT_CHARACTERS = re.compile(f"[{_RAISED}{_LOWERED}](?:(?<=[{_RAISED}])[{_RAISED}]*|[{_LOWERED}]*)")
# Ligatures, mathematical alphabets, and full-width and presentation forms. NFKC on all text would
# also turn 10⁸ into 108.
_VARIANTS = re.compile(
    "[\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff5e\u2100-\u214f\u2f00-\u2fdf\U0001d400-\U0001d7ff]"
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_LOOKALIKES = {"‐": "-", "‑": "-", "µ": "μ", "∆": "Δ", "⁄": "/", "∕": "/", "º": "°"}
# Word keeps the Symbol font's characters at U+F000 plus their code in that font.
_SYMBOL_FONT = dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~", 0x41))
_SYMBOL_FONT |= {code: chr(code) for code in range(0x20, 0x40)}
_SYMBOL_FONT |= dict(zip(b"\x2d\xa3\xa5\xa7\xb0\xb1\xb3\xb4\xb7\xbb\xce\xd7", "−≤∞•°±≥×•≈∈·", strict=True))
_LOOKALIKES |= {chr(0xF000 + code): _SYMBOL_FONT.get(code, UNKNOWN) for code in range(0x100)}
# East Asian type has one character for a unit: ㎡ is m and ².
_LOOKALIKES |= {
    chr(code): "".join(chr(int(part, 16)) for part in unicodedata.decomposition(chr(code)).split()[1:])
    for code in range(0x3380, 0x33E0)
}
_ACCENTED = re.compile("([´¨ˇ])([a-zA-Z])")  # as TeX sets them: Schr¨odinger
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
# Some publishers' math fonts extract as Latin letters: `f ðxÞ ¼ x þ 1`.
_QUARTER_FOR_EQUALS = re.compile(r"(?<=\S) ?¼ ?(?=[-−+]?\d)")
_PUBLISHER_MATH = str.maketrans("¼þðÞ", "=+()")
_OPEN, _CLOSE = "\ufdd6", "\ufdd7"  # non-characters around a fraction
_FRACTION = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
# Converters leave an exponent's sign on the line, or raise only the sign.
_SPLIT_EXPONENT = re.compile(r"10(?:−\^\{([^{}]*)\}|\^\{-\} ?(\d+))")
_SIMPLE_SCRIPT = re.compile(r"([_^])\{([-+]?\d+(?:\.\d+)?|[^\W_]+|[*†‡])\}(?![^\W_]|\.\d)")


def script(mark: str, text: str) -> str:
    """A superscript (mark `^`) or subscript (`_`). `mend` drops the braces where it can."""
    text = text.strip().replace("−", "-").replace("–", "-")
    if mark == "^" and text in ("∘", "◦", "°", "○"):
        return "°"
    if not text.strip("′'®™"):
        return text
    return f"{mark}{{{text}}}"


def fraction(above: str, below: str) -> str:
    """`1/2`, with brackets around a part that has several terms. `mend` brackets the whole where needed."""
    parts = filter(None, (above.strip(), below.strip()))
    simple = r"(?:[\d.]+|[^\W\d]+)(?:[_^]\{[^{}]*\})*"
    text = "/".join(part if re.fullmatch(simple, part) else f"({part})" for part in parts)
    return _OPEN + text + _CLOSE


def mend(text: str) -> str:
    """One line of plain characters."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        while _FRACTION.search(text):
            text = _FRACTION.sub(_set_fraction, text)
        text = _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], text)
        text = _SCRIPT_CHARACTERS.sub(_spell_script, text)
        text = _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = _ACCENTED.sub(lambda found: found[2] + unicodedata.normalize("NFKC", found[1])[-1], text)
        text = unicodedata.normalize("NFC", text)
        if "¼" in text:
            text = _mend_publisher_math(text)
    if "{" in text:
        text = _SPLIT_EXPONENT.sub(r"10^{-\1\2}", text)
        text = _SIMPLE_SCRIPT.sub(r"\1\2", text)
    return " ".join(text.split())


def _set_fraction(found: re.Match[str]) -> str:
    """Unbracketed, two and a half would read 21/2."""
    around = found.string[found.start() - 1 : found.start()] + found.string[found.end() : found.end() + 1]
    return f"({found[1]})" if re.search(rf"[\w^{_OPEN}]", around) else found[1]


def _spell_script(found: re.Match[str]) -> str:
    return script("^" if found[0][0] in _RAISED else "_", unicodedata.normalize("NFKC", found[0]))


def _mend_publisher_math(text: str) -> str:
    if re.search("ð.*Þ| þ ", text):
        return text.translate(_PUBLISHER_MATH)
    return _QUARTER_FOR_EQUALS.sub(" = ", text)


def heading(text: str) -> str:
    text = mend(text)
    return text and f"# {text}"


def table(rows: Iterable[Sequence[str]]) -> str:
    """Rows of equal length, without those that are empty. `CELL_BREAK` parts the lines of a cell."""
    cells = [[cell.replace("|", "∣") for cell in row] for stack in rows for row in _unstacked(stack)]
    width = max(map(len, cells), default=0)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells if any(row))


def _unstacked(row: Sequence[str]) -> list[list[str]]:
    """One row; or several, if it lists names one below another beside as many values."""
    stacks = [[line for line in map(mend, cell.split(CELL_BREAK)) if line] for cell in row]
    tall = [stack for stack in stacks if len(stack) > 1]
    has_values = any(all(re.match(r"[-−]?\d", line) for line in stack) for stack in tall)
    has_names = any(all(re.match(r"(?![a-z]{3})[^\W\d]", line) for line in stack) for stack in tall)
    if has_values and has_names and len({len(stack) for stack in tall}) == 1:
        return [list(cells) for cells in zip_longest(*stacks, fillvalue="")]
    return [[" ".join(stack) for stack in stacks]]


def page_text(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block)


def gap_notes(text: str) -> tuple[str, ...]:
    note = f"Some characters, formulas or pictures could not be read, and show as {UNKNOWN}."
    return (note,) if UNKNOWN in text else ()


def first_heading(blocks: Iterable[str]) -> str:
    return next((block[2:] for block in blocks if block.startswith("# ")), "")
