"""Answer a question: plan it, draft a table from the library, and run the study; or else find passages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.citations import Citations
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.drafter import Draft, draft_table, require_design, with_offers
from hapagent.agent.llm.account import Account
from hapagent.agent.llm.chat import Chat
from hapagent.agent.llm.settings import configured_server
from hapagent.agent.versions import Saved, is_overridden, run_cited, save_run, with_tables
from hapagent.engine.request import Request
from hapagent.errors import Refusal, UsageError
from hapagent.knowledge.choices import choices
from hapagent.knowledge.library import Library
from hapagent.knowledge.passage import Passage
from hapagent.models.air import AIR_PARAMETERS
from hapagent.models.hull import DIMENSIONS
from hapagent.parameters.table import Row, Table
from hapagent.studies.study import Study
from hapagent.validators.gate import TableRefusal

REFERENCE = "reference"  # as a source: the built-in design, whatever the library holds


@dataclass(frozen=True)
class Brief:
    """What the user gives beside the question.

    source: the document to take the design from. table, params: a stored table and files to start from.
    inputs: parameters and options by name, for each question that leaves them unsaid
    """

    source: str | None = None
    table: int | None = None
    params: tuple[Path, ...] = ()
    inputs: Mapping[str, Any] = field(default_factory=dict)
    use_llm: bool = True
    cross_check: bool = False
    force: bool = False


@dataclass(frozen=True)
class Solved:
    """A study's answer. held: what an LLM drafted and nobody approved, which the answer does not use."""

    request: Request
    draft: Draft
    answer: Answer
    saved: Saved
    held: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Reading:
    """The answer to a question that is no study: the passages that bear on it.

    text, account: an LLM's reply, with its quotes and steps
    stated: the documents' settled values for the parameters that the question names
    lead: what the library says in sum
    """

    passages: tuple[Passage, ...]
    text: str = ""
    account: Account | None = None
    stated: tuple[Row, ...] = ()
    lead: str = ""


@contextmanager
def consulting(brief: Brief, engineer: Engineer) -> Iterator[Chat | None]:
    """The LLM for one question, if one is set. Its failures are told however the question ends."""
    server = configured_server() if brief.use_llm else None
    if server is None and brief.cross_check:
        raise UsageError("--cross-check needs an LLM. Set one with 'hapagent llm setup'.")
    chat = Chat(server, engineer.progress) if server else None
    try:
        yield chat
    finally:
        for failure in dict.fromkeys(chat.failures if chat else ()):
            engineer.tell(failure)


def input_names(study: Study) -> set[str]:
    return {*study.parameters, *(option.name for option in study.options)}


def with_flags(requests: Sequence[Request], inputs: Mapping[str, Any]) -> list[Request]:
    """Give each input to the studies that take it. One that no study takes is an error."""
    given = {name for name, raw in inputs.items() if raw is not None and raw is not False}
    takes = [input_names(request.study) for request in requests]
    if unused := sorted(given.difference(*takes)):
        asked = " and ".join(f"the {request.study.name} study" for request in requests) or "the literature"
        raise UsageError(
            f"--{unused[0].replace('_', '-')} is of no use here: the question is one for {asked}."
        )
    return [
        request.with_inputs({name: raw for name, raw in inputs.items() if name in names})
        for request, names in zip(requests, takes, strict=True)
    ]


def choose_design(request: Request, question: str, brief: Brief) -> Draft:
    """The user's own tables stand in for a document, unless the brief names one to lay them over."""
    if brief.source == REFERENCE or (not brief.source and (brief.params or brief.table is not None)):
        return Draft(Table())
    return draft_table(request, question, Library(), brief.source)


def answer_request(
    request: Request, draft: Draft, question: str, brief: Brief, chat: Chat | None, engineer: Engineer
) -> Solved:
    """Let the LLM fill the draft's gaps, lay the user's values over it, run the study and save the run."""
    held: list[Row] = []
    remarks = ["Cross-check: no document was read for this answer."] if brief.cross_check else []
    if chat and draft.document:
        draft, held, remarks = _with_llm_rows(request, draft, brief, chat, engineer)
    waiting = [
        f'Not used: only the LLM reads {row} from "{row.source and row.source.quote}". '
        f"If it is right, pass --approve {row.name}."
        for row in held
    ]

    def run(draft: Draft) -> Answer:
        if brief.source and draft.document:
            require_design(request, draft)
        layered, citations = with_tables(
            replace(request, layers=(draft.table,), lenient=True), brief.table, brief.params, brief.force
        )
        layered = replace(layered, layers=(*layered.layers, *request.layers))
        if draft.document:
            citations.from_library(draft.document)
        return _run_with_approvals(layered, citations, engineer)

    try:
        draft, answer = with_offers(draft, request, engineer, run)
    except Refusal as refusal:
        refusal.study = request.study.name
        for remark in (*remarks, *waiting):
            engineer.tell(remark)
        raise
    answer = answer.with_cautions(
        *_provenance(draft, answer, brief), *_unused(draft, answer), *remarks, *waiting
    )
    assert answer.citations
    llm = chat.server.model if chat and chat.took_part else None
    return Solved(
        request, draft, answer, save_run(answer, answer.citations, question, held=held, llm=llm), tuple(held)
    )


def _with_llm_rows(
    request: Request, draft: Draft, brief: Brief, chat: Chat, engineer: Engineer
) -> tuple[Draft, list[Row], list[str]]:
    """The draft with the LLM's admitted and approved rows; its other held rows; and the cross-check."""
    from hapagent.agent.llm.drafting import cross_check_remarks, readable, reread

    assert draft.document
    decided = choices(Library(), Library().find(draft.document))  # a person's word outranks any agreement
    groups = (
        (request.study.groups + request.study.named_groups)
        if brief.source
        else {row.parameter.group for row in draft.table}
    )
    names = [
        name
        for name in readable(groups)
        if name in request.study.parameters
        and name not in (*AIR_PARAMETERS, *decided)
        and not is_overridden(name, request)
    ]
    found = reread(
        Library().document(draft.document), draft.table, names, chat, cross_check=brief.cross_check
    )
    approved = [row for row in found.held if engineer.approves_row(row)]
    table = draft.table.with_defaults([*found.admitted, *(replace(row, approved=True) for row in approved)])
    table = replace(table, candidates=tuple(row for row in table.candidates if row.name not in table))
    held = [row for row in found.held if row not in approved]
    return replace(draft, table=table), held, cross_check_remarks(found) if brief.cross_check else []


def _run_with_approvals(request: Request, citations: Citations, engineer: Engineer) -> Answer:
    """A parameter file, too, can cite a quote whose meaning only an engineer can confirm."""
    try:
        return run_cited(request, citations)
    except TableRefusal as refusal:
        names = [check.held for check in refusal.checks if check.status == "fail"]
        rows = [row for row in refusal.table if row.name in names]
        if not all(names) or not all(map(engineer.approves_row, rows)):
            raise
    layers = [
        replace(layer, rows=tuple(replace(row, approved=True) if row in rows else row for row in layer))
        for layer in request.layers
    ]
    return run_cited(replace(request, layers=tuple(layers)), citations)


def _provenance(draft: Draft, answer: Answer, brief: Brief) -> list[str]:
    if draft.document is None:
        uses_reference = any(row.origin == "reference" and row.name in DIMENSIONS for row in answer.table)
        if not uses_reference or brief.source or brief.params or brief.table is not None:
            return []
        why = (
            "No document in the library clearly states a HAP's hull"
            if Library().documents()
            else "The library is empty"
        )
        return [f"{why}, so the built-in reference design answers."]
    more = f" and {len(draft.others) - 2} more" if len(draft.others) > 2 else ""
    return [f"Other designs, for --from: {', '.join(draft.others[:2])}{more}."] if draft.others else []


def _unused(draft: Draft, answer: Answer) -> list[str]:
    """Say so where a default stands in for a value that the named document states."""
    defaults = {row.name for row in answer.table if row.origin != "user"}
    rows = [row for row in draft.unused if row.name in defaults]
    if not rows:
        return []
    listed = ", ".join(f"{row.parameter.flag} '{row.parameter.format(row.value)}'" for row in rows)
    return [f"This study takes some values only from you. To use {draft.document}'s, add {listed}."]
