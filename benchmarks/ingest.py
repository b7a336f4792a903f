"""Ingest of a folder's PDFs beside the stock pipeline, without OCR as in a plain install.

A shared machine's speed drifts, so the two sides of each ratio take turns, and each figure is a median.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.stock import HAPAGENT, Timing, time_command
from hapagent.knowledge.library import Library

QUESTIONS = ("propulsion at 20 km", "Whose correlation gives the drag of a spherical solar airship?")


def time_tree(command: list, env: dict[str, str]) -> Timing:
    """Wall time, and the peak memory of the process and its workers together. Any exit status will do."""
    environment = {**os.environ, **env}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            process.wait(0.2)
    return Timing(time.perf_counter() - started, peak / 2**20)


def copy_pdfs(source: Path, folder: Path, copies: int) -> None:
    """A comment after the end of each copy makes it another file to a content hash."""
    folder.mkdir()
    for pdf in source.glob("*.pdf"):
        for copy in range(copies):
            (folder / f"{pdf.stem}-{copy}.pdf").write_bytes(pdf.read_bytes() + b"\n%% %d\n" % copy)


def workspace(folder: Path) -> dict[str, str]:
    return {"HAPAGENT_WORKSPACE": str(folder / ".hapagent")}


def ingest(folder: Path, afresh: bool = True) -> Timing:
    if afresh:
        shutil.rmtree(folder / ".hapagent", ignore_errors=True)
    return time_tree([HAPAGENT, "ingest", "--no-ocr", folder], workspace(folder))


def stock_ingest(arguments: argparse.Namespace, index: Path) -> Timing:
    command = [arguments.stock_python, arguments.stock_script, "ingest", arguments.folder, index]
    timing = time_tree(command, {"HF_HUB_OFFLINE": "1"})
    shutil.rmtree(index)  # fails if the stock pipeline did
    return timing


def in_turns(jobs: list[Callable[[], Timing]], rounds: int) -> list[list[Timing]]:
    return [list(runs) for runs in zip(*([job() for job in jobs] for _ in range(rounds)), strict=True)]


def show(name: str, runs: list[Timing], others: list[Timing] | None = None, of: str = "") -> None:
    """One row; with `others`, the median and the range of its time over theirs, turn by turn."""
    ratio = ""
    if others:
        ratios = [run.seconds / other.seconds for run, other in zip(runs, others, strict=False)]
        ratio = f"{statistics.median(ratios):.3g}× {of} ({min(ratios):.3g} to {max(ratios):.3g})"
    seconds = statistics.median(run.seconds for run in runs)
    print(f"| {name} | {seconds:.2f} | {max(run.megabytes for run in runs):.0f} | {ratio} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of PDFs")
    parser.add_argument("--stock-python", help="a Python that has the stock pipeline's packages")
    parser.add_argument("--stock-script", help="the stock pipeline's script")
    parser.add_argument("--rounds", type=int, default=3, help="turns that each ingest takes")
    parser.add_argument("--copies", type=int, default=1, help="also ingest this many copies of each PDF")
    arguments = parser.parse_args()
    print("| Job | Seconds | Peak MB | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        once, many = Path(scratch, "once"), Path(scratch, "many")
        copy_pdfs(arguments.folder, once, 1)
        jobs = [partial(ingest, once), partial(ingest, once, afresh=False)]
        jobs += [partial(stock_ingest, arguments, Path(scratch, "stock"))] if arguments.stock_python else []
        ours, again, *stock = in_turns(jobs, arguments.rounds)
        show(f"ingest, {len(Library(once / '.hapagent').documents())} readable files", ours)
        show("ingest, unchanged", again, ours, "the first")
        for runs in stock:
            show("stock ingest", runs, ours, "ours")
        if arguments.copies > 1:
            copy_pdfs(arguments.folder, many, arguments.copies)
            show(f"ingest, {arguments.copies} copies", [ingest(many)] * len(ours), ours, "one copy")
            for question in QUESTIONS:
                ask = partial(time_command, [HAPAGENT, "ask", question], repeats=1)
                small, large = in_turns([partial(ask, env=workspace(each)) for each in (once, many)], 9)
                show(f'cold ask "{question}", {arguments.copies} copies', large, small, "one copy")


if __name__ == "__main__":
    main()
