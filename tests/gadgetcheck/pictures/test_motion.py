import random
from cmath import phase
from itertools import combinations, pairwise

import networkx as nx
import pytest

from gadgetcheck.pictures import machine_svg, svg
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.motion import arrangement, systems
from gadgetcheck.pictures.motion.arrangement import FRAME, wired
from gadgetcheck.pictures.motion.boxes import WAY, Seat, lone_box, seats
from gadgetcheck.pictures.scene import Path
from puzzles.families.machines import LoneMachine
from puzzles.families.systems import End, MachinePart, System
from puzzles.model.gadget import Gadget
from puzzles.model.machines import Machine, Transition

TOGGLE = Machine(("a", "b"), "1", (Transition("1", "a", "b", "2"), Transition("2", "b", "a", "1")))


def random_machine(rng):
    ports, states = "abcdef"[: rng.randint(1, 6)], ["one", "two", "three"]
    transitions = {
        Transition(rng.choice(states), rng.choice(ports), rng.choice(ports), rng.choice(states)): 0
        for _ in range(6)
    }
    return Machine(tuple(ports), next(iter(transitions)).source, tuple(transitions))


def points_of(wire):
    for start, end in pairwise(wire):
        length = round(abs(end - start))
        yield from (start + (end - start) / length * step for step in range(length + 1))


def is_planar(rings, places):
    graph = nx.Graph((("place", n), end) for n, place in enumerate(places) for end in place)
    for part, ports in rings.items():
        rim = [(part, port) for port in ports]
        graph.add_edges_from([*((part, end) for end in rim), *pairwise(rim + rim[:1])])
    return nx.is_planar(graph)


def test_arrows_are_the_traversals_of_each_state_and_ports_go_clockwise():
    rng = random.Random(1)
    for machine in (random_machine(rng) for _ in range(30)):
        box = lone_box(machine)
        clockwise = sorted(
            box.ports, key=lambda p: (box.outwards(p), box.outwards(p) * box.ports[p].imag)
        )
        assert "".join(clockwise) in "".join(machine.ports) * 2
        for state in machine.states:
            shafts = [s.lines[0] for s in box.look(state) if isinstance(s, Path) and s.paint == WAY]
            drawn = [
                tuple(
                    min(box.ports, key=lambda p, end=end: abs(box.ports[p] - end))
                    for end in (s[0], s[-1])
                )
                for s in shafts
            ]
            assert sorted(drawn) == sorted(
                {t.traversal for t in machine.transitions if t.source == state}
            )


def test_tunnels_run_straight_across_where_they_can():
    ways = [Transition("s", "b", "c", "s"), Transition("s", "a", "d", "s")]
    seated = seats(Machine(tuple("abcd"), "s", tuple(ways)))
    assert seated == {"b": Seat(-1, 0), "c": Seat(1, 0), "d": Seat(1, 1), "a": Seat(-1, 1)}


@pytest.mark.parametrize("seed", range(24))
def test_wires_join_just_their_places_and_cross_only_if_they_must(seed, monkeypatch):
    monkeypatch.setattr(arrangement, "EFFORT", 1)  # Every arrangement must do, not just the best.
    rng = random.Random(seed)
    machines = [random_machine(rng) for _ in range(rng.randint(1, 7))]
    outer = list("wxyz"[: rng.randint(0, 4)])
    rings = {n: machine.ports for n, machine in enumerate(machines)} | {FRAME: outer}
    ends = [(part, port) for part, ports in rings.items() for port in ports]
    rng.shuffle(ends)
    # Most samples grow by any end that leaves them planar, which makes them nearly not so.
    places = [[end] for end in ends if end[0] != FRAME and rng.random() < 0.4]
    for end in [end for end in ends if [end] not in places]:
        for place in rng.sample(places, len(places)):
            place.append(end)
            if seed % 6 == 0 or is_planar(rings, places):
                break
            place.pop()
    outer[:] = [name for name in outer if any((FRAME, name) in place for place in places)]
    places = [place for place in places if len(place) > 1]
    wiring = wired([seats(machine) for machine in machines], places, outer)

    covered = [{p for end in place for p in points_of(wiring.wires[end])} for place in places]
    for place, points in zip(places, covered, strict=True):
        assert all(wiring.ports[end][0] in points for end in place if end[0] != FRAME)
        net = nx.Graph(step for end in place for step in pairwise(points_of(wiring.wires[end])))
        assert nx.is_connected(net)
        for low, high in wiring.boxes[1:]:
            assert not any(
                low.real < p.real < high.real and low.imag < p.imag < high.imag for p in points
            )
    crossings = {point for one, other in combinations(covered, 2) for point in one & other}
    assert not crossings & set(wiring.junctions)
    assert (not crossings) == is_planar(rings, places)
    middle = sum(wiring.boxes[0]) / 2
    around = sorted(outer, key=lambda name: phase(wiring.wires[FRAME, name][0] - middle))
    assert "".join(around) in "".join(outer) * 2


def chain(length):
    parts = [MachinePart(f"p{n}", TOGGLE) for n in range(length)]
    joins = [(End(f"p{n}", "b"), End(f"p{n + 1}", "a")) for n in range(length - 1)]
    return System(parts, joins, {"in": End("p0", "a"), "out": End(f"p{length - 1}", "b")})


@pytest.mark.parametrize("length", [3, systems.MOST_WIRED + 1])
def test_a_system_shows_each_part_in_its_state_and_where_the_agent_is(length, words):
    system = chain(length)
    gadget = Gadget(system, ports=system.own_ports)
    moves = ["enter:in", "p0.a>b", "p1.a>b"]
    shown = words(svg(gadget, system.replay(moves)))
    assert {"p0: 2", "p1: 2", "p2: 1", "in", "out", "agent at p1.b"} <= set(shown)
    (*_, agent) = scene_of(gadget, system.start).pieces
    assert len({look[0].at for look in agent.looks.values()}) == len(system.places)


def test_wires_that_take_too_long_give_way_to_numbers(monkeypatch, words):
    gadget = Gadget(chain(3))
    assert "#2" not in words(svg(gadget))
    monkeypatch.setattr("gadgetcheck.pictures.motion.wiring.MOST_STEPS", 20)
    assert words(svg(gadget)).count("#2") == 2


def test_the_key_has_only_what_can_appear(words):
    wire = Machine(("a", "b"), "s", (Transition("s", "a", "b", "s"),))
    assert words(machine_svg(wire)) == ["s", "a", "b", "a way through"]
    assert words(machine_svg(TOGGLE))[-2:] == ["s", "the state that it leads to"]


def test_a_machine_is_drawn_in_all_its_states_unless_one_is_asked_for(words):
    gadget = Gadget(LoneMachine(TOGGLE))
    assert svg(gadget) == machine_svg(TOGGLE)
    assert words(svg(gadget, bare=True)) == ["1", "2", "a", "b", "2", "1", "a", "b", "start"]
    assert words(svg(gadget, (1, 2), bare=True)) == ["2", "1", "a", "b"]
