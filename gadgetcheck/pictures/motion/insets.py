"""A part that stands for a board or a graph, drawn as that: a position for each of its states."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gadgetcheck.pictures.scene import Look, Point, Scene, scaled, shifted
from puzzles.families.machines import LoneMachine
from puzzles.families.systems import System
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Machine
from puzzles.model.traversing import gates, resting_states
from verify.automata import difference
from verify.behaviour.machines import check_memory
from verify.behaviour.visits import Visits

Drawing = Callable[[Gadget, State], Scene]
SCALE, LONGEST = 0.6, 9
# Past this many cells in all the states of all the insets, further parts keep their arrows.
MOST_CELLS = 50_000


class Inset(NamedTuple):
    """A look for each state of the part's machine, with its middle at 0."""

    size: Point
    looks: Mapping[str, Look]


def insets_of(system: System, draw: Drawing | None) -> list[Inset]:
    """One for each part. That of a part which is only a machine is empty."""
    gadgets = {name: g for name, g in system.drawn_parts if not isinstance(g.puzzle, System)}
    insets, room, known = [], MOST_CELLS, dict[tuple[int, Machine], Inset]()
    for name, machine in system.parts:
        gadget = gadgets.get(name)
        cells = len(gadget.puzzle.start) * len(machine.states) if gadget else 0
        if draw is None or gadget is None or cells > room:
            insets.append(Inset(0, {}))
            continue
        if (key := (id(gadget), machine)) not in known:
            known[key] = _inset(gadget, machine, draw)
        insets.append(known[key])
        room -= cells
    return insets


def _inset(gadget: Gadget, machine: Machine, draw: Drawing) -> Inset:
    scene, looks, size = None, {}, 0j
    for state, position in _positions(gadget, machine).items():
        # A board's scene may have its first position in the background. A graph's is slow to make.
        scene = draw(gadget, position) if scene is None or scene.is_board else scene
        whole = scene.high - scene.low
        scale = min(SCALE, LONGEST / max(whole.real, whole.imag))
        shapes = shifted(scene.shapes(position), -scene.low - whole / 2)
        looks[state], size = tuple(scaled(shapes, scale)), whole * scale
    return Inset(size, looks)


def _positions(gadget: Gadget, machine: Machine) -> dict[str, State]:
    """For each state, a position that allows the same traversals.

    Where the agent had a choice, a state may stand for several unlike positions. It gets the first.
    """
    game, lone = gadget.game(), LoneMachine(machine)
    ours = Visits(game, gates(gadget), check_memory)
    theirs = Visits(Game.of(lone), gates(Gadget(lone, ports=lone.own_ports)), check_memory)
    named = resting_states(gadget, game)
    ends = {state: ours.first([named[state]]) for state in machine.states if state in named}
    pending = list(ends)
    for source in pending:
        after = dict(ours.after(ends[source]))
        for each in machine.transitions:
            if each.source == source and each.target not in ends and each.traversal in after:
                reached, target = after[each.traversal], [lone.named_states[each.target]]
                alike = (
                    one
                    for one in (frozenset([spot]) for spot in sorted(reached))
                    if not difference(ours.after, one, theirs.after, theirs.first(target), True)
                )
                ends[each.target] = next(alike, reached)
                pending.append(each.target)
    return {state: ours.position(min(spots)[0]) for state, spots in ends.items()}
