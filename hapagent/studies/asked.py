"""The result that the user asks for, where it is not the study's main one."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from hapagent.errors import Refusal
from hapagent.parameters.units import SPEED
from hapagent.studies.outcome import Outcome
from hapagent.studies.result_keys import format_result, split_key
from hapagent.studies.study import Option, Options, Study
from hapagent.validators.gate import Admitted

RESULT = "result"
#: Words that ask for the speed that a ship can hold.
HOW_FAST = (
    r"how fast|fastest|how (?:much|strong an?) (?:head)?wind"
    r"|(?:top|max(?:imum)?|highest|strongest|what|which) (?:(?:head)?winds?(?: speed)?|(?:air)?speed)"
    r"|what(?:'?s| is) the (?:cruise |flight )?(?:air)?speed"
)


def with_results(study: Study, results: Mapping[str, str], needs: str = "an operating point") -> Study:
    """Let questions and --result ask for these results.

    results: the words that ask for each, by its key. needs: what a run that lacks one was not given.
    """

    def run(admitted: Admitted, options: Options) -> Outcome:
        outcome, key = study.run(admitted, options), asked_key(asking, options)
        if key is None:
            return outcome
        lead = _along_curve(outcome, key) or _at_point(outcome, key)
        if lead is None:
            raise Refusal(f"To give the {split_key(key)[0]}, the {study.name} study needs {needs}.")
        return replace(outcome, headline=lead + outcome.headline)

    about = f"The result to lead with, sweep or rank. [default: {result_name(study.main_result)}]"
    option = Option(RESULT, about, "text", choices=tuple(map(result_name, results)))
    asking = replace(study, results=results, options=(*study.options, option), run=run)
    return asking


def result_name(key: str) -> str:
    """A result as --result takes it: `drag_n` is "drag"."""
    return split_key(key)[0].replace(" ", "-")


def asked_key(study: Study, options: Options) -> str | None:
    name = re.sub("[ _]", "-", str(options.get(RESULT)).lower())
    return next((key for key in study.results if result_name(key) == name), None)


def input_name(name: str) -> str:
    """The parameter that sets what a result finds: "required-array-area" finds `array_area`."""
    found = re.sub("^(required|best|max)-", "", name).replace("-", "_")
    return {"top_wind": "airspeed"}.get(found, found)


def _along_curve(outcome: Outcome, key: str) -> str | None:
    points = [point for point in outcome.results.get("curve", ()) if math.isfinite(point.get(key, math.nan))]
    if not points or key == "airspeed_m_s":
        return None
    points.sort(key=lambda point: point[key])
    low, high = (
        f"{format_result(key, point[key])} at {SPEED.format(point['airspeed_m_s'])}"
        for point in (points[0], points[-1])
    )
    return f"{split_key(key)[0].capitalize()} runs from {low} to {high}. "


def _at_point(outcome: Outcome, key: str) -> str | None:
    """A first sentence with the result. It is empty where the headline has it, or says why there is none."""
    if key not in outcome.results:
        return None
    label, value = split_key(key)[0].capitalize(), outcome.results[key]
    if value is None or math.isnan(value):
        return ""
    text = format_result(key, value)
    return "" if re.search(rf"[ (]{re.escape(text)}(?![\w/])", outcome.headline) else f"{label} is {text}. "
