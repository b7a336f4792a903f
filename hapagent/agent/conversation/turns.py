"""A conversation: each line is a new question, a follow-up to the last, or a word about the last answer."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from hapagent.agent.answer import Answer
from hapagent.agent.conversation.ask import (
    REFERENCE,
    Brief,
    Reading,
    Solved,
    answer_request,
    choose_design,
    consulting,
    find_passages,
    with_flags,
)
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.conversation.follow_up import (
    chosen_source,
    continues,
    explain,
    named_parameters,
    plan_follow_up,
    require_unit,
    without_verb,
)
from hapagent.agent.conversation.topic import Topic
from hapagent.agent.drafter import Draft
from hapagent.agent.llm.chat import Chat
from hapagent.agent.questions.planning import MAX_QUESTION_CHARACTERS, plan_question, unread_caution
from hapagent.engine.request import Request
from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.parameters.table import Row, Table
from hapagent.store.records import Records
from hapagent.studies import load_study
from hapagent.validators.gate import TableRefusal

HELP = """Ask as you would with `hapagent ask`, and then follow up:
  and at 25 m/s?           change one value, and keep the rest
  make the hull 160 m      what depends on it is derived again
  why that density?        where a value comes from
  use the other paper      or: use NAME, use the reference design
  forget the airspeed      drop a value that you set
  approve tail factor      use a value that only the LLM vouches for
  new                      start afresh
  quit                     or Ctrl-D. Ctrl-C cancels only the turn."""


@dataclass(frozen=True)
class Remark:
    """A reply that computes nothing."""

    text: str


Reply = Solved | Reading | Remark | Refusal


@dataclass(frozen=True)
class _Step:
    """What a line asks to run, and under which topic. With no request it asks about the literature.

    read: the line, if code alone read it, as a question for one study
    """

    requests: list[Request]
    topic: Topic
    remarks: Sequence[str] = ()
    read: str = ""


class Conversation:
    """A turn that fails or is cancelled leaves the topic as it was. A lone question is a turn too."""

    def __init__(
        self, brief: Brief | None = None, engineer: Engineer | None = None, *, resume: bool = False
    ) -> None:
        self.brief, self.engineer = brief or Brief(), engineer or Engineer()
        self.topic = _last_topic() if resume else Topic()
        self.table, self._held = Table(), tuple[Row, ...]()
        if self.topic.table:
            version = Records().table(self.topic.table)
            self.table, self._held = version.saved.table, version.held
            self.engineer = self.engineer.having_approved(row for row in self.table if row.approved)
        if self.brief.source or self.brief.params or self.brief.table is not None:
            params = [os.path.abspath(file) for file in self.brief.params]
            self.topic = replace(
                self.topic, source=self.brief.source, start_table=self.brief.table, params=params
            )

    def say(self, line: str, inputs: Mapping[str, Any] | None = None) -> list[Reply]:
        """Several replies if the line needs several studies. inputs: what overrides the line, by name."""
        with consulting(self.brief, self.engineer) as chat:
            try:
                replies = self._by_rules(line, inputs or {}, chat)
            except Refusal as refusal:
                if isinstance(refusal, TableRefusal) or not (replies := self._by_llm(line, inputs, chat)):
                    raise
            else:
                if isinstance(replies[0], Remark):
                    return replies
                if isinstance(replies[0], Reading):
                    replies = self._by_llm(line, inputs, chat) or replies
        with suppress(HapagentError):  # a read-only workspace only costs the history
            Records().add_turn(line, asdict(self.topic))
        return replies

    def _by_rules(self, line: str, inputs: Mapping[str, Any], chat: Chat | None) -> list[Reply]:
        step = self._command(line) or self._question(line)
        requests = with_flags(step.requests if isinstance(step, _Step) else [], inputs)
        if isinstance(step, Remark):
            return [step]
        return (
            self._answer(line, requests, step, chat) if requests else [find_passages(line, self.topic.source)]
        )

    def _by_llm(self, line: str, inputs: Mapping[str, Any] | None, chat: Chat | None) -> list[Reply]:
        """The LLM's turn at a line that the rules did not answer. Empty if nothing of it checks out."""
        if chat is None or len(line) > MAX_QUESTION_CHARACTERS:
            return []
        from hapagent.agent.llm.loop import take_turn
        from hapagent.agent.llm.toolbox import Setting

        topic, flags = self.topic, {**self.brief.inputs, **(inputs or {})}
        design, files = topic.source or topic.document, [*map(Path, topic.params)]
        setting = Setting(self.engineer.approves, design, topic.start_table, files, flags, topic.table)
        turn = take_turn(line, chat, setting)
        if turn is None or turn.answer is None:
            return [Reading((), turn.text, turn.account)] if turn else []
        assert turn.answer.request
        self.topic = replace(topic.afresh().after(turn.answer.request), opening=line, table=turn.saved.table)
        self.table, self._held = turn.answer.table, ()
        return [Solved(turn.answer.request, Draft(Table()), turn.answer, turn.saved)]

    def _command(self, line: str) -> _Step | Remark | None:
        said, topic = " ".join(line.split()).strip("/?.! "), self.topic
        verb, _, rest = said.lower().partition(" ")
        if said.lower() == "help" or line.strip() == "?":
            return Remark(HELP)
        if said.lower() in ("new", "reset", "start over", "start afresh"):
            self.topic, self.table, self._held = Topic(), Table(), ()
            return Remark("Starting afresh.")
        if topic.study is None or not self.table.rows or len(said) > MAX_QUESTION_CHARACTERS:
            return None
        study = load_study(topic.study)
        require_unit(said, self.table)
        if explanation := explain(said, self.table, study):
            return Remark(explanation)
        if verb == "forget":
            return _Step([Request(study)], topic.without(_set_by_user(rest, topic)))
        if verb == "approve":
            self.engineer = self.engineer.having_approved(_held_rows(rest, self._held))
            return _Step([Request(study)], topic)
        if source := chosen_source(said, topic):
            others = [name for name in (*topic.others, topic.document) if name and name != source]
            chosen = replace(topic, source=source, others=others, start_table=None, params=[])
            design = "the reference design" if source == REFERENCE else source
            return _Step([Request(study)], chosen, [f"What you have not set now comes from {design}."])
        return None

    def _question(self, line: str) -> _Step:
        topic = self.topic
        if topic.study and (request := plan_follow_up(line, load_study(topic.study))):
            return _Step([request], topic, read=without_verb(line))
        requests, remarks, read = [*filter(None, [plan_question(line)])], list[str](), line
        if continues(line):
            return _Step(requests, topic, remarks, read)
        unsaid = [
            n for n in topic.values if any(n in r.study.parameters and n not in r.values for r in requests)
        ]
        if unsaid:
            remarks += [f"A new question drops your {topic.describe(unsaid)}. 'And ...' would keep them."]
        return _Step(requests, topic.afresh(), remarks, read)

    def _answer(self, line: str, requests: list[Request], step: _Step, chat: Chat | None) -> list[Reply]:
        """Of several studies, one that is refused does not cost the others' answers."""
        topic = replace(step.topic, opening=step.topic.opening or line)
        replies: list[Reply] = []
        for request in requests:
            try:
                solved, topic = self._solve(line, request, topic, chat)
            except Refusal as refusal:
                replies.append(refusal)
            else:
                unread = unread_caution(step.read, request.study, solved.draft.document)
                answer = solved.answer.with_cautions(*step.remarks, *filter(None, [unread]))
                replies.append(replace(solved, answer=answer))
                self.topic, self.table, self._held = topic, solved.answer.table, solved.held
        refusals = [reply for reply in replies if isinstance(reply, Refusal)]
        if len(refusals) == len(replies):
            raise refusals[0]
        return replies

    def _solve(self, line: str, said: Request, topic: Topic, chat: Chat | None) -> tuple[Solved, Topic]:
        params = tuple(map(Path, topic.params))
        brief = replace(self.brief, source=topic.source, table=topic.start_table, params=params)
        outdated = topic.outdated_by(said)
        dropped = f"Your {topic.describe(outdated)} no longer holds, and is derived again."
        topic = topic.without(outdated)
        request = topic.under(said, brief.inputs)
        solved = answer_request(request, _design(request, topic, brief), line, brief, chat, self.engineer)
        if outdated:
            solved = replace(solved, answer=solved.answer.with_cautions(dropped))
        others = topic.others if topic.source else list(solved.draft.others)
        return solved, replace(
            topic.after(request), document=solved.draft.document, others=others, table=solved.saved.table
        )


def ask(
    question: str,
    *,
    source: str | None = None,
    table: int | None = None,
    params: Sequence[Path] = (),
    approve: Collection[str] = (),
    llm: bool = True,
    cross_check: bool = False,
    force: bool = False,
    inputs: Mapping[str, Any] | None = None,
) -> Answer | tuple[Answer, ...] | Reading:
    """One question: a study's answer, one for each of several studies, or else what the library says.

    approve: the parameters for which a value that only the LLM vouches for may be used, or "all"
    A failure of the LLM is a warning, and the rules then answer.
    """
    engineer = Engineer([approve] if isinstance(approve, str) else approve)
    replies = Conversation(Brief(source, table, tuple(params), {}, llm, cross_check, force), engineer).say(
        question, inputs
    )
    for reply in replies:
        if isinstance(reply, Refusal):
            raise reply
    answers = tuple(reply.answer for reply in replies if isinstance(reply, Solved))
    if answers:
        return answers[0] if len(answers) == 1 else answers
    if isinstance(replies[0], Reading):
        return replies[0]
    raise UsageError(f"'{question}' is a word of a conversation, not a question.")


def _design(request: Request, topic: Topic, brief: Brief) -> Draft:
    """A follow-up keeps to the document that answered before, even if another now fits its values better."""
    draft = choose_design(request, topic.opening, brief)
    if topic.document not in draft.others:
        return draft
    others = tuple(name for name in (draft.document, *draft.others) if name and name != topic.document)
    return replace(
        choose_design(request, topic.opening, replace(brief, source=topic.document)), others=others
    )


def _set_by_user(words: str, topic: Topic) -> list[str]:
    names = named_parameters(words, list(topic.values))
    names += [name for name in topic.options if name.replace("_", " ") in words.replace("-", " ")]
    if not names:
        listed = ", ".join(name.replace("_", " ") for name in (*topic.values, *topic.options)) or "nothing"
        raise Refusal(f"'{words}' is nothing that you have set. You have set: {listed}.")
    return names


def _held_rows(words: str, held: Sequence[Row]) -> list[Row]:
    """Only what the last answer showed can be approved."""
    names = [row.name for row in held]
    chosen = names if words in ("", "all", "it", "that", "them") else named_parameters(words, names)
    if not chosen:
        raise Refusal(f"The last answer holds {', '.join(map(str, held)) or 'nothing'} for approval.")
    return [row for row in held if row.name in chosen]


def _last_topic() -> Topic:
    turns = Records().last_turns(1)
    if not turns:
        raise UsageError("There is no conversation to resume in this workspace. Leave --resume out.")
    return Topic(**turns[0][1])
