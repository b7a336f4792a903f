"""The text that a Word paragraph shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.fonts import in_font
from hapagent.knowledge.readers.marks import PICTURE, mark
from hapagent.knowledge.readers.notation import UNKNOWN
from hapagent.knowledge.readers.word.equations import equation
from hapagent.knowledge.readers.word.package import is_on, setting
from hapagent.knowledge.readers.word.styles import Look, Styles, is_on_white

_UNSEEN = {"del", "moveFrom", "pPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": notation.CELL_BREAK, "cr": notation.CELL_BREAK}
_CHARACTERS |= {"noBreakHyphen": "-", "object": UNKNOWN, "contentPart": UNKNOWN}
_CITATION = re.compile(r"\s*(NOTEREF|REF|CITATION|ADDIN|HYPERLINK)\b", re.IGNORECASE)
_DRAWN_BY_WORD = re.compile(r"\s*(EQ|SYMBOL|MACROBUTTON|=)", re.IGNORECASE)  # with no result
_SYMBOL = re.compile(r'\s*SYMBOL (\d{2,3}) .*\\f "?(\w+)', re.IGNORECASE)
_RAISED, _LOWERED = 0.2, -0.1  # in ems


@dataclass
class _Field:
    code: str = ""
    has_result: bool = False
    shows_text: bool = False


class Runs:
    """Reads paragraphs in order, since a field may run over several.

    notes: the label of each footnote and endnote that the text refers to, by its kind and id
    """

    def __init__(self, styles: Styles) -> None:
        self.styles = styles
        self.notes: dict[tuple[str, str], str] = {}
        self._fields: list[_Field] = []

    def text(self, paragraph: Any) -> str:
        runs = [(run, self.styles.look(run, paragraph)) for run in _runs(paragraph)]
        worded = [look for run, look in runs if run.find("t") is not None]
        baseline = min((look.rise for look in worded), key=abs, default=0)
        # A table's style may shade a cell, but then all of its text is white.
        may_be_shaded = paragraph.getparent().tag != "body" and all(look.is_white for look in worded)
        pieces = []
        for run, look in runs:
            if run.tag != "r":
                pieces.append(("", self._whole(run, paragraph)))
            elif text := self._shown(run, look):
                rise = look.rise - baseline if run.find("t") is not None else 0
                script = look.script or ("^" if rise >= _RAISED else "_" if rise <= _LOWERED else "")
                is_note = look.is_note_mark or any(each.tag.endswith("noteReference") for each in run)
                if is_note or (script == "^" and self._is_cited(run)):
                    script = "mark"
                is_blank = look.is_white and not may_be_shaded and is_on_white(paragraph)
                pieces.append(("", " ") if is_blank else (script, text))
        if self._fields and not self._fields[-1].has_result and not paragraph.xpath("following::fldChar[1]"):
            self._fields.clear()  # a field that never ends would swallow the rest
        # Word may split one script over several runs.
        groups = groupby(pieces, lambda piece: piece[0])
        return "".join(_set(script, "".join(text for _, text in group)) for script, group in groups)

    def _whole(self, element: Any, paragraph: Any) -> str:
        """An equation, or a field or content control that holds no text of the author's."""
        if element.tag == "fldSimple":
            return _without_result(element.get("instr", ""))
        if element.tag == "sdt":
            return UNKNOWN
        return equation(element, lambda run: self._shown(run, self.styles.look(run, paragraph)))

    def _shown(self, run: Any, look: Look) -> str:
        text = ""
        for child in children(run):
            if child.tag == "fldChar":
                drawn = self._step(child)
                text += "" if look.is_unseen else drawn
            elif child.tag == "instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif not look.is_unseen and all(field.has_result for field in self._fields):
                text += self._content(child, look.fonts)
        if text and self._fields:
            self._fields[-1].shows_text = True
        return text

    def _step(self, boundary: Any) -> str:
        """Enter or leave a field. Returns the text that Word makes for it and does not store."""
        kind = boundary.get("fldCharType")
        if kind == "begin":
            self._fields.append(_Field())
            choices = boundary.xpath("ffData/ddList/listEntry/@val")
            chosen = setting(boundary, "ffData/ddList/result") or "0"
            return next((choice for index, choice in enumerate(choices) if str(index) == chosen), "")
        if self._fields and kind == "separate":
            self._fields[-1].has_result = True
        elif self._fields and not (field := self._fields.pop()).shows_text:
            return _without_result(field.code)
        return ""

    def _content(self, element: Any, fonts: tuple[str, str]) -> str:
        match element.tag:
            case "t" | "m.t":
                parts = groupby(element.text or "", str.isascii)
                return "".join(in_font("".join(part), fonts[not is_ascii]) for is_ascii, part in parts)
            case "sym":
                code = element.get("char", "")
                is_valid = re.fullmatch("[0-9a-fA-F]{2,4}", code)
                return in_font(chr(int(code, 16)), element.get("font", "")) if is_valid else UNKNOWN
            case "footnoteReference" | "endnoteReference":
                key = element.tag.removesuffix("Reference"), element.get("id")
                label = self.notes.setdefault(key, str(len(self.notes) + 1))
                return "" if is_on(element.get("customMarkFollows")) else mark(label)
            case "drawing" | "pict":
                floats = element.xpath("*[local-name()='anchor' or contains(@style, 'position:absolute')]")
                return "" if floats or element.find(".//txbxContent") is not None else PICTURE
            case "ruby":
                return "".join(element.xpath("rubyBase//t/text()"))
            case "del" | "ins":  # in an equation, a tracked change lies inside its run
                return "".join(self._content(each, fonts) for each in element if element.tag == "ins")
        return _CHARACTERS.get(element.tag, "")

    def _is_cited(self, run: Any) -> bool:
        is_linked = next(run.iterancestors("hyperlink", "fldSimple"), None) is not None
        tags = " ".join(run.xpath("ancestor::sdt/sdtPr/tag/@val")).lower()
        return is_linked or "cit" in tags or any(_CITATION.match(field.code) for field in self._fields)


def children(parent: Any) -> Iterator[Any]:
    """The children that show. Of content that is stored in several forms, the first form with text."""
    for child in parent:
        if child.tag == "AlternateContent":
            forms = [form for form in child if form.xpath(".//t | .//m.t | .//sym")] or list(child)
            yield from (each for form in forms[:1] for each in children(form))
        elif child.tag not in _UNSEEN:
            yield child


def is_placeholder(element: Any) -> bool:
    """Whether it is a content control that nobody has filled in."""
    return element.tag == "sdt" and is_on(setting(element, "sdtPr/showingPlcHdr"))


def _runs(parent: Any) -> Iterator[Any]:
    for child in children(parent):
        is_bare_field = child.tag == "fldSimple" and child.find(".//t") is None
        if child.tag in ("r", "m.oMath", "m.oMathPara") or is_bare_field or is_placeholder(child):
            yield child
        else:
            yield from _runs(child)


def _without_result(code: str) -> str:
    if symbol := _SYMBOL.match(code):
        return in_font(chr(int(symbol[1])), symbol[2])
    return UNKNOWN if _DRAWN_BY_WORD.match(code) else ""


def _set(script: str, text: str) -> str:
    if not script or not text.strip():
        return text
    spelt = mark(text) if script == "mark" else notation.script(script, text)
    return spelt + " " * text[-1].isspace()
