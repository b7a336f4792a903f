"""Markdown, with LaTeX formulas, HTML and the common extensions of GitHub, pandoc, MyST and others."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from hapagent.knowledge.document import Document, Page, UnreadableError
from hapagent.knowledge.readers import html, notation
from hapagent.knowledge.readers.converted import repaired
from hapagent.knowledge.readers.decoding import read_source, within_limit
from hapagent.knowledge.readers.formulas import spell_formulas

MAX_LEVELS = 50  # of a list

# While Markdown is parsed, non-characters stand in for the characters of a formula that it would act on.
_ACTIVE = "*_<>|\\[]&`~#^$"
_STAND_INS = "".join(chr(0xFDE0 + index) for index in range(len(_ACTIVE)))
_HIDE, _SHOW = str.maketrans(_ACTIVE, _STAND_INS), str.maketrans(_STAND_INS, _ACTIVE)
_EMBEDDED = re.compile(r"(?<=;base64,)[\w+/=]+")
_FRONT_MATTER = re.compile(
    r"(?s)\A(?:---|\+\+\+) *\n((?:#[^\n]*\n)*\w[^\n]*[:=].*?)\n(?:---|\.\.\.|\+\+\+) *\n"
)
_MATH = re.compile(
    r"(?m)^```math\n([^`]*)\n```|\$`([^`\n]+)`\$"
    r"|(?<!\$\n)^(\\begin\{(?:equation|align)\*?\}(?:.|\n(?!\n)){0,2000}?\\end\{(?:equation|align)\*?\})"
)
_CODE = re.compile(r"(?m)^ {0,3}(```|~~~)(?s:.*?)(?:^ {0,3}\1|\Z)|`[^`\n]+`")
_DIFF = re.compile(r"(?m)^```diff\n[^`]*")
_RUN = r"((?:[^\n]|\n(?!\n)){0,2000}?)"  # some text within one paragraph


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), text) for pattern, text in rules]


_ROLES = _rules(  # of MyST, and of Sphinx between colons
    (r"[{:]math[}:]`([^`\n]+)`", r"$\1$"),
    (r"[{:](su[bp]|del)(?:(?:er)?script)?[}:]`([^`\n]+)`", r"<\1>\2</\1>"),
    (r"\{(?:cite[:\w]*|\w*ref|eq|eval|glue[:\w]*)\}`[^`\n]+`", notation.UNKNOWN),
    (r"\{[a-z:-]+\}`([^`\n]+)`", r"\1"),
)
_ACCEPTED = _rules(
    (r"(?s)\{%-? *comment.{0,5000}?endcomment *-?%\}|\{+/\*.{0,5000}?\*/\}+|\{# .{0,5000}?#\}", ""),
    (r"(?ms)^:::+ .{0,40}?(?:hidden|display: ?none).{0,5000}?^:::+ *$", ""),  # a block in pandoc or Quarto
    (r"(?<=\n\n)(?:% .*\n?)+", ""),  # a comment in MyST
    (r"(?s)<!--.*?(?:-->|\Z)|(?<![\d%])%%(?!%).{0,5000}?%%", ""),  # comments
    (r"(?s)\{--.{0,5000}?--\}|\{>>.{0,5000}?<<\}", ""),  # CriticMarkup
    (r"(?s)\{~~(?:(?!~>).){0,5000}~>(.{0,5000}?)~~\}", r"\1"),
    (r"(?s)\{(\+\+|==)(.{0,5000}?)\1\}", r"\2"),
    (r"\[[^\[\]]*\]\{\.(?:deletion|comment-\w+)\b[^{}]*\}", ""),  # pandoc's tracked changes and other spans
    (r"\[([^\[\]]*)\]\{[.#][^{}]*\}", r"\1"),
)
_EXTENSIONS = _rules(
    (r"(?s)\{%-? *(if|unless)\b.{0,5000}?end\1 *-?%\}|\{\{[^{}\n]*\}\}", notation.UNKNOWN),  # a template's
    (rf"(?<!~)~~(?!~){_RUN}~~|(?<![^\s|(])~(?=\w)[^~\n|]{{1,40}}(?<=[\w%])~(?![^\s|.,;)])", ""),  # struck out
    (r"(?<![\w=])==(?=[^\s=])([^=\n]+)(?<=\S)==", r"\1"),
    (r"\^([-−+]?\d+(?:\.\d+)?|[\d,]+|[a-z]{1,3}|\\?[*†‡])\^(?!\d)", r"^{\1}"),
    (r"(?<=[^\W\d])~([\w,]{1,12})~(?!~)", "_".translate(_HIDE) + r"{\1}"),
    (r"(?<=\S)\\ (?=\S)", "\xa0"),
    (r"(?m)^ {0,3}\[\^([\w-]+)\]:", "\n[^\\1]"),
    (r"(?<![\w*])\*\*([\d.,]+)\*\*(?=\d)", r"\1"),
    (r"(?<=\d)\*\*(?=-?\d)", "**".translate(_HIDE)),
    (r"(?<=[\w)])\*(?=\d)|(?<=\d)\*(?=[\w(])", "*".translate(_HIDE)),  # as emphasis, 2*3*4 would read 234
    (r"(?<!\n)\n(?=[^\n:=|.]{1,40}[:=]\** )", "  \n"),  # `Name: value`, typed one to a line
)
_GRID = re.compile(r"(?m)(?<![^\n]\n)^\+[-=:+]+\+\n(\|.*\n)((?:[|+].*\n?)+)")  # a table as pandoc draws it
_NOTE = re.compile(r"\[\^([\w-]+)\]|\^\[([^\[\]]*[a-z] [^\[\]]*)\]")
_TABLE = re.compile(r"(?m)^(.+)\n( *\|? *:?-+:? *\|[-:| ]*)\n((?:(?=.*\|).+\n?)+)")


def read(path: Path) -> Document:
    source = within_limit(_EMBEDDED.sub("", read_source(path)))
    source = _DIFF.sub(lambda found: re.sub(r"(?m)^(?:-.*\n|\+)", "", found[0]), source)
    for pattern, text in _ROLES:
        source = pattern.sub(text, source)
    source = _MATH.sub(
        lambda found: f"$${found[found.lastindex or 0]}$$", _FRONT_MATTER.sub(_settings, source)
    )
    source = _CODE.sub(_hidden, source)
    for pattern, text in _ACCEPTED:
        source = pattern.sub(text, source)
    source = spell_formulas(source, lambda text: text.translate(_HIDE))
    for pattern, text in _EXTENSIONS:
        source = pattern.sub(text, source)
    soup = html.parse(_as_html(_TABLE.sub(_widened, _GRID.sub(_piped, _with_notes(source)))))
    for string in soup.find_all(string=re.compile(f"[{_STAND_INS}]")):
        string.replace_with(type(string)(string.translate(_SHOW)))
    blocks = repaired(html.blocks(soup))
    text = notation.page_text(blocks)
    return Document(path.name, (Page(1, text),), notation.first_heading(blocks), notation.gap_notes(text))


def _hidden(code: re.Match[str]) -> str:
    """No comment or extension starts within code."""
    return re.sub(r"[<^$]|(?<!~)~~?(?!~)", lambda found: found[0].translate(_HIDE), code[0])


def _settings(front_matter: re.Match[str]) -> str:
    """Each line as a paragraph, without comments and quotes."""
    lines = (re.sub(r"(^|\s)#.*|\"|(?<!\w)'|'(?!\w)", "", line) for line in front_matter[1].split("\n"))
    return "".join(line.strip() + "\n\n" for line in lines)


def _with_notes(source: str) -> str:
    """Footnotes with numbered marks. The text of an inline one moves to the end."""
    numbers: dict[str, int] = {}
    inline: list[str] = []

    def mark(found: re.Match[str]) -> str:
        text = f"^[{numbers.setdefault(found[0], len(numbers) + 1)}]".translate(_HIDE)
        inline.extend([f"\n\n{text} {found[2]}"] if found[2] else [])
        return text

    return _NOTE.sub(mark, source) + "".join(inline)


def _piped(grid: re.Match[str]) -> str:
    return grid[1] + "|-" * (grid[1].count("|") - 1) + "|\n" + re.sub(r"(?m)^\+.*\n?", "", grid[2])


def _widened(table: re.Match[str]) -> str:
    """The parser would drop the cells of a row that is longer than the header."""
    head, rule, *rows = (re.split(r"(?<!\\)\|", line.strip().strip("|")) for line in table[0].splitlines())
    width = max(map(len, [head, *rows]))
    if width <= len(rule):
        return table[0]
    return f"|{'|'.join(head + [' '] * (width - len(head)))}|\n{'|-' * width}|\n{table[3]}"


def _as_html(source: str) -> str:
    """The parser drops all that lies deeper than `maxNesting`. A level of a list counts twice."""
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_LEVELS + 5}).enable("table")
    tokens = parser.parse(source)
    if any(token.level > 2 * MAX_LEVELS + 1 for token in tokens):
        raise UnreadableError(f"Its lists or quotes are nested over the limit of {MAX_LEVELS} levels.")
    return str(parser.renderer.render(tokens, parser.options, {}))
