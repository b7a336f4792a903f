"""A conversation: each line is a new question, a follow-up to the last, or a word about the last answer."""

import os
import re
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
    with_flags,
)
from hapagent.agent.conversation.engineer import Engineer
from hapagent.agent.conversation.follow_up import (
    asked_origin,
    chosen_source,
    continues,
    named_parameters,
    origin_of,
    require_value,
)
from hapagent.agent.conversation.headline import as_asked
from hapagent.agent.conversation.library import Unanswered, about_documents, asks_for_a_number, consult
from hapagent.agent.conversation.topic import Topic
from hapagent.agent.drafter import Draft
from hapagent.agent.llm.chat import Chat
from hapagent.agent.questions.accounting import Fit
from hapagent.agent.questions.doubts import doubt_about, is_involved
from hapagent.agent.questions.fitting import fit, kept
from hapagent.agent.questions.naming import Meaning
from hapagent.agent.questions.reading import (
    NOTHING_ASKED,
    NotUnderstood,
    best_reading,
    design_in,
    parts_of,
    read_text,
    request_of,
)
from hapagent.agent.questions.tokens import Text
from hapagent.engine.request import Request
from hapagent.errors import HapagentError, Refusal, UsageError
from hapagent.knowledge.library import Library
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Change, Given
from hapagent.parameters.table import Row, Table
from hapagent.store.records import Records
from hapagent.validators.gate import TableRefusal

HELP = """Ask as you would with `hapagent ask`, and then follow up:
  and at 25 m/s?           change one value, and keep the rest
  make the hull 160 m      what depends on it is derived again
  10% longer               or: double the bandwidth
  why?                     the steps behind the last answer
  why that density?        where a value comes from
  formulate this           variables, objective, constraints and equations
  use the other paper      or: use NAME, use the reference design
  forget the airspeed      drop a value that you set
  approve tail factor      use a value that only the LLM vouches for
  new                      start afresh
  quit                     or Ctrl-D. Ctrl-C cancels only the turn."""


@dataclass(frozen=True)
class Remark:
    """A reply that computes nothing. verbatim: lines that are not to be wrapped"""

    text: str
    verbatim: str = ""


Reply = Solved | Reading | Remark | Refusal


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
        """Several replies if the line holds several questions. inputs: what overrides the line, by name."""
        text = read_text(line)
        with consulting(self.brief, self.engineer) as chat:
            turn = _Turn(line, inputs or {}, chat)
            if is_involved(text):
                replies = self._by_llm(turn) or self._command(text, turn) or self._question(text, turn)
            else:
                replies = self._by_rules_first(text, turn)
        with suppress(HapagentError):  # a read-only workspace only costs the history
            Records().add_turn(line, asdict(self.topic))
        return replies

    def _by_rules_first(self, text: Text, turn: "_Turn") -> list[Reply]:
        try:
            replies = self._command(text, turn) or self._question(text, turn)
        except Refusal as refusal:
            if isinstance(refusal, TableRefusal) or not (replies := self._by_llm(turn)):
                raise
            return replies
        return (isinstance(replies[0], Reading) and self._by_llm(turn)) or replies

    def _by_llm(self, turn: "_Turn") -> list[Reply]:
        """The LLM's turn at a line. Empty if nothing of it checks out."""
        if turn.chat is None:
            return []
        from hapagent.agent.llm.loop import take_turn
        from hapagent.agent.llm.toolbox import Setting

        topic, flags = self.topic, {**self.brief.inputs, **turn.inputs}
        design, files = topic.source or topic.document, [*map(Path, topic.params)]
        setting = Setting(self.engineer.approves, design, topic.start_table, files, flags, topic.table)
        taken = take_turn(turn.line, turn.chat, setting)
        if taken is None or taken.answer is None:
            return [Reading((), taken.text, taken.account)] if taken else []
        request = taken.answer.request
        assert request
        topic = (
            topic.afresh().giving(_values_after(request, taken.answer)).after(request, request.study.asked)
        )
        self.topic = replace(topic, opening=turn.line, table=taken.saved.table)
        self.table, self._held = taken.answer.table, ()
        return [Solved(request, Draft(Table()), taken.answer, taken.saved)]

    def _command(self, text: Text, turn: "_Turn") -> list[Reply]:
        """The replies to a word of the conversation itself; none if the line is no such word."""
        said, topic = " ".join(turn.line.split()).strip("/?.! "), self.topic
        verb, _, rest = said.lower().partition(" ")
        if said.lower() == "help" or turn.line.strip() == "?":
            return [Remark(HELP)]
        if said.lower() in ("new", "reset", "start over", "start afresh"):
            self.topic, self.table, self._held = Topic(), Table(), ()
            return [Remark("Starting afresh.")]
        if topic.study is None or not self.table.rows:
            return []
        require_value(text, self.table)
        if names := asked_origin(said, self.table):
            return [Remark("\n".join(origin_of(self.table.row(name), self.table) for name in names))]
        if names is not None:
            from hapagent.agent.conversation.explaining import chain

            return [Remark(*chain(self._again(topic, turn).answer))]
        if verb == "forget":
            return [self._again(topic.without(_set_by_user(rest, topic)), turn)]
        if verb == "approve":
            self.engineer = self.engineer.having_approved(_held_rows(rest, self._held))
            return [self._again(topic, turn)]
        if source := chosen_source(said, topic):
            others = [name for name in (*topic.others, topic.document) if name and name != source]
            solved = self._again(
                replace(topic, source=source, others=others, start_table=None, params=[]), turn
            )
            design = "the reference design" if source == REFERENCE else source
            return [_with_remarks(solved, f"What you have not set now comes from {design}.")]
        return []

    def _again(self, topic: Topic, turn: "_Turn") -> Solved:
        """The last question, under this topic."""
        scenario, nothing = topic.scenario(self.brief.inputs), Text(())
        assert scenario.form
        return self._solve(nothing, fit(nothing, Meaning("", 0), scenario.form, (), scenario), topic, turn)

    def _question(self, text: Text, turn: "_Turn") -> list[Reply]:
        source = None if self.topic.source == REFERENCE else self.topic.source
        if any(token.stem.startswith("formulat") for token in text.tokens[:6]) and not text.has("documents"):
            return [self._formulation(text, turn)]
        if not about_documents(text, turn.line):
            try:
                return self._computed(text, turn)
            except Refusal as refusal:
                if asks_for_a_number(text, refusal, source) or (self.topic.study and continues(text)):
                    raise Unanswered.beside(refusal, turn.line, text, source) from None
        with_flags([], turn.inputs)
        return [consult(turn.line, text, source)]

    def _formulation(self, text: Text, turn: "_Turn") -> Remark:
        from hapagent.agent.conversation.explaining import formulation, problem_in

        found = problem_in(text, self.topic.scenario(self.brief.inputs))
        return Remark(*formulation(self._solve(text, found, self.topic, turn).answer))

    def _computed(self, text: Text, turn: "_Turn") -> list[Reply]:
        """Of several questions, one that is refused does not cost the others' answers."""
        parts, topic = parts_of(text), self.topic
        replies: dict[int, Reply] = {}
        order = sorted(range(len(parts)), key=lambda at: not any(part.numbers for part in parts[: at + 1]))
        for at in order:  # a question that gives no value waits for those of the next
            found, remarks = best_reading(parts[at], topic.scenario({**self.brief.inputs, **turn.given})), []
            if not topic.study and (values := design_in(text, found)):
                self.topic = topic.giving(values)
                return [Remark(f"Noted: {self.topic.describe(list(values))}. Now ask about it.")]
            if found is None:
                raise NotUnderstood(NOTHING_ASKED)
            if (
                not replies
                and not continues(text)
                and found.ask.words
                and topic.study
                and _restates(found, topic)
            ):
                found, old, topic = (
                    best_reading(parts[at], topic.afresh().scenario(self.brief.inputs)) or found,
                    topic,
                    topic.afresh(),
                )
                if unsaid := [
                    n for n in old.values if n in found.request.study.parameters and n not in found.said.given
                ]:
                    remarks = [
                        f"A new question drops your {old.describe(unsaid)}. 'And ...' would keep them."
                    ]
            try:
                replies[at] = _with_remarks(self._solve(parts[at], found, topic, turn), *remarks)
                topic = self.topic
            except Refusal as refusal:
                replies[at] = refusal
        refusals = [reply for reply in replies.values() if isinstance(reply, Refusal)]
        if len(refusals) == len(replies):
            raise refusals[0]
        return _merged([replies[at] for at in sorted(replies)])

    def _solve(self, text: Text, found: Fit, topic: Topic, turn: "_Turn") -> Solved:
        topic = replace(topic, opening=topic.opening or turn.line)
        params = tuple(map(Path, topic.params))
        brief = replace(self.brief, source=topic.source, table=topic.start_table, params=params)
        draft = _design(found.request, topic, brief)
        if topic.start_table and (design := Records().table(topic.start_table).saved.design):
            name = design.partition("@")[0]
            found.unread = [word for word in found.unread if word.lower().removesuffix("'s") != name]
        request = request_of(
            found,
            lambda word: _names(word, draft.document),
            has_design=bool(topic.source or params or topic.start_table),
        )
        if doubt := doubt_about(found, text, topic.scenario({})):
            raise NotUnderstood(doubt, found)
        (request,) = with_flags([request], turn.inputs)
        if self.engineer.supply and not (draft.document or params or topic.start_table):
            asked = {name: self.engineer.supply(CATALOGUE[name].label) for name in found.missing}
            request = request.with_inputs({name: said for name, said in asked.items() if said})
        solved = answer_request(request, draft, turn.line, brief, turn.chat, self.engineer)
        for row in (row for row in solved.answer.table if row.name in found.form.gives):
            if row.origin in ("assumed", "reference"):
                raise NotUnderstood(
                    f"The {row.parameter.label} is only assumed here, so there is none to give.", found
                )
        solved = replace(solved, answer=as_asked(solved.answer, found, text))
        still = kept(topic.scenario({}), found.said, found.form)
        if outdated := [name for name in topic.values if name not in still and name not in request.values]:
            solved = _with_remarks(
                solved, f"Your {topic.describe(outdated)} no longer holds, and is derived again."
            )
        topic = topic.without(outdated).giving(_values_after(request, solved.answer))
        self.topic = replace(
            topic.after(request, found.form.gives),
            document=draft.document,
            others=topic.others if topic.source else list(draft.others),
            table=solved.saved.table,
        )
        self.table, self._held = solved.answer.table, solved.held
        return solved


@dataclass(frozen=True)
class _Turn:
    line: str
    inputs: Mapping[str, Any]
    chat: Chat | None

    @property
    def given(self) -> dict[str, Any]:
        """The quantities among the flags, which a reading may count on."""
        return {name: raw for name, raw in self.inputs.items() if name in CATALOGUE and raw is not None}


def _values_after(request: Request, answer: Answer) -> dict[str, Given]:
    """The request's values, with the outcome of each change in its place."""
    values = {n: answer.table.get(n) if isinstance(v, Change) else v for n, v in request.values.items()}
    return {name: value for name, value in values.items() if value is not None}


def _restates(found: Fit, topic: Topic) -> bool:
    """Whether a question sets its own operating point, in place of the conversation's."""
    return not found.said.shifts and not found.said.given.keys().isdisjoint(topic.values)


def _names(word: str, document: str | None) -> bool:
    record = Library().find(document) if document else None
    return bool(record and word.casefold() in re.split(r"[\W_]+", f"{record.name} {record.title}".casefold()))


def _with_remarks(solved: Solved, *remarks: str) -> Solved:
    return replace(solved, answer=solved.answer.with_cautions(*remarks))


def _merged(replies: list[Reply]) -> list[Reply]:
    """Two results of one run make one answer."""
    first, last = replies[0], replies[-1]
    if len(replies) != 2 or not isinstance(first, Solved) or not isinstance(last, Solved):
        return replies
    is_same = all(last.answer.numbers.get(key) == value for key, value in first.answer.asked)
    if first.answer.study.name != last.answer.study.name or not is_same or not first.answer.asked:
        return replies
    asked = tuple(dict.fromkeys((*first.answer.asked, *last.answer.asked)))
    return [replace(last, answer=replace(last.answer, asked=asked))]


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
    A failure of the LLM is a warning, and the rules then answers.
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
