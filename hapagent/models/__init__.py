"""The one model: every relation, by subject. Importing a module adds its relations."""

from hapagent.models import air, aircraft, airship, budget, coexistence, envelope, hull, link, radio  # noqa: F401
from hapagent.models.beamforming import Q3E
from hapagent.models.energy import ENERGY
from hapagent.models.learning import POWER_CONTROL, SPECTRUM
from hapagent.models.propeller import PROPELLER
from hapagent.models.relation import RELATIONS, Relation, Simulation
from hapagent.models.size import SIZE
from hapagent.models.wind import WIND_YEAR

SIMULATIONS = (Q3E, ENERGY, WIND_YEAR, SIZE, PROPELLER, POWER_CONTROL, SPECTRUM)
_ALL: tuple[Relation | Simulation, ...] = (*RELATIONS, *SIMULATIONS)

#: What can give each quantity, in the order tried.
PRODUCERS: dict[str, list[Relation | Simulation]] = {}
for _each in _ALL:
    for _name in _each.gives:
        PRODUCERS.setdefault(_name, []).append(_each)

#: Of options that share a name, the first stands for all.
OPTIONS = tuple({option.name: option for each in reversed(_ALL) for option in each.options}.values())
