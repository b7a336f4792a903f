"""The commands that compute, and the export of their tables."""

import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from hapagent.cli.answers import Delivery, wrote
from hapagent.cli.flags import for_study, refuse_others
from hapagent.cli.llm import waiting
from hapagent.cli.output import note, show, show_json
from hapagent.errors import HapagentError, UsageError
from hapagent.operations import OPERATIONS, computing
from hapagent.outputs import as_output
from hapagent.report.plain import printable, wrap

if TYPE_CHECKING:
    from hapagent.agent.conversation.engineer import Engineer


def solve(
    *want: str,
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    rank: bool = False,
    jobs: int | None = None,
    delivery: Delivery,
    **inputs: Any,
) -> None:
    """Compute a study or any quantities, with no LLM, index or network.

    Any quantity is a flag, and a result that you give is solved backwards. A bare number is in SI, and an
    angle in degrees. A value may have a unit (20km), or be a range (5:25:1), a list (18,20,22km), a value
    with bounds ('85% ± 3%') or a change (-10%, x2).
    """
    from hapagent.agent.direct import wanted_study
    from hapagent.agent.versions import save_if_kept

    study = wanted_study(want, inputs)
    refuse_others(study, inputs)
    if study.simulation:
        delivery.check_figures(study.name)
    answer = computing.solve(
        study.name,
        inputs,
        design=design,
        params=params,
        table=table,
        rank=rank,
        jobs=jobs,
        force=delivery.force,
    )
    saved = save_if_kept(answer, f"solve {study.name}")
    delivery.deliver(answer, saved.footer, saved.data)


def ask(
    *question: str,
    source: str | None = None,
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    resume: bool = False,
    approve: tuple[str, ...] = (),
    cross_check: bool = False,
    no_llm: bool = False,
    delivery: Delivery,
    **inputs: Any,
) -> None:
    """Answer a question from the library and the solvers.

    With no question it holds a conversation, at the prompt or from a pipe. It also takes the flags of `solve`
    for quantities and for a study's options.

    resume: Go on from the last question asked in this workspace.
    no_llm: Do without the LLM, even if one is set.
    """
    from hapagent.agent.conversation.ask import Brief
    from hapagent.agent.conversation.turns import Conversation
    from hapagent.agent.designs import named_in, starting_point
    from hapagent.cli import dialogue

    design = design or (None if source or table else named_in(" ".join(question)))
    source, table = starting_point(design, source, table, by_default=not (params or resume))
    standing = {} if question else inputs
    brief = Brief(source, table, tuple(params), standing, not no_llm, cross_check, delivery.force)
    conversation = Conversation(brief, _engineer(approve), resume=resume)
    if question:
        dialogue.answer_one(conversation, " ".join(question), inputs, delivery)
    elif sys.stdin.isatty():
        dialogue.answer_prompt(conversation, delivery)
    else:
        dialogue.answer_pipe(conversation, delivery)


def research(
    goal: list[str],
    *,
    source: str | None = None,
    design: str | None = None,
    params: Any = (),
    table: int | None = None,
    approve: tuple[str, ...] = (),
    name: str = "research",
    delivery: Delivery,
) -> None:
    """Work a research goal into a cited, saved design. It needs an LLM.

    The LLM proposes the architecture and disciplines, gathers the papers' system models, formulates the
    problem, proposes CFD settings and revises the design. Code checks each stage.

    name: Save the design as the next version of this name.
    """
    from hapagent.agent.conversation.ask import Brief, consulting
    from hapagent.agent.designs import save, starting_point
    from hapagent.agent.llm.research import research
    from hapagent.agent.llm.toolbox import Setting

    source, table = starting_point(design, source, table, by_default=not params)
    with consulting(Brief(), engineer := _engineer(approve)) as chat:
        if chat is None:
            raise UsageError("research needs an LLM. Set one with 'hapagent llm setup'.")
        turn = research(" ".join(goal), chat, Setting(engineer.approves, source, table, params))
    assert turn.answer
    delivery.deliver(turn.answer, turn.saved.footer, turn.saved.data, question=" ".join(goal))
    if turn.saved.table:
        try:
            note(f"Saved as the design {save(name, {}, None, turn.saved.table, (), 'research').after}.")
        except HapagentError as error:
            note(f"Saved as a table, but not as a design. {error}")


def _engineer(approve: tuple[str, ...]) -> "Engineer":
    from hapagent.agent.conversation.engineer import Engineer

    at_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    return Engineer(
        approve, _confirm if at_terminal else None, note, waiting, (), _supply if at_terminal else None
    )


def _supply(label: str) -> str:
    return str(typer.prompt(f"What is the {label}? Give it with its unit", "", show_default=False, err=True))


@cache
def _confirm(question: str) -> bool:
    """Cached, so that a conversation puts each reading to the engineer once."""
    return typer.confirm(printable(wrap(question)), default=False, err=True)


def quantities(*words: str, as_json: bool = False) -> None:
    """List the quantities, or those that have these words. Each can be asked for, or given as a flag."""
    operation = OPERATIONS["quantities"]
    found = operation.function(" ".join(words))
    show_json(operation.data(found)) if as_json else show(operation.text(found))


@for_study("fit")
def fit(samples: Path, *, output: Path | None = None, delivery: Delivery, **inputs: Any) -> None:
    """Fit the propeller-efficiency map to CFD or test samples.

    SAMPLES is a CSV of airspeed and efficiency. The map is c - alpha V^-beta. It is stored with its error and
    its source, for other answers to use.

    output: Write the map to this JSON file, in place of storing it as a table.
    """
    from hapagent.agent.fit import check_map_file, keep_map

    file = as_output(output, delivery.force, [samples, *inputs["params"]]) if output else None
    if file:
        check_map_file(file)
    answer = computing.fit(samples, **inputs)
    number = keep_map(answer, file)
    use = f"--params {output}" if output else f"--table {number}"
    delivery.deliver(answer, f"Saved. Use it with {use}.", {"table": number})


def export_table(number: int, file: Path | None = None, *, force: bool = False) -> None:
    """Write a table to FILE, or as JSON to stdout.

    The name picks the format: .json or .csv for `solve --params`, .md, or .tex with a .bib for its sources.
    Only JSON keeps a run's sweeps, searches and input files.
    """
    from hapagent.agent.versions import export, export_text, source_cautions
    from hapagent.report.save import export_table as write_table
    from hapagent.store.records import Records

    saved = Records().table(number).saved
    if file is None:
        show(export_text(Records().table(number)).rstrip())
    elif file.suffix.lower() == ".json":
        export(number, file, force=force)
        note(f"Wrote table {number} to {file}.")
    else:
        partial = file.suffix.lower() == ".csv" and (saved.varied or any(saved.options.values()))
        loss = " Only JSON keeps sweeps, searches and input files." * bool(partial)
        note(wrote(write_table(saved, file, force=force)) + loss)
    for caution in source_cautions(saved):
        note(f"Warning: {caution}")


def reproduce(*paper: str, full: bool = False, as_json: bool = False) -> None:
    """Set each source paper's claims beside our results.

    Our values are computed now. Each claim is reproduced; or differs, and why; or cannot be checked, and
    what is missing. PAPER is hap-power-allocation, iot-power-control or tn-ntn-spectrum, or words from
    its name, title or authors. The default is all three.

    full: Also train the beamforming network and baselines; takes about a minute, and the 'neural' extra.
    """
    from hapagent.agent.reproduce import reproduce
    from hapagent.report.reproduction import reproduction_data, reproduction_text

    found = reproduce(" ".join(paper), full=full)
    show_json(reproduction_data(found)) if as_json else show(reproduction_text(found))
