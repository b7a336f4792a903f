"""Parameters of a Q-learner."""

from hapagent.parameters.parameter import Parameter, Wording
from hapagent.parameters.units import COUNT, RATIO

_LEARNER = (
    "learning algorithm agent optimizer optimiser adam dqn ddpg ppo reward future neural initial actor critic"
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
            strangers="test tested testing evaluation evaluated averaged annealed decays",
            beside="length duration",
            others="converge convergence last first warmup step",
            topic="episode",
            plausible=(2, 1e10),
            maximum="same",
        ),
    ),
)
