"""Expanded LaTeX, in text or math mode, as plain text."""

import re
from functools import cache

from hapagent.knowledge.readers import notation, siunitx
from hapagent.knowledge.readers.expansion import Expander
from hapagent.knowledge.readers.marks import mark, with_gaps, with_marks
from hapagent.knowledge.readers.notation import UNKNOWN
from hapagent.knowledge.readers.tabular import separators
from hapagent.knowledge.readers.tokens import PARAGRAPH, Stream, Tokens, tokenise

# Marks in rendered text, from Unicode's non-characters.
BREAK = "\n\n"
CELL, ROW, SPACE, DONE = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
UPRIGHT = "\ufddc"  # a change to the font in which units are set
SEAM = "\ufdd9"  # a change of colour or slide, which may part two numbers
RAISED = "\ufdda"  # before a superscript that is set apart from any formula
KILL = "\ufddb"  # after the line that only sets the tab stops

_FIXED = {"~": SPACE, "&": CELL, r"\hap@row": ROW, r"\hap@line": notation.CELL_BREAK, PARAGRAPH: BREAK}
_FIXED |= {r"\hap@seam": SEAM, r"\hap@gap": UNKNOWN, r"\hap@absent": "", r"\bar": "", r"\kill": KILL}
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”"}
_SYMBOLS = {"%": "%", "|": "‖", "sim": "~", "cdot": "·", "minus": "−", "approx": "≈", "slash": "/"}
_SYMBOLS |= {"texttildelow": "~", "textbar": "|", "textless": "<", "textgreater": ">"}
_SYMBOLS |= {
    "colon": ":",
    "coloneqq": "=",
    "dotsm": "…",
    "lt": "<",
    "gt": ">",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}
_SYMBOLS |= {"dag": "†", "ddag": "‡", "S": "§", "P": "¶", "checkmark": "✓", "bmod": " mod ", "not": "¬"}
# Only 10 and 2 take a power that is typed apart from them.
_MARKED_VALUE = re.compile(
    rf"(?<![\w.])(?!(?:10|2){RAISED})(\d[\d.,]*){RAISED}\^\{{(?!st|nd|rd|th)([^{{}}]*)\}}"
)
_RELATION = re.compile("([=≈≤≥<>×∈±≜])")


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    known = {each.macroname: each.simplify_repl for each in get_default_latex_context_db().iter_macro_specs()}
    return {
        name: text for name, text in known.items() if isinstance(text, str) and "%" not in text
    } | _SYMBOLS


def _symbol(token: str) -> str:
    r"""Upright and text forms, such as \upmu and \textminus, print as the plain ones do."""
    return _symbols().get(token[1:]) or _symbols().get(re.sub(r"\\(?:[uU]p|text|var)", "", token), "")


class Renderer:
    """unknown: the macros that left a gap"""

    def __init__(self) -> None:
        self.unknown: dict[str, None] = {}
        self.title, self.float = "", "Figure"
        self.footnotes: list[str] = []
        self.column_types: dict[str, Tokens] = {}
        self.footnote_count = 0
        self.commas_group = False
        self.group_ends: list[str] = []  # for each open group, a seam if it changes the colour

    def blocks(self, tokens: Tokens) -> list[str]:
        """Paragraphs, headings and tables. A footnote follows its paragraph."""
        stream, parts = Stream(tokens), list[str]()
        while stream.stack:
            parts.append(self._next(stream, math=False))
            if parts[-1] == BREAK or not stream.stack:
                parts += self.footnotes
                self.footnotes = []
        parts = re.split(f"{BREAK}|{ROW}", "".join(parts))
        return with_marks([part[1:] if part.startswith(DONE) else _line(part) for part in parts])

    def formula(self, tokens: Tokens) -> str:
        for index in range(1, len(tokens) - 1):  # a list, unlike the `1 , 0 0 0` of a PDF converter
            if tokens[index] == "," and tokens[index - 1] != " " == tokens[index + 1]:
                tokens[index + 1] = "~"
        text = self._render(tokens, math=True)
        text = re.sub(f"(?<=[\\d}}]){UPRIGHT}+(?![eE](?![a-zA-Z]))(?=[^\\W\\d])", _space_before_unit, text)
        text = re.sub(f"(?<=\\d){SPACE}(?=\\d{{3}}(?!\\d))", "", text.replace(UPRIGHT, ""))
        text = re.sub(f"[,.]?{SPACE}*{ROW}", "; ", text.strip(ROW)).replace(CELL, " ")
        return RAISED * text.startswith("^") + _RELATION.sub(r" \1 ", text).replace(BREAK, " ").strip()

    def _render(self, tokens: Tokens, math: bool) -> str:
        stream, parts = Stream(tokens), []
        while stream.stack:
            parts.append(self._next(stream, math))
        return "".join(parts)

    def _next(self, stream: Stream, math: bool) -> str:
        token = stream.stack.pop()
        if token in _FIXED:
            return _FIXED[token]
        if token[0] == "\\":
            return self._macro(token, stream, math)
        if token == "$":
            tokens = _inline_math(stream)
            return token if tokens is None else self.formula(tokens)
        if token == "^" or (token == "_" and math):
            return self._script(token, stream, math)
        if token == "{":
            self.group_ends.append("")
        if token == "}" and self.group_ends:
            return self.group_ends.pop()
        if token in ("{", "}") or (math and token == " "):
            return ""
        return token if math else _LIGATURES.get(token, token)

    def _script(self, sign: str, stream: Stream, math: bool) -> str:
        if not math and stream.stack[-1:] != ["{"]:
            return sign
        stream.push([stream.token() or "}"])
        text = self._render(stream.argument(), math) if stream.stack[-1] == "{" else self._next(stream, math)
        return notation.script(sign, re.sub(f"[{UPRIGHT}{RAISED}]", "", text).replace(SPACE, " "))

    def _macro(self, token: str, stream: Stream, math: bool) -> str:
        if token.startswith((r"\begin{", r"\end{")):
            if math or token.startswith(r"\end"):
                return "" if math else BREAK
            stream.optional()
            return BREAK + "".join(text + BREAK for text in self._arguments(stream, math))
        if token.startswith(r"\hap@") and (text := self._own(token[5:], stream, math)) is not None:
            return text
        if siunitx.is_unit(token) and token != r"\square":
            run = [token]
            while stream.stack and (siunitx.is_unit(stream.stack[-1]) or stream.stack[-1] == r"\bar"):
                run.append(stream.stack.pop())
            return UPRIGHT + self._render(siunitx.unit(run, _symbol), math=True)
        if token == r"\xspace":
            return (
                " " if "".join(stream.stack[-1:])[:1].isalnum() or stream.stack[-1:] in (["("], ["$"]) else ""
            )
        if symbol := _symbol(token):
            return symbol
        self.unknown[token] = None
        return UNKNOWN + "".join(text + UNKNOWN for text in self._arguments(stream, math))

    def _arguments(self, stream: Stream, math: bool) -> list[str]:
        """The text of each group that follows at once."""
        texts = []
        while stream.stack[-1:] in (["{"], ["["]):
            group = stream.optional("g" if stream.stack[-1] == "{" else "o")
            if group is None:
                break
            texts.append(self._render(group, math))
        return [text for text in texts if text]

    def _own(self, name: str, stream: Stream, math: bool) -> str | None:
        """The macros in which `macros` defines all others."""

        def argument(math: bool = math) -> str:
            return self._render(stream.argument(), math)

        match name:
            case "text":
                tokens = stream.argument()
                is_spaced_out = math and re.fullmatch(r"( \S)+ ", "".join(tokens))  # by a PDF converter
                return UPRIGHT + self._render(tokens, bool(is_spaced_out))
            case "space":
                return SEAM if re.match(r"-|0+[a-z]", "".join(stream.argument())) else SPACE
            case "colour":
                self.group_ends[-1:] = [SEAM]
                return SEAM
            case "upright":
                return UPRIGHT + argument()
            case "math":
                return argument() if math else self.formula(stream.argument())
            case "script" | "lowered":
                text = notation.script("^" if name == "script" else "_", _line(argument(False)))
                return RAISED * text.startswith("^") + text
            case "fraction":
                return notation.fraction(
                    *(re.sub(f"{UPRIGHT}|{BREAK}|{ROW}", "", argument()) for _ in range(2))
                )
            case "number":
                source = "".join(f"{token} " if token[0] == "\\" else token for token in stream.argument())
                source = re.sub(r"[^\\a-zA-Z{}][^\\{}]*|^[eE]\S+", self._digits, source)
                return self.formula(list(tokenise(source)))
            case "value":  # the option of \unit: a value, or else settings
                text = argument()
                return "" if "=" in text else text and text + SPACE
            case "unit":
                return UPRIGHT + self.formula(siunitx.unit(stream.argument(), _symbol))
            case "settings":
                self.commas_group |= bool(re.search("input-(ignore|decimal)", "".join(stream.argument())))
                return ""
            case "heading" | "title":
                text = _line(argument())
                self.title = self.title or (text if name == "title" else "")
                return BREAK + DONE + notation.heading(text) + BREAK
            case "float":
                self.float = argument()
                return BREAK
            case "caption":
                return f"{BREAK}{self.float}: {argument().replace(ROW, ' ')}{BREAK}"
            case "mark":
                return mark(_line(argument()) or "*")
            case "footnote":
                self.footnote_count += 1
                label = mark(str(self.footnote_count))
                self.footnotes.append(f"{BREAK}{label} {argument(False)}{BREAK}")
                return label
            case "cell":
                return argument().replace(ROW, notation.CELL_BREAK)
            case "span":
                count = argument().strip()
                return argument() + CELL * (int(count) - 1 if re.fullmatch(r"\d\d?", count) else 0)
            case "columntype":
                parts = Stream(stream.argument())
                self.column_types |= {"".join(parts.argument()): parts.argument()}
                return ""
            case "table":
                found = separators(stream.argument(), self.column_types).items()
                between = {column: _line(self._render(tokens, False)) for column, tokens in found}
                return _table(argument(False), self.float, between)
        return None

    def _digits(self, found: re.Match[str]) -> str:
        return siunitx.number(found[0], self.commas_group)


def _inline_math(stream: Stream) -> Tokens | None:
    """What follows a `$`, as far as the next one. None if its paragraph has no other."""
    is_display = stream.stack[-1:] == ["$"] and stream.take("$")
    tokens: Tokens = ["~"] * is_display
    depth = 0
    while stream.stack and stream.stack[-1] != PARAGRAPH:
        token = stream.stack.pop()
        if token == "$" and depth <= 0:
            return [*tokens, "~"] if is_display and stream.take("$") else tokens
        depth += (token == "{") - (token == "}")
        tokens.append(token)
    stream.push(tokens)
    return None


def _space_before_unit(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 20, 0) : found.start()]
    return SPACE if re.search(r"(?:\d|\^\{[^{}]*\d\})$", before) else ""


def _table(text: str, kind: str, between: dict[int, str]) -> str:
    """between: what is set before each column"""
    caption = re.match(f"(?s)\\s*{BREAK}{kind}: .*?{BREAK}", text)  # a longtable holds its own
    above, text = (caption[0], text[caption.end() :]) if caption else ("", text)
    if CELL not in text:  # a table of one column only stacks the lines of a cell
        return above + text.replace(ROW, notation.CELL_BREAK)
    rows, notes = [], ""
    for row in text.rpartition(KILL)[2].split(ROW):
        cells = [_plain(cell).strip() for cell in row.split(CELL)]
        for column, cell in enumerate(cells, 1):
            ending = between.get(-column) or (between.get(column, "") if column == len(cells) else "")
            cells[column - 1] += f" {ending}" if cell[-1:].isdigit() and re.search(r"[\w%]", ending) else ""
        for column in sorted(between, reverse=True):
            if between[column] and 0 < column < len(cells):
                pair = slice(column - 1, column + 1)
                cells[pair] = [between[column].join(filter(None, cells[pair]))]
        if cells[0].startswith("^") and not any(cells[1:]):
            notes += row.replace(RAISED, BREAK)
        else:
            rows.append(cells)
    return above + BREAK + DONE + notation.table(rows) + BREAK + notes + BREAK


def _plain(text: str) -> str:
    text = _MARKED_VALUE.sub(lambda found: found[1] + mark(found[2]), with_gaps(text).replace(UPRIGHT, ""))
    text = re.sub(f"(?<=[^\\W_]){SEAM}+(?=\\d)", UNKNOWN, text)
    return re.sub(f"[{CELL}{ROW}{SPACE}{DONE}]", " ", re.sub(f"[{SEAM}{RAISED}{KILL}]", "", text))


def _line(text: str) -> str:
    return notation.mend(_plain(text))


def formula(source: str, expander: Expander | None = None) -> str:
    """The text of one formula, given without its delimiters."""
    source = re.sub(r"(?<!\\)\\ :", "~", source)  # converters split the space \: in two
    return _plain(Renderer().formula((expander or Expander()).expand(tokenise(source)))).strip()
