"""Named designs and their versions, for a terminal and as JSON data."""

from collections.abc import Sequence
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.designs import Revision
from hapagent.report import records
from hapagent.report.data import difference_data
from hapagent.report.plain import columns, wrap
from hapagent.store.designs import Design
from hapagent.studies.summaries.changes import Difference, difference_grid, differences

#: Two versions, and the answer of each to one question if one was put.
Compared = tuple[Design, Design, Sequence[Answer]]


def design_data(design: Design) -> dict[str, Any]:
    about = {"name": design.name, "version": design.version, "default": design.is_default}
    return about | records.version_data(design.stored)


def design_text(design: Design) -> str:
    return records.version_text(design.stored)


def designs_data(designs: Sequence[Design]) -> dict[str, Any]:
    return {"designs": list(map(design_data, designs))}


def designs_text(designs: Sequence[Design]) -> str:
    default = next((each for each in reversed(designs) if each.is_default), None)
    rows = [(str(each), records.minute(each.stored.added), each.stored.made_by) for each in designs]
    listed = columns([("design", "saved (UTC)", "made by"), *rows]) if rows else "There are no named designs."
    return f"{listed}\n{default_text(default)}"


def default_data(design: Design | None) -> dict[str, Any]:
    return {"default": design and design.name}


def default_text(design: Design | None) -> str:
    return f"The default design is {design.name}." if design else "No design is the default."


def saved_data(revision: Revision) -> dict[str, Any]:
    changes = records.differences(revision.before.stored, revision.after.stored) if revision.before else []
    return design_data(revision.after) | {"differences": changes, "left_out": revision.left_out}


def saved_text(revision: Revision) -> str:
    before, after, left_out = revision.before, revision.after, ", ".join(revision.left_out)
    use = "It is the default." if after.is_default else f"Use it with --design {after.name}."
    parts = [
        records.differences_text((before.stored, after.stored)) if before else design_text(after),
        left_out and wrap(f"Left out, since each question gives its own: {left_out}."),
        f"Saved as {after}. {use}" * (before != after),
    ]
    return "\n\n".join(filter(None, parts))


def compared_data(compared: Compared) -> dict[str, Any]:
    old, new, answers = compared
    return {
        "from": str(old),
        "design": str(new),
        "differences": records.differences(old.stored, new.stored),
        "comparison": list(map(difference_data, _results(answers))),
        "cautions": _cautions(answers),
    }


def compared_text(compared: Compared) -> str:
    old, new, answers = compared
    parts = [records.differences_text((old.stored, new.stored))]
    if not answers:
        return f"{parts[0]}\n\n{wrap('To compare results too, add --want NAME and an operating point.')}"
    grid = difference_grid(_results(answers), (str(old), str(new)))
    parts += [columns([grid.header, *grid.rows], numeric=True)] * bool(grid.rows)
    parts += ["\n".join(wrap(f"{each.design}: {each.outcome.headline}", hanging="  ") for each in answers)]
    return "\n\n".join(filter(None, [*parts, wrap("\n".join(_cautions(answers)))]))


def _results(answers: Sequence[Answer]) -> list[Difference]:
    if not answers:
        return []
    before, after = ({k: v for k, v in each.numbers.items() if not isinstance(v, str)} for each in answers)
    return differences(before, after, [key for key, _ in answers[1].asked if key in before | after])


def _cautions(answers: Sequence[Answer]) -> list[str]:
    """One that holds for only one of the versions names it."""
    shared = [text for each in answers[:1] for text in each.warnings if text in answers[1].warnings]
    return shared + [
        f"{each.design}: {text}" for each in answers for text in each.warnings if text not in shared
    ]
