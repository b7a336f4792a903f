"""Score `ask`, with no LLM, on a set of questions.

    python benchmarks/questions.py benchmarks/questions/set1.jsonl [--all]

A question with a `value` is right if the first entry of `asked` is within its tolerance, and wrong if it
is anything else with exit status 0. One whose value is null is wrong if it exits 0 with a number. `||`
parts the turns of a conversation. Open questions have a `note` and no value: their answers are printed, to be
judged by reading. They use the workspace's library; the others use an empty one.
"""

import json
import math
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from hapagent.agent.conversation.ask import Brief, Reading, Solved
from hapagent.agent.conversation.turns import Conversation
from hapagent.errors import HapagentError
from hapagent.report.replies import reading_text


def reply_to(question: str) -> object:
    conversation, reply = Conversation(Brief(use_llm=False)), None
    for line in question.split("||"):
        try:
            replies = conversation.say(line.strip())
            reply = next((each for each in replies if isinstance(each, HapagentError)), replies[-1])
        except HapagentError as error:
            reply = error
    return reply


def verdict(case: dict, reply: object) -> str:
    if isinstance(reply, HapagentError):
        return "refused" if case["value"] is not None else "right"
    if not isinstance(reply, Solved):
        return "no number" if case["value"] is not None else "right"
    if case["value"] is None or not reply.answer.asked or reply.answer.asked[0][1] is None:
        return "wrong"
    (key, value), expected = reply.answer.asked[0], case["value"]
    if case["unit"] in ("dBW", "dBm") or (case["unit"].startswith("dBW/") and value > 0):
        value = 10 * math.log10(value * (1e6 if "MHz" in case["unit"] else 1)) + 30 * (case["unit"] == "dBm")
    if "_change" in key:
        value, expected = abs(value), abs(expected)
    allowed = case.get("tolerance_abs") or case["tolerance"] * abs(expected)
    return "right" if abs(value - expected) <= allowed else "wrong"


def said(reply: object) -> str:
    if isinstance(reply, Solved):
        return f"{reply.answer.outcome.headline} {reply.answer.asked}"
    text = reading_text(reply) if isinstance(reply, Reading) else getattr(reply, "text", f"REFUSED {reply}")
    return " ".join(text.split())[:700]


def main(path: Path, show_all: bool) -> None:
    cases = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    counts: Counter[tuple[str, str]] = Counter()
    for number, case in enumerate(cases, 1):
        if "value" not in case:
            print(
                f"{number} open: {case['question']}\n   note: {case['note']}\n  ",
                said(reply_to(case["question"])),
            )
    with tempfile.TemporaryDirectory() as empty:
        os.environ["HAPAGENT_WORKSPACE"] = empty
        for number, case in enumerate(cases, 1):
            if "value" in case:
                reply = reply_to(case["question"])
                kind, found = (
                    "textbook" if case["value"] is not None else "unanswerable",
                    verdict(case, reply),
                )
                counts[kind, found] += 1
                if show_all or found != "right":
                    print(f"{number} {found}: {case['question']}\n   expected {case['value']}: {said(reply)}")
    for (kind, found), count in sorted(counts.items()):
        print(f"{kind:14}{found:11}{count:3}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--all" in sys.argv)
