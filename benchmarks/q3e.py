"""Q3E: the exact method against SLSQP and the network, and the default policy against the paper's.

python -m benchmarks.q3e [speed] [policy] [accuracy] [scale] [--beside CHECKOUT]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from hapagent.agent.environments import admitted_model
from hapagent.models.beamforming.methods import cell_of
from hapagent.models.users import load_users
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.beamforming.published import q3e_batch, q3e_powers, slsqp, zero_forcing
from hapagent.solvers.beamforming.waterfilling import most_efficient

ROOT = Path(__file__).parents[1]
LOW_RATES = {"low_rate": 15e6, "medium_rate": 30e6, "high_rate": 45e6}
NOISY = {"noise_power": 1e-11}  # -80 dBm, which puts the paper's 70 to 600 W on both sides of eq. 29
PAPER_BUDGETS = (70 - 48.877) / 2, (600 - 48.877) / 2


def make_link(users, seed, as_published, **values):
    inputs = {"num_users": users, "seed": seed, "as_published": as_published, "method": "duality", **values}
    model = admitted_model("q3e", inputs)
    return cell_of(model, load_users(model.table, model.options)).policy.link


def published_layouts(users, count):
    """Seeded layouts that zero forcing can separate. Larger groups ask for half the paper's rates."""
    values = NOISY if users <= 9 else LOW_RATES
    found = (zero_forcing(make_link(users, seed, True, **values)) for seed in range(count))
    return [zf for zf in found if zf]


def seconds(work, repeats):
    """The best of three runs, in CPU time."""
    runs = []
    for _ in range(3):
        started = time.process_time()
        for _ in range(repeats):
            work()
        runs.append((time.process_time() - started) / repeats)
    return min(runs)


def each(zf, budgets, optimiser):
    return [q3e_powers(zf, budget, optimiser) for budget in budgets]


def speed():
    """Both sides start from the same zero-forcing beams and admit the same users."""
    print("| Case | SLSQP, ms | Exact, ms | Ratio | Target |\n|---|---|---|---|---|")
    few, many = np.linspace(*PAPER_BUDGETS, 10).tolist(), np.linspace(*PAPER_BUDGETS, 10_000)
    for name, users, target in (("9 users", 9, 30), ("64 users", 64, 100), ("10,000 budgets", 9, 500)):
        theirs = ours = 0.0
        layouts = published_layouts(users, 10)
        for zf in layouts:
            theirs += seconds(partial(each, zf, few, slsqp), 1) / len(few)
            if name == "10,000 budgets":
                ours += seconds(partial(q3e_batch, zf, many), 3) / len(many)
            else:
                ours += seconds(partial(each, zf, few, most_efficient), 20) / len(few)
        times = " | ".join(f"{1e3 * total / len(layouts):.3g}" for total in (theirs, ours))
        print(f"| {name}, an instance | {times} | {theirs / ours:,.0f}× | {target}× |")


def policy():
    """64 users, at each budget midway between two that leave the paper's policy at 70-85% satisfied."""
    print("| Channel | Cases | Paper's users | Ours | More users | More bit/J | Cases worse |")
    print("|---|---|---|---|---|---|---|")
    for channel, as_published in (("As published", True), ("The default link", False)):
        merits = []
        for seed in range(40):
            ours = Policy(make_link(64, seed, as_published, **LOW_RATES))
            if zf := ours.published:
                for budget in (zf.costs[44:54] + zf.costs[45:55]) / 2:
                    merits.append((zf.allocation(q3e_powers(zf, budget)).merit, ours.allocate(budget).merit))
        (users, efficiency), (our_users, our_efficiency) = np.mean(merits, axis=0)
        gains = f"{our_users / users - 1:.1%} | {our_efficiency / efficiency - 1:.1%}"
        worse = sum(mine < theirs for theirs, mine in merits)
        print(f"| {channel} | {len(merits)} | {users:.1f} | {our_users:.1f} | {gains} | {worse} |")


def accuracy():
    """The shortfall from the exact method on the objective of P1 or P2, whichever the budget poses."""
    from hapagent.solvers.beamforming.network import train_network

    methods = {
        "SLSQP": slsqp,
        "ANN": train_network,
        "ANN without barriers": partial(train_network, barrier=False),
        "ANN without scaling": partial(train_network, scaling=False),
    }
    problems = []
    for zf in (*published_layouts(9, 8), *published_layouts(64, 4)):
        for budget in zf.costs[-1] * np.array([0.1, 0.6, 1.05, 3]):
            q3e_powers(zf, budget, lambda *problem: problems.append(problem) or most_efficient(*problem))
    print("| Method | Cases | Feasible | Mean overshoot, W | Mean shortfall | Worst | Best |")
    print("|---|---|---|---|---|---|---|")
    for name, method in methods.items():
        overshoots, shortfalls = [], []
        for noise, floor, overhead, budget in problems:
            found, exact = (solver(noise, floor, overhead, budget) for solver in (method, most_efficient))
            value, best = (np.log1p(x / noise).sum() / (overhead + x.sum()) for x in (found, exact))
            overshoots.append(max(found.sum() - budget * (1 + 1e-9), 0))
            shortfalls += [] if overshoots[-1] else [1 - value / best]
        gaps = " | ".join(f"{pick(shortfalls):.1e}" for pick in (np.mean, max, min))
        feasible = len(shortfalls) / len(problems)
        print(f"| {name} | {len(problems)} | {feasible:.0%} | {np.mean(overshoots):.3g} | {gaps} |")


#: Runs a command, and then prints the CPU time that the default policy took of it.
TIMED = """
import atexit, sys, time
from hapagent.cli import main
from hapagent.solvers.beamforming.policy import Policy

def timed(policy, budget, allocate=Policy.allocate):
    started, allocation = time.process_time(), allocate(policy, budget)
    atexit.register(print, time.process_time() - started, file=sys.stderr)
    return allocation

Policy.allocate = timed
main()
"""


def scale(beside=None):
    """CPU seconds for many users. beside: a checkout of another version, to run in turn"""
    home, folders = tempfile.TemporaryDirectory(), [ROOT, *filter(None, [beside])]
    for folder in folders:  # fills the bytecode cache
        run_q3e(folder, {"num_users": 300}, home.name)
    print(
        "| Users | Array | RF budget | Policy, s | Whole command, s | Satisfied |\n|---|---|---|---|---|---|"
    )
    for users, side, budget in ((1000, 64, 500), (1000, 64, 10), (2000, 64, 50), (2000, 12, 50)):
        values = {"num_users": users, "num_antennas": side**2, "transmit_power": budget, **LOW_RATES}
        policy, whole, counts = zip(*(run_q3e(folder, values, home.name) for folder in folders), strict=True)
        times = (
            f"{t[0]:.1f}" + (f" against {t[1]:.1f}, {t[1] / t[0]:.1f}×" if beside else "")
            for t in (policy, whole)
        )
        satisfied = " against ".join(f"{count:,}" for count in counts)
        print(f"| {users:,} | {side} × {side} | {budget} W | {' | '.join(times)} | {satisfied} |", flush=True)


def run_q3e(folder, values, home):
    """The policy's and the command's CPU seconds on one thread, and the users satisfied."""
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    command = [sys.executable, "-c", TIMED, "solve", "q3e", "--json", *flags]
    env = {**os.environ, "PYTHONPATH": str(folder), "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    env |= {"HAPAGENT_WORKSPACE": f"{home}/{folder.name}", "PYTHONPYCACHEPREFIX": f"{home}/bytecode"}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    run = subprocess.run(command, cwd=home, env=env, capture_output=True, check=True)
    whole = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return float(run.stderr.split()[-1]), whole, json.loads(run.stdout)["results"]["satisfied_users"]


def main():
    parts = {part.__name__: part for part in (scale, speed, policy, accuracy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all but accuracy by default")
    parser.add_argument("--beside", type=Path, help="a checkout of another version, for scale to time too")
    arguments = parser.parse_args()
    parts["scale"] = partial(scale, arguments.beside and arguments.beside.resolve())
    for name in arguments.parts or list(parts)[:-1]:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
