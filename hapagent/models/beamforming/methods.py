"""The ways to allocate power, by name: the default policy, the paper's solvers, and its baselines."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from hapagent.errors import require_extra
from hapagent.models.radio import Cell, build_cell, published_cell
from hapagent.models.relation import Model
from hapagent.models.users import Users, load_users
from hapagent.parameters.options import Options
from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.baselines import WeightedProblem, acor_powers, max_rate_powers, qos_powers
from hapagent.solvers.beamforming.downlink import Allocation, silence
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.beamforming.precoders import maximum_ratio, mmse
from hapagent.solvers.beamforming.published import ZeroForcing, q3e_batch, q3e_powers, slsqp
from hapagent.validators.check import Check, require

DEFAULT = "duality"
METHODS = {
    DEFAULT: "Duality beams",
    "fastest": "Duality beams, for the highest rate",
    "mmse": "MMSE",
    "mrt": "Maximum ratio",
    "exact": "Q3E (exact)",
    "slsqp": "Q3E (SLSQP)",
    "ann": "Q3E (ANN)",
    "ann-no-barrier": "Q3E (ANN without barriers)",
    "ann-no-scaling": "Q3E (ANN without scaling)",
    "qos": "QoS satisfaction",
    "max-rate": "Max sum rate",
    "ppo": "PPO",
    "acor": "ACOR",
}
#: The methods that choose their own beams. The rest are the paper's, which share its zero forcing.
OWN_BEAMS: dict[str, Callable[[Policy, float], Allocation]] = {
    DEFAULT: Policy.allocate,
    "fastest": Policy.fastest,
    "mmse": lambda policy, budget: mmse(policy.link, budget),
    "mrt": lambda policy, budget: maximum_ratio(policy.link, budget),
}
DUALITY = (DEFAULT, "fastest")
WEIGHTED = ("ppo", "acor")  # they maximise a weighted sum of efficiency and satisfaction
GREEDY = ("exact", "slsqp", "ann", "ann-no-barrier", "qos")  # they satisfy the users of eq. 32
#: The most users that each slow method takes: its time grows with their square or cube.
MAX_USERS_BY_METHOD = {"slsqp": 256, "ppo": 256}


def chosen_method(options: Options) -> str:
    return options["method"] or ("exact" if options["as_published"] else DEFAULT)


def compared_methods(options: Options) -> list[str]:
    """The methods in the figures: the quick ones, or on request all that the paper's figures have."""
    paper = ["exact", *(["slsqp", "ann"] * options["compare"]), "qos", "max-rate"]
    ours = [] if options["as_published"] else [DEFAULT]
    return list(dict.fromkeys([chosen_method(options), *ours, *paper, *(WEIGHTED * options["compare"])]))


def cell_of(model: Model, users: Users) -> Cell:
    table = model.table
    return published_cell(table, users) if model.options["as_published"] else build_cell(model, table, users)


def check_method(model: Model) -> Iterator[Check]:
    """Every method of the paper rests on zero forcing toward all users, which needs them told apart."""
    table, options = model.table, model.options
    methods = compared_methods(options) if options["compare"] else [chosen_method(options)]
    if "num_users" not in table:
        message = "--crowd counts users by one quick method. Leave out --compare, or --method ppo or acor."
        yield require("the users can be counted", set(methods).isdisjoint(WEIGHTED), message)
    if "num_users" not in table or OWN_BEAMS.keys() >= set(methods):
        return
    users, antennas = table.row("num_users"), table.row("num_antennas")
    for method in MAX_USERS_BY_METHOD.keys() & methods:
        yield require(
            f"{method} can take the users",
            users.value <= MAX_USERS_BY_METHOD[method],
            f"{METHODS[method]} takes at most {MAX_USERS_BY_METHOD[method]} users. Use --method exact alone.",
        )
    name, fix = (
        "zero forcing separates the users",
        "The default method, without --as-published, copes with that.",
    )
    if users.value > antennas.value:
        yield Check(name, "fail", f"The paper's zero forcing cannot serve {users} with {antennas}. {fix}")
        return
    policy = cell_of(model, load_users(table, options)).policy
    overlap = np.abs(np.triu(policy.link.gram, 1))
    first, second = np.unravel_index(overlap.argmax(), overlap.shape)
    yield require(
        name,
        policy.published is not None,
        f"The paper's zero forcing cannot separate these users; numbers {first + 1} and {second + 1} are the "
        f"closest, and their beams overlap by {overlap.max():.0%}. {fix}",
    )


def allocations(
    method: str, policy: Policy, budgets: Sequence[float], weight: float | None, seed: int
) -> list[Allocation]:
    """An allocation for each RF budget [W]. The paper's methods need `policy.published`."""
    if method in OWN_BEAMS:
        return [OWN_BEAMS[method](policy, each) if each > 0 else silence(policy.link) for each in budgets]
    zf, positive = policy.published, [budget for budget in budgets if budget > 0]
    assert zf
    powers = iter(_powers(method, zf, positive, weight or 0.0, seed) if positive else ())
    return [zf.allocation(next(powers)) if budget > 0 else silence(zf.link) for budget in budgets]


def power_for_all(method: str, policy: Policy) -> float:
    """The least radiated power [W] at which a method satisfies every user. Infinite if none does, and NaN
    for a method that does not aim to."""
    least = float(policy.published.costs[-1]) if policy.published else np.inf
    if method in DUALITY:
        return min(least, policy.power_for_all)
    return np.nan if method in OWN_BEAMS else least


def _powers(method: str, zf: ZeroForcing, budgets: list[float], weight: float, seed: int) -> list[FloatArray]:
    problems = [WeightedProblem(zf, budget, weight) for budget in budgets]
    match method:
        case "exact":
            return list(q3e_batch(zf, np.array(budgets)))
        case "slsqp":
            return [q3e_powers(zf, budget, slsqp) for budget in budgets]
        case "qos":
            return [qos_powers(zf, budget) for budget in budgets]
        case "max-rate":
            return [max_rate_powers(zf, budget) for budget in budgets]
        case "acor":
            return [acor_powers(problem, seed) for problem in problems]
        case "ppo":
            require_extra("stable_baselines3", "neural", "The PPO baseline")
            from hapagent.solvers.beamforming.ppo import ppo_powers

            return ppo_powers(problems, seed)
    require_extra("torch", "neural", "The paper's neural network")
    from hapagent.solvers.beamforming.network import train_network

    train = partial(
        train_network, seed=seed, barrier=method != "ann-no-barrier", scaling=method != "ann-no-scaling"
    )
    return [q3e_powers(zf, budget, train) for budget in budgets]
