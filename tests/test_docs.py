import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.write_reference import PAGES

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    """Each example's language and code, and the output that the page shows right after it."""
    example = r"^```(bash|python)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(example, page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def figures(text):
    return set(re.findall(r"\d[\d,.]*\d|\d", text))


@pytest.mark.parametrize("name", sorted(PAGES.keys() - {"validation.md"}))
def test_generated_pages_are_current(name):
    assert (ROOT / "docs" / name).read_text(encoding="utf-8") == PAGES[name](), "run: make docs"


def test_the_validation_page_is_current_to_within_a_last_digit():
    number = re.compile(r"\d[\d,]*(?:\.\d+)?")
    written, fresh = (ROOT / "docs" / "validation.md").read_text(encoding="utf-8"), PAGES["validation.md"]()
    assert number.sub("#", written) == number.sub("#", fresh), "run: make docs"
    for old, new in zip(number.findall(written), number.findall(fresh), strict=True):
        gap = abs(float(old.replace(",", "")) - float(new.replace(",", "")))
        assert gap < 1.5 * 10 ** -len(old.partition(".")[2]), f"{old} is now {new}; run: make docs"


def test_links_lead_to_files():
    for page in MANUAL:
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


@pytest.mark.integration
@pytest.mark.parametrize("page", [page for page in MANUAL if blocks(page)], ids=lambda page: page.name)
def test_a_pages_examples_run_in_order_and_print_the_figures_shown(page):
    shutil.copytree(ROOT / "examples", "examples")
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code, shown in blocks(page):
        command = ["bash", "-eo", "pipefail", "-c"] if language == "bash" else [sys.executable, "-c"]
        run = subprocess.run(
            [*command, code], env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
        assert run.returncode == 0, f"{code}\n{run.stderr}"
        comments = " ".join(re.findall(r"print\(.*\) +# (.*)", code))
        assert figures(shown + comments) <= figures(run.stdout), f"{code}\n{run.stdout}"
