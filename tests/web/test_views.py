"""Each view in Chromium, against the command line."""

import json
import shlex
from pathlib import Path

import psutil
import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from tests.agent.llm.test_loop import ENERGY, QUESTION, solve

pytestmark = pytest.mark.integration

MARKUP = "<img src=x onerror=alert(1)>"
LINES = [
    "Skua is a stratospheric airship, a high-altitude platform that operates at an altitude of 19 km.",
    "The hull length is 120 m and the hull diameter is 30 m.",
    "The motor efficiency is 88%. The tail drag correction factor is 1.15.",
    "The carrier frequency is 2.1 GHz. The second survey gave 31 m at the widest frame.",
    f"Helium fills the envelope, as {MARKUP} shows.",
]
TERN = """# Tern, a stratospheric airship
Tern is a high-altitude platform at an altitude of 21 km. The hull length is 90 m. The hull diameter is 24 m.
"""


@pytest.fixture
def papers():
    Path("desk").mkdir()
    pdf = Canvas("desk/skua.pdf", (600, 800))
    pdf.drawString(60, 700, "A design note on a stratospheric airship")
    pdf.showPage()
    pdf.setFont("Helvetica", 10)
    for index, line in enumerate(LINES):
        pdf.drawString(60, 700 - 30 * index, line)
    pdf.save()
    Path("desk/tern.md").write_text(TERN, encoding="utf-8")
    return ["desk/skua.pdf", "desk/tern.md"]


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_dropped_papers_are_listed_searched_and_shown_where_their_values_stand(papers, page, expect, printed):
    expect(page.get_by_text("Drop papers here")).to_be_visible()
    Path("desk/broken.pdf").write_text("no PDF")
    page.set_input_files("input[type=file]", [*papers, "desk/broken.pdf"])
    expect(page.get_by_text("Reading: ")).to_be_visible()
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("broken.pdf: It is damaged")

    page.get_by_label("Filter parameters").fill("hull length")
    expect(page.locator(".across td")).to_have_text(["120 m", "90 m"])
    assert [row["value"] for row in printed("docs", "values", "hull_length")["parameters"]] == [120, 90]

    page.get_by_role("searchbox").fill("helium in the envelope of the Skua airship")
    page.keyboard.press("Enter")
    expect(page.locator(".passages")).to_contain_text(MARKUP)
    assert page.locator("main img").count() == 0

    page.get_by_role("link", name="120 m").click()
    mark, sheet = page.locator(".mark.chosen").bounding_box(), page.locator(".paper").bounding_box()
    left = 60 + stringWidth("The hull length is ", "Helvetica", 10)
    assert 600 * (mark["x"] - sheet["x"]) / sheet["width"] == pytest.approx(left, abs=2)
    assert 600 * mark["width"] / sheet["width"] == pytest.approx(stringWidth("120 m", "Helvetica", 10), abs=2)
    assert 800 * (mark["y"] + mark["height"] - sheet["y"]) / sheet["height"] == pytest.approx(130, abs=4)
    expect(page.get_by_label("Page", exact=True)).to_have_value("2")


def test_a_review_outlasts_a_restart_and_is_saved_as_a_design(papers, workbench, page, expect, cli, printed):
    cli("ingest", *papers)
    page.reload()
    page.get_by_role("link", name="skua.pdf").click()
    values, chosen = page.get_by_role("region", name="Values"), page.locator("li.chosen")

    values.get_by_role("button", name="hull length").click()
    page.keyboard.press("a")
    values.get_by_role("button", name="tail factor").click()
    press(chosen, "Reject")
    values.get_by_role("button", name="hull diameter").click()
    press(chosen, "Pick on page")
    expect(page.locator(".mark.number")).to_have_count(4)  # only the lengths
    press(page, "Pick 31 m")
    expect(chosen).to_contain_text("picked")
    values.get_by_role("button", name="motor efficiency").click()
    chosen.get_by_role("textbox").fill("120%")
    press(chosen, "Correct")
    expect(chosen).to_contain_text("fails")
    press(page, "Save version")
    expect(page.locator(".status .alert")).to_contain_text("120%")
    assert printed("designs", "list")["designs"] == []
    chosen.get_by_role("textbox").fill("91%")
    with page.expect_response(lambda response: "key=review" in response.url):
        press(chosen, "Correct")

    workbench.stop()
    workbench.start()
    page.goto(workbench.address)
    page.get_by_role("link", name="Library").click()
    page.get_by_role("link", name="skua.pdf").click()
    expect(values.get_by_role("button", name="tail factor")).to_contain_text("rejected")
    press(page, "Save version")
    page.get_by_role("link", name="Open it in Design").click()

    rows = {row["name"]: row for row in printed("designs", "show", "skua@1")["parameters"]}
    assert [rows[name]["value"] for name in ("hull_length", "hull_diameter", "motor_efficiency")] == [
        120,
        31,
        0.91,
    ]
    assert rows["hull_length"]["approved"] and "tail_factor" not in rows
    assert rows["hull_diameter"]["source"]["quote"].endswith("gave 31 m")
    expect(page.locator(".headline")).to_have_text(
        printed("solve", "propulsion", "--design", "skua")["answer"]
    )
    page.locator(".inputs li", has_text="hull diameter").get_by_role("link", name="p. 2").click()
    expect(page.locator(".mark.chosen.value")).to_have_attribute("aria-label", "hull diameter: 31 m")

    page.go_back()
    page.get_by_label("Start from").select_option("")
    page.get_by_role("searchbox").fill("propulsion of skua at 20 m/s")
    page.keyboard.press("Enter")
    expect(page.get_by_label("airspeed", exact=True)).to_have_value("20 m/s")
    page.get_by_label("Compute").select_option("budget")
    expect(page.get_by_label("Start from")).to_have_value("skua@1")


def test_a_design_follows_questions_and_edits_as_the_command_line_does(page, expect, printed):
    def shows(*flags):
        expected = printed("solve", "propulsion", "--design", "reference", *flags)
        expect(page.locator(".headline")).to_have_text(expected["answer"])
        return expected

    def put(label, text):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")

    dialog = page.get_by_role("dialog")
    page.get_by_role("link", name="Design", exact=True).click()
    shows()
    put("Question", "propulsion at 20 km and 25 m/s")
    expect(page.locator(".grids")).to_contain_text("53.5 kW")  # as Xing et al. publish
    shows("--altitude", "20km", "--airspeed", 25)
    put("altitude", "18 km")
    page.keyboard.press("ArrowUp")
    shows("--altitude", "19km", "--airspeed", 25)
    put("Question", "and at 20 m/s?")
    shows(*(flags := ["--altitude", "19km", "--airspeed", 20]))

    put("motor efficiency", "140%")
    expect(page.get_by_role("alert")).to_contain_text("140%")
    expect(page.get_by_role("button", name="Export")).to_be_disabled()
    put("motor efficiency", "68%")
    page.reload()
    expected = shows(*(flags := [*flags, "--motor-efficiency", "68%"]))
    expect(page.locator("figure img").first).to_be_visible()

    command = shlex.split(page.locator(".command").text_content())
    assert printed(*command[1:])["asked"][0]["value"] == pytest.approx(expected["asked"][0]["value"])
    for kind in ("json", "html"):
        press(page, "Export")
        dialog.get_by_role("combobox").select_option(kind)
        with page.expect_download() as download:
            press(dialog, "Export")
        download.value.save_as(f"export.{kind}")
    assert json.loads(Path("export.json").read_text())["asked"] == expected["asked"]
    assert expected["answer"] in Path("export.html").read_text(encoding="utf-8")

    press(page, "Save version")
    put("Name", "heavy")
    expect(page.get_by_label("Start from")).to_have_value("heavy@1")
    assert printed("solve", "propulsion", "--design", "heavy", "--airspeed", 20)["asked"] == expected["asked"]
    press(page, "Compare")
    dialog.get_by_role("combobox").select_option("reference")
    press(dialog, "Compare")
    expect(page.locator(".versus tr", has_text="motor efficiency")).to_contain_text("-17 points")

    press(page, "Sweep airspeed")
    for label, text in {"From": "10", "To": "20", "Step": "5"}.items():
        dialog.get_by_label(label).fill(text)
    press(dialog, "Sweep")
    shows(*flags[:2], *flags[4:], "--airspeed", "10:20:5")
    press(page, "Solve for airspeed")
    dialog.get_by_label("so that").select_option("drag")
    put("Value", "700 N")
    shows(*flags[:2], *flags[4:], "--airspeed", "10:20:5", "--find", "airspeed", "--where", "drag=700 N")


def test_an_llms_value_waits_for_approval_and_a_waiting_job_can_be_stopped(llm, workbench, page, expect):
    llm.says(solve(airspeed="25 m/s", motor_efficiency="91%"), ENERGY)
    page.get_by_role("link", name="Design", exact=True).click()
    page.get_by_role("searchbox").fill(QUESTION)
    page.keyboard.press("Enter")
    expect(page.locator(".approval")).to_contain_text("91%")
    page.reload()
    press(page, "Approve")
    expect(page.locator(".headline")).to_have_text("It takes 599.7 kWh.")  # 53.5 kW × 85 / 91 × 12 h
    expect(page.locator(".reply .steps")).to_contain_text("airspeed = 25 m/s")

    llm.says(lambda handler: llm.ended.wait())
    page.get_by_role("searchbox").fill(f"{QUESTION} And the snark?")
    page.keyboard.press("Enter")
    expect(page.locator(".waiting")).to_contain_text("tiny is")
    workers = psutil.Process(workbench.process.pid).children()
    with page.expect_response(lambda response: response.request.method == "DELETE"):
        press(page.locator(".asking"), "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    assert sum(not worker.is_running() for worker in workers) == 1
