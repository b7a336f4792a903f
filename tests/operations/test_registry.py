import json

import pytest

from hapagent import HapagentError, UsageError, ingest
from hapagent.operations import OPERATIONS, TOOLS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.studies import STUDY_NAMES

NOTE = """# Kestrel: a stratospheric airship

Kestrel is a high-altitude platform. The airship flies at an altitude of 19 km.
The hull length is 120 m and the hull diameter is 30 m.
"""


def reply(name, /, **arguments):
    return TOOLS[name].reply(TOOLS[name].call(arguments))


@pytest.fixture
def library(tmp_path):
    (tmp_path / "kestrel.md").write_text(NOTE)
    ingest("kestrel.md", force=True)


def test_solve_takes_want_and_given():
    found = reply("solve", want=["air_density"], given={"altitude": "20 km"})
    assert found["asked"][0]["value"] == pytest.approx(0.088035, rel=1e-4)


def test_a_documents_rows_keep_their_quotes(library):
    found = reply("solve", want=["drag"], given={"airspeed": 20}, design="kestrel.md")
    (length,) = (row for row in found["inputs"] if row["name"] == "hull_length")
    assert length["value"] == "120 m" and "kestrel.md p. 1" in length["origin"]


def test_the_library_can_be_read(library):
    assert reply("documents")["documents"][0]["name"] == "kestrel.md"
    assert "120 m" in reply("read_page", document="kestrel", page=1)["text"]
    assert reply("search", query="hull length")["passages"][0]["file"] == "kestrel.md"
    assert [row["value"] for row in reply("values", quantity="altitude")["parameters"]] == [19_000]
    assert any(row["value"] == "30 m" for row in reply("extract", file="kestrel.md")["values"])


def test_a_long_sweep_is_cut_and_says_so():
    found = reply("solve", want="drag", given={"airspeed": "5:25:0.01"})
    assert len(found["points"]) == 50 and "first 50" in found["cautions"][-1]


def test_a_model_may_name_a_file_of_the_project(tmp_path):
    (tmp_path / "users.csv").write_text("x_m,y_m,rate_bps\n0,0,1e7\n9000,0,1e7\n")
    assert (
        reply("solve", want=["q3e"], given={"users": "users.csv"}, design="")["results"]["satisfied_users"]
        == 2
    )


def test_a_failed_audit_is_a_result():
    assert TOOLS["audit_cfd"].failed(TOOLS["audit_cfd"].call({"given": {"cell_count": 1e9, "memory_gb": 1}}))


def test_every_study_and_quantity_can_be_described():
    for name in (*STUDY_NAMES, *CATALOGUE):
        assert reply("describe", name=name)["summary"], name
    assert [each["name"] for each in reply("describe", name="air_density")["inputs"]][:1] == ["altitude"]


def test_schemas_are_small_and_flat():
    text = json.dumps([(tool.name, tool.summary, tool.schema()) for tool in TOOLS.values()])
    assert len(text) < 4000 and "anyOf" not in text and "$ref" not in text


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("approve_table", {"number": 1}, "Only a person"),
        ("ask", {"question": "drag", "approve": ["all"]}, "Only a person"),
        ("solve", {"want": ["drag"], "params": "x.json"}, "takes want, given"),
        ("solve", {"want": 3}, "want: "),
        ("solve", {"want": ["energy"], "given": {"hourly": "out.csv"}}, "Only a person"),
        ("solve", {"want": ["q3e"], "given": {"users": "../users.csv"}}, "outside the project"),
        ("solve", {"want": ["drag"], "given": {"airspeed": 9, "result": 5}}, "'5' is not a parameter"),
        ("extract", {"file": "../paper.md"}, "outside the project"),
    ],
)
def test_a_model_is_kept_to_its_own_arguments_and_to_the_project(name, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        OPERATIONS[name].call(arguments)


def test_a_link_does_not_lead_out_of_the_project(tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("elsewhere") / "paper.md"
    outside.write_text(NOTE)
    (tmp_path / "paper.md").symlink_to(outside)
    with pytest.raises(HapagentError, match="outside the project"):
        reply("extract", file="paper.md")
    with pytest.raises(HapagentError, match="outside the project"):
        reply("solve", want=["propeller"], given={"polar": "."})
