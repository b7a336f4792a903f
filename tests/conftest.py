import os

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from hapagent.cli import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_home(tmp_path, tmp_path_factory, monkeypatch):
    """Each test has its own folder, workspace and settings. The model cache stays shared."""
    for name in [name for name in os.environ if name.startswith("HAPAGENT_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HAPAGENT_WORKSPACE", str(tmp_path / ".hapagent"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture
def cli():
    """Run the command line in this process. A traceback fails the test."""

    def run(*arguments, input=None):
        return CliRunner().invoke(main, [str(a) for a in arguments], input=input, catch_exceptions=False)

    return run
