"""The workbench's addresses, and its start."""

import json
import mimetypes
import secrets
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from hapagent.errors import HapagentError, UsageError
from hapagent.store.workspace import find_project
from hapagent.web.guard import Guard
from hapagent.web.jobs import Jobs
from hapagent.web.memory import recall, remember
from hapagent.web.uploads import save_upload

PORT = 8420
MAX_REQUEST_BYTES = 1_000_000


def serve(port: int | None, browser: bool) -> None:
    """Run until Ctrl-C. port: by default `PORT`, or any if that is taken."""
    listener, token = _listen(port), secrets.token_urlsafe(24)
    port = int(listener.getsockname()[1])
    address = f"http://127.0.0.1:{port}/?token={token}"
    print(f"The workbench for {find_project()} is at\n{address}\nCtrl-C stops it.", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    config = uvicorn.Config(
        application(token, port), ws="none", log_level="error", timeout_graceful_shutdown=1
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def application(token: str, port: int) -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text
    routes = [
        Route("/api/jobs", _start, methods=["POST"]),
        Route("/api/jobs/{number:int}", _reply, methods=["POST"]),
        Route("/api/jobs/{number:int}", _stop, methods=["DELETE"]),
        Route("/api/papers", _upload, methods=["PUT"]),
        Route("/api/memory", _memory, methods=["GET", "PUT"]),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    handlers = dict.fromkeys([HapagentError, OSError, ClientDisconnect], _failure)
    app = Starlette(routes=routes, lifespan=_with_workers, exception_handlers=handlers)
    app.add_middleware(Guard, token=token, port=port)
    return app


def _listen(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", PORT if port is None else port))
    except (OSError, OverflowError):
        if port is None:
            return _listen(0)
        raise UsageError(f"Port {port} is taken, or is not one that you may use. Leave --port out.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each short reply waits 40 ms
    return listener


@asynccontextmanager
async def _with_workers(app: Starlette) -> AsyncIterator[dict[str, Jobs]]:
    async with Jobs() as jobs:
        yield {"jobs": jobs}


async def _start(request: Request) -> Response:
    """The job's events, one JSON document a line."""
    job = request.state.jobs.start(await _body(request))
    return StreamingResponse(job.follow(), media_type="application/x-ndjson")


async def _reply(request: Request) -> Response:
    request.state.jobs.reply(request.path_params["number"], (await _body(request)).get("yes") is True)
    return JSONResponse({})


async def _stop(request: Request) -> Response:
    await request.state.jobs.stop(request.path_params["number"])
    return JSONResponse({})


async def _upload(request: Request) -> Response:
    name, size = request.query_params.get("name", ""), int(request.headers.get("content-length", 0))
    return JSONResponse({"path": await save_upload(name, size, request.stream())})


async def _memory(request: Request) -> Response:
    key = request.query_params.get("key", "")
    if request.method == "PUT":
        await run_in_threadpool(remember, key, json.dumps(await _body(request)))
    return Response(await run_in_threadpool(recall, key), media_type="application/json")


async def _body(request: Request) -> dict[str, Any]:
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > MAX_REQUEST_BYTES:
            raise UsageError(f"A request has at most {MAX_REQUEST_BYTES:,} bytes.")
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(body), dict):
            return data
    raise UsageError("A request is one JSON object.")


def _failure(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)
