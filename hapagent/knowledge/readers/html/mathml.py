"""Formulas in a page: MathML, and what MathJax, KaTeX and MediaWiki leave in a saved page."""

import re

from bs4 import BeautifulSoup, Tag

from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.formulas import spell_formulas

_TYPESET = re.compile(r"^(MathJax(_CHTML|_SVG|_MathML|_PHTML)?|katex|mwe-math-element)$")
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "munderover": "_^"}


def spell_math(root: Tag) -> None:
    """Replace each formula by its text, once, however many forms of it the page holds."""
    for prefixed in root.find_all(re.compile(r"^\w+:math$")):
        prefixed.name = "math"
    for preview in root.find_all(class_="MathJax_Preview"):
        preview.extract()
    for script in root.find_all("script", type=re.compile("^math/")):
        drawn = next((each for each in script.previous_siblings if str(each).strip()), None)
        is_drawn = isinstance(drawn, Tag) and "MathJax" in " ".join(drawn.get_attribute_list("class"))
        if isinstance(drawn, Tag) and is_drawn and not drawn.find("math"):
            drawn.extract()
        elif is_drawn:
            continue
        source = script.string or ""
        script.replace_with(_markup(source) if "mml" in script["type"] else _latex(source))
    for drawn in [*root.find_all(class_=_TYPESET), *root.find_all(["mjx-container", "math"])]:
        if not any(parent is root for parent in drawn.parents):
            continue
        if math := drawn if drawn.name == "math" else drawn.find("math"):
            drawn.replace_with(_text(math))
        else:
            typed = drawn.select_one("[data-latex]")
            drawn.replace_with(_latex(str(typed["data-latex"]) if typed else ""))
    for typed in root.find_all(["span", "div"], class_="math", string=re.compile(r"\\")):  # left for a script
        typed.string = _latex(typed.get_text())
    for picture in root.find_all("img", alt=True):
        if re.search(r"\b(la)?tex\b|math", " ".join(picture.get_attribute_list("class"))):
            picture.replace_with(_latex(str(picture["alt"])))


def _latex(source: str) -> str:
    source = " ".join(re.sub(r"^\s*(\$+|\\[(\[])|(\$+|\\[)\]])\s*$", "", source).split())
    return spell_formulas(f"$${source}$$") if source else notation.UNKNOWN


def _markup(source: str) -> str:
    return _text(BeautifulSoup(f"<body>{source}", "lxml"))


def _text(node: Tag) -> str:
    children = node.find_all(recursive=False)
    parts, name = [_text(child) for child in children], node.name.rpartition(":")[2]
    base, *rest = parts or [""]
    if name in ("mphantom", "annotation", "annotation-xml") or "strike" in str(node.get("notation")):
        return ""
    if name in _SCRIPTS:
        return base + "".join(map(notation.script, _SCRIPTS[name], rest))
    match name:
        case "semantics" | "maction" | "mover":
            return base
        case "mfrac":
            return notation.fraction(base, "".join(rest))
        case "msqrt":
            return f"√({''.join(parts)})"
        case "mroot":
            return f"{notation.script('^', ''.join(rest))}√({base})"
        case "mfenced":
            return f"{node.get('open', '(')}{', '.join(parts)}{node.get('close', ')')}"
        case "mtable":
            return "; ".join(parts)
        case "mspace" | "mtd":
            return f" {''.join(parts)} "
        case "mmultiscripts" | "mglyph" | "merror" | "apply":
            return notation.UNKNOWN
    if children:
        return re.sub(r"(?<=\d)\u2062(?=\d)", " × ", "".join(parts))  # an invisible times
    text = node.get_text() if name == "mtext" else node.get_text().strip(" \n\t")
    return f" {text} " if name == "mo" and text in ("=", "×", "≈", "≤", "≥") else text
