"""The commands for language models: the server that we call, and the one that assistants call."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from hapagent.cli.output import note, show
from hapagent.errors import HapagentError, UsageError, require_extra
from hapagent.report.plain import printable, wrap


def setup(url: str, model: str, *, key: bool = False, key_variable: str | None = None) -> None:
    """Test a server, and save it in your config file if it works.

    Any OpenAI-compatible server will do: Ollama, llama.cpp, vLLM, DeepSeek or OpenAI. HAPAGENT_LLM_URL,
    HAPAGENT_LLM_MODEL and HAPAGENT_LLM_KEY override what is saved.

    key: Ask for the server's key, and save it.
    key_variable: Take the key from this environment variable each time.
    """
    from hapagent.agent.llm.checkup import check_server
    from hapagent.agent.llm.settings import Server, api_url, save_server, timeout

    url, secret = api_url(url), os.environ.get(key_variable or "", "")
    if key_variable and (key or not secret):
        raise UsageError("--key-variable takes the name of a variable that is set, and goes without --key.")
    if key:
        secret = typer.prompt("Key", hide_input=True, err=True)
    server = Server(url, model, secret.strip(), timeout())
    findings = check_server(server, waiting)
    show(wrap("\n".join([*findings, f"Saved in {save_server(server, key_variable)}."])))
    if os.environ.get("HAPAGENT_LLM_URL") or os.environ.get("HAPAGENT_LLM_MODEL"):
        note("HAPAGENT_LLM_URL and HAPAGENT_LLM_MODEL override it for as long as they are set.")


def test() -> None:
    """Send the server a small task, and explain what is wrong if it fails."""
    from hapagent.agent.llm.checkup import check_server
    from hapagent.agent.llm.settings import configured_server

    server = configured_server()
    if server is None:
        raise HapagentError(
            "No LLM is set. Run 'hapagent llm setup', or set HAPAGENT_LLM_URL and HAPAGENT_LLM_MODEL."
        )
    show(wrap("\n".join(check_server(server, waiting))))


def forget() -> None:
    """Drop the workspace's stored replies, so that the model is asked afresh."""
    from hapagent.store.records import Records

    show(f"Stored replies dropped: {Records().forget_replies()}.")


def remove() -> None:
    """Delete the saved set-up, with its key."""
    from hapagent.agent.llm.settings import config_file

    config_file().unlink(missing_ok=True)
    show(f"No set-up is left in {config_file()}.")


def mcp(project: Path = Path()) -> None:
    """Serve the solvers and the library to an assistant, as an MCP server on stdio.

    It reads and writes only in PROJECT, by default the project that this folder is in.
    """
    require_extra("mcp", "mcp", "The MCP server")
    from hapagent.assistants import serve

    os.chdir(project.expanduser())
    serve()


@contextmanager
def waiting(task: str) -> Iterator[None]:
    """On a terminal, a spinner with the time spent; elsewhere, one line."""
    if not sys.stderr.isatty():
        note(f"{task}...")
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    parts = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*parts, console=Console(stderr=True), transient=True) as display:
        display.add_task(printable(task), total=None)
        yield
