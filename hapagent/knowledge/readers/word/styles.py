"""How a run of text looks, once its styles and those that they are based on are applied."""

import re
from dataclasses import dataclass
from typing import Any

from hapagent.knowledge.readers.word.package import is_on, setting

_TOGGLES = ("vanish", "strike")  # set in both a paragraph's style and a run's, they cancel (ECMA-376, 17.7.3)
_MARKS = {"superscript": "^", "subscript": "_"}


@dataclass(frozen=True)
class Look:
    """rise: above the baseline, in ems. fonts: for ASCII, and for other characters."""

    is_unseen: bool
    is_white: bool
    script: str
    rise: float
    fonts: tuple[str, str]
    is_note_mark: bool


class Styles:
    def __init__(self, root: Any) -> None:
        styles = [] if root is None else root.findall("style")
        self._by_id = {style.get("styleId"): style for style in styles}
        usual = (s for s in styles if s.get("type") == "paragraph" and is_on(s.get("default")))
        self._usual = next((style.get("styleId") for style in usual), None)
        self._defaults = _properties(None if root is None else root.find("docDefaults/rPrDefault/rPr"))
        self._resolved: dict[str | None, dict[str, str]] = {}

    def is_heading(self, paragraph: Any) -> bool:
        return self._of(setting(paragraph, "pPr/pStyle")).get("name", "").startswith(("heading", "title"))

    def look(self, run: Any, paragraph: Any) -> Look:
        outer = self._of(setting(paragraph, "pPr/pStyle") or self._usual)
        inner = self._of(setting(run, "rPr/rStyle"))
        cancelled = {name: "0" for name in _TOGGLES if is_on(outer.get(name)) and is_on(inner.get(name))}
        found = self._defaults | outer | inner | cancelled | _properties(run.find("rPr"))
        is_shaded = "fill" in found or found.get("highlight", "none") != "none"
        size, ink = _points(found.get("sz", "")) or 10, found.get("color", "auto").upper()
        is_blacked_out = found.get("highlight") == "black" and ink in ("AUTO", "000000")
        is_illegible = size <= 1 or is_blacked_out or ink == found.get("fill", "").upper()
        return Look(
            is_unseen=is_illegible or any(is_on(found.get(name)) for name in (*_TOGGLES, "dstrike")),
            is_white=ink == "FFFFFF" and not is_shaded,
            script=_MARKS.get(found.get("vertAlign", ""), ""),
            rise=_points(found.get("position", "")) / size,
            fonts=(found.get("ascii", ""), found.get("hAnsi", "")),
            is_note_mark=inner.get("name", "").endswith("note reference"),
        )

    def _of(self, name: str | None) -> dict[str, str]:
        if name not in self._resolved:
            self._resolved[name] = {}  # ends a circle of styles
            if name is not None and (style := self._by_id.get(name)) is not None:
                own = _properties(style.find("rPr")) | {"name": (setting(style, "name") or "").lower()}
                self._resolved[name] = self._of(setting(style, "basedOn")) | _fill(style.find("pPr")) | own
        return self._resolved[name]


def _properties(element: Any) -> dict[str, str]:
    if element is None:
        return {}
    found = {child.tag: child.get("val", "") for child in element} | _fill(element)
    for fonts in element.iterfind("rFonts"):
        for kind in ("ascii", "hAnsi"):
            if font := fonts.get(f"{kind}Theme") or fonts.get(kind):
                found[kind] = font
    return found


def _fill(properties: Any) -> dict[str, str]:
    shade = None if properties is None else properties.find("shd")
    fill = "auto" if shade is None else shade.get("fill", "auto")
    return {} if fill.upper() in ("AUTO", "FFFFFF") else {"fill": fill}


def is_on_white(paragraph: Any) -> bool:
    """Whether nothing that holds a paragraph is shaded."""
    holders = [paragraph, *paragraph.iterancestors("tc", "tbl", "txbxContent")]
    return not any(each.tag == "txbxContent" or _fill(each.find(f"{each.tag}Pr")) for each in holders)


def _points(length: str) -> float:
    """A length in half points, or in points as Strict Open XML may give it."""
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?)(pt)?", length)
    return float(found[1]) / (1 if found[2] else 2) if found else 0.0
