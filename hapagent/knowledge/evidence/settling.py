"""From all the readings of a parameter to the probability of each value.

The readings compete with each other and with "not stated", whose score is 0: a conditional logit.
"""

import math
from dataclasses import dataclass

from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.readings import Reading

SAME_VALUE = 0.01  # a figure that is repeated may be rounded
CERTAIN = 0.8  # the probability that settles a value
MOST_READINGS = 100


@dataclass(frozen=True)
class Scored:
    """score: its log odds against "not stated", which is the sum of its features' weights"""

    reading: Reading
    score: float
    features: tuple[str, ...]


@dataclass
class Value:
    """One value of a parameter.

    best: its likeliest reading
    definite: the part of its probability that comes from readings which are no limit and no list
    """

    best: Scored
    probability: float = 0
    definite: float = 0


def is_definite(reading: Reading) -> bool:
    """Whether it is one value, rather than a limit or one of several."""
    doubt = reading.statement.doubt
    stands_in = doubt == "cap" and WORDINGS[reading.name].maximum == "stand-in"
    stands_in = stands_in or (doubt == "change" and reading.tie == "context")  # "cycled to 80%"
    return (stands_in or not doubt) and "minimum" not in reading.naming.words


def rank(readings: list[Scored]) -> list[Value]:
    """The different values among one parameter's readings, the likeliest first."""
    total = 1 + sum(math.exp(scored.score) for scored in readings)
    values: list[Value] = []
    likeliest = sorted(readings, key=lambda scored: -scored.score)[:MOST_READINGS]
    for scored in sorted(likeliest, key=lambda scored: not is_definite(scored.reading)):
        number = scored.reading.value
        same = (each for each in values if math.isclose(each.best.reading.value, number, rel_tol=SAME_VALUE))
        if not (value := next(same, None)):
            values.append(value := Value(scored))
        value.probability += math.exp(scored.score) / total
        value.definite += math.exp(scored.score) / total * is_definite(scored.reading)
    return sorted(values, key=lambda value: -value.probability)
