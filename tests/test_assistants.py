import json
import shutil
import sys
from pathlib import Path

import pytest

import hapagent
from hapagent.assistants import use_tool

EXAMPLES = Path(__file__).parents[1] / "examples"
CALL = {"want": ["propulsion_power"], "given": {"airspeed": "25 m/s"}}


def origins(reply):
    return {row["name"]: row["origin"] for row in reply["inputs"]}


@pytest.mark.integration
def test_the_sdks_client_solves_and_searches_over_stdio(tmp_path, tmp_path_factory):
    import os

    import anyio
    from mcp import Client, StdioServerParameters

    shutil.copytree(EXAMPLES / "papers", "papers")
    hapagent.ingest("papers")
    outside = shutil.copy("papers/petrel-design-note.md", tmp_path_factory.mktemp("elsewhere"))
    server = StdioServerParameters(
        command=sys.executable,
        args=["-c", "from hapagent.cli import main; main()", "mcp", str(tmp_path)],
        env={name: value for name, value in os.environ.items() if name != "HAPAGENT_WORKSPACE"},
        cwd=Path(outside).parent,
    )

    async def talk():
        async with Client(server) as client:
            names = {tool.name for tool in (await client.list_tools()).tools}
            assert {"solve", "search", "read_page", "values", "describe"} <= names
            assert not [name for name in names if "approve" in name or name == "ask"]
            solved = await client.call_tool(
                "solve", {"want": ["air_density"], "given": {"altitude": "20 km"}}
            )
            assert json.loads(solved.content[0].text) == solved.structured_content
            assert solved.structured_content["asked"][0]["value"] == pytest.approx(0.088035, rel=1e-4)
            found = await client.call_tool("search", {"query": "motor efficiency and tail drag"})
            assert found.structured_content["passages"][0]["file"] == "petrel-design-note.md"
            for name, arguments, cause in [
                ("solve", {"want": ["drag"], "given": {"airspeed": "-3 m/s"}}, "airspeed"),
                ("solve", {"wnat": ["drag"]}, "takes want, given"),
                ("extract", {"file": outside}, "outside the project"),
                ("approve_table", {"number": 1}, "no tool"),
            ]:
                refused = await client.call_tool(name, arguments)
                assert refused.is_error and cause in refused.content[0].text

    anyio.run(talk)


def test_the_assistants_values_are_shown_and_stored_as_its_own(cli):
    hapagent.save_design("kestrel", hull_length=120)
    reply = use_tool("solve", **CALL, design="kestrel")
    assert origins(reply)["airspeed"] == "given by the assistant"
    assert origins(reply)["hull_length"] == "design kestrel@1" and reply["design"] == "kestrel@1"
    assert reply["cautions"]
    assert "25 m/s given by the assistant" in " ".join(cli("tables", "show", reply["table"]).stdout.split())


@pytest.mark.parametrize(
    ("want", "given", "name"),
    [
        ("airspeed", {"propulsion_power": "18 kW"}, "propulsion_power"),
        ("drag", {"airspeed_m_s": "10, 20 m/s"}, "airspeed"),
        ("drag", {"airspeed": 20, "hull_length": "+10%"}, "hull_length"),
    ],
)
def test_a_target_a_sweep_and_a_change_are_the_assistants_too(want, given, name):
    reply = use_tool("solve", want=[want], given=given)
    assert origins(reply)[name] == "given by the assistant"
    assert not Path(".hapagent").exists()


def test_langchain_gets_the_same_tools():
    tools = {tool.name: tool for tool in hapagent.langchain_tools()}
    assert tools["solve"].invoke(CALL) == use_tool("solve", **CALL)
    assert set(tools["solve"].args) == {"want", "given", "design"}
    assert "refused" in tools["solve"].invoke({"want": ["drag"], "given": {"airspeed": "-3 m/s"}})
    assert tools["describe"].invoke({"name": "drag"})["equations"]
