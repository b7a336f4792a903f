"""Jobs run in worker processes that stay warm. So an edit needs no imports, and any job can be stopped."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from typing import Any

import psutil

WARM_WORKERS, MOST_WORKERS = 2, 6
GRACE_S = 1.5  # for a job to stop by itself, which spares its worker
_LONGEST_EVENT = 2**29


class Job:
    """Its events are kept, so that a page that was reloaded can follow it from the start."""

    task: asyncio.Task[None]

    def __init__(self, number: int, request: str) -> None:
        self.request = request
        self.worker: Process | None = None
        self._events: list[bytes | None] = [_line(job=number)]
        self._grown = asyncio.Event()

    def add(self, event: bytes | None) -> None:
        """None ends the events."""
        self._events.append(event)
        self._grown.set()

    async def follow(self) -> AsyncIterator[bytes]:
        for index in count():
            while index == len(self._events):
                self._grown.clear()
                await self._grown.wait()
            if (event := self._events[index]) is None:
                return
            yield event

    def send(self, line: bytes) -> None:
        if self.worker and self.worker.stdin:
            self.worker.stdin.write(line)


class Jobs:
    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._running: dict[int, Job] = {}
        self._numbers, self._places = count(1), asyncio.Semaphore(MOST_WORKERS)

    async def __aenter__(self) -> "Jobs":
        self._idle = [await _new_worker() for _ in range(WARM_WORKERS)]
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*map(self.stop, list(self._running)))
        await asyncio.gather(*map(_kill, self._idle))

    def start(self, request: dict[str, Any]) -> Job:
        """A new job, or the one that is already running this very request."""
        text = json.dumps(request)
        for job in (job for job in self._running.values() if job.request == text):
            return job
        number = next(self._numbers)
        job = self._running[number] = Job(number, text)
        job.task = asyncio.create_task(self._run(job))
        job.task.add_done_callback(lambda _: self._running.pop(number, None))
        job.task.add_done_callback(lambda _: job.add(None))
        return job

    def reply(self, number: int, yes: bool) -> None:
        if job := self._running.get(number):
            job.send(_line(yes=yes))

    async def stop(self, number: int) -> None:
        if job := self._running.pop(number, None):
            job.add(_line(stopped=True))
            job.send(_line(stop=True))
            await asyncio.wait([job.task], timeout=GRACE_S if job.worker else 0)
            job.task.cancel()
            await asyncio.wait([job.task])

    async def _run(self, job: Job) -> None:
        async with self._places:
            self._idle = [worker for worker in self._idle if worker.returncode is None]
            worker = job.worker = self._idle.pop() if self._idle else await _new_worker()
            assert worker.stdout
            line = b""
            try:
                job.send(_line(request=json.loads(job.request)))
                while (line := await worker.stdout.readline()).strip():  # an empty line ends a job
                    job.add(line)
                if not line:
                    job.add(
                        _line(error="The computation crashed, or ran out of memory. Ask for less at once.")
                    )
            finally:
                job.worker = None
                if line == b"\n":
                    self._idle.append(worker)
                else:
                    await _kill(worker)


async def _new_worker() -> Process:
    """With -P, no file of the project is imported in place of a library."""
    command = (sys.executable, "-P", "-m", "hapagent.web.worker")
    return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, limit=_LONGEST_EVENT)


async def _kill(worker: Process) -> None:
    """With the processes that it started for a sweep or a document."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(worker.pid)
        for each in [process, *process.children(recursive=True)] if worker.returncode is None else []:
            with suppress(psutil.NoSuchProcess):
                each.kill()
    await worker.wait()


def _line(**message: Any) -> bytes:
    return json.dumps(message).encode() + b"\n"
