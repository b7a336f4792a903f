"""English words: their stems, which of them are small talk, and which are misspelt."""

import gzip
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ENGLISH = Path(__file__).parents[2] / "data" / "english.txt.gz"
_ENDING = re.compile(r"(?<=..)ie[sd]$|(?<=...)(?:ing|(?<!e)ed|(?<=[sx])es|(?<![su])s)$")


@cache
def stem(word: str) -> str:
    """One spelling for `minimize`, `minimises` and `minimising`."""
    word = re.sub(r"['’]s?$|['’_]", "", word.lower()).replace("iz", "is")
    for _ in range(2):
        if not (ending := _ENDING.search(word)):
            break
        word = word[: ending.start()] + "y" * ending[0].startswith("ie")
        if ending[0] != "s":
            break
    return re.sub(r"(?<=...)e$|(?<=..([^aeious\d]))\1$", "", word)


def is_small_talk(word: str) -> bool:
    """Whether its usual sense is one of people, talk, thought or feeling, which no result depends on."""
    return f" {stem(word)} " in _english()[0]


def is_english(word: str) -> bool:
    return any(f" {stem(word)} " in line for line in _english())


def respelt(word: str, known: Iterable[str]) -> str | None:
    """The known word that this is a slip for, if it is no English word itself."""
    word = word.lower()
    if len(word) < 4 or not word.isalpha() or is_english(word):
        return None
    slips = 1 if len(word) < 9 else 2
    near = [each for each in known if each[0] == word[0] and abs(len(each) - len(word)) <= slips]
    distances = {each: _distance(word, each) for each in near if len(each) > 3}
    best = min(distances, key=lambda each: (distances[each], -len(each), each), default=None)
    return best if best and distances[best] <= slips else None


def _distance(one: str, other: str) -> int:
    """Letters lost, added, changed or swapped (Damerau and Levenshtein)."""
    rows = [list(range(len(other) + 1))]
    for i, a in enumerate(one, 1):
        row = [i]
        for j, b in enumerate(other, 1):
            row.append(min(rows[-1][j] + 1, row[-1] + 1, rows[-1][j - 1] + (a != b)))
            if i > 1 and j > 1 and a == other[j - 2] and b == one[i - 2]:
                row[j] = min(row[j], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1][-1]


@cache
def _english() -> list[str]:
    """Two lines of stems between spaces: small talk, and the rest."""
    return gzip.decompress(ENGLISH.read_bytes()).decode().splitlines()
