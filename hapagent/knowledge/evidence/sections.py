"""The part of a document that a position lies in."""

import re
from bisect import bisect
from dataclasses import dataclass

from hapagent.knowledge.evidence.english import CITATION

_HEADING = re.compile(r"^# (.*)", re.MULTILINE)
_SUBSECTION = re.compile(r"[A-H]\. |\d+\.\d|\d\) ")
_SORTS = {
    "references": re.compile(r"^\W*(?:[\dIVX]+\.? )?(?:references|bibliography|works cited)\W*$", re.I),
    "background": re.compile(r"\b(?:related|literature|state.of.the.art|histor|prior\b|future|inspir)", re.I),
    "introduction": re.compile("introduction|background|motivation", re.I),
    "results": re.compile(
        r"^(?:[A-H]\.|\d+\.\d+\.?|\d\)) (?!.*(?:set|param)).*(?:converg|impact|effect|compar|analys|versus)",
        re.I,
    ),
    "set-up": re.compile(
        "simulation|numerical|experiment|set.?up|setting|parameter|specification|evaluation", re.I
    ),
}


@dataclass(frozen=True, slots=True)
class Section:
    """sort: "references", "background", "set-up", "results" or none."""

    title: str = ""
    sort: str = ""


class Sections:
    def __init__(self, texts: list[str]) -> None:
        self._starts: list[tuple[int, int]] = []
        self._sections = [Section()]
        cites = sum(len(re.findall(rf"{CITATION}|et al\b", text)) for text in texts) >= 3
        for page, text in enumerate(texts):
            for heading in _HEADING.finditer(text):
                sort = next((sort for sort, words in _SORTS.items() if words.search(heading[1])), "")
                if sort == "introduction":  # where a document cites nobody, it introduces only itself
                    sort = "background" if cites else ""
                if not sort and _SUBSECTION.match(heading[1]):
                    sort = self._sections[-1].sort
                self._starts.append((page, heading.start()))
                self._sections.append(Section(heading[1], sort))

    def at(self, page: int, offset: int) -> Section:
        """page: its index in the document."""
        return self._sections[bisect(self._starts, (page, offset))]
