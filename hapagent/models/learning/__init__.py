"""The two Q-learning experiments. Their trials load numba, and so are imported only to run."""

from collections.abc import Iterator

from hapagent.errors import require_extra
from hapagent.models.learning.band import (
    BAND_PARAMETERS,
    PUBLISHED_SCHEDULE,
    band_defaults,
    build_band,
    check_band,
)
from hapagent.models.learning.device import check_device, device_defaults, device_inputs
from hapagent.models.learning.experiment import SEED, check_experiment
from hapagent.models.propagation import BUILDING, ENVIRONMENT, INDOORS
from hapagent.models.relation import Model, Run, Simulation
from hapagent.parameters.options import Option
from hapagent.validators.check import Check, require
from hapagent.validators.ranges import HAP_ALTITUDE

DQN_STEPS = (200, 10_000_000)
DEFAULT_DQN_STEPS = 15_000


def _check_device(model: Model) -> Iterator[Check]:
    table, options = model.table, model.options
    yield from check_device(table, options)
    yield from check_experiment(table)
    if output := options["export"]:
        yield require(
            "export has a format",
            output.path.suffix.lower() in (".json", ".h"),
            f"--export {output} must end in .json or .h.",
        )
    if options["dqn_steps"] is not None:
        yield require(
            "DQN training is within its limit",
            DQN_STEPS[0] <= options["dqn_steps"] <= DQN_STEPS[1],
            f"--dqn-steps is from {DQN_STEPS[0]} to {DQN_STEPS[1]:,}.",
        )


def _run_device(model: Model) -> Run:
    from hapagent.models.learning.device_results import device_run
    from hapagent.models.learning.device_trial import run_trial

    dqn_steps = model.options["dqn_steps"] or DEFAULT_DQN_STEPS * model.options["dqn"]
    if dqn_steps:
        require_extra("stable_baselines3", "neural", "DQN")
    return device_run(run_trial(model.table, model.options, dqn_steps), model.options)


def _run_band(model: Model) -> Run:
    from hapagent.models.learning.band_trial import band_run, run_trial

    table, options = model.table, model.options
    return band_run(run_trial(build_band(table, options), table, PUBLISHED_SCHEDULE, options))


POWER_CONTROL = Simulation(
    name="power_control",
    gives=(
        "mean_reward",
        "gap_closed",
        "throughput",
        "delivery_ratio",
        "delay",
        "battery_life",
        "drawn_power",
    ),
    when=lambda table, options: False,
    inputs=device_inputs,
    run=_run_device,
    defaults=device_defaults,
    check=_check_device,
    limits=HAP_ALTITUDE,
    options=(
        Option(
            "as_published",
            "The paper's eqs. 1-19 and Table 2, in place of the physical model.",
        ),
        ENVIRONMENT,
        INDOORS,
        BUILDING,
        Option(
            "dqn",
            "Add a deep Q-network; takes minutes, and the 'neural' extra.",
        ),
        Option(
            "dqn_steps",
            f"Slots that each DQN trains for; implies --dqn. [default: {DEFAULT_DQN_STEPS}]",
            "integer",
        ),
        Option("export", "Write the learned policy: JSON, or a C header if the name ends in .h.", "output"),
        SEED,
    ),
    equations=(
        "SNR = P G_d G_p h / (L_fs L_air L_entry L_other N)",
        "S = 1 if SNR ≥ γ_th;  E = (P/η_PA + P_c) t_air",
        "Q' = min(Q_max, max(0, Q − S) + A),  B' = min(B_max, max(0, B − E + harvest − sleep))",
        "r = β1 (delivered − price E/E_max) − β2 Q − β3 drop",
        "As published: SNR = P h / N_0,  h ~ U(0, 1),  E = η P,  r's first term is β1 log2(1 + SNR)/(P + ε)",
        "q(s, a) ← q(s, a) + α [r + γ max q(s', ·) − q(s, a)],  s = (battery level, queue length)",
    ),
)
SPECTRUM = Simulation(
    name="spectrum",
    gives=("mean_reward", "throughput", "fairness"),
    when=lambda table, options: False,
    inputs=lambda table, options: BAND_PARAMETERS,
    run=_run_band,
    defaults=band_defaults,
    check=check_band,
    options=(
        Option(
            "as_published",
            "Learn from the paper's state and discount, which see no single channel.",
        ),
        SEED,
    ),
    equations=(
        "D_i = µ_i (1 + 0.5 sin(2π t/T)) + N(0, σ_i²),  i ∈ {TN, NTN}",
        "throughput = Σ_i min(D_i, W (1 − L_i) log2(1 + SNR_i / (1 + INR L_other))) on the chosen channel",
        "L_i ← min(1, L_i + D_i / (W log2(1 + SNR_i))) on the chosen channel; then L ← L exp(−drain) on all",
        "R = throughput − 0.3 |mean L_TN − mean L_NTN| − 0.2 I + 10 F",
        "I = mean |L_TN − L_NTN|,  F = Jain's index",
        "q(s, a) ← q(s, a) + α [R + γ max q(s', ·) − q(s, a)]",
    ),
)
