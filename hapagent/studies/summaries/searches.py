"""What a search found, in a sentence."""

from collections.abc import Iterator

from hapagent.engine.search import Found
from hapagent.engine.solve import Result
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.units import YES_NO
from hapagent.studies.result_keys import format_result
from hapagent.studies.words import listed, sentence

DIGITS = 4


def search_sentence(result: Result, found: Found) -> str:
    search = found.search
    conditions = listed([str(each) for each in search.conditions] or [""])
    values = {
        name: [CATALOGUE[name].format(value, DIGITS) for value in each] for name, each in found.values.items()
    }
    if search.objective:
        aim = CATALOGUE[search.objective[0]]
        best = listed(
            [f"{CATALOGUE[name].label} {each[0]}" for name, each in values.items() if name != aim.name]
            or [""]
        )
        extreme = f"the {'least' if search.objective[1] > 0 else 'greatest'} {aim.label}"
        value = format_result(aim.key, result.numbers[aim.key], DIGITS)
        return sentence(
            f"{extreme}{conditions and f' with {conditions}'} is {value}{best and f', at {best}'}"
        )
    (name,) = search.unknowns
    unknown = CATALOGUE[name]
    if not found.spans:
        return sentence(f"{unknown.label} is {listed(values[name], 'or')} for {conditions}")

    def span(low: float, high: float) -> str:
        start, end = (unknown.format(value, DIGITS) for value in (low, high))
        if low not in found.values[name]:
            return f"up to {end}"
        if high not in found.values[name]:
            return f"of {start} or more"
        return f"of {start}" if low == high else f"from {start} to {end}"

    verb = "is" if CATALOGUE[search.conditions[0].name].kind is YES_NO else "gives"
    return sentence(
        f"{unknown.label} {listed([span(*each) for each in found.spans], 'or')} {verb} {conditions}"
    )


def search_cautions(found: Found) -> Iterator[str]:
    for name, (first, *others) in found.values.items():
        unknown = CATALOGUE[name]
        if others:
            yield f"The rest of this answer is at {unknown.label} {unknown.format(first, DIGITS)}."
        if name in found.at_edge:
            yield f"The best {unknown.label} is at the end of the range that you gave or the model covers."
