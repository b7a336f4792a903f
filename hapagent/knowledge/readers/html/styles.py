"""A page rewritten in plain tags to be what its styles show."""

import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import Tag
from bs4.element import NavigableString
from tinycss2.color3 import parse_color

from hapagent.knowledge.readers.fonts import in_font
from hapagent.knowledge.readers.html.cascade import Cascade, Declarations, generated
from hapagent.knowledge.readers.notation import UNKNOWN

_INLINE = {"span", "font", "a", "b", "i", "em", "strong", "small", "label", "abbr", "cite", "var", "u"}
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "ex": 8, "%": 0.16, "vw": 12, "in": 96, "cm": 38}
_RAISED, _LOWERED, _APART, _OFF_SCREEN = 3, -2.5, 6, -900  # in pixels
_SCRIPT_LENGTH = 12
_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,\s*([^()]*))?\)")
_WHITE = (1, 1, 1, 1)


@dataclass(frozen=True)
class _Inherited:
    """paper: the colour behind the text, or None if that is not known"""

    paper: object
    ink: object = ()
    is_hidden: bool = False
    is_tiny: bool = False
    is_struck: bool = False
    font: str = ""


def apply_styles(root: Tag, folder: Path | None) -> bool:
    """Rewrite the tree. Returns whether a style hid any number. folder: where style sheets may lie"""
    cascade, hidden = Cascade(root, folder), []

    def visit(tag: Tag, outer: _Inherited, variables: Declarations, is_item: bool) -> None:
        styles = cascade.of(tag)
        if own := {name: value for name, value in styles[None].items() if name.startswith("--")}:
            variables = variables | own
        styles = {part: _substituted(style, variables) for part, style in styles.items()}
        style, is_page = (
            styles[None],
            tag.name in ("html", "body"),
        )  # a script shows a page that starts hidden
        if not is_page and style.get("display") == "none":
            hidden.append(tag.extract().get_text())
            return
        state = _inherit(outer, style, tag)
        for child in list(tag.children):
            if not is_page and _is_out_of_sight(style):
                hidden.append(child.extract().get_text())
            elif isinstance(child, Tag):
                visit(child, state, variables, bool(re.search("flex|grid", style.get("display", ""))))
            elif type(child) is not NavigableString:
                continue
            elif state.is_struck:
                child.extract()
            elif state.is_hidden or state.is_tiny or state.ink == state.paper:
                hidden.append(child.replace_with("" if state.is_tiny else " ").get_text())
            elif (shown := in_font(child, state.font)) != child:
                child.replace_with(shown)
        if not (state.is_struck or state.is_hidden):
            _generate(tag, styles)
        if tag.contents:
            _rename(tag, style, is_item)
        if not cascade.is_complete and not style and _splits_a_number(tag):
            tag.insert(0, UNKNOWN)

    for top in root.find_all(recursive=False):
        visit(top, _Inherited(_WHITE if cascade.is_complete else None), {}, False)
    return any(re.search(r"\d", text) for text in hidden)


def _substituted(style: Declarations, variables: Declarations) -> Declarations:
    def value_of(found: re.Match[str]) -> str:
        return variables.get(found[1], found[2] or "")

    return {name: _VARIABLE.sub(value_of, value) for name, value in style.items()}


def _inherit(outer: _Inherited, style: Declarations, tag: Tag) -> _Inherited:
    paper, background = outer.paper, style.get("background") or str(tag.get("bgcolor", "none"))
    if background not in ("none", "transparent"):
        paper = parse_color(background)
    elif "position" in style or "background-image" in style or tag.has_attr("background"):
        paper = None
    colour = style.get("color") or str(tag.get("color", "inherit"))
    family = style.get("font-family") or str(tag.get("face", outer.font))
    is_page = tag.name in ("html", "body")
    return _Inherited(
        paper,
        outer.ink if colour == "inherit" else parse_color(colour) or (),
        not is_page and (style["visibility"] != "visible" if "visibility" in style else outer.is_hidden),
        _pixels(style["font-size"]) == 0 if "font-size" in style else outer.is_tiny,
        outer.is_struck or "line-through" in style.get("text-decoration", ""),
        family.split(",")[0].strip("\"' "),
    )


def _is_out_of_sight(style: Declarations) -> bool:
    """Whether its content is clear, clipped to nothing or moved off the screen, as for a screen reader."""

    def at_most(limit: float, *names: str) -> bool:
        return any((size := _pixels(style.get(name, ""))) is not None and size <= limit for name in names)

    fades_in = any(name.startswith(("transition", "animation", "transform")) for name in style)
    is_padded = any(name.startswith("padding") and _pixels(style[name]) for name in style)
    is_cropped = style.get("overflow") in ("hidden", "clip") and not is_padded
    return (
        (at_most(0, "opacity") and not fades_in)
        or (style.get("color") == "transparent" and not any("background" in name for name in style))
        or bool(re.fullmatch(r"rect\(([01](px)?[, ]*){4}\)", style.get("clip", "")))
        or style.get("clip-path") in ("inset(50%)", "inset(100%)")
        or (is_cropped and at_most(1, "width", "height", "max-height"))
        or at_most(_OFF_SCREEN, "left", "top", "text-indent")
    )


def _generate(tag: Tag, styles: dict[str | None, Declarations]) -> None:
    """Add the text of `::before` and `::after`, such as a sign or a unit."""
    for side in ("before", "after"):
        style = styles.get(side, {})
        pieces = list(generated(style.get("content", ""), tag))
        # A counter numbers an item or a note, and an icon font's characters are private.
        if None in pieces or style.get("display") == "none" or style.get("position") == "absolute":
            continue
        if (text := re.sub("[\ue000-\uf8ff]", " ", "".join(map(str, pieces)))) and not _is_out_of_sight(
            style
        ):
            piece = Tag(name="span")
            piece.string = text
            tag.insert(0 if side == "before" else len(tag.contents), piece)
            _rename(piece, style, False)


def _rename(tag: Tag, style: Declarations, is_item: bool) -> None:
    display = style.get("display", "")
    if tag.name not in (*_INLINE, "div"):
        return
    is_inline = display.startswith("inline") or (tag.name != "div" and not display)
    if is_item or display == "table-cell" or style.get("float", "none") != "none":
        tag.name = "div" if tag.name == "div" else "dd"
    elif not is_inline and display not in ("contents", "initial", "unset", "inherit"):
        tag.name = "div"
    elif (script := _script(style)) and len(tag.get_text().strip()) <= _SCRIPT_LENGTH:
        if not tag.find_parent(script) and not tag.find(script):
            tag.name = script
    elif style.get("position") == "absolute" or _is_set_apart(style):
        tag.name = "div" if tag.name == "div" else "dd"
    elif display == "inline":
        tag.name = "span"


def _is_set_apart(style: Declarations) -> bool:
    """Whether more room is left beside it than between the groups of a number's digits."""
    widths = []
    for box in ("margin", "padding"):
        sides = style.get(box, "").split()
        widths += [*(sides[1::2] or sides), style.get(f"{box}-left", ""), style.get(f"{box}-right", "")]
    return any((_pixels(width) or 0) >= _APART for width in widths)


def _script(style: Declarations) -> str:
    """`sup` or `sub`, if the style raises or lowers text."""
    align = style.get("font-variant-position") or style.get("vertical-align", "")
    rise = _pixels(align) or 0
    if style.get("position") == "relative":
        rise += (_pixels(style.get("bottom", "")) or 0) - (_pixels(style.get("top", "")) or 0)
    if moved := re.fullmatch(r"translatey\((.*)\)", style.get("transform", "")):
        rise -= _pixels(moved[1]) or 0
    is_top = align in ("top", "text-top") and "font-size" in style
    if align == "super" or is_top or rise >= _RAISED or "sups" in style.get("font-feature-settings", ""):
        return "sup"
    return "sub" if align == "sub" or rise <= _LOWERED else ""


def _splits_a_number(tag: Tag) -> bool:
    """Whether its class may raise, strike or hide digits that touch others."""
    if tag.name != "span" or not tag.has_attr("class"):
        return False
    text, before, after = tag.get_text(), tag.previous_sibling, tag.next_sibling
    ends = [
        before.get_text()[-1:] + text[:2] if before else "",
        text[-1:] + after.get_text()[:1] if after else "",
    ]
    return any(re.match(r"\d[-−]?\d", end) for end in ends)


def _pixels(length: str) -> float | None:
    found = re.fullmatch(r"([-+]?\d*\.?\d+)([a-z%]*)", length)
    return float(found[1]) * _PIXELS.get(found[2], 16) if found else None
