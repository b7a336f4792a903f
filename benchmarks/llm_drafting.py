"""What an LLM adds to extraction, against a labelled corpus.

    python -m benchmarks.llm_drafting FOLDER... [--url URL --model MODEL | --relay FOLDER] [--first N]

The folders, --part and the labels are those of benchmarks.extraction.
"""

import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.labels import public
from benchmarks.llm import running, server_options
from benchmarks.relay import Relay
from hapagent.agent.llm.chat import Chat
from hapagent.agent.llm.drafting import reread
from hapagent.agent.llm.settings import Server, api_url
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.parameters.table import Row
from hapagent.store.records import Records


def quality(count: Counter[str], *kinds: str) -> str:
    right, wrong = (sum(count[f"{kind} {outcome}"] for kind in kinds) for outcome in ("right", "wrong"))
    precision = f"{right / max(1, right + wrong):.1%} ({right}/{right + wrong})"
    return f"{precision} | {right / count['stated']:.1%} ({right}/{count['stated']})"


def main() -> None:
    parser = server_options(__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--part", default="held out", choices=("held out", "training"))
    args = parser.parse_args()
    examples = list(islice(public(args.part, args.folders), args.first))
    if not examples:
        parser.error("these folders hold none of the labelled documents")
    url = Relay(args.relay).url if args.relay else api_url(args.url)

    def draft(number: int) -> dict[str, list[Row]]:
        with running(args.relay, f"{number:02}"), tempfile.TemporaryDirectory() as empty:
            document = examples[number].document
            evidence = find_evidence(document).table
            chat = Chat(Server(url, args.model or f"{number:02}", timeout=7200), records=Records(empty))
            found = reread(document, evidence, list(WORDINGS), chat)
        return {"settled": [*evidence], "admitted": found.admitted, "held": found.held}

    count = Counter[str]()
    with ThreadPoolExecutor(len(examples) if args.relay else 1) as pool:
        for example, drafted in zip(examples, pool.map(draft, range(len(examples))), strict=True):
            count["stated"] += sum(
                example.values.get(n) is not None for n in WORDINGS.keys() - example.unsure
            )
            for kind, row in ((k, row) for k, rows in drafted.items() for row in rows):
                is_right = example.is_right(row.name, row.value)
                outcome = "unsure" if row.name in example.unsure else "right" if is_right else "wrong"
                count[f"{kind} {outcome}"] += 1
                if outcome == "wrong" or kind != "settled":
                    print(f"{kind}, {outcome}: {row} {row.source and row.source.quote!r}")
    print("| Values | Precision | Recall |\n|---|---|---|")
    print(f"| Settled by code | {quality(count, 'settled')} |")
    print(f"| With those that the LLM agrees on | {quality(count, 'settled', 'admitted')} |")
    print(f"| With those that wait for approval | {quality(count, 'settled', 'admitted', 'held')} |")


if __name__ == "__main__":
    main()
