"""Precision and recall of extraction, and how many values its offers reach.

    python -m benchmarks.extraction FOLDER... [--part training] [--errors]

The folders hold the documents of `labelled/documents.jsonl`. A value within 1% of its label is right.
A settled value for a parameter that has no label is wrong.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.labels import Example, public
from hapagent.knowledge.evidence import LIKELY, find_evidence
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.offers import find_offers


def score(example: Example, errors: bool) -> Counter[str]:
    table = find_evidence(example.document).table
    names = [name for name in WORDINGS if name not in example.unsure]
    offers = find_offers(example.document, [name for name in names if name not in table])
    count = Counter(documents=1)
    for name in names:
        label, value = example.values.get(name), table.get(name)
        own = [offer for offer in offers if offer.row.name == name]
        hits = [example.is_right(name, offer.row.value) for offer in own]
        is_right, is_likely = (
            value is not None and example.is_right(name, value),
            own and own[0].probability >= LIKELY,
        )
        holds = {
            "labelled": label is not None,
            "settled": value is not None,
            "right": is_right,
            "offered first": any(hits[:1]),
            "offered": any(hits[:3]),
            "likely": is_likely,
            "likely and right": is_likely and hits[0],
        }
        count.update(key for key, held in holds.items() if held)
        if errors and not is_right and (label, value) != (None, None):
            outcome = "wrong" if value is not None else "offered" if any(hits) else "missed"
            print(f"{outcome}: {example.document.file} {name} {value}, labelled {label}")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--part", default="held out", choices=("held out", "training"))
    parser.add_argument("--errors", action="store_true", help="list each value that was not settled rightly")
    args = parser.parse_args()
    count = sum((score(each, args.errors) for each in public(args.part, args.folders)), Counter[str]())
    shares = {
        "Precision": (count["right"], count["settled"]),
        "Recall": (count["right"], count["labelled"]),
        "Settled or offered first": (count["right"] + count["offered first"], count["labelled"]),
        "Settled or among three offers": (count["right"] + count["offered"], count["labelled"]),
        "Likely offers that are right": (count["likely and right"], count["likely"]),
    }
    print(f"{count['documents']} documents")
    for name, (part, whole) in shares.items():
        print(f"{name}: {part / max(1, whole):.1%} ({part}/{whole})")


if __name__ == "__main__":
    main()
