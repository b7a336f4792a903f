"""LaTeX formulas inside Markdown, HTML and plain text."""

import re
from collections.abc import Callable

from hapagent.knowledge.readers.expansion import Expander
from hapagent.knowledge.readers.tex import formula

_FORMULA = re.compile(
    r"(?: (?=\$ ?[_^]))?"  # converters set a script apart from its base: m $^{3}$
    r"(?:\$\$((?:[^$\n]|\n(?!\n))+)\$\$"
    r"|\\\(([^\n]{1,1000}?)\\\)"
    r"|\\\[(?=[^\]]{0,1000}[=_^])((?:[^\n]|\n(?!\n)){1,2000}?)\\\]"
    # Pandoc's rule tells a formula from two prices; one padded with spaces must show some LaTeX.
    r"|(?<!\\)\$(?!\s)((?:[^$\n]|\n(?!\n))+)(?<![\s\\])\$(?!\d)"
    r"|(?<!\\)\$(?![\d.,]+\s[a-zA-Z]{2})([^$\n]*[\\=_^][^$\n]*)\$)"
    r"(?: (?=[.,](?!\d)))?"  # converters set punctuation apart from the formula, and repeat it inside
)


def spell_formulas(text: str, escape: Callable[[str], str] = str) -> str:
    """Replace each formula by its plain text, passed through `escape`. Its macros hold for those after it."""
    if "$" not in text and "\\" not in text:
        return text
    expander = Expander()

    def spell(found: re.Match[str]) -> str:
        spelt = formula(re.sub(r"(?<!\\)%", r"\\%", found[found.lastindex or 0]), expander)
        is_punctuated = text[found.end() : found.end() + 1] in (".", ",")
        return escape(spelt.rstrip("., ") if is_punctuated else spelt)

    return _FORMULA.sub(spell, text)
