"""Make an answer lead with just what its question asked, and restate the conditions as understood."""

from dataclasses import replace

from hapagent.agent.answer import Answer
from hapagent.agent.questions.accounting import Fit
from hapagent.agent.questions.changes import difference_asked
from hapagent.agent.questions.forms import FORM_OPTIONS
from hapagent.agent.questions.tokens import Text
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.given import IMPLIED
from hapagent.parameters.units import GAIN
from hapagent.studies.result_keys import format_result, split_key
from hapagent.studies.words import listed, sentence


def as_asked(answer: Answer, found: Fit, text: Text) -> Answer:
    keys = [answer.study.key(name) for name in found.form.gives]
    if len(keys) > 1 and not answer.study.asked and all(key in answer.numbers for key in keys):
        said = listed([f"{split_key(key)[0]} is {format_result(key, answer.numbers[key])}" for key in keys])
        answer = _led(
            replace(answer, asked=tuple((key, answer.numbers[key]) for key in keys)), sentence(said)
        )
    elif (
        len(answer.asked) == 1
        and keys == [answer.asked[0][0]]
        and not answer.ranked
        and "find" not in found.request.options
        and "lift" not in found.request.options
        and not answer.study.asked
        and not answer.comparison
    ):
        value = format_result(*answer.asked[0])
        if value not in answer.outcome.headline.partition(". ")[0] and value != "none":
            answer = _led(answer, sentence(f"{split_key(keys[0])[0]} is {value}"))
    if "find" in found.request.options and keys:
        answer = replace(answer, asked=tuple(each for each in answer.asked if each[0] in keys))
    if measure := difference_asked(text):
        answer = _with_difference(
            answer, measure, any(each.stem in ("than", "instead") for each in text.tokens)
        )
    headline = answer.outcome.headline
    unsaid = [
        f"{CATALOGUE[name].label} {CATALOGUE[name].format(value)}"
        for name, value in found.request.values.items()
        if isinstance(value, float)
        and answer.table.get(name) == value
        and name not in IMPLIED
        and not any(f" {CATALOGUE[name].format(value, digits)}" in headline for digits in (3, 4, 5))
    ]
    unsaid += [
        name.replace("_", " ") if value is True else f"{name.replace('_', ' ')}: {value}"
        for name, value in found.request.options.items()
        if value
        and value != "airship"
        and name not in (*FORM_OPTIONS, "compare")
        and not all(part.lower() in headline.lower() for part in str(value).split(","))
    ]
    if unsaid:
        headline = headline.replace(" for the values below", "")
        answer = replace(
            answer,
            outcome=replace(
                answer.outcome, headline=f"{headline} {sentence('this is for ' + listed(unsaid))}"
            ),
        )
    if idle := [each for each in found.idle if each]:
        cautions = tuple(
            each for each in answer.outcome.cautions if not each.startswith("The answer does not depend")
        )
        remark = f"The answer does not depend on the {listed(idle)} in the question."
        answer = replace(answer, outcome=replace(answer.outcome, cautions=(remark, *cautions)))
    return answer


def _with_difference(answer: Answer, measure: str, is_than: bool) -> Answer:
    """is_than: the case that is measured comes first, as in "more at 21 m/s than at 14"."""
    key = answer.asked[0][0] if answer.asked else ""
    pairs = [(each.before, each.after) for each in answer.comparison if each.key == key]
    pairs += (
        [(answer.asked[0][1], answer.asked[1][1])] if [each[0] for each in answer.asked] == [key, key] else []
    )
    if not pairs or not pairs[0][0] or pairs[0][1] is None:
        return answer
    (before, after), (label, kind) = pairs[0], split_key(key)
    if is_than and answer.sweep:
        before, after = after, before
    name, suffix = label.replace(" ", "_"), key.removeprefix(label.replace(" ", "_"))
    if measure == "difference" or kind.name == GAIN.name:
        asked, said = (
            (f"{name}_change{suffix}", after - before),
            format_result(f"change{suffix}", abs(after - before)),
        )
        said += " more" if after > before else " less"
    elif measure == "factor":
        asked, said = (f"{name}_ratio", after / before), f"{after / before:.4g} times as much"
    else:
        asked, said = (f"{name}_relative_change", after / before - 1), f"changed by {after / before - 1:+.1%}"
    return _led(replace(answer, asked=(asked,)), sentence(f"the {label} is {said}"))


def _led(answer: Answer, lead: str) -> Answer:
    return replace(answer, outcome=replace(answer.outcome, headline=f"{lead} {answer.outcome.headline}"))
