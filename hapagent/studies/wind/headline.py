"""What the wind study says first. Only wind statistics give a share of the time."""

import math

import numpy as np

from hapagent.models.energy.platform import structure_is_guessed
from hapagent.models.energy.service import has_radio
from hapagent.models.wind.year import Year, by_month
from hapagent.parameters.dates import MONTHS
from hapagent.parameters.table import Table
from hapagent.parameters.units import MASS, SPEED
from hapagent.studies.energy.report import cannot_float
from hapagent.studies.words import altitude_text, craft, latitude_text, listed


def headline(table: Table, floating: list[Year], best: Year) -> str:
    where = f"at {latitude_text(table)}"
    lead = f"At {latitude_text(table)}" if best.month is None else f"In {MONTHS[best.month]} {where}"
    if "airspeed" in table:
        text = f"{lead} the {craft(table)} {_steady(table, best)}. How often that wind blows is not known."
    else:
        text = f"{lead} the {craft(table)} {_share(floating, best)}.{_through_the_year(best)}"
    if best.hours and has_radio(table):
        served = best.overall(by_month(best.hours, best.hours["satisfied_users"]))
        text += f" On average {served:,.1f} of {table['num_users']:,.0f} users get their rate."
    return text


def sinks(table: Table, year: Year) -> str:
    platform = year.platform
    text = f"The {craft(table)} cannot stay up at {altitude_text(year.altitude)}. {cannot_float(platform)}"
    heaviest = (
        platform.structure_mass
        + platform.lift
        - float(platform.mass(platform.area or 0, platform.battery or 0))
    )
    if structure_is_guessed(table) and heaviest > 0:
        most, estimate = map(MASS.format, (heaviest, platform.structure_mass))
        text += f" Its structure may weigh {most}, and is estimated at {estimate}."
    return text


def percent(share: float) -> str:
    """Never rounds a share up to all of the time, or down to none."""
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _steady(table: Table, best: Year) -> str:
    task = f"a steady {SPEED.format(table['airspeed'])} at {altitude_text(best.altitude)}"
    held = best.shares == 1
    if best.month is not None:
        return f"{'holds' if held[best.month] else 'cannot hold'} {task} day and night all month"
    if held.all() or not held.any():
        return f"holds {task} day and night throughout {'every' if held.all() else 'no'} month"
    failing = listed([name for name, holds in zip(MONTHS, held, strict=True) if not holds])
    return f"holds {task} day and night, except on some or all days of {failing}"


def _share(floating: list[Year], best: Year) -> str:
    share = best.overall(best.shares)
    period = "record" if best.hours else "year" if best.weights.all() else "months given"
    about = "about " if best.bounds and percent(share)[0].isdigit() else ""
    text = (
        f"holds station {about}{percent(share)} of the "
        f"{period if best.month is None else 'time'} at {altitude_text(best.altitude)}"
    )
    if len(floating) == 1:
        return text
    others = [year for year in floating if year.altitude != best.altitude]
    ties = [altitude_text(y.altitude) for y in others if math.isclose(y.overall(y.shares), share)]
    if len(ties) == len(others):
        return f"{text} and at every other altitude tried"
    return f"{text}, the best altitude" + (f" (tied with {listed(ties)})" if ties else "")


def _through_the_year(best: Year) -> str:
    flown = np.flatnonzero(best.weights)
    worst, top = (flown[pick(best.shares[flown])] for pick in (np.argmin, np.argmax))
    low, high = percent(best.shares[worst]), percent(best.shares[top])
    if low == high:
        return ""
    return f" There, the share runs from {low} in {MONTHS[worst]} to {high} in {MONTHS[top]}."
