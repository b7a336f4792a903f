"""Fit the weights of extraction, and write them to hapagent/knowledge/evidence/weights.py.

    python -m benchmarks.fit_scoring FOLDER...

The folders hold the training documents of `labelled/documents.jsonl`. The model is that of
`evidence.settling.rank`. The loss is each value's cross entropy, with a ridge penalty. Sentences
that come out wrong get more weight, and the fit is repeated.
"""

import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import optimize, sparse

from benchmarks.labels import Example, public, written
from hapagent.knowledge.document import Page
from hapagent.knowledge.evidence import weights as fitted
from hapagent.knowledge.evidence.finding import by_parameter, score_readings
from hapagent.knowledge.evidence.readings import Reader
from hapagent.knowledge.evidence.settling import CERTAIN, is_definite
from hapagent.knowledge.offers import likeliest, meanings

RIDGE = 0.25
ROUNDS = 30
MARGIN = 0.03  # of probability, by which a sentence must come out right
#: The fit sets each size. The sign is free for these, positive for those in favour, and else negative.
EITHER = {"table", "assignment", "mention", "unnamed", "defined symbol", "customary symbol"}
IN_FAVOUR = re.compile(r"meaning|a name|a cue|two cues|a total|among|the (?:def|hi|cu)|.*(?:at hand|telling)")


@dataclass
class Contest:
    """One parameter's readings in one document: their features, and the value of each that is definite."""

    example: Example
    name: str
    features: list[dict[str, float]]
    values: list[float | None]


def contests(examples: list[Example], with_meaning: bool) -> list[Contest]:
    found = []
    for example in examples:
        reader = Reader(example.document)
        for name, readings in by_parameter(
            reader, score_readings(reader, cued_only=not with_meaning)
        ).items():
            if name in example.unsure:
                continue
            readings = likeliest(readings) if with_meaning else readings
            features = [dict.fromkeys(scored.features, 1.0) for scored in readings]
            if with_meaning:
                more = meanings(reader, readings)
                features = [own | meaning for own, meaning in zip(features, more, strict=True)]
            values = [each.reading.value if is_definite(each.reading) else None for each in readings]
            found.append(Contest(example, name, features, values))
    return found


class Problem:
    """The contests as matrices: readings by features, contests by readings, and values by readings."""

    def __init__(self, found: list[Contest]) -> None:
        rows = [row for contest in found for row in contest.features]
        self.names = sorted({name for row in rows for name in row})
        self.features = sparse.csr_array([[row.get(name, 0) for name in self.names] for row in rows])
        self.contest = np.repeat(np.arange(len(found)), [len(contest.values) for contest in found])
        keys = [
            (index, value if value is None or not contest.example.is_right(contest.name, value) else "right")
            for index, contest in enumerate(found)
            for value in contest.values
        ]
        number = {key: at for at, key in enumerate(dict.fromkeys(key for key in keys if key[1] is not None))}
        cells = [(number[key], at) for at, key in enumerate(keys) if key in number]
        self.members = sparse.csr_array(
            (np.ones(len(cells)), tuple(zip(*cells, strict=True))), (len(number), len(keys))
        )
        self.right = np.array([value == "right" for _, value in number])
        self.owner = np.array([index for index, _ in number])
        self.is_sentence = np.array([found[index].example.is_sentence for index in self.owner])

    def shares(self, weights: np.ndarray) -> np.ndarray:
        odds = np.exp(np.minimum(self.features @ weights, 50))
        return odds / (1 + np.bincount(self.contest, odds))[self.contest]

    def loss(self, weights: np.ndarray, emphasis: np.ndarray) -> tuple[float, np.ndarray]:
        shares = self.shares(weights)
        chance = self.members @ shares * (1 - 2e-9) + 1e-9
        loss = -emphasis @ np.log(np.where(self.right, chance, 1 - chance))
        slope = shares * (self.members.T @ (emphasis * np.where(self.right, -1 / chance, 1 / (1 - chance))))
        slope -= shares * np.bincount(self.contest, slope)[self.contest]
        return loss + RIDGE * weights @ weights / 2, self.features.T @ slope + RIDGE * weights

    def fit(self, rounds: int) -> dict[str, float]:
        weights, emphasis = np.zeros(len(self.names)), np.where(self.is_sentence, 0.3, 1.0)
        signs = [
            (None, None) if name in EITHER else (0, None) if IN_FAVOUR.match(name) else (None, 0)
            for name in self.names
        ]
        for _ in range(rounds):
            weights = optimize.minimize(self.loss, weights, (emphasis,), "L-BFGS-B", jac=True, bounds=signs).x
            chance = self.members @ self.shares(weights)
            wrong = np.where(self.right, chance < CERTAIN + MARGIN, chance > CERTAIN - MARGIN)
            if not (wrong & self.is_sentence).any():
                break
            emphasis[wrong & self.is_sentence] *= 1.4
        return dict(zip(self.names, weights.round(2).tolist(), strict=True))


def as_source(name: str, weights: dict[str, float]) -> str:
    entries = "".join(
        f'    "{key}": {value},\n' for key, value in sorted(weights.items(), key=lambda e: -e[1])
    )
    return f"\n{name} = {{\n{entries}}}\n"


def in_company(example: Example) -> Example:
    """A sentence that states nothing, among others that do: their company must not make it a statement."""
    text = f"{example.document.pages[0].text} The noise figure is 7 dB. The tail factor is 1.2. DoD = 80%."
    values: dict[str, float | None] = {"noise_figure": 7, "tail_factor": 1.2, "depth_of_discharge": 0.8}
    return Example(replace(example.document, pages=(Page(1, text),)), values, frozenset(values))


def main(examples: list[Example]) -> None:
    crowded = [in_company(each) for each in examples if each.is_sentence and not each.values]
    source = '"""Log odds for each feature of a reading, as `benchmarks.fit_scoring` wrote them."""\n'
    fitted.WEIGHTS.update(weights := Problem(contests(examples + crowded, with_meaning=False)).fit(ROUNDS))
    with_meaning = Problem(contests(examples, with_meaning=True)).fit(rounds=1)
    source += as_source("WEIGHTS", weights) + as_source("OFFER_WEIGHTS", with_meaning)
    Path(fitted.__file__).write_text(source, "utf-8")


if __name__ == "__main__":
    main([*written(), *public("training", list(map(Path, sys.argv[1:])))])
