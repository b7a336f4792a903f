"""The three ways that `ask` gets its questions: as an argument, from a pipe, or at a prompt."""

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import typer

from hapagent.agent.conversation.ask import Reading, Solved
from hapagent.agent.conversation.library import Unanswered
from hapagent.agent.conversation.turns import Conversation, Reply
from hapagent.cli.answers import Delivery
from hapagent.cli.output import note, show, show_json
from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.files import row_data
from hapagent.report.data import refusal_data
from hapagent.report.passages import passages_data
from hapagent.report.plain import wrap
from hapagent.report.replies import reading_data, reading_text
from hapagent.store.records import Records
from hapagent.studies import STUDY_NAMES

if TYPE_CHECKING:
    from prompt_toolkit import PromptSession

HISTORY = 500
ENDINGS = ("quit", "exit", "bye", "q")


def answer_one(
    conversation: Conversation, question: str, inputs: Mapping[str, Any], delivery: Delivery
) -> None:
    try:
        data, status = _deliver(question, conversation.say(question, inputs), delivery)
    except Unanswered as refusal:
        data, status = _deliver(question, [refusal], delivery)
    if data:
        show_json(data)
    if status:
        sys.exit(status)


def answer_pipe(conversation: Conversation, delivery: Delivery) -> None:
    """A line that fails does not stop the rest. The exit status is that of the first failure."""
    turns: list[dict[str, Any]] = []
    status = 0
    for line in map(str.strip, typer.get_text_stream("stdin", encoding="utf-8-sig", errors="replace")):
        if _is_ending(line):
            break
        if not line or line.startswith("#"):
            continue
        if not (delivery.as_json or delivery.as_csv):
            show(("\n" if turns else "") + wrap(line, "> ", "  "))
        data, own_status = _turn(conversation, line, delivery)
        turns.append({"question": line, **data})
        status = status or own_status
    if not turns:
        raise UsageError('No question was given. Try: hapagent ask "propulsion at 20 km"')
    if delivery.as_json:
        show_json({"turns": turns})
    if status:
        sys.exit(status)


def answer_prompt(conversation: Conversation, delivery: Delivery) -> None:
    session, topic = _prompt_session(), conversation.topic
    resumed = f"Going on from: {topic.opening}\n" if topic.study else ""
    note(f"{resumed}Ask a question, or type 'help'. Ctrl-C cancels a turn; Ctrl-D ends.")
    while True:
        try:
            line = session.prompt("\n> ").strip()
            if _is_ending(line):
                return
            if line and (data := _turn(conversation, line, delivery)[0]) and delivery.as_json:
                show_json(data)
        except (KeyboardInterrupt, typer.Abort):
            note("Cancelled.")
        except EOFError:
            return


def _turn(conversation: Conversation, line: str, delivery: Delivery) -> tuple[dict[str, Any], int]:
    """The turn's JSON data and its exit status."""
    try:
        return _deliver(line, conversation.say(line), delivery)
    except Refusal as refusal:
        return _deliver(line, [refusal], delivery)
    except BrokenPipeError:
        raise
    except (HapagentError, OSError) as error:
        note(f"Error: {error}")
        return {"error": str(error)}, getattr(error, "exit_status", HapagentError.exit_status)


def _deliver(question: str, replies: Sequence[Reply], delivery: Delivery) -> tuple[dict[str, Any], int]:
    """Print the replies; with --json, return their one document instead. A refused part gives status 3."""
    documents: list[dict[str, Any]] = []
    for index, reply in enumerate(replies):
        if index and not delivery.as_json:
            show("")
        if isinstance(reply, Solved):
            held = {"held": [row_data(row) for row in reply.held]} if reply.held else {}
            extra = {**held, **reply.saved.data}
            delivery.deliver(
                reply.answer, reply.saved.footer, extra, question=question, emit=documents.append
            )
        elif isinstance(reply, Refusal):
            note(f"Refused{f', for the {reply.study} study' if len(replies) > 1 else ''}: {reply}")
            reading = reply.reading if isinstance(reply, Unanswered) else None
            if delivery.as_json:
                documents.append(
                    refusal_data(reply, reply.study) | (passages_data(reading.passages) if reading else {})
                )
            elif reading and not delivery.as_csv:
                show(reading_text(reading))
        elif delivery.as_csv:
            raise UsageError("--csv is for a study's results, and this question is no study. Use --json.")
        elif delivery.as_json:
            documents.append(
                reading_data(reply)
                if isinstance(reply, Reading)
                else {"answer": f"{reply.text}\n{reply.verbatim}".strip()}
            )
        else:
            show(
                reading_text(reply)
                if isinstance(reply, Reading)
                else f"{wrap(reply.text)}\n{reply.verbatim}".strip()
            )
    data = {"answers": documents} if len(documents) > 1 else documents[0] if documents else {}
    return data, Refusal.exit_status * (any(isinstance(reply, Refusal) for reply in replies))


def _is_ending(line: str) -> bool:
    return line.lower().strip("/.! ") in ENDINGS


def _prompt_session() -> "PromptSession[str]":
    """Its history is the workspace's questions. Tab completes parameters, studies and documents."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import InMemoryHistory

    from hapagent.knowledge.library import Library

    words = {word for parameter in CATALOGUE.values() for word in parameter.label.split() if len(word) > 3}
    words |= {
        *STUDY_NAMES,
        *(record.name for record in Library().documents()),
        "approve",
        "forget",
        "reference",
    }
    return PromptSession(
        history=InMemoryHistory([question for question, _ in Records().last_turns(HISTORY)]),
        completer=WordCompleter(sorted(words), ignore_case=True, WORD=True),
        complete_while_typing=False,
    )
