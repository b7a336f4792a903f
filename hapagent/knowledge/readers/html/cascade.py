"""The CSS declarations that apply to each element, as on a wide screen."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from bs4 import Tag

from hapagent.parameters.text import read_text

Declarations = dict[str, str]

# What common class names mean, for a page that was saved without its style sheets.
_CONVENTIONS = """
.sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text { position: absolute; clip: rect(0 0 0 0) }
.strike, .strikethrough, .struck, .deleted, .removed, .ltx_ulem_sout { text-decoration: line-through }
.line-through, .text-decoration-line-through { text-decoration: line-through }
.ltx_note_outer { display: block } .ltx_tag_note, [role=tooltip] { display: none }
.sup, .superscript { vertical-align: super } .subscript { vertical-align: sub }
.hidden:not([class*=":"]), .d-none:not([class*=" d-"]) { display: none }
"""
_OTHER_MEDIA = re.compile(r"print|speech|max-(device-)?width|width\s*<|prefers-|forced-|portrait|^\s*not\b")
_ALIASES = {"text-decoration-line": "text-decoration", "background-color": "background"}


class Cascade:
    """is_complete: whether every style sheet that the page names was found, within `folder`"""

    def __init__(self, root: Tag, folder: Path | None) -> None:
        self.is_complete = True
        self._folder, self._matcher = folder and folder.resolve(), cssselect2.Matcher()
        self._opened: set[Path] = set()
        self._add(tinycss2.parse_stylesheet(_CONVENTIONS), None, weight=0)
        for sheet in root.select("style, link[rel~=stylesheet i]:not([rel~=alternate], [disabled])"):
            if _applies(str(sheet.get("media", ""))) and not sheet.find_parent(["noscript", "template"]):
                if sheet.name == "link":
                    self._open(str(sheet.get("href", "")), self._folder)
                else:
                    self._add(tinycss2.parse_stylesheet("".join(map(str, sheet.children))), self._folder)
        self._wrappers: dict[int, Any] = {}
        for top in root.find_all(recursive=False):
            tree = cssselect2.ElementWrapper.from_html_root(_mirror(top))
            self._wrappers |= dict(zip(map(id, [top, *top.find_all()]), tree.iter_subtree(), strict=True))

    def of(self, tag: Tag) -> dict[str | None, Declarations]:
        """The element's declarations under None, and those of `before` and `after` under these names."""
        matches = [(pseudo, *payload) for *_, pseudo, payload in self._matcher.match(self._wrappers[id(tag)])]
        if tag.has_attr("style"):
            matches.append((None, 1, _declarations(tinycss2.parse_blocks_contents(str(tag["style"])))))
        ranked = [
            ((important, weight), pseudo, name, value)
            for pseudo, weight, own in matches
            for important, name, value in own
        ]
        styles: dict[str | None, Declarations] = {None: {}}
        for _, pseudo, name, value in sorted(ranked, key=lambda entry: entry[0]):
            styles.setdefault(pseudo, {})[name] = value
        return styles

    def _open(self, address: str, base: Path | None) -> None:
        name = unquote(re.split("[?#]", address)[0])
        with suppress(OSError, ValueError):
            if base and self._folder and not re.match(r"[/\\]|\w+:", name):
                path = (base / name).resolve()
                if path.is_relative_to(self._folder) and path.is_file():
                    if path not in self._opened:
                        self._opened.add(path)
                        self._add(tinycss2.parse_stylesheet(read_text(path)), path.parent)
                    return
        self.is_complete &= "font" in address

    def _add(self, rules: list[Any], base: Path | None, parent: str = "", weight: int = 1) -> None:
        for rule in (rule for rule in rules if rule.type in ("at-rule", "qualified-rule")):
            head = tinycss2.serialize(rule.prelude).strip()
            if rule.type == "qualified-rule":
                if parent:
                    head = (head if "&" in head else f"& {head}").replace("&", f":is({parent})")
                content = tinycss2.parse_blocks_contents(rule.content)
                with suppress(cssselect2.SelectorError):  # a browser too drops a rule that it cannot read
                    for selector in cssselect2.compile_selector_list(head):
                        self._matcher.add_selector(selector, (weight, _declarations(content)))
                self._add(content, base, head)
            elif rule.lower_at_keyword == "import":
                found = re.match(r"""(?:url\()?\s*["']?([^"')]*)["']?\)?(.*)""", head, re.DOTALL)
                if found and _applies(found[2]):
                    self._open(found[1], base)
            elif rule.lower_at_keyword in ("media", "supports", "layer") and rule.content and _applies(head):
                self._add(tinycss2.parse_rule_list(rule.content), base, parent)


def _applies(media: str) -> bool:
    return not all(_OTHER_MEDIA.search(query) for query in media.lower().split(","))


def _declarations(content: list[Any]) -> list[tuple[bool, str, str]]:
    found = []
    for each in (each for each in content if each.type == "declaration"):
        name = _ALIASES.get(each.lower_name, each.lower_name)
        value = tinycss2.serialize(token for token in each.value if token.type != "comment").strip()
        found.append((each.important, name, value if name == "content" else value.lower()))
    return found


def _mirror(tag: Tag) -> Element:
    """The same tree in the form that cssselect2 takes."""
    element = Element(tag.name, {name: " ".join(tag.get_attribute_list(name)) for name in tag.attrs})
    element.text = "".join(child for child in tag.children if isinstance(child, str))
    element.extend([_mirror(child) for child in tag.children if isinstance(child, Tag)])
    return element


def generated(content: str, tag: Tag) -> Iterator[str | None]:
    """The pieces of text in a `content` value; None for a counter or a picture."""
    for token in tinycss2.parse_component_value_list(content):
        if token == "/":  # words for a screen reader follow
            return
        if token.type == "string":
            yield token.value
        elif token.type == "function" and token.lower_name == "attr":
            yield str(tag.get(tinycss2.serialize(token.arguments).strip(), ""))
        elif token.type in ("function", "url"):
            yield None
