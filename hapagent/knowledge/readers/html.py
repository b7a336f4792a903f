"""HTML, with its tables, scripts and MathML."""

import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.decoding import read_source
from hapagent.knowledge.readers.formulas import spell_formulas

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "svg", "button", "select", "del", "s"}
_UNSEEN |= {"strike", "annotation", "annotation-xml"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "li", "dt", "dl", "ul", "ol", "blockquote", "section", "article", "header", "footer"}
_BLOCKS |= {"main", "aside", "figure", "figcaption", "caption", "details", "summary", "tr", "td", "br", "hr"}
_BREAK, _DONE = "\ufdd4", "\ufdd5"  # non-characters: a block ends; a block is in its final form
_MAX_SPAN = 100
_FIGURE, _NAME = re.compile(r"\d[\d,.]*\s?[^\d\s.,]{1,3}(?:/\w+|\d)?"), re.compile("[A-Za-z -]{3,40}")


def read(path: Path) -> Document:
    soup = parse(read_source(path))
    for string in soup.find_all(string=re.compile(r"\$|\\[(\[]")):
        if type(string) is NavigableString:
            string.replace_with(spell_formulas(string))
    for figure in soup.find_all(list(_HEADINGS)):
        _name_figure(figure)
    found = blocks(soup)
    title = notation.mend(soup.title.get_text()) if soup.title else notation.first_heading(found)
    return Document(path.name, (Page(1, notation.page_text(found)),), title)


def _name_figure(heading: Tag) -> None:
    """A page may show a value as a heading, with its name beneath. That is a line `name: value`."""
    name = heading.find_next_sibling()
    if name and _FIGURE.fullmatch(heading.get_text().strip()) and _NAME.fullmatch(name.get_text().strip()):
        heading.name = "p"
        heading.insert(0, f"{name.extract().get_text().strip()}: ")


def parse(markup: str) -> BeautifulSoup:
    return BeautifulSoup(f"<!DOCTYPE html>{markup}", "lxml")


def blocks(root: Tag) -> list[str]:
    """Paragraphs, headings and tables."""
    return [part[1:] if part.startswith(_DONE) else notation.mend(part) for part in _text(root).split(_BREAK)]


def _text(node: PageElement) -> str:
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""
    if _is_unseen(node):
        return ""
    if node.name == "table" and not node.find(["table", *_HEADINGS]):  # else it only lays out the page
        caption = _text(node.caption) if node.caption else ""
        return f"{caption}{_BREAK}{_DONE}{notation.table(_rows(node))}{_BREAK}"
    if node.name == "dt" and (meaning := node.find_next_sibling()) and meaning.name == "dd":
        return f"{_BREAK}{_inline(''.join(map(_text, node.children))).strip().rstrip(':')}:"
    if node.name in ("msub", "msup", "msubsup", "mfrac"):
        return _mathml(node.name, [_text(part) for part in node.find_all(recursive=False)])
    return _wrap(node, "".join(map(_text, node.children)))


def _wrap(node: Tag, text: str) -> str:
    if node.name in ("sup", "sub"):
        return notation.script("^" if node.name == "sup" else "_", _inline(text))
    if node.name in _HEADINGS:
        return f"{_BREAK}{_DONE}{notation.heading(_inline(text))}{_BREAK}"
    if node.name == "pre":
        return _BREAK + text.replace("\n", _BREAK) + _BREAK
    if node.name in ("math", "mrow", "semantics"):
        return re.sub(r"\s*\n\s*", "", text)
    if node.name in ("dd", "mspace", "mtd") or (node.name == "mo" and text in ("=", "×", "≈", "≤", "≥")):
        return f" {text} "
    return _BREAK + text + _BREAK if node.name in _BLOCKS else text


def _is_unseen(node: Tag) -> bool:
    hidden = node.has_attr("hidden") or re.search(r"display:\s*none", str(node.get("style", "")))
    return bool(node.name in _UNSEEN or hidden or "katex-html" in node.get_attribute_list("class"))


def _mathml(name: str, parts: list[str]) -> str:
    base, *scripts = parts or [""]
    if name == "mfrac":
        return notation.fraction(base, "".join(scripts))
    marks = {"msub": "_", "msup": "^", "msubsup": "_^"}[name]
    return base + "".join(map(notation.script, marks, scripts))


def _rows(table: Tag) -> Iterator[list[str]]:
    covered: set[tuple[int, int]] = set()  # the places under a cell that spans several
    for y, row in enumerate(table.find_all("tr")):
        cells: list[str] = []
        for cell in row.find_all(["td", "th"]):
            while (y, len(cells)) in covered:
                cells.append("")
            down, across = _span(cell, "rowspan"), _span(cell, "colspan")
            covered |= {(y + i, len(cells) + j) for i in range(down) for j in range(across)}
            cells.append(_inline(_text(cell), notation.CELL_BREAK))
        if not _is_unseen(row):
            yield cells


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, ""))
    return min(int(value), _MAX_SPAN) if value.isdecimal() else 1


def _inline(text: str, separator: str = " ") -> str:
    return text.replace(_BREAK, separator).replace(_DONE, "")
