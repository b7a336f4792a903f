"""What the Q3E study says of an allocation."""

from collections.abc import Iterator

import numpy as np

from hapagent.engine.solve import Result
from hapagent.models.beamforming import Beamforming
from hapagent.models.beamforming.measures import Results
from hapagent.models.beamforming.methods import DEFAULT, DUALITY, GREEDY, METHODS
from hapagent.models.users import MAX_USERS
from hapagent.parameters.numbers import format_number
from hapagent.parameters.units import DATA_RATE, SPEED, watts
from hapagent.studies.budget import interval_text, platform_cautions
from hapagent.studies.outcome import Deferred, Outcome
from hapagent.studies.q3e.figures import curve_grid, curve_plots, user_grid, user_map

HOPELESS = 1e4  # times the budget, for the cheapest user alone


def present(result: Result) -> Outcome:
    assert result.model.run
    results, beams = result.model.run.results, result.model.run.detail
    grids = [user_grid(results["users"])] if results["sum_rate_bps"] >= 1 else []
    return Outcome(
        " ".join(_sentences(beams, results)),
        results,
        (curve_grid(beams.curves),) if beams.options["compare"] else tuple(grids),
        (*_cautions(beams), *(platform_cautions(result.model) if "propulsion_power" in beams.table else ())),
        Deferred(lambda: (*curve_plots(beams.curves), user_map(beams.cell.users, beams.allocation))),
    )


def _sentences(beams: Beamforming, results: Results) -> Iterator[str]:
    """The count of users comes first, then the power that it rests on, then what holds it back."""
    table, count, everyone = beams.table, results["satisfied_users"], len(beams.cell.gain)
    if beams.budget > 0:
        yield from _service(beams, results)
    else:
        short, static = watts(-beams.budget / table["pa_efficiency"]), watts(results["static_power_w"])
        yield f"No user is served: the radio's circuits need {static}, and the supply is {short} short."
    if "propulsion_power" in table:
        at = f"At {SPEED.format(table['airspeed'])} propulsion" if "airspeed" in table else "Propulsion"
        of = f" of {watts(table['platform_power'])}" if "platform_power" in table else ""
        yield f"{at} takes {watts(table['propulsion_power'])}{of}."
    fewest, most = results.get("satisfied_users_low"), results.get("satisfied_users_high")
    if fewest != most:
        yield f"Within propulsion's error, {fewest} to {most} users are satisfied."
    if count < everyone and beams.method in (*DUALITY, *GREEDY):
        yield _shortfall(beams, results["comm_power_for_all_w"])
    if beams.counting:
        return
    if "crowd_buildable_users" in results:
        yield f"With {results['crowd_satisfied_users']:,} users or fewer, it satisfies every one."
    if (published := results.get("published_satisfied_users", count)) < count:
        yield f"On this budget the paper's policy satisfies {published:,}."
    if (really := results.get("really_satisfied_users", count)) < count:
        yield f"With slant range and fading, these powers would satisfy {really:,}."


def _service(beams: Beamforming, results: Results) -> Iterator[str]:
    count, everyone = results["satisfied_users"], len(beams.cell.gain)
    how = "" if beams.method == DEFAULT else f" by {METHODS[beams.method]}"
    budget = watts(beams.budget) + interval_text(
        results.get("rf_budget_low_w"), results.get("rf_budget_high_w")
    )
    if beams.counting:
        who = f"{'at least ' * (count == MAX_USERS)}{count:,} user{'s' * (count != 1)}"
        yield f"The radio can satisfy {who}{how} on an RF budget of {budget}."
    else:
        who = f"all {everyone:,}" if count == everyone > 1 else f"{count:,} of {everyone:,}"
        yield f"An RF budget of {budget} satisfies {who} user{'s' * (everyone > 1)}{how}."
    if results["sum_rate_bps"] < 1:
        return
    yield (
        f"The radio radiates {watts(results['radiated_power_w'])}, draws {watts(results['drawn_power_w'])} "
        f"and carries {DATA_RATE.format(results['sum_rate_bps'])}, at "
        f"{format_number(results['energy_efficiency_bit_per_j'] / 1e6)} Mbit/J."
    )
    highest, spare = results.get("highest_sum_rate_bps"), results["radiated_power_w"] < 0.99 * beams.budget
    rising = np.any(beams.allocation.rate < 0.99 * beams.allocation.link.top_rate)
    if highest and highest > 1.005 * results["sum_rate_bps"]:
        yield f"That rate is the most efficient one; the highest is {DATA_RATE.format(highest)}."
    elif not highest and spare and rising and beams.method in (DEFAULT, *GREEDY) and beams.method != "qos":
        yield "That rate is the most efficient one, not the highest: --method fastest gives that."


def _shortfall(beams: Beamforming, power: float | None) -> str:
    """Why some users are not satisfied. power: what the radio would draw to satisfy them all [W]"""
    table, link = beams.table, beams.cell.policy.link
    if beyond := int(np.count_nonzero(~link.within_reach)):
        top = table["max_spectral_efficiency"]
        limit = f"{DATA_RATE.format(top * table['bandwidth'])} that {top:.3g} bit/s/Hz allows"
        who = "One user asks" if beyond == 1 else f"{beyond:,} users ask"
        return f"{who} for more than the {limit} (--max-spectral-efficiency)."
    if np.min(link.noise * link.target) > HOPELESS * max(beams.budget, 1):
        loss = -10 * np.log10(beams.cell.gain.max())
        return f"Even the best path loses {loss:.0f} dB, with the antennas' gains counted."
    if power is None:
        return "No power satisfies them all with this array."
    return f"To satisfy all, the radio would draw {watts(power)}."


def _cautions(beams: Beamforming) -> Iterator[str]:
    if beams.counting:
        yield (
            "The count is of users at random places, all satisfied at once. Two close users can end it, so "
            "it varies with the layout (--seed 0:9 averages ten). Of a larger --num-users it can pick more."
        )
    elif not beams.options["users"]:
        yield "The users are a random layout (--seed); give your own with --users."
    if beams.options["as_published"]:
        yield "As published, rates are too high: they leave out slant range, the air's losses and fading."
    else:
        thermal = "noise_figure" in beams.table and beams.table.row("noise_figure").origin == "assumed"
        yield "Rates are Shannon's limit, so a real modem gets less." + " No other cell interferes." * thermal
