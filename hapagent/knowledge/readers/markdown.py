"""Markdown, with LaTeX formulas and HTML tables."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.readers import html, notation
from hapagent.knowledge.readers.converted import repaired
from hapagent.knowledge.readers.decoding import read_source
from hapagent.knowledge.readers.formulas import spell_formulas

# While Markdown is parsed, non-characters stand in for the characters of a formula that it would act on.
_ACTIVE = "*_<>|\\[]&`~#"
_STAND_INS = "".join(chr(0xFDE0 + index) for index in range(len(_ACTIVE)))
_HIDE, _SHOW = str.maketrans(_ACTIVE, _STAND_INS), str.maketrans(_STAND_INS, _ACTIVE)
_FRONT_MATTER = re.compile(r"\A---\n(\w[^\n]*:.*?)\n---\n", re.DOTALL)
_PRODUCT = re.compile(r"(?<=[\w)])\*(?=\d)|(?<=\d)\*(?=[\w(])")  # as emphasis, 2*3*4 would read 234
_SETTING = re.compile(r"(?<!\n)\n(?=[^\n:=|.]{1,40}[:=]\** )")  # `Name: value`, typed one to a line


def read(path: Path) -> Document:
    source = _FRONT_MATTER.sub(r"\1\n", read_source(path))
    source = spell_formulas(source, lambda text: text.translate(_HIDE))
    source = _SETTING.sub("  \n", _PRODUCT.sub("*".translate(_HIDE), source))
    soup = html.parse(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(source))
    for string in soup.find_all(string=re.compile(f"[{_STAND_INS}]")):
        string.replace_with(type(string)(string.translate(_SHOW)))
    blocks = repaired(html.blocks(soup))
    return Document(path.name, (Page(1, notation.page_text(blocks)),), notation.first_heading(blocks))
