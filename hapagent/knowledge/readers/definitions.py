"""The macros in force at one place in a LaTeX document, and the commands that define them."""

import re
from collections.abc import Callable

from hapagent.knowledge.readers.macros import BUILT_IN, Macro
from hapagent.knowledge.readers.tokens import Parameter, Stream, Tokens, tokenise

DEFINER = re.compile(
    r"\\(?:[egx]?def|let|newif|(?:new|renew|provide)(?:command|environment|robustcmd)|DeclareRobustCommand"
    r"|(?:New|Renew|Provide|Declare)(?:Document(?:Command|Environment)|Environ))"
)
# latexdiff defines its macros to show what was deleted.
_REVISIONS = re.compile(r"\\DIF.*")


class Definitions:
    """expand: gives tokens with their macros expanded"""

    def __init__(self, expand: Callable[[Tokens], Tokens]) -> None:
        self.expand = expand
        self.own: dict[str, Macro | None] = {}
        self.groups: list[dict[str, Macro | None]] = []  # for each open group, what its end restores
        self.is_global = False
        self.file = ""

    def get(self, name: str) -> Macro | None:
        return self.own.get(name) or BUILT_IN.get(name)

    def close_group(self) -> None:
        if self.groups:
            self.own.update(self.groups.pop())

    def set(self, name: str, macro: Macro | None) -> None:
        if self.is_global:
            for group in self.groups:
                group.pop(name, None)
        elif self.groups:
            self.groups[-1].setdefault(name, self.own.get(name))
        self.own[name] = macro

    def name(self, stream: Stream) -> str:
        """The macro that comes next, perhaps in braces or spelt out with `\\csname`."""
        while stream.take(r"\expandafter"):
            pass
        if stream.take(r"\csname"):
            return self.spelt_name(stream)
        return "".join(stream.argument()).strip()

    def spelt_name(self, stream: Stream) -> str:
        return "\\" + "".join(self.expand(stream.until(r"\endcsname") or []))

    def define(self, command: str, stream: Stream) -> None:
        """Carry out a command that `DEFINER` matches."""
        stream.take("*")
        name = self.name(stream)
        if command == r"\newif":
            self.set(name, Macro((r"\iffalse",)))
            for state in ("true", "false"):
                self.set(f"\\{name[3:]}{state}", Macro((r"\let", name, rf"\if{state}")))
        elif command == r"\let":
            stream.take("=")
            other = self.name(stream)
            if name not in BUILT_IN or self.file.endswith(".tex"):
                self._replace(name, self.get(other) or Macro((other or " ",)))
        elif command.endswith("def"):
            parameters, body = _tex_parameters(stream), stream.argument()
            self._replace(name, Macro(tuple(self.expand(body) if command == r"\edef" else body), parameters))
        else:
            parameters = _xparse_parameters(stream) if "Document" in command else _latex_parameters(stream)
            self._define_latex(command.lower(), name, parameters, stream)
        self.is_global = False

    def _define_latex(
        self, command: str, name: str, parameters: tuple[Parameter, ...], stream: Stream
    ) -> None:
        body, end = stream.argument(), f"\\end{{{name}}}"
        if "environ" in command:
            name, closing = f"\\begin{{{name}}}", stream.argument() if command.endswith("ment") else []
            is_hidden = r"\endcomment" in closing or (
                r"\setbox" in body and set(closing) <= {r"\egroup", " "}
            )
            if is_hidden or command.endswith("environ"):
                parameters += (Parameter("u", (end,)),)
                body = [f"#{len(parameters)}" if each == r"\BODY" else each for each in body]
                body = [r"\endgroup"] if is_hidden else [*body, r"\endgroup"]
            if self._replace(name, Macro(tuple(body), parameters)):
                self.set(end, Macro(tuple(closing)))
        elif command.startswith(r"\provide"):
            if not self.get(name):
                self._replace(name, Macro(tuple(body), parameters))
        elif not (command.startswith(r"\new") and self.own.get(name)):  # else LaTeX keeps the first
            self._replace(name, Macro(tuple(body), parameters))

    def _replace(self, name: str, macro: Macro) -> bool:
        """A built-in macro stays when a class, or code that uses LaTeX's internals, only restyles it."""
        is_internal = any(re.match(r"\\(?!hap@)\w*@", token) for token in macro.body)
        if name in BUILT_IN and (is_internal or self.file.endswith(".cls") or _REVISIONS.match(name)):
            return False
        self.set(name, macro)
        return True


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = "".join(stream.optional() or []).strip()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch(r"\d", count) else 0)
    if (default := stream.optional()) is not None:
        parameters[:1] = [Parameter("o", tuple(default))]
    return tuple(parameters)


def _xparse_parameters(stream: Stream) -> tuple[Parameter, ...]:
    kinds = re.findall(r"[OG]\{([^{}]*)\}|([a-zA-Z])", "".join(stream.argument()))
    known = {
        "s": Parameter("s"),
        "o": Parameter("o", (r"\hap@absent",)),
        "g": Parameter("g", (r"\hap@absent",)),
    }
    return tuple(
        known.get(kind, Parameter("m")) if kind else Parameter("o", tuple(tokenise(default)))
        for default, kind in kinds
    )


def _tex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    """What stands between the name and the body in `\\def\\size#1 by #2.{...}`."""
    ends: list[Tokens] = [[]]
    while stream.stack and stream.stack[-1] not in ("{", "}"):
        token = stream.stack.pop()
        if token[0] == "#":
            ends.append([])
        else:
            ends[-1].append(token)
    opening = [Parameter("^", tuple(ends[0]))] if ends[0] else []
    return tuple(opening + [Parameter("u", tuple(end)) if end else Parameter("m") for end in ends[1:]])
