"""A worker's line to the page: JSON documents, one a line, on its standard streams."""

import json
import os
import threading
from queue import SimpleQueue
from typing import Any

from hapagent.report.data import to_json


class Stopped(BaseException):
    """The page no longer wants this job."""


class Channel:
    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # what a library prints must not mix with the events
        self._requests: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._replies: SimpleQueue[bool] = SimpleQueue()
        self._stopped = False
        threading.Thread(target=self._listen, daemon=True).start()

    def next_request(self) -> dict[str, Any]:
        return self._requests.get()

    def tell(self, **event: Any) -> None:
        """Send an event, or raise `Stopped`."""
        if self._stopped:
            raise Stopped
        self._write(to_json(event).replace("\n", ""))

    def confirm(self, question: str) -> bool:
        """Wait for the person's yes or no."""
        self._replies = SimpleQueue()  # a click that came before the question is no reply to it
        self.tell(question=question)
        yes = self._replies.get()
        self.tell(replied=yes)
        return yes

    def end(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        self._output.write(line.encode() + b"\n")
        self._output.flush()

    def _listen(self) -> None:
        for message in map(json.loads, self._input):
            self._stopped = "stop" in message or (self._stopped and "request" not in message)
            if "request" in message:
                self._requests.put(message["request"])
            else:
                self._replies.put(message.get("yes", False))
        os._exit(0)  # the server has gone
