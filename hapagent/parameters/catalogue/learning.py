"""Parameters of a Q-learner."""

from dataclasses import replace

from hapagent.parameters.parameter import Parameter, Wording
from hapagent.parameters.units import COUNT, DATA_RATE, FRACTION, RATIO, TIME

_LEARNER = (
    "learning algorithm agent optimizer optimiser adam dqn ddpg ppo reward future neural initial actor critic"
)

_LIFE = replace(
    TIME, units=TIME.units | {"years|year|yr": 365.25 * 86_400}, shown=("s", "h", "days", "years")
)

PARAMETERS = (
    Parameter(
        "learning_rate",
        "Step size of the learner",
        RATIO,
        (1e-9, 1),
        group="learning",
        aliases=("learning rate",),
        symbols=("α",),
        cues=("alpha", "lr"),
        wording=Wording(
            names="lr|learning factor|learning step size|adam step size|adam stepsize",
            beside=_LEARNER,
            others="decay final",
            topic="learning",
        ),
    ),
    Parameter(
        "discount_factor",
        "Weight of the next slot's value",
        RATIO,
        (0, 1),
        group="learning",
        aliases=("discount factor", "discount rate"),
        symbols=("γ",),
        cues=("discount", "gamma"),
        wording=Wording(
            names="discount|discount coefficient|discount ratio|discount parameter|"
            "reward decay|reward decay factor|reward attenuation factor",
            loose="gamma",
            beside=_LEARNER,
            before="discounted (?:by|with)(?: a factor(?: of)?)?",
            topic="learning|reward",
            plausible=(0.01, 1),
        ),
    ),
    Parameter(
        "episodes",
        "Number of training episodes",
        COUNT,
        (1, 1e10),
        group="learning",
        aliases=("number of episodes", "training episodes", "episodes"),
        wording=Wording(
            owners="train trained training",
            other_owners="test tested testing evaluation evaluated averaged annealed decays",
            beside="length duration",
            others="converge convergence last first warmup step",
            topic="episode",
            plausible=(2, 1e10),
            maximum="same",
        ),
    ),
    Parameter("mean_reward", "The learned policy's reward in a slot", RATIO),
    Parameter(
        "gap_closed", "Share of the way from random choice to the optimum that learning goes", FRACTION
    ),
    Parameter("throughput", "Data that the learned policy carries", DATA_RATE, (0, 1e15)),
    Parameter("delivery_ratio", "Share of the packets that arrive", FRACTION, (0, 1)),
    Parameter("delay", "Mean wait of a packet", TIME, (0, 1e9)),
    Parameter("battery_life", "Time for which the device's battery lasts", _LIFE, (0, 1e12)),
    Parameter("fairness", "Jain's index of the channels' loads", RATIO, (0, 1)),
)
