"""`hapagent web` as a user starts it, and Chromium."""

import json
import shutil
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.agent.llm.conftest import llm, stand_in  # noqa: F401


class Workbench:
    def __init__(self):
        self.port = 0
        self.start()

    def start(self):
        command = [sys.executable, "-c", "from hapagent.cli import main; main()", "web", "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", str(self.port)], stdout=subprocess.PIPE, text=True
        )
        self.address = next(line.strip() for line in self.process.stdout if line.startswith("http"))
        self.port, self.token = urlsplit(self.address).port, self.address.partition("token=")[2]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=60)
        assert self.process.returncode == 0


@pytest.fixture
def workbench():
    server = Workbench()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])


@pytest.fixture
def page(workbench, browser):
    """A script's error fails the test, as does anything that the page's policy had to stop."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 800}) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.goto(workbench.address)
        yield page
    assert faults == []


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def printed(cli):
    """What the command line prints with --json."""
    return lambda *arguments: json.loads(cli(*arguments, "--json").stdout)
