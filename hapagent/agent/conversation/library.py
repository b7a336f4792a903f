"""Questions about the library: which papers treat a topic, a value across papers, or what one says."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, takewhile

from hapagent.agent.conversation.ask import Reading
from hapagent.agent.questions.accounting import HARMLESS
from hapagent.agent.questions.naming import asks_at, meanings_of_ask
from hapagent.agent.questions.reading import NotUnderstood
from hapagent.agent.questions.tokens import Text
from hapagent.agent.questions.vocabulary import TABLES, stems
from hapagent.errors import HapagentError, Refusal
from hapagent.knowledge.excerpts import sentences
from hapagent.knowledge.library import Library
from hapagent.knowledge.passage import Passage
from hapagent.knowledge.record import Record
from hapagent.parameters.catalogue import CATALOGUE
from hapagent.parameters.table import Row
from hapagent.studies.words import listed

MOST_PAPERS = 12
_MANY = {"papers", "documents", "library", "literature", "people", "authors", "corpus", "across", "anyone"}


class Unanswered(Refusal):
    """A question that asks for a number and gets none. reading: what the library says of it, if anything"""

    reading: Reading | None = None

    @classmethod
    def beside(cls, refusal: Refusal, line: str, text: Text, source: str | None) -> Refusal:
        """A question that the model has no words for may yet be treated in the library."""
        if not isinstance(refusal, NotUnderstood) or len(text.numbers) > 1:
            return refusal
        unanswered = cls(str(refusal))
        unanswered.study = refusal.study
        with suppress(HapagentError):
            passages = [each for each in Library().search(line, documents=source) if each.relevant]
            unanswered.reading = Reading(tuple(passages[:3])) if passages else None
        return unanswered


def about_documents(text: Text, line: str) -> bool:
    """Whether the wording asks what documents say, and not for a computation."""
    gives_values = any(token.quantity and token.quantity.units for token in text.tokens)
    if gives_values:
        return any(token.text.lower() in ("papers", "literature", "library") for token in text.tokens[:8])
    is_past = any(
        token.text.lower() in ("did", "was", "were", "who", "checked", "been") for token in text.tokens[:5]
    )
    is_definition = [token.text.lower() for token in text.tokens[:2]] in (
        ["what", "is"],
        ["what", "are"],
    ) and not any(token.stem in ("the", "my", "our", "it", "left") for token in text.tokens[2:3])
    is_definition = is_definition and not text.has("generic", "extremes")
    refers = text.has("documents") or text.has("explaining") or is_past or is_definition
    return refers or bool(_named_files(line, Library().documents()))


def asks_for_a_number(text: Text, refusal: Refusal, source: str | None) -> bool:
    """Whether a question that got no number wanted one computed, and not looked up."""
    if any(token.quantity and token.quantity.units for token in text.tokens):
        return True
    if not isinstance(refusal, NotUnderstood):
        return not (source and asks_at(text))
    words = [token.text.lower() for token in text.tokens]
    how = any(a == "how" and (b in TABLES["how"] or b in ("much", "many")) for a, b in pairwise(words))
    is_own = not {"i", "we", "my", "our"}.isdisjoint(words)
    is_named = any(word[0].isupper() for word in (refusal.fit.names if refusal.fit else ()))
    is_clear = bool(
        refusal.fit and refusal.fit.ask.whole and refusal.fit.computed and len(refusal.fit.unread) < 2
    )
    return (
        bool(text.numbers and refusal.fit)
        or (is_clear and not is_named and not source)
        or is_own
        or (how and not source and not is_named)
    )


def consult(question: str, text: Text, source: str | None) -> Reading:
    library = Library()
    records = library.documents()
    if command := _command_for(question, text):
        return Reading((), lead=command)
    if not records:
        raise Refusal(
            "Not found: I cannot compute this, and the library is empty. "
            "Add papers with 'hapagent ingest', or see the quantities in 'hapagent solve --help'."
        )
    named = (
        [library.find(source).name]
        if source
        else _named_files(question, records) or _described(text, records)
    )
    is_survey = not named and any(token.text.lower() in _MANY for token in text.tokens)
    words = [token for token in text.tokens if token.stem not in ("of", "my", "the", "our")]
    which = any(
        a.stem in ("which", "any", "list", "what") and b.among("documents") for a, b in pairwise(words)
    )
    evidence = library.evidence()
    wanted = _parameters(text, {row.name for table in evidence.values() for row in table})
    if wanted and not named and (is_survey or which) and (not which or text.has("extremes")):
        return _across(
            [row for table in evidence.values() for row in table if row.name in wanted], wanted, text
        )
    if (
        (which or (is_survey and not wanted and text.has("treating") and len(words) < 8))
        and not named
        and (found := _treating(text, library, records))
    ):
        return found
    everything = named and (text.has("comparing") or {"parameter", "extract"} & {t.stem for t in text.tokens})
    stated = [
        row for name in named for row in evidence[name] if row.name in wanted or (everything and not wanted)
    ]
    if (
        named[1:]
        and not any(token.stem in ("parameter", "valu", "design") for token in text.tokens)
        and not wanted
    ):
        stated = [row for row in stated if sum(other.name == row.name for other in stated) > 1]
    stated.sort(key=lambda row: list(CATALOGUE).index(row.name))
    scopes: Sequence[str | None] = named if named else (None,)
    query = _without_names(question, named)
    passages = [
        each for name in scopes for each in library.search(query, documents=name, k=3 if named[1:] else None)
    ]
    if any(token.stem in ("summaris", "summary", "abstract") for token in text.tokens) and named:
        passages = [_opening(library, name) for name in named] + passages[:3]
    if not stated and not named and not any(passage.relevant for passage in passages):
        raise Refusal("Not found: no passage in the library bears on this question, and I cannot compute it.")
    return Reading(tuple(passages), stated=tuple(stated))


def _command_for(question: str, text: Text) -> str:
    """Where another command answers the question, the command."""
    if not any(token.stem in ("reproduc", "replicat") for token in text.tokens):
        return ""
    from hapagent.agent.reproduce import PAPERS

    said = set(stems(question))
    paper = max(PAPERS, key=lambda each: len(said & set(stems(each.name))))
    name = paper.name if len(said & set(stems(paper.name))) > 1 else "all"
    return (
        f"Run 'hapagent reproduce {name}'. It computes each claim anew, and sets it beside the printed one."
    )


def _named_files(question: str, records: Sequence[Record]) -> list[str]:
    """The documents whose file names the question spells out."""
    said = question.casefold()
    found = {
        record.name: at.start()
        for record in records
        if re.search(r"[-_.]", name := record.path.stem.casefold()) or record.name.casefold() in said
        if name in said and (at := re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", said))
    }
    return sorted(found, key=found.__getitem__)


def _described(text: Text, records: Sequence[Record]) -> list[str]:
    """The documents that words such as "the solar HALE paper" single out, by file name and title."""
    named = []
    words = {each.name: (set(stems(each.path.stem)), set(stems(each.title))) for each in records}
    every = {word for own, title in words.values() for word in own | title}
    for at, token in enumerate(text.tokens):
        if token.among("documents") and token.text.lower() not in _MANY - {"papers"}:
            before = takewhile(
                lambda each: each.gap == 1 and not each.among("joining"), text.tokens[:at][::-1]
            )
            said = {word for each in before for word in stems(each.text)} & every
            scores = {
                name: len(said & own) + len(said & (own | title)) for name, (own, title) in words.items()
            }
            best = [
                name
                for name, score in scores.items()
                if score == max(scores.values()) and said and said <= set.union(*words[name])
            ]
            named += best if len(best) <= 2 else []
    return list(dict.fromkeys(named))


def _parameters(text: Text, stated: set[str]) -> list[str]:
    """The quantities that the question names, of those that some document states."""
    found: list[str] = []
    taken = {at for at, token in enumerate(text.tokens) if token.among("documents")}
    meanings = [each for each in meanings_of_ask(text) if each.target in CATALOGUE]
    for each in sorted(meanings, key=lambda each: (-each.whole, -len(each.owned), each.target not in stated)):
        is_plain = (
            each.whole
            or text.tokens[min(each.owned)].stem in CATALOGUE[each.target].aliases
            or each.target == "carrier_frequency"
        )
        if is_plain and taken.isdisjoint(each.owned):
            taken |= each.owned
            found += [each.target] * (each.target in stated)
    return list(dict.fromkeys(found))


def _across(rows: list[Row], names: list[str], text: Text) -> Reading:
    """Each parameter's range across the papers that state it, and each value with its quote."""
    most = text.has("most") or any(
        t.stem in ("largest", "biggest", "longest", "fastest", "heaviest", "widest") for t in text.tokens
    )
    rows.sort(key=lambda row: (names.index(row.name), -row.value if most else row.value))
    leads = []
    for name in names:
        own = [row for row in rows if row.name == name]
        low, high = (pick(own, key=lambda row: row.value) for pick in (min, max))
        label = CATALOGUE[name].label
        if text.has("extremes"):
            leads.append(
                f"The {'highest' if most else 'lowest'} {label} is {own[0]:value}, in {own[0].source}."
            )
        span = f"from {low:value} to {high:value}" if low.value < high.value else f"as {low:value}"
        leads.append(
            f"{len(own)} of the library's documents state{'s' * (len(own) == 1)} the {label}, {span}."
        )
    return Reading((), stated=tuple(rows), lead=" ".join(leads))


def _treating(text: Text, library: Library, records: Sequence[Record]) -> Reading | None:
    """The documents that hold every word of a topic, by how often, each with a sentence that shows it."""
    idle = ("joining", "links", "clauses", "documents", "explaining", "asking", "polite", "treating")
    words = [t for t in text.tokens if (t.is_word or t.place) and not t.among(*idle)]
    if not words:
        return None
    keys = [re.sub("y$", "", token.stem or token.text.lower()) for token in words]
    if len(words) > 3:
        keys = [key for key, token in zip(keys, words, strict=True) if not token.among(*HARMLESS)] or keys
    patterns = [re.compile(rf"\b{re.escape(key).replace('is', 'i[sz]')}") for key in keys]
    counts: Counter[str] = Counter()
    shown: dict[str, Passage] = {}
    for record in records:
        pages = [(page, page.text.lower()) for page in library.document(record.name).pages]
        if not all(any(key[:4] in lower for _, lower in pages) for key in keys):
            continue
        for page, lower in pages:
            for start, end in sentences(page.text) if all(each.search(lower) for each in patterns) else ():
                if all(each.search(lower, start, end) for each in patterns):
                    counts[record.name] += 1
                    sentence = page.text[start:end]
                    if record.name not in shown or len(shown[record.name].text) < 60:
                        shown[record.name] = Passage(record.name, page.number, sentence, 0, sentence)
    if not counts:
        return None
    ranked = counts.most_common(MOST_PAPERS)
    topic = " ".join(token.text for token in words)
    names = listed([f"{name} ({count})" for name, count in ranked])
    lead = f"{len(counts)} of {len(records)} documents speak of '{topic}'. Sentences in each: {names}."
    return Reading(
        tuple(replace(shown[name], score=count / ranked[0][1]) for name, count in ranked), lead=lead
    )


def _without_names(question: str, named: Sequence[str]) -> str:
    """A document's name says nothing of where in it to look."""
    for name in named:
        question = (
            re.sub(rf"{re.escape(name.rpartition('.')[0])}(?:\.\w+)?", " ", question, flags=re.IGNORECASE)
            if "-" in name
            else question
        )
    return question if question.strip() else named[0]


def _opening(library: Library, name: str) -> Passage:
    """A document's abstract, or else its first lines."""
    page = library.document(name).pages[0]
    start = found.start() if (found := re.search(r"(?i)\babstract\b", page.text[:4000])) else 0
    end = max(end for _, end in sentences(page.text[start : start + 1500])[:-1] or [(0, 1500)])
    return Passage(name, page.number, page.text[start : start + end], 1)
