"""Reading a line in the light of the last answer."""

import re
from collections.abc import Sequence
from contextlib import suppress

from hapagent.agent.conversation.ask import REFERENCE
from hapagent.agent.conversation.topic import Topic
from hapagent.agent.questions.naming import meanings_of_ask
from hapagent.agent.questions.tokens import Text, tokenise
from hapagent.agent.questions.vocabulary import is_known
from hapagent.errors import Refusal, UsageError
from hapagent.knowledge.library import Library
from hapagent.parameters.table import Row, Table

_WHY = (
    r"(?:and |but )?(?:why|whence|explain|where (?:does|did|do|is)|how did you get|what is the source of)"
    r"(?: is| did you (?:use|take|choose))? (?:(?:that|this|the|those|these|your) )?(.+?)(?: come)?(?: from)?"
)
_BARE_WHY = (
    r"(?:and |but )?(?:why(?: is)?(?: that)?(?: so)?|how (?:so|come)|how did you get (?:that|this|it)"
    r"|explain(?: that| it)?|show (?:me )?(?:your|the) (?:working|work|steps))"
)
_USE = (
    r"(?:(?:and|now|ok|then|please),? )*(?:use|switch to|try|take|(?:what|how) about|with) "
    r"(?:the )?(.+?)(?: instead)?"
)
_DESIGN = r"(?:paper|document|design|ship|airship|hull|one|source|note)"


def continues(text: Text) -> bool:
    """Whether a question builds on the one before: "and the battery?", "how long can it fly?"."""
    opens = text.tokens[0].among("continuing") or (
        text.tokens[1:2] and text.tokens[1].stem in ("about", "if")
    )
    return bool(opens) or text.has("pointing_back")


def require_value(text: Text, table: Table) -> None:
    """Refuse "make it longer", and "and at 25?", offering that number in the units of the user's values."""
    rest = [
        token for token in text.tokens if not token.among("continuing", "joining") and token.text not in "?.,"
    ]
    rows = [row for row in table if row.origin == "user" and row.parameter.kind.unit != "1"]
    if rows and len(rest) == 1 and rest[0].quantity and not rest[0].quantity.units:
        units = [(row.parameter.label, row.parameter.format(row.value).partition(" ")[2]) for row in rows]
        offers = " or ".join(f"'{label} {rest[0].text} {unit}".strip() + "'" for label, unit in units)
        raise Refusal(f"I cannot tell what {rest[0].text} is. Say {offers}, or name another value.")
    orders = text.tokens and (
        text.tokens[0].among("rising", "falling") or text.tokens[0].text.lower() == "make"
    )
    if (
        orders
        and not text.numbers
        and (text.has("more", "less") or text.tokens[0].among("rising", "falling"))
    ):
        raise Refusal("That gives no value. Say what to set, as in 'make the hull 160 m long'.")


def asked_origin(line: str, table: Table) -> list[str] | None:
    """The values whose origin a line asks for: none for a bare "why", and None if it is no such line."""
    if re.fullmatch(_BARE_WHY, line, re.IGNORECASE):
        return []
    for row in (row for row in table if row.origin != "derived" or row.note):
        if re.fullmatch(rf"what(?: is|'s) (?:the|that|its) {row.parameter.label}(?: now)?", line, re.I):
            return [row.name]
    why = re.fullmatch(_WHY, line, re.IGNORECASE)
    if not why or len(why[1].split()) > 4:
        return None
    names = [row.name for row in table if row.parameter.format(row.value).lower() == why[1].lower()]
    is_plain = all(is_known(token.stem) for token in tokenise(why[1]).tokens if token.is_word)
    return names or (is_plain and named_parameters(why[1], [row.name for row in table])) or None


def named_parameters(words: str, names: Sequence[str]) -> list[str]:
    """Those of `names` that the words name best; failing that, those that share a word with them."""
    meanings = [each for each in meanings_of_ask(tokenise(words)) if each.target in names]
    best = [each.target for each in meanings if each.score > meanings[0].score - 0.1]
    return list(dict.fromkeys(best)) or [name for name in names if set(name.split("_")) & set(words.split())]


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
    if name != use[1] and not tokenise(name).numbers:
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


def origin_of(row: Row, table: Table) -> str:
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
