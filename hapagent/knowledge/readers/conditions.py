r"""TeX's conditions: `\ifdraft ... \else ... \fi`."""

import operator
import re

from hapagent.knowledge.readers.definitions import DEFINER, Definitions
from hapagent.knowledge.readers.macros import Macro
from hapagent.knowledge.readers.tokens import Stream, Tokens

_PRIMITIVE = re.compile(r"\\if(?:true|false|x|num|dim|odd|case|cat|defined|csname|[mhv]mode|@same)?")
_COMPARE = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def is_condition(token: str, following: Tokens, macros: Definitions) -> bool:
    r"""Whether a token needs a `\fi`. Those that take their branches as arguments do not."""
    if not token.startswith(r"\if") or token == r"\iff":
        return False
    if macro := macros.get(token):
        return len(macro.body) == 1 and bool(_PRIMITIVE.fullmatch(macro.body[0]))
    return bool(_PRIMITIVE.fullmatch(token)) or following != ["{"]


def choose(condition: str, stream: Stream, macros: Definitions, notes: list[str]) -> Tokens:
    """Take a condition through to its end, and return the branch that holds, or else a gap."""
    index = _branch(condition, stream, macros)
    branches, otherwise = _branches(stream, macros)
    if otherwise is None:
        notes.append(rf"The condition {condition} has no \fi. What it switches off runs to its file's end.")
        return branches[0] if index in (0, None) else []
    if condition == r"\ifmmode":
        return [r"\hap@math", "{", *branches[0], "}"]
    if index is not None:
        return branches[index] if 0 <= index < len(branches) else otherwise
    notes.append(f"The condition {condition} could not be decided. Its text leaves a gap.")
    skipped = Stream(token for branch in (*branches, otherwise) for token in branch)
    while skipped.stack:  # whatever a branch defines or switches is now unknown
        token = skipped.stack.pop()
        if DEFINER.fullmatch(token) and macros.own.get(name := macros.name(skipped)):
            macros.set(name, None)
        elif switch := re.fullmatch(r"\\(\w+)(?:true|false)", token):
            macros.set(rf"\if{switch[1]}", None)
    return [r"\hap@gap"]


def _branch(condition: str, stream: Stream, macros: Definitions) -> int | None:
    """Take the test, and return the number of its branch: 0 is true and 1 false. None if it is not known."""
    match condition[3:]:
        case "true" | "false":
            holds = condition == r"\iftrue"
        case "defined":
            holds = macros.get(macros.name(stream)) is not None
        case "csname":
            holds = macros.get(macros.spelt_name(stream)) is not None
        case "x":
            holds = _meaning(macros.name(stream), macros) == _meaning(macros.name(stream), macros)
        case "@same" | "":
            first, second = ("".join(macros.expand(stream.argument())) for _ in range(2))
            holds = first == second
        case "case":
            number = "".join(_operand(stream, macros))
            return int(number) if re.fullmatch(r"\d{1,9}", number) else None
        case "num":
            test = "".join(_operand(stream, macros)).replace(" ", "")
            found = re.fullmatch(r"(\\not|\\NOT)?(-?\d{1,9})([<=>])(-?\d{1,9})", test)
            if not found:
                return None
            holds = _COMPARE[found[3]](int(found[2]), int(found[4])) != bool(found[1])
        case _:
            return None
    return 0 if holds else 1


def _meaning(token: str, macros: Definitions) -> Macro | str | None:
    if token in (r"\empty", r"\@empty"):
        return Macro(())
    return token if not token.startswith("\\") else None if token == r"\relax" else macros.get(token)


def _operand(stream: Stream, macros: Definitions) -> Tokens:
    r"""A number or a comparison: the argument of `\hap@test`, or else as far as its last digit."""
    if stream.take(r"\hap@test"):
        return macros.expand(stream.argument())
    taken: Tokens = []
    while stream.stack and re.fullmatch(r"\\(?!else|fi|or|relax)\w+|[\d<=> -]+", stream.stack[-1]):
        token = stream.stack.pop()
        taken += macros.expand([token, "{", *stream.argument(), "}"] if token == r"\value" else [token])
        ahead = "".join(stream.stack[:-3:-1]).strip()
        if "".join(taken)[-1:].isdigit() and not ahead.startswith(tuple(_COMPARE)):
            stream.take(r"\relax")
            break
    return taken


def _branches(stream: Stream, macros: Definitions) -> tuple[list[Tokens], Tokens | None]:
    r"""Those before `\else`, and the one after it, which is None if no `\fi` comes."""
    branches: list[Tokens] = [[]]
    depth, has_else = 0, False
    while stream.stack:
        token = stream.stack.pop()
        stream.pushed += 1
        if depth == 0 and token == r"\fi":
            return branches, branches.pop() if has_else else []
        if depth == 0 and token in (r"\else", r"\or"):
            has_else = token == r"\else"
            branches.append([])
            continue
        if not {r"\newif", r"\let"}.intersection(branches[-1][-2:]):
            depth += is_condition(token, stream.stack[-1:], macros) - (token == r"\fi")
        branches[-1].append(token)
    return branches, None
