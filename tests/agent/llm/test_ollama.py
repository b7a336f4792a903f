"""Against a real server. Run them with: scripts/serve-llm 135M 11439 pytest -m integration tests/agent/llm"""

import json
import os
from dataclasses import replace
from pathlib import Path
from urllib.request import urlopen

import pytest

from hapagent.agent.llm.chat import Chat, Prompt
from hapagent.agent.llm.form import BadReply, Form
from hapagent.agent.llm.settings import configured_server
from hapagent.agent.llm.toolbox import Setting, Toolbox
from hapagent.operations import TOOLS

pytestmark = pytest.mark.integration

SHIP = """# Skua: a stratospheric airship

We consider a high-altitude platform (HAP) that operates at an altitude of 20 km. The hull length is 140 m.
The hull diameter is 34 m. The hull volume is 85,000 m³. The tail drag correction factor is 1.12.

Bench trials of the motor gave 91% for its efficiency. Propulsion consumes most of the power of a HAP.
"""


@pytest.fixture(autouse=True)
def real_server(monkeypatch):
    monkeypatch.setenv("HAPAGENT_LLM_URL", os.environ["SERVED_LLM_URL"])
    monkeypatch.setenv("HAPAGENT_LLM_MODEL", os.environ["SERVED_LLM_MODEL"])


def test_the_server_passes_its_test_and_a_wrong_model_is_explained(cli, monkeypatch):
    assert "JSON schema for its replies" in cli("llm", "test").stdout
    monkeypatch.setenv("HAPAGENT_LLM_MODEL", "smollm")
    result = cli("llm", "test")
    assert result.exit_code == 1
    assert os.environ["SERVED_LLM_MODEL"] in result.stderr


def test_whatever_a_small_model_drafts_the_number_is_the_solvers(cli):
    Path("skua.md").write_text(SHIP, encoding="utf-8")
    cli("ingest", "skua.md")
    result = cli("ask", "propulsion at 20 km and 25 m/s", "--json")
    assert "reading skua.md" in result.stderr
    assert "failed" not in result.stderr
    data = json.loads(result.stdout)
    motor = next(row["value"] for row in data["parameters"] if row["name"] == "motor_efficiency")
    assert motor in (0.85, 0.91)  # the default, or the document's
    assert data["results"]["propulsion_power_w"] == pytest.approx(53_497.3 * 0.85 / motor, rel=1e-4)
    assert all(row["value"] == 0.91 for row in data.get("held", []))


def test_a_real_tool_call_passes_the_check_of_origins_and_reaches_the_solver():
    """A model this small makes a call only after some examples, and of a short tool."""
    messages = [{"role": "system", "content": "Call solve."}]
    for number, speed in enumerate(("10 m/s", "18 m/s", "7 m/s")):
        arguments = json.dumps({"want": ["propulsion_power"], "given": {"airspeed": speed}})
        call = {"id": str(number), "type": "function", "function": {"name": "solve", "arguments": arguments}}
        messages += [
            {"role": "user", "content": f"Power at {speed}?"},
            {"role": "assistant", "content": "", "tool_calls": [call]},
        ]
    messages.append({"role": "user", "content": "Power at 25 m/s?"})
    schema = TOOLS["solve"].schema()
    schema["properties"] = {name: schema["properties"][name] for name in ("want", "given")}
    tool = {"name": "solve", "description": "Compute quantities.", "parameters": schema}
    (call,) = Chat(configured_server()).connection.call(messages, [tool], 100)["tool_calls"]
    reply = Toolbox("Power at 25 m/s?", Setting()).call("solve", json.loads(call["function"]["arguments"]))
    assert reply["asked"][0]["value"] == pytest.approx(53_497.3, rel=1e-4)


def test_ollamas_silent_cut_of_a_long_prompt_is_noticed():
    """On a copy of the model with a small context, since filling the usual one takes half a minute."""
    server = replace(configured_server(), model="small-context")
    copy = {"model": server.model, "from": os.environ["SERVED_LLM_MODEL"], "parameters": {"num_ctx": 256}}
    with urlopen(server.url.replace("/v1", "/api/create"), json.dumps(copy).encode()) as response:
        assert b"success" in response.read()
    prompt = Prompt("reading", "Copy it.", "The hull is long. " * 100, Form("values", {"value": "it"}, 1), 1)
    with pytest.raises(BadReply, match="cut the prompt"):
        Chat(server).connection.complete(prompt.messages(), prompt.form.schema(), 1)
