"""Every closed-form relation, solved forwards and then backwards for each of its inputs."""

from dataclasses import replace

import numpy as np
import pytest

import hapagent
from hapagent import Refusal
from hapagent.engine.evaluate import Evaluation
from hapagent.engine.plan import missing_from, relations_in, simulation_in
from hapagent.engine.pose import pose
from hapagent.engine.request import Request
from hapagent.models import PRODUCERS
from hapagent.models.relation import RELATIONS
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.units import COUNT, YES_NO
from hapagent.studies import load_study

#: Values for inputs that have no default, or that switch a relation on.
TYPICAL = {
    "airspeed": 17,
    "platform_power": 40e3,
    "comm_power": 400,
    "payload_power": 300,
    "standby_power": 100,
    "radio_limit": 20e3,
    "rf_budget": 300,
    "num_antennas": 64,
    "array_rows": 8,
    "carrier_frequency": 28e9,
    "ground_distance": 30e3,
    "noise_psd": 5e-21,
    "array_area": 5000,
    "slenderness": 5,
    "hull_volume": 80e3,
    "hull_length": 150,
    "hull_diameter": 33,
    "packet_size": 1000,
    "airtime": 4e-3,
    "map_c": 0.7,
    "map_alpha": 0.2,
    "map_beta": 0.5,
    "map_min_airspeed": 2,
    "map_max_airspeed": 30,
}
WITH_EQUATIONS = [
    each
    for each in RELATIONS
    if each.equation
    and CATALOGUE[each.gives[0]].kind is not YES_NO
    and any(name.isidentifier() for name in each.inputs)
    and not (each.gives == ("noise_power",) and each.limits)  # it only refuses noise that is counted twice
]


def typical(name, random):
    if name in TYPICAL:
        return TYPICAL[name]
    low, high = np.clip(CATALOGUE[name].usual or CATALOGUE[name].possible, -1e6, 1e12)
    middle = np.exp(random.uniform(np.log(max(low, high * 1e-5)), np.log(high))) if high > 0 else high
    return round(middle) if CATALOGUE[name].kind is COUNT else float(middle)


def problem_for(name, given):
    return pose(Request(load_study(name), values=given))


def forwards(name, given):
    return hapagent.solve(name, **given).asked[0][1]


def a_case(relation, name, random):
    """Inputs for which this relation gives the quantity and the gate passes it."""
    own = [each.rstrip("?") for each in relation.inputs if "(" not in each]
    for _ in range(200):
        share = random.random() * 1.5
        given = {each: float(typical(each, random)) for each in own if random.random() < share}
        try:
            for _ in range(3):
                given |= {
                    each: float(typical(each, random)) for each in missing_from(problem_for(name, given).plan)
                }
            problem = problem_for(name, given)
            if (
                relation in relations_in(problem.plan)
                and not simulation_in(problem.plan)
                and not problem.searches
            ):
                given = {each: value for each, value in given.items() if each in problem.plan}
                hapagent.solve(name, **given)
                return given, Evaluation(problem.planner, problem.plan, {}).compute()
        except Refusal:
            continue
    raise AssertionError(f"no inputs reach {relation.equation}; add some to TYPICAL")


@pytest.mark.parametrize("relation", WITH_EQUATIONS, ids=lambda each: each.function.__name__.strip("_"))
def test_a_relation_solved_backwards_gives_back_each_input(relation, monkeypatch):
    if "longitude" in relation.inputs:
        pytest.importorskip("itur")  # its maps are an extra
    relation = replace(relation, when=lambda table, options: True)  # whatever option would choose it
    monkeypatch.setitem(PRODUCERS, relation.gives[-1], [relation])
    random, name = np.random.default_rng(0), relation.gives[-1]
    assert any(inputs_recovered(relation, name, random) for _ in range(10))


def inputs_recovered(relation, name, random):
    (given, values), recovered = a_case(relation, name, random), 0
    inputs = [each for each in relation.inputs if each.isidentifier() and np.isfinite(values[each])]
    for unknown in inputs if len(inputs) < 9 else map(str, random.permutation(inputs)[:3]):
        truth = float(values[unknown] * random.uniform(1.03, 1.05)) or typical(unknown, random)
        truth = round(truth) + 1 if CATALOGUE[unknown].kind is COUNT else truth
        others = {each: value for each, value in given.items() if each != unknown}
        try:
            result = forwards(name, others | {unknown: truth})
        except Refusal:  # the step left the model's range, or cut off another input
            continue
        if result != pytest.approx(values[name], rel=1e-6, abs=1e-9 * (CATALOGUE[name].kind.unit == "deg")):
            back = hapagent.solve(name, **others, find=unknown, where=f"{name}={result!r}")
            found = [value for key, value in back.asked if key.startswith(unknown)]
            assert forwards(name, others | {unknown: found[0]}) == pytest.approx(result, rel=1e-4), unknown
            less = truth - 1 if CATALOGUE[unknown].kind is COUNT else truth * 0.99999
            if len(found) == 1 and forwards(name, others | {unknown: less}) != result:  # not on a plateau
                assert found[0] == pytest.approx(truth, rel=1e-5), unknown
            recovered += 1
    return recovered
