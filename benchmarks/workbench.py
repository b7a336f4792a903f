"""An edit in the workbench against a cold `ask`, and the library view at 500 documents, in Chromium."""

import argparse
import os
import random
import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.stock import HAPAGENT, time_command

EXAMPLES = Path(__file__).parents[1] / "examples" / "papers"
QUESTION = "propulsion at 20 km and 25 m/s"
ROUNDS = 9

#: Seconds from an event on an element until the frame that shows a change in another.
UNTIL_SHOWN = """([input, text, watched]) => new Promise((done) => {
  const field = document.querySelector(input), start = performance.now();
  const stop = () => done((performance.now() - start) / 1000);
  const painted = () => requestAnimationFrame(() => setTimeout(stop));
  new MutationObserver(painted).observe(document.querySelector(watched), { childList: true, subtree: true });
  field.value = text;
  field.dispatchEvent(new Event("input"));
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
})"""


def edits(page):
    """Edits and cold questions take turns, so that both meet the same load."""
    page.get_by_role("link", name="Design", exact=True).click()
    page.get_by_role("searchbox").fill(QUESTION)
    page.keyboard.press("Enter")
    page.wait_for_selector(".inputs .document")
    time_command([HAPAGENT, "ask", QUESTION], repeats=1)
    times = {"Cold `ask`": [], "Edit, to the new answer": [], "Edit, to the first new plot": []}
    cold, answer, plot = times.values()
    for index in range(ROUNDS):
        for seconds, watched, speed in ((answer, ".headline", 10 + index), (plot, ".figures", 10.5 + index)):
            page.wait_for_selector(".figures[aria-busy=false]")
            seconds.append(page.evaluate(UNTIL_SHOWN, ["#input-airspeed", f"{speed} m/s", watched]))
        page.wait_for_selector(".figures[aria-busy=false]")
        cold.append(time_command([HAPAGENT, "ask", QUESTION], repeats=1, warm_up=False).seconds)
    print("| | Seconds | Sooner than a cold `ask` |\n|---|--:|--:|")
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"| {name} | {median:.3f} | {statistics.median(cold) / median:.1f}× |")


def library(page, count):
    def timed(action, shown):
        start = time.perf_counter()
        action()
        page.wait_for_selector(shown)
        return time.perf_counter() - start

    write_notes(count)
    subprocess.run([HAPAGENT, "ingest", "notes"], check=True, stdout=subprocess.DEVNULL)
    home, times = page.url.partition("#")[0] + "#library", {}
    for index in range(5):
        page.goto(home)
        steps = {
            "Load the page and its table": timed(page.reload, ".across td"),
            "Filter": page.evaluate(UNTIL_SHOWN, ["[aria-label='Filter documents']", "note", ".library"]),
            "Sort": timed(page.locator("thead button").first.click, "[aria-sort]"),
        }
        page.get_by_role("searchbox").fill(f"laminate of the hull of ship {index}")
        steps["Search"] = timed(lambda: page.keyboard.press("Enter"), ".passages li")
        steps["Open a value on its page"] = timed(page.locator("td a").nth(30 * index).click, ".mark.chosen")
        for name, seconds in steps.items():
            times.setdefault(name, []).append(seconds)
    print(f"\n| With {count} documents | Seconds |\n|---|--:|")
    for name, seconds in times.items():
        print(f"| {name} | {statistics.median(seconds):.2f} |")


def write_notes(count):
    """The example's design note, each time about another ship."""
    note, numbers = (EXAMPLES / "petrel-design-note.md").read_text(encoding="utf-8"), random.Random(0)
    Path("notes").mkdir()
    for index in range(count):
        text = note.replace("Petrel", f"Ship {index}").replace("150 m", f"{numbers.randint(150, 180)} m")
        Path(f"notes/note-{index}.md").write_text(text, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=500, help="0 leaves the library out")
    count = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as project, sync_playwright() as playwright:
        os.chdir(project)
        os.environ["HAPAGENT_WORKSPACE"] = os.path.join(project, ".hapagent")
        subprocess.run([HAPAGENT, "ingest", EXAMPLES], check=True, stdout=subprocess.DEVNULL)
        server = subprocess.Popen([HAPAGENT, "web", "--no-browser"], stdout=subprocess.PIPE, text=True)
        try:
            offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])
            page = browser.new_page()
            page.set_default_timeout(120_000)
            page.goto(next(line.strip() for line in server.stdout if line.startswith("http")))
            edits(page)
            if count:
                library(page, count)
        finally:
            server.send_signal(signal.SIGINT)
            server.wait()


if __name__ == "__main__":
    main()
