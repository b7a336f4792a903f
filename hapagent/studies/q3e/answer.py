"""What the Q3E study says of an allocation."""

from collections.abc import Iterator

from hapagent.engine.solve import Result
from hapagent.models.beamforming import MOST_PER_ELEMENT, Beamforming
from hapagent.models.beamforming.measures import Results
from hapagent.models.beamforming.methods import DEFAULT, GREEDY, METHODS
from hapagent.parameters.numbers import format_number
from hapagent.parameters.units import DATA_RATE, SPEED, watts
from hapagent.studies.budget import interval_text, platform_cautions
from hapagent.studies.outcome import Deferred, Outcome
from hapagent.studies.q3e.figures import SHOWN_USERS, curve_grid, curve_plots, user_grid, user_map


def present(result: Result) -> Outcome:
    assert result.model.run
    results, beams = result.model.run.results, result.model.run.detail
    grids = [user_grid(results["users"])] if beams.budget > 0 else []
    return Outcome(
        " ".join(_sentences(beams, results)),
        results,
        (curve_grid(beams.curves),) if beams.options["compare"] else tuple(grids),
        (*_cautions(beams), *(platform_cautions(result.model) if "propulsion_power" in beams.table else ())),
        Deferred(lambda: (*curve_plots(beams.curves), user_map(beams.users, beams.allocation))),
    )


def _sentences(beams: Beamforming, results: Results) -> Iterator[str]:
    """The crowd leads, unless the user has a number of users in mind."""
    crowd = [_capacity(results)] if "crowd_users" in results else []
    own = list(_about_users(beams, results))
    yield from (*own, *crowd) if beams.table.from_user("num_users") else (*crowd, *own)


def _capacity(results: Results) -> str:
    count, buildable = results["crowd_satisfied_users"], results["crowd_buildable_users"]
    crowd = f"of a crowd of {results['crowd_users']:,}"
    if buildable < count:
        return (
            f"The radio can satisfy {buildable:,} users {crowd} at {watts(MOST_PER_ELEMENT)} an antenna "
            f"element, or {count:,} if it could radiate its whole budget."
        )
    if count == results["crowd_users"]:
        return f"The radio can satisfy at least {count:,} users; try more with --num-users."
    return f"The radio can satisfy {count:,} users {crowd}."


def _about_users(beams: Beamforming, results: Results) -> Iterator[str]:
    if "propulsion_power" in beams.table:
        at = (
            f"At {SPEED.format(beams.table['airspeed'])} propulsion"
            if "airspeed" in beams.table
            else "Propulsion"
        )
        of = f" of {watts(beams.table['platform_power'])}" if "platform_power" in beams.table else ""
        yield f"{at} takes {watts(beams.table['propulsion_power'])}{of}."
    if beams.budget > 0:
        yield _verdict(beams, results)
    else:
        short = watts(-beams.budget / beams.table["pa_efficiency"])
        static = watts(results["static_power_w"])
        yield f"No user is served: the radio's circuits take {static}, and it is {short} short of that."
    fewest, most = results.get("satisfied_users_low"), results.get("satisfied_users_high")
    if fewest != most:
        yield f"Within propulsion's error, {fewest} to {most} users are satisfied."
    count = results["satisfied_users"]
    if count < len(beams.users.rates) and beams.method in (DEFAULT, *GREEDY):
        yield _what_all_would_take(results["comm_power_for_all_w"])
    if (published := results.get("published_satisfied_users", count)) < count:
        yield f"On this budget the paper's policy satisfies {published}."
    if (really := results.get("really_satisfied_users", count)) < count:
        yield f"With slant range and fading, these powers would satisfy {really}."


def _verdict(beams: Beamforming, results: Results) -> str:
    count, everyone = results["satisfied_users"], len(beams.users.rates)
    who = f"all {everyone:,}" if count == everyone > 1 else f"{count:,} of {everyone:,}"
    who += " users" if everyone > 1 else " user"
    who += " below" * ("crowd_users" in results)
    how = "" if beams.method == DEFAULT else f" by {METHODS[beams.method]}"
    interval = interval_text(results.get("rf_budget_low_w"), results.get("rf_budget_high_w"))
    efficiency = format_number(results["energy_efficiency_bit_per_j"] / 1e6)
    return (
        f"An RF budget of {watts(beams.budget)}{interval} satisfies {who}{how}, "
        f"carrying {DATA_RATE.format(results['sum_rate_bps'])} at {efficiency} Mbit/J with the radio "
        f"drawing {watts(results['drawn_power_w'])}."
    )


def _cautions(beams: Beamforming) -> Iterator[str]:
    everyone = len(beams.users.rates)
    if everyone > SHOWN_USERS and beams.budget > 0 and not beams.options["compare"]:
        yield f"The first {SHOWN_USERS} of {everyone:,} users are shown; --json gives all."
    if not beams.options["users"]:
        yield "The users are a random layout (--seed); give your own with --users."
    if beams.options["as_published"]:
        yield "As published, rates are too high: they leave out slant range and the cost of fading."
    if "noise_figure" in beams.table and beams.table.row("noise_figure").origin == "assumed":
        yield "Noise is assumed to be thermal, with no interference from other cells and no shadowing."


def _what_all_would_take(power: float | None) -> str:
    if power is None:
        return "No power satisfies them all with this array."
    return f"To satisfy all, it would draw {watts(power)}."
