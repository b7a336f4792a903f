"""How many corrupted rows the gate admits.

    python -m benchmarks.corruptions DOCUMENTS [--count 3000] [--seed 0]

Each corruption spoils one true row that extraction found in the folder, and goes to the gate alone, so that
no other row's consistency check can catch it.
"""

import argparse
import math
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from hapagent.errors import HapagentError
from hapagent.knowledge.document import Document
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.quantities import find_quantities, plain
from hapagent.knowledge.readers import read_document
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row, Table
from hapagent.validators.gate import check_table

Corruption = Callable[[Row, Sequence[Row], random.Random], Row | None]


def _change_digit(text: str, places: Sequence[int], rng: random.Random) -> str:
    place = rng.choice(places)
    return text[:place] + rng.choice("123456789".replace(text[place], "")) + text[place + 1 :]


def _file(row: Row) -> str:
    return row.source.file if row.source else ""


def digit(row: Row, rows: Sequence[Row], rng: random.Random) -> Row:
    figures = _change_digit(f"{abs(row.value):.3e}", (0, 2, 3, 4), rng)
    return replace(row, value=math.copysign(float(figures), row.value))


def prefix(row: Row, rows: Sequence[Row], rng: random.Random) -> Row:
    return replace(row, value=row.value * rng.choice((1e-6, 1e-3, 1e-2, 1e2, 1e3, 1e6)))


def unit(row: Row, rows: Sequence[Row], rng: random.Random) -> Row:
    """The same figure in another unit of its kind."""
    units = list(dict.fromkeys(row.parameter.kind.spellings.values()))
    written = rng.choice([each for each in units if row.value > 0 or not each.decibel])
    return replace(row, value=rng.choice(units).to_si(written.from_si(row.value)))


def swapped_name(row: Row, rows: Sequence[Row], rng: random.Random) -> Row:
    """Another parameter's name, but not one that the same document gives this value too."""
    twins = {each.name for each in rows if each.value == row.value and _file(each) == _file(row)}
    others = [name for name in WORDINGS if name not in twins]
    alike = [name for name in others if CATALOGUE[name].kind.unit == row.parameter.kind.unit]
    return replace(row, name=rng.choice(alike or others))


def forged_quote(row: Row, rows: Sequence[Row], rng: random.Random) -> Row | None:
    """A digit changed in the quote, and the value changed to match it."""
    assert row.source
    quote, kind = plain(row.source.quote), row.parameter.kind
    for quantity in find_quantities(quote):
        figures = re.compile(r"[\d.]+").search(quote, quantity.start, quantity.end)
        if figures and quantity.value(kind) == row.value:
            forged = _change_digit(quote, [i for i in range(*figures.span()) if quote[i] != "."], rng)
            value = next(find_quantities(forged, quantity.start)).value(kind)
            return (
                None if value is None else replace(row, value=value, source=replace(row.source, quote=forged))
            )
    return None


def other_document(row: Row, rows: Sequence[Row], rng: random.Random) -> Row | None:
    """Another document's value, with its own quote or with this one's."""
    other = rng.choice([each for each in rows if each.name == row.name])
    assert row.source and other.source
    if math.isclose(other.value, row.value, rel_tol=0.01):  # 200 mW is 23 dBm
        return None
    quote = rng.choice((row.source.quote, other.source.quote))
    return replace(row, value=other.value, source=replace(row.source, quote=quote))


def part_of_number(row: Row, rows: Sequence[Row], rng: random.Random) -> Row | None:
    """The value without its first digit or without its decimals, under the true quote."""
    assert row.source
    quote, kind = plain(row.source.quote), row.parameter.kind
    for quantity in find_quantities(quote):
        if quantity.value(kind) == row.value:
            digits = f"{abs(quantity.number):f}"
            value = replace(quantity, number=float(rng.choice((digits[1:], digits.partition(".")[0])))).value(
                kind
            )
            return None if value is None else replace(row, value=value)
    return None


CORRUPTIONS: tuple[Corruption, ...] = (
    digit,
    prefix,
    unit,
    swapped_name,
    forged_quote,
    other_document,
    part_of_number,
)


def corrupted(rows: Sequence[Row], seed: int) -> Iterator[tuple[str, Row]]:
    """Each sort in turn, without those that happen to leave the row as it was."""
    rng = random.Random(seed)
    for corrupt in cycle(CORRUPTIONS):
        for row in rng.sample(rows, len(rows)):
            bad = corrupt(row, rows, rng)
            if bad and (bad.name != row.name or not math.isclose(bad.value, row.value, rel_tol=5e-4)):
                yield corrupt.__name__.replace("_", " "), bad
                break


def outcome(row: Row, documents: dict[str, Document]) -> str:
    failed = [check for check in check_table(Table((row,)), documents.__getitem__) if check.status == "fail"]
    return "admitted" if not failed else "held" if all(check.held for check in failed) else "refused"


def _read(folder: Path) -> Iterator[Document]:
    for path in sorted(folder.iterdir()):
        try:
            yield read_document(path, ocr=False)
        except HapagentError:
            continue


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("documents", type=Path)
    parser.add_argument("--count", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    documents = {document.file: document for document in _read(args.documents)}
    rows = [row for document in documents.values() for row in find_evidence(document).table]
    counts = {"none (the true rows)": Counter(outcome(row, documents) for row in rows)}
    for sort, row in islice(corrupted(rows, args.seed), args.count):
        result = outcome(row, documents)
        counts.setdefault(sort, Counter())[result] += 1
        if result == "admitted":
            print(f"Admitted ({sort}): {row} {row.source and row.source.quote!r}")
    print("| Corruption | Rows | Refused | Awaiting approval | Admitted |\n|---|---|---|---|---|")
    for sort, count in counts.items():
        print(f"| {sort} | {count.total()} | {count['refused']} | {count['held']} | {count['admitted']} |")


if __name__ == "__main__":
    main()
