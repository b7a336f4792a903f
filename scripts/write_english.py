"""Write hapagent/data/english.txt.gz from WordNet 3.0, as Debian's wordnet-base installs it.

python scripts/write_english.py /usr/share/wordnet
"""

import gzip
import sys
from collections import Counter, defaultdict
from pathlib import Path

from hapagent.agent.questions.words import ENGLISH, stem

#: WordNet's lexicographer files. Nouns of body, cognition, communication, feeling, motive and person;
#: verbs of cognition, communication, competition, consumption, contact, emotion, motion, perception,
#: society and state.
SMALL_TALK = {8, 9, 10, 12, 16, 18, 31, 32, 33, 34, 35, 37, 38, 39, 41, 42}
PARTS = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}


def main(folder: Path) -> None:
    uses: Counter[tuple[str, str]] = Counter()
    for line in (folder / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        lemma, sense = key.split("%")
        uses[lemma, sense[0]] += int(count)
    senses: dict[str, list[tuple[int, bool]]] = defaultdict(list)
    for part, codes in PARTS.items():
        synsets = {line[:8]: line.split() for line in (folder / f"data.{part}").open() if line[0] != " "}
        for lemma, _, count, *rest in (
            line.split() for line in (folder / f"index.{part}").open() if line[0] != " "
        ):
            first = synsets[rest[-int(count)]]
            if lemma.isalpha() and lemma in (word.partition("(")[0] for word in first[4:]):
                idle = int(first[1]) in SMALL_TALK or (part == "adv" and lemma.endswith("ly"))
                senses[stem(lemma)].append((sum(uses[lemma, code] for code in codes), idle))
    # A stem is small talk if every word that has it, and is in much use, is.
    talk = {
        word
        for word, found in senses.items()
        if len(word) > 2 and all(idle for count, idle in found if 2 * count >= max(found)[0])
    }
    lines = (f" {' '.join(sorted(words))} \n" for words in (talk, senses.keys() - talk))
    ENGLISH.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
