"""Questions with known answers, put to `hapagent ask` with an LLM, or with none.

    python -m benchmarks.llm QUESTIONS.jsonl [--url URL --model MODEL | --relay FOLDER] [--first N] [--jobs N]

A line has `question`, with `||` between turns; `value`, or null if no number should be given; its `unit`; and
`tolerance` or `tolerance_abs`. The first number of that kind in the last turn's `asked` is judged.
With --relay all questions run at once, and `benchmarks.relay` answers for the model.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.relay import Relay
from hapagent.agent.llm.amounts import kinds_of
from hapagent.agent.llm.arithmetic import dimensions


def server_options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--url")
    parser.add_argument("--model")
    parser.add_argument("--relay", type=Path, help="a new folder for the requests")
    parser.add_argument("--first", type=int, help="take only so many")
    return parser


@contextmanager
def running(folder: Path | None, name: str) -> Iterator[None]:
    """Tells the relay's player that more requests may come."""
    mark = folder and folder / f"{name}.running"
    if mark:
        mark.touch()
    try:
        yield
    finally:
        if mark:
            mark.unlink()


def ask(question: str, url: str | None, model: str) -> dict[str, Any]:
    """The last turn's JSON, from an empty workspace."""
    with tempfile.TemporaryDirectory() as home:
        settings = {"WORKSPACE": home, "LLM_URL": url or "", "LLM_MODEL": model, "LLM_TIMEOUT": "7200"}
        done = subprocess.run(
            [sys.executable, "-c", "from hapagent.cli import main; main()", "ask", "--json"]
            + ["--no-llm"] * (not url),
            input=question.replace("||", "\n"),
            env=os.environ | {f"HAPAGENT_{name}": value for name, value in settings.items()},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    turns = json.loads(done.stdout or "{}").get("turns", [{}])
    return {**turns[-1], "stderr": done.stderr[-1500:]}


def verdict(label: dict[str, Any], turn: dict[str, Any]) -> str:
    asked = [each for answer in turn.get("answers", [turn]) for each in answer.get("asked", ())]
    if label["value"] is None or not asked:
        return "wrong" if asked else "right" if label["value"] is None else "no number"
    for each in asked:
        for value in _in_unit(each, label["unit"]):
            allowed = label.get("tolerance_abs") or abs(label["value"]) * (label.get("tolerance") or 0)
            return "right" if abs(value - label["value"]) <= allowed + 1e-12 else "wrong"
    return "wrong"


def _in_unit(asked: dict[str, Any], unit: str) -> list[float]:
    value = asked["value"]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return []
    own = [dimensions(kind.unit) for kind in kinds_of(asked["unit"] or "1")]
    units = [kind.find_unit(unit) for kind in kinds_of(unit) if dimensions(kind.unit) in own]
    same = [value] * (unit == asked["unit"])
    return same + [each.from_si(value) for each in units if each and (value > 0 or not each.decibel)]


def main() -> None:
    parser = server_options(__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    labels = [json.loads(line) for line in args.questions.read_text("utf-8").splitlines()]
    labels = [label for label in labels if "value" in label][: args.first]
    url = Relay(args.relay).url if args.relay else args.url

    def run(number: int) -> dict[str, Any]:
        with running(args.relay, f"{number:02}"):
            return ask(labels[number]["question"], url, args.model or f"{number:02}")

    count = Counter[str]()
    with ThreadPoolExecutor(len(labels) if args.relay else args.jobs) as pool:
        for number, turn in enumerate(pool.map(run, range(len(labels)))):
            label, by = labels[number], "LLM" if "steps" in turn else "rules"
            outcome = verdict(label, turn)
            count[f"{outcome} ({by})" if outcome != "no number" else outcome] += 1
            print(f"{number:02} {outcome} ({by}): {label['question']}", flush=True)
            if outcome != "right":
                said = turn.get("answer") or turn["stderr"]
                print(f"   expected {label['value']} {label['unit']}; got: {said}", flush=True)
    print(f"Of {len(labels)}: " + ", ".join(f"{n} {outcome}" for outcome, n in sorted(count.items())))


if __name__ == "__main__":
    main()
