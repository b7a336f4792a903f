r"""LaTeX source as tokens, and the arguments of macros.

A token is a macro (`\alpha`), an environment's edge (`\begin{table}`), a parameter (`#1`), a run of letters
or of digits, a piece of verbatim text, or one character.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hapagent.knowledge.document import UnreadableError

Tokens = list[str]
PARAGRAPH = r"\par"
MAX_TOKENS = 5_000_000  # those that are read, read again, or given by macros

_VERBATIM = "\u200b"  # an invisible first character keeps verbatim text from being taken for markup
_BLANK_LINES = r"(?:[ \t]*\n)+[ \t]*"
_TOKEN = re.compile(
    r"\\begin\{(?P<kind>[vV]erbatim|lstlisting|minted|comment|filecontents|CCSXML)\*?\}(?:\[[^\]\n]*\])?"
    r"(?P<block>(?s:.*?))(?:\\end\{(?P=kind)\*?\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^\w\s{\[])(?P<code>.{0,500}?)(?P=fence)"
    r"|\\url\{(?P<url>[^{}#\\]*)\}|(?P<link>\\href)\{[^{}]*\}"
    r"|(?P<edge>\\(?:begin|end)\s*\{[^{}#\\]*\})"
    r"|(?P<macro>\\[a-zA-Z@]+)(?:[ \t]*\n(?![ \t]*\n))?[ \t]*"
    rf"|(?P<blank>[ \t]*\n{_BLANK_LINES}|%.*\n{_BLANK_LINES})|%.*\n?[ \t]*"
    r"|(?P<space>\s[ \t]*(?:\n(?![ \t]*\n)[ \t]*)?)"
    r"|(?P<other>[a-zA-Z]+|\d+|#+\d|---?|``|''|\\?(?s:.))"
)
_BRACKETS = {"o": ("[", "]"), "p": ("(", ")"), "a": ("<", ">"), "g": ("{", "}")}


def tokenise(source: str) -> Iterator[str]:
    """As in TeX, comments and the spaces after a macro's name are dropped."""
    for found in _TOKEN.finditer(source):
        match found.lastgroup:
            case "other" | "macro" | "link":
                yield found[found.lastgroup]
            case "space":
                yield " "
            case "blank":
                yield PARAGRAPH
            case "edge":
                yield "".join(found[0].split())
            case "code" | "url":
                yield _VERBATIM + found[found.lastgroup]
            case "block" if found["kind"] not in ("comment", "filecontents", "CCSXML"):
                for line in ("", *found["block"].split("\n")):
                    yield from (_VERBATIM + line, PARAGRAPH)


def bounded(count: int) -> int:
    if count > MAX_TOKENS:
        raise UnreadableError(f"Its LaTeX expands to over the limit of {MAX_TOKENS:,} tokens. Use its PDF.")
    return count


@dataclass(frozen=True)
class Parameter:
    """kind: a letter, much as in xparse. `m` is mandatory and `s` a star. `o`, `p`, `a` and `g` are optional,
    in [], (), <> and {}. `u` runs until `tokens`, which `^` only passes. `d` is a bare length, and `=` one
    that is assigned.

    tokens: what ends the argument, or else its default
    """

    kind: str
    tokens: tuple[str, ...] = ()


class Stream:
    """Tokens to take from the front, and to put back there."""

    def __init__(self, tokens: Iterable[str]) -> None:
        self.stack = list(tokens)[::-1]
        self.pushed = 0  # a measure of the work done

    def push(self, tokens: Tokens) -> None:
        self.pushed = bounded(self.pushed + len(tokens) + 1)
        self.stack += tokens[::-1]

    def take(self, token: str) -> bool:
        """Take this token, if it comes next after any space."""
        start = -2 if self.stack[-1:] == [" "] else -1
        is_next = self.stack[start:][:1] == [token]
        if is_next:
            del self.stack[start:]
        return is_next

    def token(self) -> str:
        """The next macro or single character that is no space. It is empty at a group's end."""
        while self.stack[-1:] == [" "]:
            self.stack.pop()
        if not self.stack or self.stack[-1] == "}":
            return ""
        token = self.stack.pop()
        if len(token) > 1 and token.isalnum():
            self.stack.append(token[1:])
            return token[0]
        return token

    def argument(self) -> Tokens:
        """A group without its braces, or one token."""
        token = self.token()
        if token == "{":
            return self.until("}") or []
        return [token] if token else []

    def until(self, *ends: str) -> Tokens | None:
        """What stands before `ends`, outside groups. None, with nothing taken, if they do not come."""
        taken: Tokens = []
        depth = 0
        while self.stack and depth >= 0:
            taken.append(token := self.stack.pop())
            if depth == 0 and token == ends[-1] and tuple(taken[-len(ends) :]) == ends:
                return taken[: -len(ends)]
            if token == PARAGRAPH and ends in (("]",), (")",), (">",)):
                break
            if not ends[-1].startswith(r"\end{"):  # an environment that is left out need not be balanced
                depth += (token == "{") - (token == "}")
        self.push(taken)
        return None

    def optional(self, kind: str = "o") -> Tokens | None:
        opening, closing = _BRACKETS[kind]
        if not self.take(opening):
            return None
        if (tokens := self.until(closing)) is None:
            self.push([opening])
        return tokens

    def read(self, parameter: Parameter) -> Tokens:
        match parameter.kind:
            case "m":
                return self.argument()
            case "s":
                return ["*"] if self.take("*") else []
            case "u":
                return self.until(*parameter.tokens) or []
            case "d" | "=":
                return self._length(parameter.kind == "=")
        tokens = self.optional(parameter.kind)
        return list(parameter.tokens) if tokens is None else tokens

    def _length(self, is_assigned: bool) -> Tokens:
        ahead = "".join(self.stack[:-25:-1])
        length = r" ?[-+]?(?:[\d.]* ?(?:pt|em|ex|[cm]m|in|mu|bp|sp|fil+|\\[a-zA-Z@]+)|\d+)"
        found = re.match(f"{' ?=' * is_assigned}{length}(?: ?(?:plus|minus){length})* ?", ahead)
        left = found.end() if found else 0
        while left > 0:
            left -= len(self.stack.pop())
        return []
