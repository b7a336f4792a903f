"""A question as a request: the reading that accounts best for its words, its numbers and the model's plan."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from hapagent.agent.questions.accounting import HARMLESS, Fit
from hapagent.agent.questions.changes import shift_at
from hapagent.agent.questions.fitting import Scenario, fit
from hapagent.agent.questions.forms import forms_of
from hapagent.agent.questions.graph import upstream
from hapagent.agent.questions.naming import Meaning, asks_at, meanings_of_ask, meanings_of_number
from hapagent.agent.questions.settings import settings_in
from hapagent.agent.questions.tokens import COMMA, Text, tokenise
from hapagent.agent.questions.values import Assignment, assignments, values_of
from hapagent.agent.questions.vocabulary import TABLES
from hapagent.agent.questions.words import is_small_talk
from hapagent.engine.request import Request
from hapagent.errors import Refusal, UsageError
from hapagent.models import PRODUCERS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Change, Given, describe_given
from hapagent.parameters.table import TARGET, Row, Table
from hapagent.studies.words import listed

MAX_QUESTION_CHARACTERS = 2_000
MAX_NUMBERS = 30
ASKS, TRIALS = 14, 45  # how many are kept, and how many readings are planned
TIE = 0.02
NOTHING_ASKED = (
    "I find nothing in the question that I can compute. 'hapagent solve --help' lists the quantities."
)


class NotUnderstood(Refusal):
    """No reading accounts for the question. fit: the best one, if any names something to compute."""

    def __init__(self, message: str, fit: Fit | None = None) -> None:
        super().__init__(message)
        self.fit = fit
        self.study = fit.request.study.name if fit else None


@dataclass(frozen=True)
class _Trial:
    score: float
    wanted: tuple[str, ...]
    ask: Meaning
    assignment: Assignment


def read_text(question: str) -> Text:
    if not question.strip():
        raise UsageError('The question is empty. Try: hapagent ask "propulsion at 20 km"')
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise Refusal(f"A question has at most {MAX_QUESTION_CHARACTERS:,} characters.")
    return tokenise(question)


def design_in(text: Text, rival: Fit | None) -> dict[str, Given]:
    """The values of a text that only describes a design: "my ship is 120 m long". Empty if it does more."""
    if not text.numbers or asks_at(text) or text.has("comparing") or any(t.text == "?" for t in text.tokens):
        return {}
    if rival and not text.has("describing"):
        return {}
    score, assignment = assignments(text, (), frozenset(), ())[0]
    named = frozenset().union(*(each.words for each in assignment))
    rest = [token for at, token in enumerate(text.tokens) if token.is_word and at not in named]
    if (rival and rival.score > score + 1) or not all(
        t.among(*HARMLESS) or is_small_talk(t.text) for t in rest
    ):
        return {}
    values = values_of(text, assignment)
    return (
        {} if values.shifts or values.clashes or not all(each.target for each in assignment) else values.given
    )


def best_reading(text: Text, scenario: Scenario) -> Fit | None:
    """None if the text asks for nothing. A reading may still have flaws, which `request_of` refuses."""
    if len(text.numbers) > MAX_NUMBERS:
        raise Refusal(
            f"A question has at most {MAX_NUMBERS} numbers. Put the design in a file, for --params."
        )
    trials = [
        _Trial(ask.score + score - 0.02 * place, wanted, ask, assignment)
        for wanted, ask in _asks(text, scenario)
        for place, (score, assignment) in enumerate(assignments(text, wanted, ask.owned, scenario.values))
    ]
    fits: list[Fit] = []
    for trial in sorted(trials, key=lambda each: -each.score):
        if len(fits) >= TRIALS or (fits and trial.score + 2.5 < max(each.score for each in fits)):
            break
        taken = trial.ask.owned.union(*(each.owned for each in trial.assignment))
        is_follow_up = scenario.form and not trial.ask.words and trial.ask.target
        for form in (
            [scenario.form] if scenario.form and is_follow_up else forms_of(trial.wanted, text, taken)
        ):
            fits.append(fit(text, trial.ask, form, trial.assignment, scenario))
            fits[-1].score += trial.score + 0.4 * bool(scenario.form and scenario.form.study == form.study)
    if not fits:
        return None
    best = max(fits, key=lambda each: each.score)
    for rival in (
        each for each in fits if best.score - each.score < TIE + 0.02 * 12 and each.form == best.form
    ):
        _refuse_tie(text, best, rival)
    return best


def _asks(text: Text, scenario: Scenario) -> Iterator[tuple[tuple[str, ...], Meaning]]:
    """What may be wanted: one quantity, a list of them, or in a conversation the same as before."""
    meanings = meanings_of_ask(text)
    near = frozenset().union(*(_surely_owned(text, at) for at in text.numbers))
    said = {each.target for at in text.numbers for each in meanings_of_number(text, at, ()) if each.score > 0}

    def promise(ask: Meaning) -> float:
        return ask.score + 0.25 * min(len(said & upstream(ask.target)), 6) - 2 * bool(ask.owned & near)

    meanings = [
        replace(each, score=each.score - 2 * len((each.words - each.owned) & near)) for each in meanings
    ]
    hopeful = [each for each in meanings if each.score > max(max(m.score for m in meanings) - 6, -1)]
    free = [each for each in hopeful if near.isdisjoint(each.owned)]
    if clearest := max(
        free, key=lambda each: each.score, default=None
    ):  # the plan cannot outweigh clear words
        hopeful = [each for each in hopeful if each.score > clearest.score - 2 or each.owned & clearest.words]
    for ask in sorted(hopeful, key=promise, reverse=True)[:ASKS]:
        yield (ask.target,), ask
        yield from _listed_after(text, (ask.target,), ask, meanings, near)
    if form := scenario.form:
        wanted = form.gives or (form.study,)
        yield wanted, Meaning(wanted[0], 0.5 if asks_at(text) else 3.3)
    elif not asks_at(text) and (text.has("comparing") or any(shift_at(text, at) for at in text.numbers)):
        yield ("propulsion_power",), Meaning("propulsion_power", 0)


def _surely_owned(text: Text, at: int) -> frozenset[int]:
    best = max(meanings_of_number(text, at, ()), key=lambda each: each.score)
    return best.owned if best.score > 2.4 and not best.shift else frozenset()


def _listed_after(
    text: Text, wanted: tuple[str, ...], ask: Meaning, meanings: list[Meaning], near: frozenset[int]
) -> Iterator[tuple[tuple[str, ...], Meaning]]:
    """The same ask with the quantities that follow it in a list: "density, pressure and temperature"."""
    at, tokens = max(ask.owned, default=len(text.tokens)) + 1, text.tokens
    start = at
    while at < len(tokens) and (
        tokens[at].text in (",", "+") or tokens[at].stem in ("and", "the", "its", "also")
    ):
        at += 1
    is_list = any(each.text in (",", "+", "and") for each in tokens[start:at])
    following = [
        each
        for each in meanings
        if is_list
        and (each.whole or text.tokens[min(at, len(tokens) - 1)].among("generic"))
        and min(each.owned, default=0) == at
        and each.target in CATALOGUE
        and each.target not in wanted
        and near.isdisjoint(each.owned)
    ]
    for other in following[:2] if wanted[0] in CATALOGUE and len(wanted) < 6 else ():
        gain = 1.5 + other.whole + 0.1 * other.score
        both = replace(
            ask, score=ask.score + gain, words=ask.words | other.words, owned=ask.owned | other.owned
        )
        yield (*wanted, other.target), both
        yield from _listed_after(text, (*wanted, other.target), both, meanings, near)


def _refuse_tie(text: Text, best: Fit, rival: Fit) -> None:
    """Mark a number that two readings place differently, with as much right."""
    pairs = zip(text.numbers, best.assignment, rival.assignment, strict=True)
    differing = [(at, one, other) for at, one, other in pairs if one.target != other.target]
    if len(differing) != 1 or rival.idle or rival.unread or rival.error or best.idle or best.missing:
        return
    at, one, other = differing[0]
    is_listed = one.target in TABLES["unnamed"] or other.target in TABLES["unnamed"]
    if (
        one.target
        and other.target
        and not is_listed
        and abs(one.score - other.score) < TIE
        and not best.error
    ):
        names = " or the ".join(CATALOGUE[each.target].label for each in (one, other))
        best.error = NotUnderstood(f"'{text.tokens[at].text}' may be the {names}. Say which.", best)


def request_of(
    found: Fit, is_document: Callable[[str], bool] = lambda name: False, *, has_design: bool = False
) -> Request:
    """The request of a reading that has no flaw.

    is_document: whether the library knows a proper name

    has_design: the user chose a document or a table, which may state what the question leaves out
    """
    if unread := [w for w in dict.fromkeys(found.unread) if not (w in found.names and is_document(w))]:
        words = listed([f"'{word}'" for word in unread[:6]])
        raise NotUnderstood(
            f"I cannot account for {words}, which may change the answer, so I give no number. "
            f"I understood: {understood(found)}. Without that, the nearest request is: {command(found)}",
            found,
        )
    if found.error:
        raise found.error
    if found.needs and not has_design:
        raise NotUnderstood(
            f"Give the {CATALOGUE[found.needs[0]].label} too. I understood: {understood(found)}.", found
        )
    if not found.said.given.keys().isdisjoint(found.form.gives):
        label = CATALOGUE[found.form.gives[0]].label
        raise NotUnderstood(
            f"The question gives the {label} and asks for it too. I do not scale a known result: "
            "give what it rests on, with the change, and I give both values.",
            found,
        )
    if found.is_vague:
        raise NotUnderstood(
            f"I cannot tell which quantity you ask for. If it is {understood(found)}, "
            f"name it, or run: {command(found)}",
            found,
        )
    if not found.computed:
        label = CATALOGUE[found.form.gives[0]].label
        raise NotUnderstood(
            f"The {label} is an input here, and the question gives no result that would fix it. Say what it "
            f"must achieve, or give a range of it to compare. I understood: {understood(found)}.",
            found,
        )
    values, before = dict(found.request.values), []
    for name, shift in found.said.shifts.items():
        base = values.get(name)
        if base is not None and not isinstance(base, float):
            raise NotUnderstood(f"The {CATALOGUE[name].label} has no one value here to change.", found)
        before += [Row(name, base, "user", note=TARGET * (name in PRODUCERS))] if base is not None else []
        values[name] = Change(shift.factor_for(CATALOGUE[name], base))
    return replace(found.request, values=values, layers=(Table(tuple(before)),) * bool(before))


def understood(found: Fit) -> str:
    wanted = (
        listed([CATALOGUE[name].label for name in found.form.gives])
        if found.form.gives
        else f"{found.form.study} study"
    )
    given = [
        f"{CATALOGUE[n].label} {describe_given(CATALOGUE[n], v)}" for n, v in found.request.values.items()
    ]
    return f"the {wanted}" + (f", for {listed(given)}" if given else "")


def command(found: Fit) -> str:
    words = ["hapagent", "solve", found.request.study.name]
    for name, given in found.request.values.items():
        text = describe_given(CATALOGUE[name], given).replace(" to ", ":")
        words += [
            CATALOGUE[name].flag,
            text.replace(",", "").replace(" ", "") if isinstance(given, float) else text,
        ]
    for name, value in found.request.options.items():
        flag = "--" + name.replace("_", "-")
        words += [flag] if value is True else [flag, str(value)] if value else []
    return shlex.join([*words, *(part for name in found.missing for part in (CATALOGUE[name].flag, "VALUE"))])


def parts_of(text: Text) -> list[Text]:
    """The questions that a text holds, each with the sentences that lead up to it.

    A closing condition in words, as in "with hydrogen", holds for all of them.
    """
    tokens, cuts = text.tokens, [0]
    onward = [
        at + 1 for at, token in enumerate(tokens) if at and tokens[at - 1].text == "?" and token.stem == "and"
    ]
    for at in sorted({*asks_at(text)[1:], *onward}):
        start = next((i + 1 for i in range(at - 1, -1, -1) if tokens[i].gap >= COMMA), 0)
        joined = any(
            each.text.lower() in ("and", "then", "?", "also") for each in tokens[max(start - 2, 0) : start]
        )
        if start > cuts[-1] and joined and at - start <= 3:
            halves = Text(tokens[cuts[-1] : start]), Text(tokens[start:])
            is_asked = all(asks_at(half) or any(each.text == "?" for each in half.tokens) for half in halves)
            if is_asked and all(any(ask.score > 2.5 for ask in meanings_of_ask(half)) for half in halves):
                cuts.append(start)
    parts = [replace(text, tokens=tokens[a:b]) for a, b in zip(cuts, [*cuts[1:], len(tokens)], strict=True)]
    last = parts[-1]
    if last.numbers or last.has("comparing", "replacing"):
        return parts
    shared = tuple(last.tokens[at] for each in settings_in(last) for at in sorted(each.words))
    return [*(replace(part, tokens=part.tokens + shared) for part in parts[:-1]), last]


def plan_question(question: str) -> Request:
    """The request that a lone question makes. Refuses one that is not wholly understood."""
    found = best_reading(read_text(question), Scenario())
    if found is None:
        raise NotUnderstood(NOTHING_ASKED)
    return request_of(found)
