"""Your own channel or precoder in the Q3E study, on inputs that pass the gate."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hapagent.agent.environments import admitted_model
from hapagent.errors import Refusal, UsageError
from hapagent.models.beamforming import check_inputs, rf_budget
from hapagent.models.beamforming.measures import totals, user_rows
from hapagent.models.beamforming.methods import OWN_BEAMS, allocations, cell_of, chosen_method
from hapagent.models.users import load_users
from hapagent.solvers.beamforming.downlink import channel_gram, silence, steering_vectors
from hapagent.solvers.beamforming.fading import STEADY
from hapagent.solvers.beamforming.policy import Policy
from hapagent.solvers.beamforming.positive import Matrix
from hapagent.solvers.beamforming.precoders import precoded

Precoder = Callable[[Matrix, float, float], ArrayLike]
#: What a user's row holds that rests on the study's own array and layout.
_PLACED = ("x_m", "y_m", "elevation_deg", "eirp_w")


def beamform(
    channel: ArrayLike | None = None, precoder: Precoder | None = None, **inputs: Any
) -> dict[str, Any]:
    """The totals and `users` of `hapagent.solve("q3e", **inputs)`, with your channel, precoder or both.

    channel: H in y = H x + n, of shape (users, antennas), with every gain and loss in it. It does not fade.
    precoder: takes H, the noise power [W] and the RF budget [W]. It returns W in x = W s, of shape
        (antennas, users), whose squares sum to the radiated power [W]. Without one, `method` is used.
    """
    if inputs.get("crowd") or inputs.get("compare"):
        raise UsageError("beamform makes one allocation, so it takes neither crowd nor compare.")
    if precoder and inputs.get("method"):
        raise UsageError("Give a precoder or a method, not both.")
    if channel is not None:
        channel = _matrix(channel, "channel", "(users, antennas)")
        inputs = {"num_users": len(channel), "num_antennas": channel.shape[1]} | inputs
    model = admitted_model("q3e", inputs, check=check_inputs)
    table, options = model.table, model.options
    cell, noise, budget = cell_of(model, load_users(table, options)), table["noise_power"], rf_budget(table)
    policy, gain = cell.policy, cell.gain
    if channel is None:
        steering = steering_vectors(cell.directions, cell.shape, table["element_spacing"])
    else:
        _check_shape(channel, "channel", (len(gain), int(table["num_antennas"])))
        if not (abs(channel).max(axis=1) > 1e-20).all():
            raise Refusal("A row of the channel is zero, so no beam reaches that user. Leave the row out.")
        gram, gain = channel_gram(channel)
        policy = Policy(replace(policy.link, gram=gram, noise=noise / gain, fading=STEADY))
        steering = channel.conj().T / np.sqrt(gain)

    if budget <= 0:
        allocation = silence(policy.link)
    elif precoder:
        beams = _matrix(
            precoder((steering * np.sqrt(gain)).conj().T, noise, budget), "precoder", "(antennas, users)"
        )
        _check_shape(beams, "precoder", steering.shape)
        allocation = precoded(policy.link, steering, beams)
        if (radiated := allocation.power.sum()) > budget * (1 + 1e-6):
            raise Refusal(
                f"The precoder radiates {radiated:.6g} W, over the budget of {budget:.6g} W. Scale it down."
            )
    else:
        method = chosen_method(options)
        if method not in OWN_BEAMS and not policy.published:
            raise Refusal(
                f"Method {method} needs zero forcing, which cannot separate these users. Use another."
            )
        (allocation,) = allocations(method, policy, [budget], table.get("baseline_weight"), options["seed"])
    rows = user_rows(cell, allocation)
    rows = [
        {key: value for key, value in row.items() if channel is None or key not in _PLACED} for row in rows
    ]
    return totals(table, allocation, budget) | {"rf_budget_w": budget, "users": rows}


def _matrix(values: ArrayLike, name: str, shape: str) -> Matrix:
    matrix = np.asarray(values)
    if (
        matrix.ndim != 2
        or not matrix.size
        or matrix.dtype.kind not in "iufc"
        or not np.isfinite(matrix).all()
    ):
        raise UsageError(f"The {name} must be finite numbers in an array of shape {shape}.")
    return matrix.astype(complex)


def _check_shape(matrix: Matrix, name: str, shape: tuple[int, ...]) -> None:
    if matrix.shape != shape:
        raise UsageError(f"The {name} has shape {matrix.shape}, but these users and antennas need {shape}.")
