"""A question in words. An LLM's steps go to the page, and so does each request for approval."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.conversation.ask import Brief, Reading, Solved
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.conversation.turns import Conversation, Reply
from hapagent.agent.designs import named_in, starting_point
from hapagent.engine.request import Request
from hapagent.errors import HapagentError
from hapagent.report.account import account_data
from hapagent.report.replies import reading_data
from hapagent.store.workspace import in_project
from hapagent.studies import load_study
from hapagent.web.channel import Channel
from hapagent.web.design import Case, editable, tell_answer
from hapagent.web.library import row_view


def ask(channel: Channel, question: str, case: Case, follows: bool = False) -> None:
    """Tells of the replies, and then of the first computed one as `solve` does.

    case: what is on the screen, which the question may follow up on. follows: it answered the last question.
    """

    @contextmanager
    def step(doing: str) -> Iterator[None]:
        channel.tell(step=doing)
        yield

    _refuse_outside_files(question)
    engineer = Engineer(confirm=channel.confirm, tell=lambda text: channel.tell(remark=text), progress=step)
    source, table = starting_point(named_in(question) or case.design, None, None, by_default=True)
    conversation = Conversation(Brief(source, table), engineer, resume=follows)
    if follows or case.given:  # otherwise it is a first question, just as on the command line
        shown = Request(load_study(case.want)).with_inputs(case.inputs())
        topic = replace(conversation.topic, values={}, options={}).giving(shown.values)
        conversation.topic = topic.after(shown, tuple(topic.gives) or shown.study.asked)
    replies = conversation.say(question)
    channel.tell(replies=list(map(_reply_view, replies)))
    if solved := next((reply for reply in replies if isinstance(reply, Solved)), None):
        tell_answer(channel, solved.answer)


def _refuse_outside_files(question: str) -> None:
    """A question may name a file of winds or users."""
    for word in re.findall(r"""(?<=["'“‘])[^"'”’]+|[^\s"'“”‘’(),;]+""", question):
        if os.path.isfile(path := os.path.expanduser(word.rstrip(".?!:"))):
            in_project(Path(path))


def _reply_view(reply: Reply) -> dict[str, Any]:
    if isinstance(reply, Solved):
        answer = reply.answer
        if reply.saved.table is None:
            return {"text": f"{answer.outcome.headline} {reply.saved.footer}"}
        behind = answer.design or reply.draft.document
        case = {"want": answer.study.name, "table": reply.saved.table, "given": _given(answer)}
        shown = {"case": case | {"rank": answer.ranked, "behind": behind}, "text": answer.outcome.headline}
        return shown | account_data(answer.account)
    if isinstance(reply, Reading):
        return reading_data(reply) | {
            "text": reply.text or reply.lead,
            "stated": list(map(row_view, reply.stated)),
        }
    return {"refused": str(reply)} if isinstance(reply, HapagentError) else vars(reply)


def _given(answer: Answer) -> dict[str, Any]:
    """What the question set, as edits. They then also hold for another design, or in a comparison."""
    request = answer.request or Request(answer.study)
    values = {row.name: row.value for row in answer.table if row.name in request.values}
    own = {option.name for option in answer.study.options if option.type != "output"}
    options = {name: answer.options[name] for name in own & request.options.keys() if answer.options[name]}
    texts = {name: editable(name, given) for name, given in {**values, **answer.varied}.items()}
    return texts | {
        name: each if isinstance(each, bool | list) else str(each) for name, each in options.items()
    }
