"""An OpenAI-compatible server on loopback, at which a person or another model plays the LLM through files.

    python -m benchmarks.relay show FOLDER            print the requests that wait
    python -m benchmarks.relay reply FOLDER < FILE    answer them, a line each, and print the next ones

A line is a request's name and its calls: `07-1 {"name": "solve", "arguments": {...}}`, or a list of such
calls. For a form, it is the name and the form's JSON. `benchmarks.llm` starts the server with --relay FOLDER.
"""

import json
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

SETTLE_S = 100


class Relay(ThreadingHTTPServer):
    """Writes each request to MODEL-N.request in the folder, and answers it from MODEL-N.reply."""

    request_queue_size = 128

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        folder.mkdir(parents=True)
        self.folder, self.counts = folder, Counter[str]()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        model = "".join(filter(str.isalnum, request["model"]))
        self.server.counts[model] += 1
        file = self.server.folder / f"{model}-{self.server.counts[model]}"
        _write(file.with_suffix(".request"), request)
        while not file.with_suffix(".reply").exists():
            time.sleep(0.3)
        reply = _read(file.with_suffix(".reply"))
        message: dict[str, Any] = {"content": json.dumps(reply)}
        if "tools" in request:
            calls = reply if isinstance(reply, list) else [reply]
            message = {"tool_calls": [{"function": call} for call in calls]}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

    def log_message(self, *arguments: Any) -> None:
        pass


def waiting(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.glob("*.request")) if not file.with_suffix(".reply").exists()]


def show(folder: Path, room: int = 27_000) -> None:
    """Print what is new in each request. Rules and tools that were printed before are left out."""
    if not folder.is_dir():
        sys.exit(f"There is no {folder} yet. Start the benchmark, or wait for it.")
    deadline = time.monotonic() + SETTLE_S
    while time.monotonic() < deadline and len(waiting(folder)) < min(10, len([*folder.glob("*.running")])):
        time.sleep(0.5)
    files, seen = waiting(folder), folder / "shown.json"
    shown = _read(seen) if seen.exists() else []
    for index, file in enumerate(files):
        request = _read(file)
        rules, *messages = request["messages"]
        fixed = [rules["content"], *(json.dumps(tool["function"]) for tool in request.get("tools", ()))]
        last = max((n for n, message in enumerate(messages) if message["role"] == "assistant"), default=-1)
        new = [text for text in fixed if text not in shown]
        text = "\n".join(
            [f"=== {file.stem}", *new, *(message["content"] for message in messages[last + 1 :])]
        )
        if index and len(text) > room:
            print(f"=== {len(files) - index} more are waiting.")
            break
        room, shown = room - len(text), shown + new
        print(text)
    _write(seen, shown)
    if not files:
        print("None is waiting yet." if any(folder.glob("*.running")) else "All are done.")


def reply(folder: Path) -> None:
    for line in filter(str.strip, sys.stdin):
        name, _, text = line.strip().partition(" ")
        try:
            if folder / f"{name}.request" not in waiting(folder):
                raise ValueError("no such request is waiting")
            _write(folder / f"{name}.reply", json.loads(text))
        except ValueError as error:
            print(f"{name} was not answered: {error}")


def _read(file: Path) -> Any:
    return json.loads(file.read_text("utf-8"))


def _write(file: Path, data: Any) -> None:
    """Whole or not at all, since another process watches for it."""
    draft = file.with_suffix(f"{file.suffix}-draft")
    draft.write_text(json.dumps(data), "utf-8")
    draft.replace(file)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("show", "reply"):
        sys.exit(__doc__)
    if sys.argv[1] == "reply":
        reply(Path(sys.argv[2]))
    show(Path(sys.argv[2]))
