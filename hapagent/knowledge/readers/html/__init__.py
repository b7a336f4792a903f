"""HTML, as a browser shows it."""

import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.decoding import read_source
from hapagent.knowledge.readers.formulas import spell_formulas
from hapagent.knowledge.readers.html.mathml import spell_math
from hapagent.knowledge.readers.marks import PICTURE, mark, with_gaps, with_marks

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "del", "s", "strike", "rt", "rp"}
_UNSEEN |= {"datalist", "title"}
_PICTURES = {"img", "svg", "canvas", "object", "embed", "iframe", "video"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "li", "dt", "dl", "ul", "ol", "blockquote", "section", "article", "header", "footer"}
_BLOCKS |= {"main", "aside", "figure", "figcaption", "caption", "details", "summary", "tr", "td", "br", "hr"}
_BLOCKS |= {"th", "table", "center", "address", "form", "fieldset", "legend"}
_ROLES = {"table": "table", "grid": "table", "row": "tr", "cell": "td", "gridcell": "td"}
_ROLES |= {"columnheader": "th", "rowheader": "th"}
_BREAK, _DONE = "\ufdd4", "\ufdd5"  # non-characters: a block ends; a block is in its final form
_HIDDEN_NOTE = "Text that its styles hide was left out. To read it, show it and print to a PDF."
_MAX_COLUMNS = 100  # that one cell spans
_FIGURE, _NAME = re.compile(r"\d[\d,.]*\s?[^\d\s.,]{1,3}(?:/\w+|\d)?"), re.compile("[A-Za-z -]{3,40}")
_CITING = re.compile(r"(cit(e|ation)|x?ref(erence)?|fn|(foot|end)note|ltx_note_mark)\b", re.IGNORECASE)
_LABEL = re.compile(r"\s*[\[(]?(?:(?:note )?\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[*†‡§]+)[\])]?\s*")


def read(path: Path) -> Document:
    soup = parse(read_source(path))
    title = notation.mend(soup.title.get_text()) if soup.title else ""
    for string in soup.find_all(string=re.compile(r"\$|\\[(\[]")):
        if type(string) is NavigableString:
            string.replace_with(spell_formulas(string))
    notes = (_HIDDEN_NOTE,) if _show(soup, path.parent) else ()
    for figure in soup.find_all(list(_HEADINGS)):
        _name_figure(figure)
    found = _blocks(soup)
    page = Page(1, notation.page_text(found))
    return Document(
        path.name, (page,), title or notation.first_heading(found), notes + notation.gap_notes(page.text)
    )


def _name_figure(heading: Tag) -> None:
    """A page may show a value as a heading, with its name beneath. That is a line `name: value`."""
    name = heading.find_next_sibling()
    if name and _FIGURE.fullmatch(heading.get_text().strip()) and _NAME.fullmatch(name.get_text().strip()):
        heading.name = "p"
        heading.insert(0, f"{name.extract().get_text().strip()}: ")


def parse(markup: str) -> BeautifulSoup:
    # A browser reads on past these end tags, and the parser would not.
    return BeautifulSoup("<!DOCTYPE html>" + re.sub(r"(?i)</(body|html)\s*>", "", markup), "lxml")


def blocks(root: Tag) -> list[str]:
    """Paragraphs, headings and tables."""
    _show(root, None)
    return _blocks(root)


def _show(root: Tag, folder: Path | None) -> bool:
    """Rewrite the tree in plain tags. Returns whether a style hid any number."""
    spell_math(root)
    for tag in root.find_all("div", role=list(_ROLES)) + root.find_all("span", role=list(_ROLES)):
        tag.name = _ROLES[str(tag["role"])]
    for link in root.find_all("a", href=re.compile("#")):
        _mark_note(link)
    for raised in root.find_all("sup", string=_LABEL):
        classes = [
            name
            for tag in (raised, raised.find_parent("span"))
            if tag
            for name in tag.get_attribute_list("class")
        ]
        if any(_CITING.match(name) for name in classes) and _LABEL.fullmatch(raised.get_text()):
            raised.string = mark(raised.get_text())
    if not (root.find(["style", "link", "font"]) or root.find(style=True) or root.find(class_=True)):
        return False
    from hapagent.knowledge.readers.html.styles import apply_styles

    return apply_styles(root, folder)


def _mark_note(link: Tag) -> None:
    """A link within the page is a note's mark if it is raised, or touches the text before it."""
    label, before = link.get_text(), link.find_previous(string=True)
    raised = link.find_parent("sup")
    touches = link.previous_sibling or (link.parent and link.parent.name == "span")
    is_attached = touches and before and re.search(r"[\w%]$", before)
    if _LABEL.fullmatch(label) and (raised or link.find("sup") or is_attached):
        link.string = mark(label)


def _blocks(root: Tag) -> list[str]:
    parts = (part for part in _text(root).split(_BREAK) if part.replace(PICTURE, "").strip())
    return with_marks([part[1:] if part[0] == _DONE else notation.mend(with_gaps(part)) for part in parts])


def _text(node: PageElement) -> str:
    if not isinstance(node, Tag):
        return str(node).replace("\t", " ") if type(node) is NavigableString else ""
    if _is_unseen(node):
        return ""
    if node.name in _PICTURES:
        return " " if node.get("aria-hidden") == "true" else PICTURE
    if node.name in ("input", "select", "button"):
        return f" {_entered(node)} "
    if node.name == "table" and not node.find(["table", *_HEADINGS]):  # else it only lays out the page
        caption = _text(node.caption) if node.caption else ""
        return f"{_BREAK}{caption}{_BREAK}{_DONE}{notation.table(_rows(node))}{_BREAK}"
    if node.name == "dt" and (meaning := node.find_next_sibling()) and meaning.name == "dd":
        return f"{_BREAK}{_inline(''.join(map(_text, node.children))).strip().rstrip(':')}:"
    return _wrap(node, "".join(map(_text, node.children)))


def _wrap(node: Tag, text: str) -> str:
    if node.name in ("sup", "sub"):
        text = _inline(text)
        spelt = mark(text) if "^[" in text else notation.script("^" if node.name == "sup" else "_", text)
        return spelt + " " * text[-1:].isspace()
    if node.name in _HEADINGS:
        return f"{_BREAK}{_DONE}{notation.heading(_inline(text.strip().strip(PICTURE)))}{_BREAK}"
    if node.name == "pre":
        return _BREAK + text.replace("\n", _BREAK) + _BREAK
    if node.name == "dd":
        return f"\t{text}\t"
    return _BREAK + text + _BREAK if node.name in _BLOCKS else text


def _entered(control: Tag) -> str:
    """What a form's field shows."""
    if control.name == "select":
        chosen = control.find("option", selected=True) or control.find("option")
        return chosen.get_text() if chosen else ""
    is_typed = control.name == "input" and control.get("type", "text") in ("text", "number")
    return str(control.get("value", "")) if is_typed else ""


def _is_unseen(node: Tag) -> bool:
    is_closed = node.name == "dialog" and not node.has_attr("open")
    return node.name in _UNSEEN or is_closed or node.get("hidden") not in (None, "until-found")


def _rows(table: Tag) -> Iterator[list[str]]:
    covered: dict[int, float] = {}  # for each column, the row at which a cell from above ends
    group = None
    for y, row in enumerate(filter(_is_shown, table.find_all("tr"))):
        if row.parent is not group:
            group, covered = row.parent, {}
        cells: list[str] = []
        for cell in (cell for cell in row.find_all(["td", "th"]) if not cell.has_attr("hidden")):
            while covered.get(len(cells), 0) > y:
                cells.append("")
            across = min(_span(cell, "colspan") or 1, _MAX_COLUMNS)
            end = y + (_span(cell, "rowspan") or float("inf"))  # 0 is to the end of the group
            covered |= {len(cells) + offset: end for offset in range(across)}
            cells.append(_inline(_text(cell), notation.CELL_BREAK))
        yield cells


def _is_shown(row: Tag) -> bool:
    return not any(map(_is_unseen, [row, *row.parents]))


def _span(cell: Tag, attribute: str) -> int:
    found = re.match(r"\s*(\d{1,6})", str(cell.get(attribute) or cell.get(f"aria-{attribute}")))
    return int(found[1]) if found else 1


def _inline(text: str, separator: str = " ") -> str:
    return with_gaps(text.replace(_BREAK, separator).replace(_DONE, ""))
