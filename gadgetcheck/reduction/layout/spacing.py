"""Place things on a line, far enough apart and otherwise as close as possible."""

from collections import deque
from collections.abc import Iterable, Mapping

import numpy as np
from ortools.graph.python import min_cost_flow  # type: ignore[import-untyped, unused-ignore]

FlowNetwork = min_cost_flow.SimpleMinCostFlow
UNLIMITED = 1 << 40


def space_out(
    count: int, gaps: Mapping[tuple[int, int], int], pulls: Iterable[tuple[int, int, int]]
) -> list[int]:
    """The least x >= 0 with x[b] - x[a] >= gaps[a, b] that minimises sum(weight * (x[b] - x[a])).

    This is the dual of a minimum cost flow, and a gap that carries flow is tight. The answer is
    the same whichever of the best flows the solver finds.
    """
    supplies = np.zeros(count, np.int64)
    for before, after, weight in pulls:
        supplies[before] += weight
        supplies[after] -= weight
    ends, sizes = np.array(list(gaps)), np.array(list(gaps.values()))
    network = FlowNetwork()
    arcs = network.add_arcs_with_capacity_and_unit_cost(
        ends[:, 0], ends[:, 1], np.full(len(gaps), UNLIMITED), -sizes
    )
    network.set_nodes_supplies(np.arange(count), supplies)
    if network.solve() != network.OPTIMAL:
        raise AssertionError("the gaps contradict each other")
    pushes: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    for ((before, after), gap), flow in zip(gaps.items(), network.flows(arcs), strict=True):
        pushes[before].append((after, gap))
        if flow:
            pushes[after].append((before, -gap))
    return _longest_paths(pushes)


def _longest_paths(pushes: list[list[tuple[int, int]]]) -> list[int]:
    places, waiting = [0] * len(pushes), [True] * len(pushes)
    queue = deque(range(len(pushes)))
    while queue:
        node = queue.popleft()
        waiting[node] = False
        for other, gap in pushes[node]:
            if places[node] + gap > places[other]:
                places[other] = places[node] + gap
                if not waiting[other]:
                    waiting[other] = True
                    queue.append(other)
    return places
