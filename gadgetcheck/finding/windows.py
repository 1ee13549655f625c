"""Random walks among networks: cut a window, and fill the hole another way."""

from collections import Counter
from collections.abc import Iterator
from math import log
from random import Random
from typing import Any, NamedTuple

from gadgetcheck.finding.family import Draft, Family, Judge
from gadgetcheck.finding.holes import cut_edges, cut_pieces
from gadgetcheck.finding.networks import PlaneNetwork
from gadgetcheck.finding.oriented import STOCK, OrientedGraphs, most_pieces
from gadgetcheck.finding.tasks import BUDGET, Outcome
from gadgetcheck.finding.workspace import FOUND, Workspace, new_workspace

# How often to try it, how many more pieces the filling may have, what to cut, and how much.
WINDOWS = (
    (4, -2, cut_pieces, range(3, 9)),
    (4, 0, cut_pieces, range(2, 7)),
    (2, 2, cut_pieces, range(1, 4)),
    (4, 2, cut_edges, range(2, 5)),
    (2, 4, cut_edges, range(2, 4)),
)
WALK_WINDOW, ROAM_WINDOW = 100_000, 20_000
# What it takes Python to set up a window, and to read a filling.
WINDOW_COST, FILLING_COST = 1_500, 500
STRETCH = BUDGET
# A walk strays at most this far above its own record, and takes larger fillings this readily.
SLACK, TEMPERATURE = 4, 0.8
STRETCHES_TO_RESTART = 40
ROOM_TO_ROAM = 8


class Walk(NamedTuple):
    """One stretch of a walk that prefers small networks. When stuck, it goes back to `origin`."""

    network: PlaneNetwork
    size: int
    seed: int
    origin: "Walk | None" = None
    record: int = 0
    stale: int = 0

    def run(self, family: Family[Any], judge: Judge, below: int) -> Outcome:
        assert isinstance(family, OrientedGraphs)
        random, work = Random(self.seed), _prepared(family, self.network)
        network, size, record = self.network, self.size, self.record or self.size
        found, effort, stale = None, 0, self.stale + 1
        while effort < STRETCH:
            choices, limit = [], record + SLACK
            room = len(network.pieces) + limit - size
            for filling in _fillings(network, room, WALK_WINDOW, work, family, random):
                if (new := family.size_of(work, limit + 1)) <= limit:
                    choices.append((new + TEMPERATURE * log(random.expovariate(1)), filling, new))
                if new < min(found.size if found else below, limit + 1):
                    found = _judged(work, family, judge, new + 1) or found
            effort += WALK_WINDOW - int(work["budget"])
            _, network, size = min(choices, default=(0, network, size))
            if size < record:
                record, stale = size, 0
        origin = self.origin or self
        onward = Walk(network, size, 0, origin, record, stale)
        onward = origin if stale >= STRETCHES_TO_RESTART else onward
        return Outcome(found, (onward._replace(seed=random.getrandbits(62)),), effort=effort)


class Roam(NamedTuple):
    """Keeps to a `weaker` contract until it chances on a network that meets the real one.

    Nothing says which network is nearer to that, so it goes where it has been least. `visits`
    tells networks apart by their numbers of pieces and of configurations.
    """

    network: PlaneNetwork
    weaker: OrientedGraphs
    seed: int
    room: int
    visits: Counter[tuple[int, int]]

    def run(self, family: Family[Any], judge: Judge, below: int) -> Outcome:
        assert isinstance(family, OrientedGraphs)
        random, network, visits, effort = Random(self.seed), self.network, self.visits.copy(), 0
        work, real = _prepared(self.weaker, network), _prepared(family, network)
        while effort < STRETCH:
            choices = []
            for filling in _fillings(network, self.room, ROAM_WINDOW, work, family, random):
                filling.load(real, STOCK, (), len(filling.pieces))
                real["budget"] = 1
                passes = family.searcher()(real) == FOUND
                if passes and (found := _judged(real, family, judge, 2 * family.largest)):
                    return Outcome(found, (Walk(filling, found.size, self.seed),), effort=effort)
                kind = len(filling.pieces), int(work["logged"])
                choices.append((visits[kind], random.random(), kind, filling))
            effort += ROAM_WINDOW - int(work["budget"])
            if choices:
                _, _, kind, network = min(choices)
                visits[kind] += 1
        onward = Roam(network, self.weaker, random.getrandbits(62), self.room, visits)
        return Outcome(None, (onward,), effort=effort)


def first_walks(
    network: PlaneNetwork, size: int, count: int, seed: int, weaker: OrientedGraphs | None = None
) -> list[Walk | Roam]:
    random, room = Random(seed), len(network.pieces) + ROOM_TO_ROAM
    seeds = [random.getrandbits(62) for _ in range(count)]
    if weaker is None:
        return [Walk(network, size, each) for each in seeds]
    return [Roam(network, weaker, each, room, Counter()) for each in seeds]


def _fillings(
    network: PlaneNetwork,
    room: int,
    budget: int,
    work: Workspace,
    family: OrientedGraphs,
    random: Random,
) -> Iterator[PlaneNetwork]:
    """Those of one window, with at most `room` pieces. Each is in the workspace meanwhile."""
    ((_, change, cut, widths),) = random.choices(WINDOWS, [each[0] for each in WINDOWS])
    pieces, work["budget"] = len(network.pieces) + change, budget - WINDOW_COST
    if network.pieces and pieces <= min(room, most_pieces(len(network.terminals))):
        rest, face = cut(network, random.choice(widths), random)
        rest.load(work, STOCK, face, pieces)
        work["shuffle"], search = random.getrandbits(62) + 1, family.searcher()
        while search(work) == FOUND:
            work["budget"] -= FILLING_COST
            yield PlaneNetwork.read(work)


def _prepared(family: OrientedGraphs, network: PlaneNetwork) -> Workspace:
    family.load(work := new_workspace(), (0, network.terminals))
    work["tidy"] = 1
    return work


def _judged(work: Workspace, family: OrientedGraphs, judge: Judge, below: int) -> Draft | None:
    draft = family.draft(work, (0, ()), below)
    return draft if draft and judge(draft.document) else None
