"""Every number and word of a question is used, is surely idle, or stops the answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from hapagent.agent.questions.forms import Form
from hapagent.agent.questions.graph import above
from hapagent.agent.questions.naming import Meaning, asks_at, group_of_targets, meanings_of_number
from hapagent.agent.questions.quantities import kinds_of
from hapagent.agent.questions.settings import denied, left_out, settings_in
from hapagent.agent.questions.tokens import COMMA, Text, Token
from hapagent.agent.questions.values import Assignment, Values
from hapagent.agent.questions.vocabulary import TABLES, group, is_known, names_by_word, words_of
from hapagent.agent.questions.words import is_english, is_small_talk
from hapagent.engine.plan import Plan, simulation_in
from hapagent.engine.request import Request
from hapagent.errors import HapagentError
from hapagent.models.hull import DIMENSIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import Sweep

UNUSED = 1.5  # what a number costs a reading whose plan has no use for it
#: The lists of words that change no result.
HARMLESS = (
    "plain", "joining", "links", "clauses", "asking", "wanting", "polite", "extremes", "denying",
    "correcting", "sweeping", "varying", "after", "pointing_back", "continuing", "generic", "least", "most",
)  # fmt: skip
_MODIFIERS = ("polite", "extremes", "idle_before_names")


@dataclass
class Fit:
    """A reading and its flaws.

    said: what the question itself gives. request: with what the answer uses of that and of the scenario.
    unread: the words and numbers that might change the answer, and were not understood
    is_vague: only part of a name asks, and too much else would be assumed
    needs: the inputs for which a default would make the answer meaningless
    idle: the numbers that cannot change it. names: those of the unread that may name a document.
    """

    form: Form
    said: Values
    request: Request
    ask: Meaning
    assignment: Assignment
    score: float = 0
    unread: list[str] = field(default_factory=list)
    idle: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    missing: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    computed: bool = True
    is_vague: bool = False
    error: HapagentError | None = None


def is_default(plan: Plan, name: str) -> bool:
    node = plan[name]
    return getattr(node.row or node.by, "origin", "") in ("assumed", "reference")


def account_for_numbers(found: Fit, text: Text, used: set[str], free: set[str], plan: Plan) -> None:
    """A number that the plan does not use is idle only if it is surely none of what the plan leaves free."""
    for at, meaning in zip(text.numbers, found.assignment, strict=True):
        token, name = text.tokens[at], meaning.target
        is_guess = not meaning.words and token.text.endswith("%") and bool(simulation_in(plan))
        if name in found.said.clashes or is_guess:
            found.unread.append(token.text)
        if name in used:
            continue
        found.score -= UNUSED * (bool(name) + (meaning.whole and not found.ask.whole))
        bears = _may_bear(found, text, at, meaning, free, plan)
        (found.unread if bears and not found.missing else found.idle).append(token.text)
        if not meaning.owned:
            found.said.given.pop(name, None)
            values = {each: value for each, value in found.request.values.items() if each != name}
            found.request = replace(found.request, values=values)


def _may_bear(found: Fit, text: Text, at: int, meaning: Meaning, free: set[str], plan: Plan) -> bool:
    name, quantity = meaning.target, text.tokens[at].quantity
    rivals = [m for m in meanings_of_number(text, at, found.ask.owned) if m.target in free and m.owned]
    if any(not meaning.whole or each.score > meaning.score - 2.5 for each in rivals):
        return True
    is_named = any(
        len(text.tokens[i].text) > 1 and not text.tokens[i].among("generic") for i in meaning.owned
    )
    if meaning.whole and is_named:
        return name in free or bool(meaning.shift and name not in found.said.given)
    if quantity and quantity.units and quantity.units[0] != "%":
        assumed = [each for each in plan if is_default(plan, each)]
        kinds = {
            CATALOGUE[each].kind.name
            for each in (free if assumed and not is_named else assumed)
            if each in CATALOGUE
        }
        if not assumed and not meaning.owned:
            kinds = {CATALOGUE[each].kind.name for each in free - plan.keys() if each in CATALOGUE}
        is_elapsed = bool(at) and text.tokens[at - 1].among("after")
        return is_elapsed or any(kind.name in kinds for kind in kinds_of(quantity.units[0]))
    noun = next(iter(text.tokens[at + 1 : at + 2]), None)
    counts = noun and is_small_talk(noun.text) and not noun.among("joining", "clauses")
    return not (
        noun and counts and noun.senses.isdisjoint(names_by_word()) and quantity and not quantity.units
    )


def account_for_words(found: Fit, text: Text, plan: Plan, is_new_case: bool) -> None:
    """is_new_case: the question changes a value of the conversation's"""
    request, ask, simulated = found.request, found.ask, bool(simulation_in(plan))
    named = (ask.words | found.form.words).union(*(each.words for each in found.assignment))
    named |= _setting_words(found, text, plan)
    own = frozenset().union(*map(words_of, {ask.target, *found.form.gives} - {""}))
    of_study = frozenset() if request.study.asked else words_of(request.study.name)
    derived = {name for name, node in plan.items() if node.by and not is_default(plan, name)}
    known = own.union(
        of_study, *map(words_of, {*request.values, *found.said.shifts, *derived} & CATALOGUE.keys())
    )
    has_cases = is_new_case or _has_cases(found)
    ruled_out = left_out(text, plan.keys() - {*found.form.gives, *request.values}, named)
    found.unread += [f"no {each.label}" for each, value in ruled_out if value is None][:1]
    compound = set(_compound(text, ask))
    heads = {at for at in _heads(text) if not ask.whole or at < max(ask.owned)} | compound
    said = {text.tokens[at].stem for at in range(len(text.tokens)) if at not in named}
    if "fraction" in said and all(CATALOGUE[name].kind.unit != "1" for name in found.form.gives):
        found.unread += ["fraction"] * bool(found.form.gives)
    if "total" in said and "ideal_power" in found.form.gives and "num_propellers" in request.values:
        found.unread.append("total")  # the model gives it for one propeller
    optional = above(plan, request.values) - plan.keys()
    for at, token in enumerate(text.tokens):
        if not token.is_word or at in named:
            continue
        names_another = token.stem in names_by_word() and not token.senses & own
        found.score += 0.3 * bool(token.senses & (own | of_study) and not token.among("generic", "plain"))
        found.score -= 2 * (
            names_another and not ask.words and (token.among("generic") or not token.among(*HARMLESS))
        )
        found.score -= 0.7 * (
            names_another and at in heads and not token.senses & known and not token.among(*_MODIFIERS)
        )
        if at in compound and names_another and not ask.whole:
            found.score -= 1
            understood = token.among(*_MODIFIERS)
        elif token.among("comparing") or (
            token.among("more", "less", "rising", "falling") and not token.among("plain")
        ):
            understood = (
                has_cases or _is_aside(text, at) or _is_about_a_number(text, at) or bool(token.senses & known)
            )
        elif token.among("conditions"):
            understood = token.stem in known or at in denied(text)
        elif token.senses & known or at in denied(text) or token.among(*HARMLESS):
            understood = True
        elif is_known(token.stem):
            is_idle = not simulated or token.among("replacing") or is_small_talk(token.text)
            understood = is_idle and (not _names_any(token, optional) or _is_aside(text, at))
        else:
            opens = not at or text.tokens[at - 1].gap > COMMA
            is_name = (
                token.text[0].isupper()
                and not token.text.isupper()
                and not (opens and is_english(token.text))
            )
            is_idle = is_name and (_is_aside(text, at) or _states_its_design(plan))
            understood = (is_idle or is_small_talk(token.text)) and at not in heads
            found.names += [token.text] * (not understood)
        found.unread += [token.text] * (not understood)
    if ask.words and not ask.whole:
        senses = frozenset().union(*(token.senses for token in text.tokens))
        is_placed = bool(text.dates or senses & of_study - group("plain")) or any(
            each.place for each in text.tokens
        )
        is_usual = ask.target in group_of_targets("often_asked") or not senses.isdisjoint(
            own - group("generic")
        )
        assumes = sum(is_default(plan, name) for name in plan)
        found.is_vague = (not is_usual and assumes > 2) or (simulated and not is_placed and not is_usual)


def _setting_words(found: Fit, text: Text, plan: Plan) -> set[int]:
    """The places of the words that set something, or that a closed form cannot depend on."""
    request, places = found.request, set[int]()
    for setting in settings_in(text):
        applies = setting.name in {*request.values, *request.options, "rank"}
        if applies or not (simulation_in(plan) or setting.name in plan):
            places |= setting.words
        elif setting.name in ("uplink", "vehicle") and setting.value not in ("no", "airship"):
            found.unread += [text.tokens[at].text for at in setting.words]
    return places


def _has_cases(found: Fit) -> bool:
    """Whether the answer holds two things or more to compare."""
    request = found.request
    given = (*request.values.values(), *request.options.values())
    return (
        bool(found.said.shifts or request.rank or found.form.gives[1:])
        or any(isinstance(each, Sweep) or (isinstance(each, str) and "," in each) for each in given)
        or (request.study.name == "propulsion" and "airspeed" not in request.values)
        or TABLES["studies"].get(request.study.name, {}).get("compares", False)
    )


def _is_about_a_number(text: Text, at: int) -> bool:
    """As in "no more than 900 N", "30 K hotter than the air" and "dropped to 0.075"."""
    near = text.tokens[max(at - 2, 0) : at + 4]
    joined = any(token.stem == "than" for token in near) or [
        each.stem for each in text.tokens[at + 1 : at + 2]
    ] == ["to"]
    return joined and any(token.quantity for token in near)


def _names_any(token: Token, quantities: set[str]) -> bool:
    """Whether the word, with at most a word such as "loss", is a name of one of these."""
    names = (name for name in names_by_word().get(token.stem, ()) if name.strength == 1)
    return any(name.target in quantities and name.words - group("generic") == {token.stem} for name in names)


def _states_its_design(plan: Plan) -> bool:
    """A name changes nothing if no default stands for the vehicle."""
    return not any(
        name in plan and is_default(plan, name)
        for name in (*DIMENSIONS, "wing_span", "transmit_power", "num_antennas")
    )


def _is_aside(text: Text, at: int) -> bool:
    """Whether its sentence neither asks nor holds a number."""
    stops = [i for i, token in enumerate(text.tokens) if token.gap > COMMA]
    start, end = (
        max((i for i in stops if i < at), default=-1),
        min((i for i in stops if i > at), default=math.inf),
    )
    asks = end < math.inf and text.tokens[int(end)].text == "?"
    return (
        bool(text.numbers) and not asks and not any(start < i < end for i in (*text.numbers, *asks_at(text)))
    )


def _heads(text: Text) -> set[int]:
    """The places of the words that say what is asked: from each "what" up to a number or a comma."""
    ends = [at for at, token in enumerate(text.tokens) if token.quantity or token.gap >= COMMA]
    return {
        place
        for at in asks_at(text)
        for place in range(at, min((end for end in ends if end > at), default=len(text.tokens)))
    }


def _compound(text: Text, ask: Meaning) -> Iterator[int]:
    """The words that make one noun with those that ask, as in "array mass" and "mass of the array"."""
    for at in ask.owned:
        before = text.tokens[at - 1 : at] if at else ()
        if before and before[0].is_word and before[0].stem not in group("joining"):
            yield at - 1
        rest = [
            i
            for i in range(at + 1, min(at + 4, len(text.tokens)))
            if text.tokens[i].stem not in ("the", "a", "our", "my")
        ]
        if rest[1:] and text.tokens[rest[0]].stem == "of":
            yield rest[1]
