"""Power control: an IoT device's transmit power by Q-learning, against baselines and the exact optimum."""

from collections.abc import Iterator

from hapagent.errors import require_extra
from hapagent.parameters.table import Table
from hapagent.studies.asked import with_results
from hapagent.studies.learning import POLICY_WORDS, PUBLISHED_CUE, SEED, experiment_envelope
from hapagent.studies.outcome import Outcome
from hapagent.studies.power_control.device import (
    PARAMETERS,
    device_envelope,
    with_device,
)
from hapagent.studies.power_control.link import DEFAULT_ENVIRONMENT
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.check import Check, require
from hapagent.validators.gate import Admitted

DQN_STEPS = (200, 10_000_000)
DEFAULT_DQN_STEPS = 15_000


def envelope(table: Table, options: Options) -> Iterator[Check]:
    yield from device_envelope(table, options)
    yield from experiment_envelope(table)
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


def run(admitted: Admitted, options: Options) -> Outcome:
    from hapagent.studies.power_control.export import export_policy
    from hapagent.studies.power_control.report import report
    from hapagent.studies.power_control.trial import run_trial

    dqn_steps = options["dqn_steps"] or DEFAULT_DQN_STEPS * options["dqn"]
    if dqn_steps:
        require_extra("stable_baselines3", "neural", "DQN")
    trial = run_trial(admitted.table, options, dqn_steps)
    outcome = report(trial, options)
    if options["export"]:
        export_policy(outcome.results["learned_policy"], options["export"])
    return outcome


_STUDY = Study(
    name="power-control",
    summary="An IoT sensor's transmit power by Q-learning, against baselines and the exact optimum.",
    parameters=PARAMETERS,
    complete=with_device,
    envelope=envelope,
    run=run,
    main_result="mean_reward",
    options=(
        Option(
            "as_published",
            "The paper's eqs. 1-19 and Table 2, in place of the physical model.",
            cue=PUBLISHED_CUE,
        ),
        Option(
            "environment",
            f"The ground about the device, for TR 38.811's fading. [default: {DEFAULT_ENVIRONMENT}]",
            "text",
            choices=("rural", "suburban", "urban", "dense-urban"),
            cue=r"\b(rural|suburban|dense[ -]urban|urban)\b",
        ),
        Option(
            "dqn",
            "Add a deep Q-network; takes minutes, and the 'neural' extra.",
            cue=r"\bdqn\b|\bdeep q[\w-]*(?: network| learning)?",
        ),
        Option(
            "dqn_steps",
            f"Slots that each DQN trains for; implies --dqn. [default: {DEFAULT_DQN_STEPS}]",
            "integer",
        ),
        Option("export", "Write the learned policy: JSON, or a C header if the name ends in .h.", "output"),
        SEED,
    ),
    examples=(
        "hapagent solve power-control --altitude 20km --elevation-angle 45 --environment urban",
        "hapagent solve power-control --device-battery 40mJ --harvest-power 10uW --export policy.h",
        "hapagent solve power-control --as-published",
    ),
    equations=(
        "SNR = P G_d G_p h / (L_fs L_other N),  L_fs = (4π d f / c)²",
        "S = 1 if SNR ≥ γ_th;  E = (P/η_PA + P_c) t_air",
        "Q' = min(Q_max, max(0, Q − S) + A),  B' = min(B_max, max(0, B − E + harvest − sleep))",
        "r = β1 (delivered − price E/E_max) − β2 Q − β3 drop",
        "As published: SNR = P h / N_0,  h ~ U(0, 1),  E = η P,  r's first term is β1 log2(1 + SNR)/(P + ε)",
        "q(s, a) ← q(s, a) + α [r + γ max q(s', ·) − q(s, a)],  s = (battery level, queue length)",
    ),
    cues={
        r"\bpower[ -]control|\b(transmit|transmission|tx)[ -]power (polic|strateg|level)|\bpower polic": 3,
        r"(?<!payload )\bsensors?\b(?! (payload|suite|package))": 2,
        r"\biot\b|\binternet of things|\blyapunov|\bdrift.plus.penalty|\bmax.snr": 3,
        r"\bdevices?\b|\buplink|\bbattery life|\bharvest|\bpackets?\b|\bdqn\b|\bfixed.power": 1,
        POLICY_WORDS: 0,
        r"\b(battery.powered|nodes?|save|energy|efficien\w+|connected|delay|throughput)\b": 0,
        r"\bq.?learning|\breinforcement learning|\brl\b": 1,
        r"\bbeats?\b(?=.*\b(power|optim))|\bround.robin(?=.*\bpower)": 1,
        r"\b(close|near) to (the )?(exact )?optim(um|al)": 1,
    },
    unnamed=(
        "altitude",
        "elevation_angle",
        "carrier_frequency",
        "transmit_power",
        "device_battery",
        "packet_size",
    ),
    named_groups=("learning", "iot"),
)
STUDY = with_results(
    _STUDY,
    {
        "mean_reward": r"reward|(?:transmit|transmission|tx) power",
        "throughput_bps": r"throughput",
        "delivery_ratio": r"delivery (?:ratio|rate)",
        "delay_s": r"delay|latency",
        "battery_life_s": r"battery life\w*",
    },
)
