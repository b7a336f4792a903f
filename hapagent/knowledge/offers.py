"""What a document may mean for the parameters that it leaves unsettled, ranked when first needed."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import repeat

from hapagent.knowledge.document import Document
from hapagent.knowledge.embedding import Vectors, is_installed, load_embedder
from hapagent.knowledge.evidence import Offer
from hapagent.knowledge.evidence.context import context_text
from hapagent.knowledge.evidence.finding import by_parameter, is_set_aside, score_readings, value_rows
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.readings import Reader
from hapagent.knowledge.evidence.settling import Scored, rank
from hapagent.knowledge.evidence.weights import OFFER_WEIGHTS
from hapagent.knowledge.settings import DEFAULT_EMBEDDER

MOST_OFFERS = 3
MOST_EMBEDDED = 20  # readings of one parameter
WORTH_SHOWING = 0.02  # a probability
ANOTHERS = -3.0  # the score of a satellite's or an earlier revision's value: it is listed, but never likely


def find_offers(document: Document, names: Collection[str]) -> list[Offer]:
    """Up to three values for each name, best first. Without the embedding model, words alone rank them."""
    reader = Reader(document)
    scored = score_readings(reader, cued_only=not is_installed())
    own, offers = by_parameter(reader, scored), list[Offer]()
    for name in (name for name in WORDINGS if name in names):
        readings = likeliest(own.get(name, []))
        readings = list(
            map(_rescored, readings, meanings(reader, readings) if is_installed() else repeat({}))
        )
        named = (each for each in scored if each.reading.name == name and each.score > 0)
        readings += [replace(each, score=ANOTHERS) for each in named if is_set_aside(each.reading, reader)]
        for value in rank(readings)[:MOST_OFFERS]:
            rows = value_rows(reader, value.best.reading) if value.probability >= WORTH_SHOWING else []
            offers += [Offer(row, value.probability / len(rows)) for row in rows]
    return offers


def likeliest(readings: list[Scored]) -> list[Scored]:
    return sorted(readings, key=lambda scored: -scored.score)[:MOST_EMBEDDED]


def meanings(reader: Reader, readings: Sequence[Scored]) -> list[dict[str, float]]:
    """For each reading, how close its clause is in meaning to the parameter's names, scaled to about ±1."""
    found = []
    for reading in (scored.reading for scored in readings):
        parameter, vector = reading.naming.parameter, _vector(context_text(reading, reader))
        names = (parameter.label, parameter.description, *parameter.aliases[:3])
        cosine = max(float((vector * _vector(name)).sum()) for name in names)
        found.append({"meaning, unnamed" if reading.tie == "context" else "meaning": 5 * (cosine - 0.4)})
    return found


@lru_cache(maxsize=4096)
def _vector(text: str) -> Vectors:
    return load_embedder(DEFAULT_EMBEDDER).embed_query(text)


def _rescored(scored: Scored, meaning: dict[str, float]) -> Scored:
    sizes = dict.fromkeys(scored.features, 1.0) | meaning
    return replace(scored, score=sum(OFFER_WEIGHTS.get(name, 0) * size for name, size in sizes.items()))
