"""Stored tables and runs, for a terminal and as JSON data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import table_file_from_data
from hapagent.parameters.given import Given, describe_given, read_given
from hapagent.parameters.paths import relative, with_relative_paths
from hapagent.parameters.table import Row, Table
from hapagent.report.plain import columns, wrap
from hapagent.report.terminal import table_text
from hapagent.store.records import Records, Run, TableVersion


def version_data(version: TableVersion) -> dict[str, Any]:
    content = with_relative_paths(version.content)
    return {"table": version.number, "made_by": version.made_by, "added": version.added, **content}


def versions_data(versions: Sequence[TableVersion]) -> dict[str, Any]:
    return {"tables": list(map(version_data, versions))}


def versions_text(versions: Sequence[TableVersion]) -> str:
    rows = [
        (str(v.number), minute(v.added), v.content["study"] or "any", v.made_by + _waiting(v))
        for v in versions
    ]
    if not rows:
        return "There are no tables yet. Each answer of 'hapagent ask' saves one."
    return columns([("table", "saved (UTC)", "study", "made by"), *rows])


def version_text(version: TableVersion) -> str:
    saved = table_file_from_data(with_relative_paths(version.content))
    options = ", ".join(f"{name} {value}" for name, value in saved.options.items() if value is not False)
    parts = [
        wrap(f"{_name(version).capitalize()}, for {saved.study or 'any study'}, made by: {version.made_by}"),
        table_text(saved.table, _varied(version)),
        options and wrap(f"Options: {options}"),
        version.held and f"Held for approval, and not used:\n{table_text(Table(version.held))}",
        _sources_text(version.saved.sources),
    ]
    return "\n\n".join(part for part in parts if part)


def differences(old: TableVersion, new: TableVersion) -> list[dict[str, Any]]:
    """Each entry that differs, with what it is `before` and `after`; None where a table lacks it."""
    before, after = _entries(old), _entries(new)
    return [
        {"name": name, "before": before.get(name), "after": after.get(name)}
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def differences_data(pair: tuple[TableVersion, TableVersion]) -> dict[str, Any]:
    return {"from": pair[0].number, "table": pair[1].number, "differences": differences(*pair)}


revision_data = differences_data


def revision_text(pair: tuple[TableVersion, TableVersion]) -> str:
    return differences_text(pair) + f"\n\nSaved as table {pair[1].number}." * (pair[0] != pair[1])


def differences_text(pair: tuple[TableVersion, TableVersion]) -> str:
    (old, new), rows = pair, []
    for change in differences(old, new):
        sides = [change[side] or {"text": "-", "origin": None} for side in ("before", "after")]
        origins = dict.fromkeys(side["origin"] for side in sides if side["origin"])
        rows.append((_label(change["name"]), *(side["text"] for side in sides), " → ".join(origins)))
    if not rows:
        return f"Nothing differs between {_name(old)} and {_name(new)}."
    return columns([("", _name(old), _name(new), "origin"), *rows])


def runs_data(runs: Sequence[Run]) -> dict[str, Any]:
    return {"runs": list(map(run_data, runs))}


def run_data(run: Run) -> dict[str, Any]:
    data, version = asdict(run), Records().table(run.table_number)
    return {
        "run": data.pop("number"),
        "table": data.pop("table_number"),
        **data,
        "sources": with_relative_paths(version.content)["sources"],
    }


def runs_text(runs: Sequence[Run]) -> str:
    rows = [(str(run.number), minute(run.added), str(run.table_number), run.asked) for run in runs]
    if not rows:
        return "There are no runs yet. Each answer of 'hapagent ask' is one."
    return columns([("run", "time (UTC)", "table", "asked"), *rows])


def run_text(run: Run) -> str:
    version = Records().table(run.table_number)
    facts = [
        ("asked", run.asked),
        ("time", f"{minute(run.added)} UTC"),
        ("table", f"{run.table_number} (rerun: hapagent solve {run.study} --table {run.table_number})"),
        ("seed", "none" if run.seed is None else str(run.seed)),
        ("LLM", run.llm or "none"),
        ("version", f"hapagent {run.version}"),
    ]
    return "\n\n".join(filter(None, [wrap(run.answer), columns(facts), _sources_text(version.saved.sources)]))


def _entries(version: TableVersion) -> dict[str, dict[str, Any]]:
    def rows(table: Iterable[Row], suffix: str = "") -> dict[str, dict[str, Any]]:
        return {
            row.name + suffix: {
                "value": row.value,
                "text": row.parameter.format(row.value, 6),
                "origin": f"{row.source or row.origin}{', approved' if row.approved else ''}",
            }
            for row in table
        }

    saved = table_file_from_data(with_relative_paths(version.content))
    varied = {
        name: {
            "value": saved.varied[name],
            "text": describe_given(CATALOGUE[name], given),
            "origin": "varied",
        }
        for name, given in _varied(version).items()
    }
    hashes = {name: f"sha256 {source['sha256'][:12]}" for name, source in saved.sources.items()}
    others = {"study": saved.study, **saved.options, **hashes}
    plain = {name: {"value": value, "text": str(value), "origin": None} for name, value in others.items()}
    return rows(saved.table) | varied | rows(version.held, " (held)") | plain


def _name(version: TableVersion) -> str:
    return (
        f"design {version.saved.design}"
        if version.saved.design and not version.saved.study
        else f"table {version.number}"
    )


def _label(name: str) -> str:
    """An input file goes by its path, which is too long for a column."""
    return Path(name).name if Path(name).suffix else name.replace("_", " ")


def _varied(version: TableVersion) -> dict[str, Given]:
    return {name: read_given(CATALOGUE[name], text) for name, text in version.saved.varied.items()}


def _sources_text(sources: Mapping[str, Mapping[str, str]]) -> str:
    lines = [f"  {relative(source['path'])}\n    sha256 {source['sha256']}" for source in sources.values()]
    return "\n".join(["Sources:", *lines]) if lines else ""


def _waiting(version: TableVersion) -> str:
    count = len(version.content["held"])
    return f" ({count} held)" if count else ""


def minute(time: str) -> str:
    return time[:16].replace("T", " ")
