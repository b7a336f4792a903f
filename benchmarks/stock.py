"""What the benchmarks share: the stock LangChain pipeline as a yardstick, and cold timing of commands."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HAPAGENT = str(Path(sys.executable).with_name("hapagent"))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def time_command(command: list, repeats: int = 5, env: dict | None = None, warm_up: bool = True) -> Timing:
    """Median wall time and peak memory of a fresh process, with bytecode and disk caches filled."""
    environment = {**os.environ, **(env or {})}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    runs = []
    for _ in range(repeats + warm_up):
        started = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command],
            env=environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"exit status {process.returncode}: {' '.join(map(str, command))}")
        runs.append(Timing(time.perf_counter() - started, usage.ru_maxrss / 1024))
    runs = runs[warm_up:]
    return Timing(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))


def add_stock_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stock-python", required=True, help="a Python that has the stock pipeline's packages"
    )
    parser.add_argument("--stock-script", required=True, help="the stock pipeline's script")
    parser.add_argument("--stock-index", required=True, help="the folder of the stock pipeline's index")


def stock_cold_search(arguments: argparse.Namespace, question: str = "propulsion at 20 km") -> Timing:
    """The stock pipeline's search from a cold start. Its model is cached, so it runs with the hub off."""
    command = [arguments.stock_python, arguments.stock_script, "search", arguments.stock_index, question]
    return time_command(command, repeats=3, env={"HF_HUB_OFFLINE": "1"})


def beside_stock(commands: dict[str, list[str]], description: str) -> None:
    """Print each command's time from a cold start, as a share of the stock search's."""
    parser = argparse.ArgumentParser(description=description)
    add_stock_arguments(parser)
    stock = stock_cold_search(parser.parse_args()).seconds
    print("| From a cold start | Time | Of the stock search |\n|---|---|---|")
    print(f"| Stock pipeline, one search | {stock:.2f} s | 1 |")
    for label, arguments in commands.items():
        seconds = time_command([HAPAGENT, *arguments], repeats=3).seconds
        print(f"| {label} | {seconds:.2f} s | {seconds / stock:.2f} |")
