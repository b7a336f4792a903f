"""LaTeX's macros, conditions and inputs, expanded in the order in which TeX meets them."""

import posixpath
import re
from collections.abc import Iterable

from hapagent.knowledge.document import UnreadableError
from hapagent.knowledge.readers.conditions import choose, is_condition
from hapagent.knowledge.readers.definitions import DEFINER, Definitions
from hapagent.knowledge.readers.inputs import Archive, Folder
from hapagent.knowledge.readers.macros import LOADED, Macro
from hapagent.knowledge.readers.tokens import Stream, Tokens, bounded, tokenise

MAX_INPUTS = 1000
MAX_DEPTH = 100

_GAP = r"\hap@gap"
_PACKAGES = dict.fromkeys([r"\usepackage", r"\RequirePackage"], ".sty")
_PACKAGES |= dict.fromkeys([r"\documentclass", r"\LoadClass"], ".cls")
_INPUT = re.compile(r"\\(?:input|include|subfile(?:include)?|includestandalone|InputIfFileExists)")
_TERMS = (r"\newacronym", r"\newabbreviation", r"\newglossaryentry", r"\DeclareAcronym")
_IMPORT = re.compile(r"\\(?:sub)?(?:import|inputfrom|includefrom)")


class Expander:
    """What is left is text, the renderer's own macros and those that are unknown."""

    def __init__(self, files: Folder | Archive | None = None) -> None:
        self.files = files
        self.macros = Definitions(self.expand)
        self.notes: list[str] = []
        self.reading: list[str] = []  # the document, and each file that the one before inputs
        self.options: list[str] = []  # of the class or package that is being read
        self.at_beginning: Tokens = []
        self.terms: dict[str, Tokens] = {}  # what the key of an acronym or a glossary's entry prints
        self.included: list[str] | None = None  # the only files that \include takes
        self.inputs = self.work = 0
        self.has_begun = self.is_slides = False

    def expand(self, tokens: Iterable[str]) -> Tokens:
        stream, output = Stream(tokens), list[str]()
        floors: list[int] = []  # for each macro that is being expanded, where its text ends in the stack
        while stream.stack:
            token = stream.stack.pop()
            if token in ("{", r"\begingroup") or token.startswith(r"\begin{"):
                self.macros.groups.append({})
            elif token in ("}", r"\endgroup"):
                self.macros.close_group()
            if token[0] != "\\":
                output.append(token)
                continue
            while floors and floors[-1] > len(stream.stack):
                floors.pop()
            if token.startswith(r"\end{"):
                stream.push([r"\endgroup"])
            if len(floors) > MAX_DEPTH and self.macros.own.get(token):
                self.notes.append(f"The macro {token} calls itself without end, and leaves a gap.")
                self.macros.own[token] = Macro((_GAP,))
            if macro := self.macros.get(token):
                text = self._substitute(macro, stream)
                floors.append(len(stream.stack))
                stream.push(text)
            else:
                output += self._command(token, stream)
            self._count(stream.pushed)
            stream.pushed = 0
        return output

    def read(self, name: str, source: str) -> Tokens:
        tokens = list(tokenise(source))
        self._count(len(tokens))
        if self.has_begun and r"\begin{document}" in tokens:  # a part that can also be compiled alone
            tokens = tokens[tokens.index(r"\begin{document}") + 1 :]
            tokens = tokens[: [*tokens, r"\end{document}"].index(r"\end{document}")]
        self.reading.append(name)
        outer, self.macros.file = self.macros.file, name
        output = self.expand(tokens)
        self.macros.file = outer
        self.reading.pop()
        return output

    def _count(self, tokens: int) -> None:
        self.work = bounded(self.work + tokens)

    def _substitute(self, macro: Macro, stream: Stream) -> Tokens:
        arguments: dict[str, Tokens] = {}
        if self.is_slides and macro.parameters and macro.parameters[0].kind != "a":
            stream.optional("a")  # the slides on which it shows: \alert<2>{...}
        for parameter in macro.parameters:
            if parameter.kind == "^":
                stream.until(*parameter.tokens)
            else:
                arguments[f"#{len(arguments) + 1}"] = stream.read(parameter)
        text: Tokens = []
        for token in macro.body:
            text += arguments.get(token, [token[1:] if token.startswith("##") else token])
            bounded(len(text))
        return text

    def _command(self, token: str, stream: Stream) -> Tokens:
        """Carry out a command that is no macro, and return what it prints."""
        if DEFINER.fullmatch(token):
            self.macros.define(token, stream)
        elif is_condition(token, stream.stack[-1:], self.macros):
            stream.push(choose(token, stream, self.macros, self.notes))
        elif token in _PACKAGES:
            self._load(_PACKAGES[token], stream)
        elif _INPUT.fullmatch(token):
            stream.optional()
            name = (
                stream.argument()
                if stream.stack[-1:] == ["{"]
                else stream.until(" ") or stream.until(r"\par")
            )
            file = self._text(name or []).removesuffix(".tex")
            is_left_out = token == r"\include" and self.included is not None and file not in self.included
            return [] if is_left_out else self._input(file)
        elif token == r"\includeonly":
            self.included = [name.removesuffix(".tex") for name in self._list(self.expand(stream.argument()))]
        elif token in _TERMS:
            stream.optional()
            key, text = self._text(stream.argument()), stream.argument()
            if token in _TERMS[:2]:
                stream.argument()  # the long form
            self.terms[key] = text if token in _TERMS[:2] else _setting(text, "text", "short", "name")
        elif token == r"\hap@term":
            term = stream.argument()
            stream.push(self.terms.get(self._text(term), term))
        elif _IMPORT.fullmatch(token):
            stream.take("*")
            return self._input(posixpath.join(self._text(stream.argument()), self._text(stream.argument())))
        elif token == r"\csname":
            stream.push([self.macros.spelt_name(stream)])
        elif token in (r"\begin", r"\end"):
            stream.push([f"{token}{{{self._text(stream.argument())}}}"])
        elif token == r"\global":
            self.macros.is_global = True
        elif token in (r"\ExecuteOptions", r"\ProcessOptions"):
            options = self._list(stream.argument()) if "Execute" in token else self.options
            stream.push([f"\\ds@{option}" for option in options])
        elif token == r"\AtBeginDocument" and self.macros.file.endswith(".tex"):
            self.at_beginning += stream.argument()
        elif token == r"\AtBeginDocument":  # a package's code runs at once, as part of the package
            stream.push(stream.argument())
        elif token == r"\hap@document":
            stream.push(self.at_beginning)
            self.has_begun, self.at_beginning = True, []
            return [token]
        elif token == r"\endinput":
            stream.stack.clear()
        elif token not in (r"\begingroup", r"\endgroup"):
            if token == r"\hap@enddocument":
                stream.stack.clear()
            return [token]
        return []

    def _text(self, tokens: Tokens) -> str:
        return "".join(self.expand(tokens)).strip(' "')

    def _list(self, tokens: Tokens) -> list[str]:
        return "".join(tokens).replace(" ", "").split(",")

    def _load(self, suffix: str, stream: Stream) -> None:
        """Take the definitions of a class or package that lies beside the document."""
        outer, self.options = self.options, self._list(stream.optional() or [])
        groups = len(self.macros.groups)
        for name in self._list(stream.argument()):
            self.is_slides |= "beamer" in name
            notes = len(self.notes)
            if (known := LOADED.get(name.rstrip("0123456789"))) is not None:
                self.expand(tokenise(known))
            else:
                self._input(name, suffix)
            del self.notes[notes:]  # what a package leaves undefined is noted where the document uses it
        while len(self.macros.groups) > groups:
            self.macros.close_group()
        self.options = outer

    def _input(self, name: str, suffix: str = ".tex") -> Tokens:
        """A name is relative to the document's folder, or else to that of a file that is being read."""
        folders = dict.fromkeys(["", *map(posixpath.dirname, reversed(self.reading))])
        problem = "is missing"
        for path in (posixpath.join(folder, name + end) for folder in folders for end in (suffix, "")):
            try:
                source = self.files.source(path) if self.files else None
            except PermissionError:
                source, problem = None, "lies outside the document's folder, and was not read"
            if source is not None:
                self.inputs += 1
                if self.inputs > MAX_INPUTS:
                    raise UnreadableError(f"It inputs over the limit of {MAX_INPUTS} files. Use its PDF.")
                path = posixpath.normpath(path)
                return [] if path in self.reading else self.read(path, source)
        self.notes.append(f"Input {name} {problem}.")
        return [_GAP]


def _setting(settings: Tokens, *keys: str) -> Tokens:
    """The value of the first of these keys in a list of `key=value`; failing that, a gap."""
    stream, found = Stream([*settings, ","]), {}
    while (key := stream.until("=")) is not None:
        found["".join(key).strip(" ,")] = stream.until(",") or []
    return next((found[key] for key in keys if key in found), [_GAP])
