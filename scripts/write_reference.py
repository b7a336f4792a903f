"""Write the pages under docs/ that come from the code itself. Run it as `make docs`."""

import re
from collections.abc import Iterator
from pathlib import Path

from typer.testing import CliRunner

from hapagent.agent.reproduce import reproduce
from hapagent.cli import COMMANDS, main
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.parameter import Parameter
from hapagent.parameters.units import KINDS
from hapagent.report.reproduction import reproduction_markdown
from hapagent.studies import STUDY_NAMES, load_study

GENERATED = "<!-- Written by `make docs`. Edit the code, not this page. -->"
GENERATED_BELOW = "<!-- The rest of this page is written by `make docs`. Edit the code, not the page. -->"
DOCS = Path(__file__).parents[1] / "docs"


def parameters_page() -> str:
    studies = [load_study(name) for name in STUDY_NAMES]

    def span(parameter: Parameter, ends: tuple[float, float] | None) -> str:
        return " to ".join(parameter.format(end, 3) for end in ends or ())

    rows = [
        f"| `{p.name}` | {p.description} | {p.kind.unit} | {span(p, p.possible)} | {span(p, p.usual)} | "
        + ", ".join(study.name for study in studies if p.name in study.parameters)
        + " |"
        for p in CATALOGUE.values()
    ]
    used = {parameter.kind for parameter in CATALOGUE.values()}
    spellings = [
        f"| {kind.name} | {', '.join(group.split('|')[0] for group in kind.units)} |"
        for kind in KINDS
        if kind in used
    ]
    return "\n".join(
        [
            f"# Parameters\n\n{GENERATED}\n",
            "A flag is the name with dashes. A bare number is in the unit below. A value outside",
            "the possible range is refused, and one outside the usual range gets a warning.\n",
            "| Name | Meaning | Unit | Possible | Usual | Studies |\n|---|---|---|---|---|---|",
            *rows,
            "\n## Units\n\nCommon spellings are accepted. Letter case counts only where it decides.\n",
            "| Kind | Units |\n|---|---|",
            *spellings,
            "",
        ]
    )


def _helps() -> Iterator[str]:
    """Of the program, and of each command that is no group."""
    seen: set[str] = set()
    for path in ("", *(path for path, (_, *examples) in COMMANDS.items() if examples)):
        shown = CliRunner().invoke(
            main, [*path.split(), "-h"], env={"COLUMNS": "110"}, prog_name="hapagent", terminal_width=110
        )
        entries = re.split(r"\n(?! {8})", shown.stdout)  # a flag's further lines are indented
        known = [each for each in entries if each.startswith("  -") and " ".join(each.split()) in seen]
        seen |= {" ".join(each.split()) for each in entries}
        text = "\n".join(each for each in entries if each not in known)
        flags = ", ".join(each.split()[0] for each in known if "--help" not in each)
        text = re.sub(
            r"Options:\n\n",
            "",
            text.replace("Options:\n", f"Options:\n  As above: {flags}\n" if flags else "Options:\n"),
        )
        yield f"## hapagent {path}".strip() + f"\n\n```text\n{text}```\n"


def commands_page() -> str:
    more = "`hapagent solve NAME --help` lists the flags of a study or a quantity, with their defaults."
    return "\n".join([f"# Commands\n\n{GENERATED}\n\n{more}\n", *_helps()])


def validation_page() -> str:
    prose = (DOCS / "validation.md").read_text(encoding="utf-8").partition(GENERATED_BELOW)[0]
    return f"{prose}{GENERATED_BELOW}\n\n{reproduction_markdown(reproduce())}"


PAGES = {"parameters.md": parameters_page, "commands.md": commands_page, "validation.md": validation_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (DOCS / file).write_text(page(), encoding="utf-8")
