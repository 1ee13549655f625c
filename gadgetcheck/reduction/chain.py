"""The two reductions one after the other: an instance, its graph, and that graph's board."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.wiring import graph_of
from gadgetcheck.reduction import lifting
from gadgetcheck.reduction.construction import Construction
from gadgetcheck.reduction.crossover import Crossover
from gadgetcheck.reduction.embedding import NotPlanar
from gadgetcheck.reduction.kit import Kit
from gadgetcheck.reduction.network import PlaneLogic
from gadgetcheck.reduction.planarising import Planarised
from gadgetcheck.reduction.protection import protect
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.subway import Subway
from puzzles.model.gadget import Assumption
from puzzles.wording import counted

if TYPE_CHECKING:
    from gadgetcheck.reduction.layout.board import Layout

MAP_FORMAT = 1


class Chain(NamedTuple):
    """A graph, with what it was built from and what it was laid out as, where those exist."""

    graph: Subway
    construction: Construction | None = None
    layout: "Layout | None" = None
    notes: tuple[str, ...] = ()
    planarised: Planarised | None = None

    @classmethod
    def from_logic(
        cls, logic: ConstraintLogic, kit: Kit, assumptions: Sequence[Assumption] = ()
    ) -> "Chain":
        pairs, notes, planarised = {}, list(kit.notes), None
        try:
            network = PlaneLogic(logic)
        except NotPlanar as error:
            if not kit.has_plain_or:
                raise InputError(f"{error.cause}; --gadgets small has a crossover") from None
            planarised = Planarised(logic, Crossover(kit.crossover()))
            network = PlaneLogic(planarised.logic)
            if count := planarised.crossings:
                notes.append(f"The graph is not planar, so it has {counted(count, 'crossover')}.")
        ors = [vertex for vertex, kind in network.kinds.items() if kind == "or"]
        for vertex in ors if ors and not kit.has_plain_or else ():
            pairs[vertex], proved = protect(logic, vertex, [each.always for each in assumptions])
            if not proved:
                pair = " and ".join(pairs[vertex])
                notes.append(f"Taken from the file, not proved: {pair} never both enter {vertex}.")
        if assumptions:
            notes.append("Assumptions only vouch for ORs; they forbid no move of the result.")
        construction = Construction(network, pairs, kit)
        built = {network.logic.edges[i].name for i in construction.edges}
        if idle := [edge.name for edge in logic.edges if edge.name not in built]:
            notes.append(f"Left out, as they cannot affect the goal: {', '.join(idle)}.")
        return cls(construction.puzzle, construction, notes=tuple(notes), planarised=planarised)

    def laid_out(self, tries: int | None = None) -> "Chain":
        from gadgetcheck.reduction.layout.board import Layout

        return self._replace(layout=Layout(self.graph, tries))

    def lift(self, moves: Iterable[str]) -> list[str]:
        moves = self.planarised.lift(moves) if self.planarised else moves
        moves = lifting.lift(self.construction, moves) if self.construction else moves
        return self.layout.lift(moves) if self.layout else list(moves)

    def project(self, moves: Iterable[str]) -> list[str]:
        moves = self.layout.project(moves) if self.layout else moves
        moves = lifting.project(self.construction, moves) if self.construction else moves
        return self.planarised.project(moves) if self.planarised else list(moves)

    def cell_map(self) -> dict[str, Any] | None:
        """Where things are on the board, counted from 1."""
        if self.layout is None:
            return None
        cells = {v: [row + 1, column + 1] for v, (row, column) in self.layout.cells.items()}
        edges, vertices = {}, {}
        if built := self.construction:

            def cells_of(part: Part) -> list[list[int]]:
                return [cells[built.assembly.name(part, v)] for v in graph_of(part).vertices]

            logic = built.logic
            edges = {logic.edges[i].name: cells_of(part) for i, part in built.edges.items()}
            vertices = {vertex: cells_of(part) for vertex, part in built.vertices.items()}
            goal = logic.edges[built.network.winning_dart // 2]
            vertices[goal.tail if goal.tail in logic.free else built.win.name] = cells_of(built.win)
        return {"format": MAP_FORMAT, "vertices": cells, "edges": edges, "ncl_vertices": vertices}
