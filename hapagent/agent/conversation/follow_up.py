"""Reading a line in the light of the last answer."""

import re
from collections.abc import Sequence
from contextlib import suppress

from hapagent.agent.conversation.ask import REFERENCE
from hapagent.agent.conversation.topic import Topic
from hapagent.agent.questions.phrases import phrases_in
from hapagent.agent.questions.planning import (
    MAX_STRANGE_WORDS,
    is_literature,
    plan_question,
    strange_words,
    studies_for,
)
from hapagent.agent.questions.quantities import find_quantities
from hapagent.agent.questions.subject import RESULT
from hapagent.agent.questions.wording import normalise
from hapagent.engine.request import Request
from hapagent.errors import Refusal, UsageError
from hapagent.knowledge.library import Library
from hapagent.parameters.numbers import NUMBER
from hapagent.parameters.table import Row, Table
from hapagent.studies.study import Study

_OPENERS = (
    r"^\W*(?:(?:and|but|now|then|ok|okay|so|also|please|again|(?:what|how) about|what if|suppose|assume|make|"
    r"set|change|try|use|with|at|if|for)\b\W*)+"
)
_CHANGE = r"\W*(?:make|set|change|try|use|increase|raise|decrease|reduce|lower)\b"
_REFERS_BACK = r"\b(?:it|its|that|this|same|instead|again|then)\b"
_WHY = (
    r"(?:and |but )?(?:why|whence|explain|where (?:does|did|do|is)|how did you get|what is the source of)"
    r"(?: is| did you (?:use|take|choose))? (?:(?:that|this|the|those|these|your) )?(.+?)(?: come)?(?: from)?"
)
_USE = (
    r"(?:(?:and|now|ok|then|please),? )*(?:use|switch to|try|take|(?:what|how) about|with) "
    r"(?:the )?(.+?)(?: instead)?"
)
_DESIGN = r"(?:paper|document|design|ship|airship|hull|one|source|note)"


def continues(line: str) -> bool:
    """Whether a question builds on the one before: "and the battery?", "how long can it fly?"."""
    return bool(
        re.search(
            rf"^\W*(?:and|but|now|then|so|also|(?:what|how) about|what if)\b|{_REFERS_BACK}", line, re.I
        )
    )


def without_verb(line: str) -> str:
    """A follow-up without its "set" or "raise", which is no word left unread."""
    return re.sub(f"^{_CHANGE}", "", line, flags=re.IGNORECASE)


def plan_follow_up(line: str, study: Study) -> Request | None:
    """What a line changes in the last study. None if it asks for a study itself, or about the literature."""
    said = re.sub(_OPENERS, "", line, flags=re.IGNORECASE)
    if is_literature(said) or not said.strip():
        return None
    strange = strange_words(re.sub(_REFERS_BACK, "", said, flags=re.IGNORECASE), study)
    asked = studies_for(line)
    if asked and (strange if asked[0] is not study else _is_whole_question(line, study)):
        return None
    if len(strange) > MAX_STRANGE_WORDS and not any(q.units for q in find_quantities(normalise(line))):
        return None
    request = plan_question(line, study)
    if request and (request.values or request.options.keys() - {RESULT} or request.rank):
        return request
    if re.match(_CHANGE, line, re.IGNORECASE):
        raise Refusal("That gives no value. Say what to set, as in 'make the hull 160 m long'.")
    return request if request and request.options and not strange else None


def require_unit(line: str, table: Table) -> None:
    """Refuse "and at 25?", offering that number in the units of the values that the user has set."""
    said = re.sub(_OPENERS, "", line, flags=re.IGNORECASE)
    rows = [row for row in table if row.origin == "user" and row.parameter.kind.unit != "1"]
    if rows and re.fullmatch(NUMBER, said):
        units = [(row.parameter.label, row.parameter.format(row.value).partition(" ")[2]) for row in rows]
        offers = " or ".join(f"'{label} {said} {unit}".strip() + "'" for label, unit in units)
        raise Refusal(f"I cannot tell what {said} is. Say {offers}, or name another value.")


def explain(line: str, table: Table, study: Study) -> str | None:
    """Where the values that a "why" asks about come from. None if the line is no such question."""
    if line.lower() in ("why", "why that", "how so", "how come"):
        labels = [row.parameter.label for row in table]
        return (
            f"Ask about one value, as in 'why that {labels[-1]}?'. The answer rests on: {', '.join(labels)}."
        )
    for row in table:
        if re.fullmatch(
            rf"what(?: is|'s) (?:the|that|its) {row.parameter.label}(?: now)?", line, re.IGNORECASE
        ):
            return _origin(row, table)
    why = re.fullmatch(_WHY, line, re.IGNORECASE)
    if not why or strange_words(why[1], study) or len(why[1].split()) > 4:
        return None
    names = named_parameters(why[1], [row.name for row in table])
    names = names or [row.name for row in table if row.parameter.format(row.value).lower() == why[1].lower()]
    return "\n".join(_origin(table.row(name), table) for name in names) or None


def named_parameters(words: str, names: Sequence[str]) -> list[str]:
    """Those of `names` that the words name most fully; failing that, those that share a word with them."""
    matches = [
        (p.name, re.search(pattern, words, re.I)) for p, pattern, _ in phrases_in(words) if p.name in names
    ]
    lengths = [(len(match[0]), name) for name, match in matches if match]
    if lengths:
        return [name for name in names if (max(lengths)[0], name) in lengths]
    return [name for name in names if set(name.split("_")) & set(words.lower().split())]


def chosen_source(line: str, topic: Topic) -> str | None:
    """The document that a line such as "use the other paper" turns to, if it is such a line."""
    use = re.fullmatch(_USE, line, re.IGNORECASE)
    if not use:
        return None
    if re.fullmatch(rf"(?:built-in |reference |default )+{_DESIGN}|reference", use[1], re.IGNORECASE):
        return REFERENCE
    if re.fullmatch(rf"(?:other|another|next|second|a different) {_DESIGN}", use[1], re.IGNORECASE):
        return _other_document(topic)
    name = re.sub(rf"(?:'s)? {_DESIGN}$", "", use[1], flags=re.IGNORECASE)
    if re.search(r"\.(?:pdf|md|txt|tex|html?|docx)$", name, re.IGNORECASE):
        return Library().find(name).name
    if name != use[1] and not find_quantities(normalise(name)):
        return Library().find(name).name
    with suppress(UsageError):  # a mere part of a name may be a word of its own, as in "use hydrogen"
        if line.lower().startswith(("use", "switch")) and not name[0].isdigit():
            found = Library().find(name)
            return found.name if found.path.stem.casefold() == name.casefold() else None
    return None


def _other_document(topic: Topic) -> str:
    rest = topic.others or [record.name for record in Library().documents() if record.name != topic.document]
    if topic.others or len(rest) == 1:
        return rest[0]
    raise Refusal(
        "No other document in the library gives this study a design. Name one, as in 'use paper.pdf'."
    )


def _is_whole_question(line: str, study: Study) -> bool:
    """It names the study outright, and nothing in it points back."""
    names_study = any(re.search(cue, line, re.IGNORECASE) for cue, weight in study.cues.items() if weight > 1)
    return names_study and not continues(line) and not re.match(_CHANGE, line, re.I)


def _origin(row: Row, table: Table) -> str:
    parameter = row.parameter
    lead = f"The {parameter.label} is {parameter.format(row.value)}"
    if row.source:
        aside = ", ".join(filter(None, [row.note, "approved by you" if row.approved else ""]))
        return f'{lead}: {row.source} says "{" ".join(row.source.quote.split())}"{aside and f" ({aside})"}.'
    basis = ", ".join(
        f"{table.row(n).parameter.label} {table.row(n).parameter.format(table[n])}"
        for n in parameter.depends_on
        if n in table
    )
    why = {
        "user": "you set it",
        "derived": f"it is derived from {basis or 'the other values'}",
        "reference": "no document or question gave one, so it is the reference design's",
    }.get(row.origin, "no source states it, so it is assumed")
    change = "" if row.origin == "user" else f" To change it, say '{parameter.label}' and your value."
    return f"{lead}: {why}{row.note and f' ({row.note})'}.{change}"
