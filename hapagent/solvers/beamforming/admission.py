"""Whom to satisfy first, and how many a budget reaches, when beams spare only the users who are served.

The best set for a budget is a hard combinatorial problem, so there are two greedy orders. Thinning does
better when most users fit, and growing when few do.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from hapagent.solvers.arrays import FloatArray
from hapagent.solvers.beamforming.downlink import Downlink, Indices
from hapagent.solvers.beamforming.duality import MAX_UPLINK, NO_BEAMS, Beams, Outlook, couplings, least_power
from hapagent.solvers.beamforming.positive import LARGE, squared

ROUND_SHARE = 1 / 24  # of the users left, dropped between one matrix inverse and the next
SURPLUS_SHARE = 1 / 3  # of those for whom the array has no room, if that is more
UPLINK_START = 100  # over the SINR target, where no power satisfies everyone
UPLINK_CAP = 1e7  # over the SINR target, for users whom no power would satisfy
LEAST_GAIN = 1e-7  # zero forcing cannot add a user who would keep less of its array gain
MAX_GROWN = 512  # users


@dataclass(frozen=True)
class Rung:
    """Some users, the last of whom go first.

    gain: a guess at each of the link's users' gain, as in `Outlook`
    cost: a guess at the power that satisfies them [W]
    """

    users: Indices
    gain: FloatArray
    cost: float


def thinning(link: Downlink, users: Indices, known: Beams | None) -> Iterator[Rung]:
    """Drop, again and again, whoever saves most power. `known` are the beams for all, if there are any.

    The virtual uplink of `duality` follows the shrinking set, by a fixed-point step each round.
    """
    target = np.minimum(link.target, MAX_UPLINK / UPLINK_CAP)
    uplink = np.minimum(known.uplink, target * UPLINK_CAP) if known else target[users] * UPLINK_START
    while len(users):
        wanted, gain = target[users], np.ones(len(target))
        _, error, own, cross = couplings(link.gram_of(users), uplink)
        uplink = wanted * np.clip(uplink * error / own, 1, UPLINK_CAP)
        surplus = 1 - own.sum() / (wanted / (1 + wanted)).sum()
        count = int(np.ceil(len(users) * max(ROUND_SHARE, SURPLUS_SHARE * surplus)))
        leaving = _costliest(uplink * link.noise[users], error, own, cross, count)
        gain[users], cost, left = wanted / uplink, uplink @ link.noise[users], users[leaving[::-1]]
        users, uplink = np.delete(users, leaving), np.delete(uplink, leaving)
        yield Rung(np.r_[users, left], gain, float(cost))


def _costliest(
    power: FloatArray, error: FloatArray, own: FloatArray, cross: FloatArray, count: int
) -> list[int]:
    """A user costs its own power and what sparing it costs the others. Once one of two close users is
    picked, the other no longer counts as costly."""
    saving = power + cross @ (power / (error * own)) / error
    picked = []
    for _ in range(count):
        picked.append(int(saving.argmax()))
        saving *= np.maximum(1 - cross[picked[-1]] / (error * error[picked[-1]]), 0)
        saving[picked] = -1
    return picked


def growing(link: Downlink, users: Indices) -> Iterator[Rung]:
    """Add, again and again, whoever raises the power of zero forcing least, while anyone can be added."""
    alone, gain, most = link.noise * link.target, np.zeros(len(link.noise)), min(len(users), MAX_GROWN)
    gain[users], added = 1, alone.copy()  # `added` over `gain` is the power that a user would add
    # An orthonormal basis of the chosen steering vectors: its reach to each user, and its make-up.
    basis, mix = np.zeros((most, len(alone)), link.gram.dtype), np.zeros((most, most), link.gram.dtype)
    chosen: list[int] = []
    costs = [0.0]
    while (n := len(chosen)) < most and gain.max() > LEAST_GAIN:
        user = int(np.where(gain > LEAST_GAIN, added / np.maximum(gain, LEAST_GAIN), np.inf).argmin())
        costs.append(costs[-1] + max(added[user], alone[user]) / gain[user])
        along, root = basis[:n, user].conj(), np.sqrt(gain[user])
        leak = along @ mix[:n, :n]  # of each chosen user's beam to this one
        basis[n] = (link.gram[user] - along @ basis[:n]) / root
        mix[n, : n + 1] = np.r_[-leak, 1] / root
        beam, shared = basis[n] / root, (mix[:n, :n].conj() @ (alone[chosen] * leak)) @ basis[:n]
        added += (alone[user] + alone[chosen] @ squared(leak)) * squared(beam)
        added -= 2 * (beam.conj() * shared).real
        gain -= squared(basis[n])
        gain[user] = 0
        chosen.append(user)
    order, whole = np.array(chosen, dtype=np.intp), np.ones(len(alone))
    yield from (Rung(order[:n], whole, costs[n]) for n in range(len(order), 0, -1))


class Ladder:
    """The least power that satisfies the first n users of an order. Only what is asked is worked out.

    rungs: makes ever fewer of the same users, and never more than `most`
    """

    def __init__(self, link: Downlink, rungs: Callable[[], Iterator[Rung]], most: int) -> None:
        self.link, self._start, self._more, self._most = link, rungs, rungs(), most
        self._rungs: list[Rung] = []
        self._costs = np.r_[0, np.full(most, np.nan), np.inf]
        self._recent: dict[int, Beams | None] = {}
        self._starts: dict[int, Outlook] = {}  # so that beams which are found again cost the same

    def _descend(self, enough: Callable[[Rung], bool]) -> list[Rung]:
        try:
            while not (self._rungs and enough(self._rungs[-1])) and (rung := next(self._more, None)):
                self._rungs.append(rung)
        except BaseException:  # such as Ctrl-C in a notebook, which ends the generator for good
            self._rungs, self._more = [], self._start()
            raise
        return self._rungs

    def beams(self, count: int) -> Beams | None:
        if count not in self._recent:
            rungs = self._descend(lambda rung: len(rung.users) <= count) if count <= self._most else []
            found = None
            if above := [rung for rung in rungs if len(rung.users) >= count]:
                users = above[-1].users[:count]
                start = self._starts.setdefault(count, self._guess_at(count, above[-1]))
                found = least_power(self.link, users, self.link.demand[users], start)
            self._recent = dict(list(self._recent.items())[-3:]) | {count: found}
        return self._recent[count] if count else NO_BEAMS

    def _guess_at(self, count: int, rung: Rung) -> Outlook:
        """Many users start from the beams of a few more. For few, no cost depends on earlier ones."""
        gain, interference = rung.gain.copy(), np.zeros_like(rung.gain)
        near = [beams for size, beams in self._recent.items() if beams and count < size <= len(rung.users)]
        if count >= LARGE and near:
            beams = min(near, key=lambda each: len(each.users))
            gain[beams.users], interference[beams.users] = beams.gain, beams.interference
        return Outlook(gain, interference)

    def cost(self, count: int) -> float:
        """[W]; infinite where no power will do."""
        if count > self._most:
            return np.inf
        if np.isnan(self._costs[count]):
            beams = self.beams(count)
            self._costs[count] = beams.total if beams else np.inf
        return float(self._costs[count])

    def climb(self, budgets: FloatArray, known: Indices) -> Indices:
        """How many users each budget satisfies, given a known count."""
        for probes in itertools.count(1):
            cheapest_above = np.fmin.accumulate(self._costs[::-1])[::-1]
            low = np.maximum(cheapest_above[:-1].searchsorted(budgets, "right") - 1, known)
            high = np.fmax.accumulate(self._costs[:-1]).searchsorted(budgets, "right")
            if not np.any(high - low > 1):
                break
            k = (high - low).argmax()
            guess = self._guess(budgets[k])
            if (probes > 6 and probes % 2) or (guess >= high[k] and np.isinf(self._costs[high[k]])):
                guess = (low[k] + high[k]) // 2
            self.cost(int(np.clip(guess, low[k] + 1, high[k] - 1)))
        return low

    def _guess(self, budget: float) -> int:
        """The count that a budget reaches by the rungs' guesses, corrected by the costs that are known."""
        rungs = self._descend(lambda rung: rung.cost <= 0.8 * budget)[::-1]
        if not rungs:
            return 0
        counts = np.arange(1, len(rungs[-1].users) + 1)
        # Cost has a pole where the array runs out of room, so its inverse is the smoother.
        costs = 1 / np.interp(counts, [len(rung.users) for rung in rungs], [1 / rung.cost for rung in rungs])
        if (known := np.isfinite(self._costs[counts])).any():
            costs *= np.interp(counts, counts[known], (self._costs[counts] / costs)[known])
        return int(np.count_nonzero(costs <= budget))
