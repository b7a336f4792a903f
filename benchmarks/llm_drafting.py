"""What an LLM adds to extraction, against a labelled corpus.

    python -m benchmarks.llm_drafting CORPUS [--url URL --model MODEL | --relay FOLDER] [--first N]

CORPUS is as for benchmarks.extraction. The documents with the most labels come first.
"""

import json
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.extraction import verdict
from benchmarks.llm import running, server_options
from benchmarks.relay import Relay
from hapagent.agent.llm.chat import Chat
from hapagent.agent.llm.drafting import reread
from hapagent.agent.llm.settings import Server, api_url
from hapagent.knowledge.evidence import find_evidence
from hapagent.knowledge.readers import read_document
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row
from hapagent.store.records import Records


def quality(count: Counter[str], *kinds: str) -> str:
    right, wrong = (sum(count[f"{kind} {outcome}"] for kind in kinds) for outcome in ("right", "wrong"))
    precision = f"{right / max(1, right + wrong):.1%} ({right}/{right + wrong})"
    return f"{precision} | {right / count['stated']:.1%} ({right}/{count['stated']})"


def main() -> None:
    parser = server_options(__doc__)
    parser.add_argument("corpus", type=Path)
    args = parser.parse_args()
    labels = [json.loads(line) for line in (args.corpus / "values.jsonl").read_text("utf-8").splitlines()]
    names = [name for name in CATALOGUE if any(label["parameter"] == name for label in labels)]
    files = [file for file, _ in Counter(label["file"] for label in labels).most_common(args.first)]
    documents = [read_document(args.corpus / "documents" / file, ocr=False) for file in files]
    url = Relay(args.relay).url if args.relay else api_url(args.url)

    def draft(number: int) -> dict[str, list[Row]]:
        with running(args.relay, f"{number:02}"), tempfile.TemporaryDirectory() as empty:
            evidence = find_evidence(documents[number]).table
            chat = Chat(Server(url, args.model or f"{number:02}", timeout=7200), records=Records(empty))
            found = reread(documents[number], evidence, names, chat)
        return {"settled": [*evidence], "admitted": found.admitted, "held": found.held}

    count = Counter[str]()
    with ThreadPoolExecutor(len(files) if args.relay else 1) as pool:
        for file, drafted in zip(files, pool.map(draft, range(len(files))), strict=True):
            own = {label["parameter"]: label for label in labels if label["file"] == file}
            count["stated"] += sum(label["value_si"] is not None for label in own.values())
            for kind, row in ((kind, row) for kind, rows in drafted.items() for row in rows):
                outcome = verdict(own[row.name], row.value) if row.name in own else "unlabelled"
                count[f"{kind} {outcome}"] += 1
                if outcome == "wrong" or kind != "settled":
                    print(f"{kind}, {outcome}: {row} {row.source and row.source.quote!r}")
    print("| Values | Precision | Recall |\n|---|---|---|")
    print(f"| Settled by code | {quality(count, 'settled')} |")
    print(f"| With those that the LLM agrees on | {quality(count, 'settled', 'admitted')} |")
    print(f"| With those that wait for approval | {quality(count, 'settled', 'admitted', 'held')} |")


if __name__ == "__main__":
    main()
