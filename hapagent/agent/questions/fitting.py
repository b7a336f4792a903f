"""One reading of a question, tried against the model: what its plan uses, lacks and leaves unread."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hapagent.agent.questions.changes import difference_asked
from hapagent.agent.questions.forms import Form
from hapagent.agent.questions.graph import above, upstream
from hapagent.agent.questions.naming import Meaning, asks_at
from hapagent.agent.questions.quantities import kinds_of
from hapagent.agent.questions.settings import denied, left_out, options_for, place_in, settings_in
from hapagent.agent.questions.tokens import COMMA, Text, Token
from hapagent.agent.questions.values import Assignment, Values, values_of
from hapagent.agent.questions.vocabulary import TABLES, group, is_known, names_by_word, words_of
from hapagent.agent.questions.words import is_english, is_small_talk
from hapagent.engine.plan import Plan, missing_from, relations_in, simulation_in
from hapagent.engine.pose import pose
from hapagent.engine.problem import Problem
from hapagent.engine.request import Request
from hapagent.errors import HapagentError
from hapagent.models import PRODUCERS
from hapagent.models.hull import DIMENSIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import IMPLIED, Given, Sweep
from hapagent.parameters.places import find_place
from hapagent.studies import load_study
from hapagent.validators.gate import TableRefusal
from hapagent.validators.ranges import USUAL_HAP_ALTITUDES

#: What each flaw costs a reading.
MISSING, UNUSED, UNREAD, NOT_COMPUTED = 3.0, 1.5, 2.0, 6.0
#: With one of these given, the question describes its terminal itself.
_TERMINAL = {"receive_gain", "dish_diameter", "g_over_t"}


@dataclass(frozen=True)
class Scenario:
    """What the conversation has settled so far. form: how the last answer was had."""

    form: Form | None = None
    values: Mapping[str, Given] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Fit:
    """A reading and its flaws.

    said: what the question itself gives. request: with what the answer uses of that and of the scenario.
    unread: the words and numbers that might change the answer, and were not understood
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
    computed: bool = True
    error: HapagentError | None = None


def fit(text: Text, ask: Meaning, form: Form, assignment: Assignment, scenario: Scenario) -> Fit:
    study, said = load_study(form.study), values_of(text, assignment)
    found = Fit(form, said, Request(study), ask, assignment, form.score)
    owned = ask.owned.union(*(each.owned for each in assignment))
    if difference_asked(text):
        said.against(scenario.values)
    try:
        worded = _worded(text, owned, said)
        values = kept(scenario, said, form) | worded | said.given
        own = {option.name for option in study.options}
        options = (
            {n: v for n, v in scenario.options.items() if n in own} | options_for(study, text) | form.options
        )
        if not _TERMINAL.isdisjoint(values) and "terminal" not in scenario.options:
            options.pop("terminal", None)
        if any(token.place for token in text.tokens):
            values = {
                n: v for n, v in values.items() if n in said.given or n not in ("latitude", "longitude")
            }
        if "latitude" in {*values, *form.gives} or any(token.place for token in text.tokens):
            options.pop("place", None)
        if said.paired:
            options["paired"] = True
        if "num_users" in said.given:
            options.pop("crowd", None)
        rank = any(each.name == "rank" for each in settings_in(text))
        request = Request(study, values=values, options=options, rank=rank, lenient=True)
        request, problem, plan = _posed(request, text, owned)
    except HapagentError as error:
        found.error, found.score = (
            error,
            found.score - (UNUSED if isinstance(error, TableRefusal) else NOT_COMPUTED),
        )
        strange = (each for each in text.tokens if each.is_word and not is_known(each.stem))
        found.unread = found.names = [each.text for each in strange if not is_small_talk(each.text)]
        return found
    targets = {name for search in problem.searches for name in search.names}
    used = {*plan, *targets, *IMPLIED}
    taken = {option.name for by in relations_in(plan) for option in by.options}
    is_idle = {option.name for option in study.own_options if study.asked} - taken
    is_idle |= set() if "latitude" in plan else {"place"}
    found.request = replace(
        request,
        values={n: v for n, v in request.values.items() if n in used or n in said.given},
        options={name: value for name, value in request.options.items() if name not in is_idle},
    )
    found.missing = missing_from(plan)
    sought = {name for search in problem.searches for name in search.unknowns}
    found.computed = (
        all(
            name in sought or name not in plan or (plan[name].by and not _is_default(plan, name))
            for name in form.gives
        )
        and said.shifts.keys().isdisjoint(form.gives)
        and not (study.asked and simulation_in(plan) and not sought)
    )
    free = (
        above([name for name in plan if name in CATALOGUE], request.values.keys() - targets)
        - request.values.keys()
    )
    _account_for_numbers(found, text, used, free, plan)
    _account_for_words(found, text, plan, bool(scenario.form and said.given))
    defaults = [name for name in plan if _is_default(plan, name)]
    found.score -= MISSING * min(len(found.missing), 2) + UNREAD * min(len(found.unread), 3)
    found.score -= NOT_COMPUTED * (not found.computed) + 0.3 * bool(defaults) + 0.004 * len(defaults)
    return found


def _is_default(plan: Plan, name: str) -> bool:
    node = plan[name]
    return getattr(node.row or node.by, "origin", "") in ("assumed", "reference")


def _worded(text: Text, owned: frozenset[int], said: Values) -> dict[str, Given]:
    """The values that words set. One that a number gives too is dropped, unless the two are compared."""
    values: dict[str, Given] = {}
    for setting in settings_in(text):
        if setting.name in CATALOGUE and owned.isdisjoint(setting.words):
            value, other = CATALOGUE[setting.name].parse(setting.value), said.given.get(setting.name)
            if isinstance(other, float) and text.has("comparing"):
                first = min(setting.words) < text.numbers[0]
                said.given[setting.name] = Sweep(np.array([value, other] if first else [other, value]))
            elif not (
                {"ground_distance", "slant_range"} & said.given.keys() and setting.name == "elevation_angle"
            ):
                values[setting.name] = value
    return values


def kept(scenario: Scenario, said: Values, form: Form) -> dict[str, Given]:
    """The earlier values, less those now asked for and those that rest on one that has changed."""
    changed = {n for n, v in said.given.items() if v != scenario.values.get(n)} | said.shifts.keys()
    sought = {*form.gives, form.options.get("find")} - said.shifts.keys()
    fixed = {CATALOGUE[name].fixes for name in changed}
    return {
        name: value
        for name, value in scenario.values.items()
        if name not in sought | fixed
        and changed.isdisjoint({*CATALOGUE[name].depends_on, CATALOGUE[name].fixes, *_other_ways(name)})
    }


def _other_ways(name: str) -> set[str]:
    """The quantities that say the same thing."""
    return next(
        (set(each.split()) - {name} for each in TABLES["targets"]["alike"] if name in each.split()), set()
    )


def _posed(request: Request, text: Text, owned: frozenset[int]) -> tuple[Request, Problem, Plan]:
    """The request with what only its plan can tell: the place, what is left out, and what varies."""
    problem, plan = _plan(request)
    more: dict[str, Given] = {}
    options = dict(request.options)
    if any(token.place for token in text.tokens):
        free = above(plan, request.values)
        if "latitude" in free:
            options["place"] = place_in(text)
        if "region_area" in free and (area := find_place(place_in(text)).area):
            more["region_area"] = area
    if len(text.dates) > 1 and "day_of_year" in plan and len({date.lower() for date in text.dates}) > 1:
        options["date" if "date" in options else "month"] = max(
            text.dates, key=lambda date: (any(map(str.isdigit, date)), len(date))
        )
    if options.get("find") and request.study.name == "energy" and any(text.find(("year",))):
        options.setdefault("date", "winter solstice")
    if options.get("find") == "latitude":
        more["latitude"] = Sweep(np.array([-90.0, 0] if any(text.find(("south",))) else [0, 90.0]))
    more |= {each.name: value for each, value in left_out(text, plan, owned) if value is not None}
    if "altitude" in plan and _varies(text, "altitude"):
        more["altitude"] = Sweep(np.linspace(*USUAL_HAP_ALTITUDES, 5))
    if more.keys() <= request.values.keys() and options == request.options:
        return request, problem, plan
    request = replace(request, values=more | dict(request.values), options=options)
    return request, *_plan(request)


def _plan(request: Request) -> tuple[Problem, Plan]:
    single = {
        name: str(value).split(",")[0]
        if name in ("gas", "method", "environment", "vehicle", "storage", "terminal")
        else value
        for name, value in request.options.items()
    }
    problem = pose(replace(request, options=single))
    plan = dict(problem.plan)
    for search in problem.searches:
        plan |= problem.wanting(*search.names).plan
    return problem, plan


def _varies(text: Text, name: str) -> bool:
    """Whether the question asks how the answer goes with this quantity: "against altitude"."""
    words = [token for token in text.tokens if not token.among("links")]
    return text.has("comparing", "sweeping") and any(
        (one.among("varying") and name in other.senses) or (name in one.senses and other.among("comparing"))
        for one, other in itertools.pairwise(words)
    )


def _account_for_numbers(found: Fit, text: Text, used: set[str], free: set[str], plan: Plan) -> None:
    """A number that the plan does not use is idle only if it is surely none of what the plan leaves free."""
    kinds = {CATALOGUE[name].kind.name for name in free if name in CATALOGUE}
    assumed = {CATALOGUE[n].kind.name for n in plan if n in CATALOGUE and _is_default(plan, n)}
    for at, meaning in zip(text.numbers, found.assignment, strict=True):
        token, name = text.tokens[at], meaning.target
        if name in found.said.clashes:
            found.unread.append(token.text)
        if name in used:
            continue
        found.score -= UNUSED * bool(name)
        units = token.quantity.units if token.quantity else ()
        if meaning.whole and meaning.owned:
            bears = (
                name in free
                or _is_overruled(name, found.request.values)
                or bool(meaning.shift and name not in found.said.given)
            )
        elif units and units[0] != "%":
            own = {kind.name for kind in kinds_of(units[0])}
            led = at and text.tokens[at - 1].among("after")
            bears = bool(led or own & (assumed if meaning.owned else kinds))
        else:
            after = text.tokens[at + 1 : at + 2]
            counts = bool(after) and after[0].is_word and _is_idle_noun(after[0])
            bears = not (meaning.owned and "fraction" not in assumed) and not (counts and not units)
        (found.unread if bears and not found.missing else found.idle).append(token.text)
        if not meaning.owned:
            found.said.given.pop(name, None)
            found.request = replace(
                found.request, values={n: v for n, v in found.request.values.items() if n != name}
            )


def _is_idle_noun(token: Token) -> bool:
    """As in "our 3 engineers"."""
    is_idle = is_small_talk(token.text) and not token.among("joining", "clauses")
    return is_idle and token.senses.isdisjoint(names_by_word())


def _is_overruled(name: str, values: Mapping[str, Given]) -> bool:
    """Whether the plan would put the standard air in place of the air that the question gives."""
    return name in ("air_temperature", "air_pressure") and "air_density" not in values


def _account_for_words(found: Fit, text: Text, plan: Plan, is_new_case: bool) -> None:
    request, said, ask = found.request, found.said, found.ask
    named = (ask.words | found.form.words).union(*(each.words for each in found.assignment))
    own = {request.study.name, *found.form.gives, ask.target, *request.values, *said.shifts} - {""}
    derived = {name for name, node in plan.items() if node.by and not _is_default(plan, name)}
    known = frozenset().union(
        *(words_of(name) for name in own | derived if name in CATALOGUE or name in TABLES["studies"])
    )
    simulated = bool(simulation_in(plan))
    for setting in settings_in(text):
        applies = setting.name in {*request.values, *request.options, "rank"}
        if applies or not (simulated or (setting.name in CATALOGUE and setting.name in plan)):
            named |= setting.words
        elif (
            setting.name in ("uplink", "vehicle")
            and setting.value not in ("no", "airship")
            and "hull_length" in plan
        ):
            found.unread += [text.tokens[at].text for at in setting.words]
    has_cases = (
        is_new_case
        or bool(said.shifts)
        or request.rank
        or any(
            isinstance(value, Sweep) or (isinstance(value, str) and "," in value)
            for value in (*request.values.values(), *request.options.values())
        )
        or len(found.form.gives) > 1
        or (request.study.name == "propulsion" and "airspeed" not in request.values)
        or request.study.name in ("spectrum", "power-control")
    )
    ruled_out = [
        each
        for each, value in left_out(text, plan, named)
        if value is None and each.name not in request.values
    ]
    found.unread += [f"no {each.label}" for each in ruled_out[:1]]
    heads = _heads(text)
    compound = set(_compound(text, ask))
    own_words = frozenset().union(*(words_of(name) for name in {ask.target, *found.form.gives} - {""}))
    study_words = frozenset() if request.study.asked else words_of(request.study.name)
    for at, token in enumerate(text.tokens):
        if not token.is_word or at in named:
            continue
        if token.senses & (own_words | study_words) and not token.among("generic", "plain"):
            found.score += 0.3
        if not ask.words and token.stem in names_by_word() and not token.senses & own_words:
            found.score -= 2 * (token.among("generic") or not token.among(*HARMLESS))  # it asks for another
        if at in heads and token.stem in names_by_word() and not token.senses & known:
            found.score -= 0.7 * (not token.among("polite", "extremes", "idle_before_names"))
        if (
            at in compound
            and not ask.whole
            and token.stem in names_by_word()
            and not token.senses & own_words
        ):
            found.score -= 1
            understood = token.among("polite", "extremes", "idle_before_names")
        elif token.among("comparing") or (
            token.among("more", "less", "rising", "falling") and not token.among("plain")
        ):
            understood = (
                has_cases or _is_aside(text, at) or _bounds_a_number(text, at) or bool(token.senses & known)
            )
        elif token.among(*HARMLESS) or token.senses & known or at in denied(text):
            understood = True
        elif is_known(token.stem):
            understood = _is_harmless(token, plan, set(found.form.gives) if _is_aside(text, at) else set())
        else:
            is_name = token.text[0].isupper() and not is_english(token.text) and at not in heads
            is_idle = (
                is_name and not token.text.isupper() and (_is_aside(text, at) or _states_its_design(plan))
            )
            understood = is_idle or (is_small_talk(token.text) and at not in heads)
            found.names += [token.text] * (not understood)
        found.unread += [token.text] * (not understood)


HARMLESS = (
    "plain", "joining", "links", "clauses", "asking", "wanting", "polite", "extremes", "denying",
    "correcting", "sweeping", "varying", "after", "pointing_back", "continuing", "generic", "least", "most",
)  # fmt: skip


def _is_harmless(token: Token, plan: Plan, own: set[str]) -> bool:
    """Whether a word that this plan has no use for names only what follows from it."""
    targets = {name.target for sense in token.senses for name in names_by_word().get(sense, ())}
    follows = any(target in PRODUCERS and target not in plan and own & upstream(target) for target in targets)
    return (
        (follows and not targets & above(plan))
        or token.among("replacing")
        or (not targets and is_small_talk(token.text))
    )


def _states_its_design(plan: Plan) -> bool:
    """A name changes nothing if no default stands for the vehicle."""
    return not any(
        name in plan and _is_default(plan, name)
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


def _bounds_a_number(text: Text, at: int) -> bool:
    """As in "no more than 900 N" and "30 K hotter than the air"."""
    near = text.tokens[max(at - 2, 0) : at + 3]
    return any(token.stem == "than" for token in near) and any(token.quantity for token in near)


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
