"""A reduction's map, drawn on the fixed blocks of its board so that it hides no car."""

from collections.abc import Iterator
from itertools import chain, groupby, product
from math import ceil

from gadgetcheck.pictures.cell_map import CellMap
from gadgetcheck.pictures.palette import COLOURS, shade, square
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Box,
    Line,
    Paint,
    Path,
    Shape,
    Text,
    centre,
    clipped,
)
from puzzles.families.unit_rush_hour import FIXED
from puzzles.model.grid import Cell

TINTS = [COLOURS[name] for name in ("blue", "green", "red", "yellow", "magenta", "cyan", "brown")]
# How many cells deep a gadget's tint spreads from its lanes into the blocks.
SPREAD = 3
# Where a vertex's name may go, best first.
BESIDE = ((-1, 0), (1, 0), (0, 1), (0, -1), (-1, 1), (-1, -1), (1, 1), (1, -1))
# How many of a gadget's cells, from its middle outwards, are tried for its name.
TRIES = 300
NOBODY, NO_GADGET = -2, -1


class Overlay:
    def __init__(self, cell_map: CellMap) -> None:
        self.board, self.vertices = cell_map.board, cell_map.vertices
        self.regions = cell_map.regions
        self.seeds = dict.fromkeys(self.vertices.values(), NO_GADGET)
        self.seeds |= {cell: n for n, region in enumerate(self.regions) for cell in region.cells}
        self.owners = self._flood()
        self.colours = self._colour()
        self.lettered: set[Cell] = set()

    def _flood(self) -> list[int]:
        """Each cell goes to the nearest vertex along the lanes, and blocks to the nearest lane."""
        board, width = self.board, self.board.width
        owners = [NOBODY] * board.places
        reached = [row * width + column for row, column in self.seeds]
        for place, owner in zip(reached, self.seeds.values(), strict=True):
            owners[place] = owner
        for into_blocks, depth in ((False, board.places), (True, SPREAD)):
            front = reached.copy()
            for _ in range(depth):
                known = len(reached)
                for place in front:
                    left, right = place - (place % width > 0), place + ((place + 1) % width > 0)
                    for other in (left, right, place - width, place + width):
                        unowned = 0 <= other < board.places and owners[other] == NOBODY
                        if unowned and (into_blocks or board.start[other] != FIXED):
                            owners[other] = owners[place]
                            reached.append(other)
                if not (front := reached[known:]):
                    break
        return owners

    def _colour(self) -> dict[int, str]:
        """Gadgets that touch get different tints, while there are any left."""
        shifts = (self.owners[1:], self.owners[self.board.width :])
        earlier: dict[int, list[int]] = {}
        for pair in set(chain(*(zip(self.owners, shift, strict=False) for shift in shifts))):
            earlier.setdefault(max(pair), []).append(min(pair))
        colours: dict[int, str] = {}
        for number in range(len(self.regions)):
            taken = [colours.get(other) for other in earlier.get(number, ())]
            first = number % len(TINTS)
            colours[number] = min(TINTS[first:] + TINTS[:first], key=taken.count)
        return colours

    def ground(self) -> Iterator[Shape]:
        """A tint for each gadget, to go under its lanes."""
        strips: dict[int, list[Line]] = {}
        width = self.board.width
        for row in range(self.board.height):
            left = complex(0, row + 0.5)
            for owner, cells in groupby(self.owners[row * width : (row + 1) * width]):
                right = left + len(list(cells))
                if owner in self.colours:
                    strips.setdefault(owner, []).append((left, right))
                left = right
        for owner, lines in strips.items():
            yield Path(tuple(lines), Paint(None, shade(self.colours[owner], 0.7), 1.1))

    def whereabouts(self) -> dict[str, list[int]]:
        """The open cells of each gadget, under the words for a bubble that is there."""
        words = {NO_GADGET: "bubble between gadgets"}
        for number, (name, is_vertex, _) in enumerate(self.regions):
            words[number] = f"bubble in the gadget of {'vertex' if is_vertex else 'edge'} {name}"
        cells: dict[str, list[int]] = {}
        for place, owner in enumerate(self.owners if self.regions else ()):
            if owner in words and self.board.start[place] != FIXED:
                cells.setdefault(words[owner], []).append(place)
        return cells

    def _is_free(self, cell: Cell) -> bool:
        row, column = cell
        on_board = 0 <= row < self.board.height and 0 <= column < self.board.width
        return on_board and self.board.rows[row][column] == "#" and cell not in self.lettered

    def vertex_names(self) -> Iterator[Shape]:
        """A frame round each graph vertex. Within a gadget, its name loses the gadget's."""
        for name, (row, column) in self.vertices.items():
            yield square(centre((row, column)), 1, Paint(None, INK, 0.08))
            short = name if self.seeds[row, column] == NO_GADGET else name.rpartition(".")[2]
            down, right = max(BESIDE, key=lambda by: self._is_free((row + by[0], column + by[1])))
            self.lettered.add(spot := (row + down, column + right))
            text = Text(centre(spot) - 0.14j * down, clipped(short, 12), 0.5)
            yield text._replace(size=min(0.5, round(1.05 * text.size / max(text.width, 0.1), 2)))

    def gadget_names(self, zoom: float) -> Iterator[Shape]:
        """A filled tag for an NCL vertex and a hollow one for an edge."""
        height = max(0.8, min(0.4 * zoom, 4))
        for number, (name, is_vertex, cells) in enumerate(self.regions):
            colour = shade(self.colours[number], -0.3)
            text = Text(0, clipped(name, 24), 0.7 * height, WHITE if is_vertex else colour, True)
            size = complex(text.width + height / 2, height)
            at = self._roomiest(number, cells, ceil(size.imag), ceil(size.real))
            yield Box(
                at, size, height / 4, Paint(colour if is_vertex else WHITE, colour, height / 20)
            )
            yield text._replace(at=at)

    def _roomiest(self, owner: int, cells: list[Cell], rows: int, columns: int) -> complex:
        """The middle of a window near the gadget's own middle that covers little but its blocks."""
        middle = sum(map(centre, cells)) / len(cells)
        nearby = {
            (row + down, column + right)
            for row, column in cells
            for down, right in product(range(-rows - 1, 3), range(-columns - 1, 3))
        }

        def window(corner: Cell) -> Iterator[Cell]:
            return product(
                range(corner[0], corner[0] + rows), range(corner[1], corner[1] + columns)
            )

        def cost(corner: Cell) -> int:
            return sum(
                self.owners[row * self.board.width + column] != owner
                if self._is_free((row, column))
                else 3
                for row, column in window(corner)
            )

        best = min(sorted(nearby, key=lambda cell: abs(centre(cell) - middle))[:TRIES], key=cost)
        self.lettered.update(window(best))
        return complex(best[1] + columns / 2, best[0] + rows / 2)
