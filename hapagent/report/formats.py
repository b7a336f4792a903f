"""The formats of an answer's files, told from their names. Cheap, so that it runs before the study does."""

from collections.abc import Collection
from dataclasses import replace

from hapagent.errors import UsageError
from hapagent.outputs import Output

FIGURE_FORMATS = ("png", "svg", "pdf")
REPORT_SUFFIXES = (".html", ".htm")
TABLE_SUFFIXES = (".csv", ".md", ".tex", ".bib")

SIGNATURE = "Written by hapagent"


def check_export(output: Output) -> list[Output]:
    """The files that a table's export writes: a LaTeX table comes with the BibTeX file that it cites."""
    outputs = [output]
    if output.path.suffix.lower() == ".tex":
        outputs.append(replace(output, path=output.path.with_suffix(".bib")))
    for each in outputs:
        check_file(replace(each, force=True) if is_our_bibliography(each) else each, TABLE_SUFFIXES)
    return outputs


def check_file(output: Output, suffixes: Collection[str]) -> None:
    if output.path.suffix.lower() not in suffixes:
        raise UsageError(f"Cannot tell what to write to {output}. End its name in {' or '.join(suffixes)}.")
    output.check()


def is_our_bibliography(output: Output) -> bool:
    """An export only adds to such a file, since the user is meant to complete its entries."""
    path = output.path
    return path.suffix.lower() == ".bib" and path.is_file() and SIGNATURE.encode() in path.read_bytes()[:200]
