"""Word's equations (Office Math) as plain text."""

from collections.abc import Callable
from typing import Any

from hapagent.knowledge.readers import notation
from hapagent.knowledge.readers.word.package import is_on, setting


def equation(element: Any, run_text: Callable[[Any], str]) -> str:
    """run_text: gives the text that a run shows"""

    def parts(tag: str) -> list[str]:
        return [equation(child, run_text) for child in element.iterfind(f"m.{tag}")]

    def part(tag: str) -> str:
        return "".join(parts(tag))

    def option(tag: str, default: str) -> str:
        value = setting(element, f"{element.tag}Pr/m.{tag}")
        return default if value is None else value

    match element.tag:
        case "r" | "m.r":
            return run_text(element)
        case _ if element.tag in ("del", "moveFrom") or element.find("*/m.ctrlPr/del") is not None:
            return ""
        case "m.f":
            return notation.fraction(part("num"), part("den"))
        case "m.sup" | "m.sub" | "m.lim":
            inner = "".join(equation(child, run_text) for child in element)
            return notation.script("^" if element.tag == "m.sup" else "_", inner)
        case "m.d":
            return option("begChr", "(") + option("sepChr", "|").join(parts("e")) + option("endChr", ")")
        case "m.rad":
            return f"{notation.script('^', part('deg'))}√({part('e')})"
        case "m.nary":
            return f"{option('chr', '∫')}{part('sub')}{part('sup')} {part('e')}"
        case "m.func":
            return f"{part('fName')} {part('e')}"
        case "m.m" | "m.mr" | "m.eqArr" | "m.oMathPara":
            return "; ".join(parts("mr") + parts("e") + parts("oMath"))
        case "m.phant" if not is_on(option("show", "on")):
            return ""
        case "m.borderBox" if any(is_on(option(f"strike{way}", "off")) for way in ("H", "BLTR", "TLBR")):
            return ""
    return "".join(equation(child, run_text) for child in element)
