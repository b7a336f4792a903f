"""From all the readings of a parameter to one value, or to candidates."""

import math
from dataclasses import dataclass

from hapagent.knowledge.evidence import english
from hapagent.knowledge.evidence.names import WORDINGS
from hapagent.knowledge.evidence.readings import Reading
from hapagent.knowledge.evidence.scoring import ENOUGH, FIRM, MARGIN, SECOND_BEST, WEIGHTS, WORTH_SHOWING

SAME_VALUE = 0.01  # a figure that is repeated may be rounded
MOST_CANDIDATES = 5


@dataclass(frozen=True)
class Scored:
    reading: Reading
    score: float
    features: tuple[str, ...]


def is_definite(reading: Reading) -> bool:
    """Whether it is one value, rather than a limit or one of several."""
    doubt = reading.statement.doubt
    stands_in = doubt == "cap" and WORDINGS[reading.name].maximum == "stand-in"
    return (stands_in or not doubt) and "minimum" not in reading.naming.words


def rank(readings: list[Scored]) -> list[tuple[float, Scored]]:
    """Each different value's score and best reading, highest first. Repeats add up to one point."""
    groups: list[list[Scored]] = []
    for scored in sorted(readings, key=lambda scored: -scored.score):
        value = scored.reading.value
        same = (g for g in groups if math.isclose(g[0].reading.value, value, rel_tol=SAME_VALUE))
        if group := next(same, None):
            group.append(scored)
        elif len(groups) < 4 * MOST_CANDIDATES:
            groups.append([scored])
    totals = [(group[0].score + min(1.0, 0.5 * _repeats(group)), group[0]) for group in groups]
    return sorted(totals, key=lambda total: -total[0])


def _repeats(group: list[Scored]) -> int:
    places = {(s.reading.page, s.reading.statement.scope) for s in group if s.score >= WORTH_SHOWING}
    return max(0, len(places) - 1)


def settle(readings: list[Scored]) -> tuple[Scored | None, list[Scored]]:
    """The settled reading of one parameter if there is one, or else the candidates."""
    ranked = rank([scored for scored in readings if is_definite(scored.reading)])
    for leader in ranked[:3]:
        score, best = leader
        unbeaten = all(_beats(leader, other) for other in ranked if other is not leader)
        if score + _handicap(best) >= ENOUGH and unbeaten and not _is_one_case(best, readings):
            return best, []
    return None, offered(readings)


def offered(readings: list[Scored]) -> list[Scored]:
    """The candidates to show when no value is settled, best first."""
    shown = [s for s in readings if s.reading.statement.doubt in ("", "list") and s.score >= WORTH_SHOWING]
    return [scored for _, scored in rank(shown)[:MOST_CANDIDATES]]


def _handicap(scored: Scored) -> float:
    """The points lost to `SECOND_BEST` features. They rank conflicting values, but reject no lone one."""
    lost = SECOND_BEST - {"maximum"} if WORDINGS[scored.reading.name].maximum == "bound" else SECOND_BEST
    return -sum(WEIGHTS[feature] for feature in lost.intersection(scored.features))


def _beats(leader: tuple[float, Scored], other: tuple[float, Scored]) -> bool:
    """Return True if `leader` outranks `other`. Each is a total score and its best reading.

    It normally needs a lead of `MARGIN`. It needs less if it is:
    - a total, against a value for each;
    - the high platform's, against another owner's;
    - plainly named, against a qualified name;
    - the transmitter's, against the receiver's;
    - in a table, against a passing mention;
    - nominal, against a maximum.
    """
    lead, ours, theirs = leader[0] - other[0], leader[1], other[1]
    our_words, their_words = ours.reading.naming.words, theirs.reading.naming.words
    our_owners, their_owners = _owners(ours.reading), _owners(theirs.reading)
    if "total" in our_words and "each" in their_words:
        return lead >= 0
    if _is_the_high_platforms(ours, theirs):
        return lead > -MARGIN
    if _is_the_high_platforms(theirs, ours):
        return lead >= MARGIN - WEIGHTS["maximum"] * ("maximum" in theirs.features)
    if our_owners and their_owners and our_owners.isdisjoint(their_owners):
        high = their_owners & english.HIGH_PLATFORMS
        return lead > 0 if high else lead >= MARGIN - WEIGHTS["maximum"] * ("maximum" in theirs.features)
    if "qualified name" in theirs.features and our_words and our_words - english.NEUTRAL < their_words:
        return lead > 0
    if "transmit" in our_words and "receive" in their_words:
        return lead > 0
    if "table" in ours.features and "mention" in theirs.features:
        return lead >= 1
    if "maximum" in theirs.features and {"maximum", "customary symbol"}.isdisjoint(ours.features):
        return lead >= 0 if ours.reading.value < theirs.reading.value else lead >= MARGIN
    return lead >= MARGIN + max(0, FIRM - leader[0] - _handicap(ours))


def _is_the_high_platforms(ours: Scored, theirs: Scored) -> bool:
    """Whether `ours` is a high platform's value and `theirs` another owner's.

    False if only `theirs` is in a table: the high platform is then mentioned for comparison.
    """
    their_owners = _owners(theirs.reading)
    is_anothers = their_owners or theirs.reading.naming.fit == "qualified"
    is_aside = "table" in theirs.features and "table" not in ours.features
    is_high = _owners(ours.reading) & english.HIGH_PLATFORMS and not their_owners & english.HIGH_PLATFORMS
    return bool(is_high and is_anothers and not is_aside)


def _owners(reading: Reading) -> frozenset[str]:
    return reading.naming.words & english.ACTORS or frozenset({reading.subject}) & english.PLATFORMS


def _is_one_case(best: Scored, readings: list[Scored]) -> bool:
    """Whether the document gives a list or a range more prominently than this one value."""
    spread = [s for s in readings if s.reading.statement.doubt in ("list", "range")]
    if WORDINGS[best.reading.name].maximum == "bound" and "maximum" in best.features:
        return any("minimum" in s.reading.naming.words for s in readings) or bool(spread)
    if "set-up words" in best.features and "qualified name" not in best.features:
        return False
    among = best.reading.label.form != "table" and any(
        s.score >= best.score and s.reading.value == best.reading.value for s in spread
    )
    return among or any(s.score >= best.score + MARGIN for s in spread)
