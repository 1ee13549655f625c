"""Push-1: an agent walks, and pushes one block at a time. With fixed walls it is Push-1F."""

from typing import Any

from puzzles.errors import InputError
from puzzles.families.grid import Grid
from puzzles.families.keys.boards import check_marks, drawing, slashed
from puzzles.families.open_grid import opened
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import Table
from puzzles.wording import board_lines

LEGEND = {"@": "agent", "$": "block", ".": "empty", "#": "wall"}
RULES = ("@. -> .@", "@$. -> .@$")


class Push1(Grid):
    kind = "push-1"
    keys = ("board", "checks", "reserved")

    @classmethod
    def read(cls, document: Table) -> Puzzle:
        with drawing(document, slashed) as rows:
            check_marks(rows, LEGEND, "is not a cell of Push-1; use @ $ . or #")
            agents = sum(row.count("@") for row in rows)
            if agents != 1 and not any("stubs" in port for port in document.tables("ports")):
                raise InputError(f"Push-1 has one agent, and this board has {agents}; draw one @")
            grid = cls(rows, LEGEND, RULES, "@")
        return opened(grid, document)

    def data(self) -> dict[str, Any]:
        return {"board": super().data()["board"]}

    def describe(self) -> tuple[str, list[str]]:
        rim = self.rows[0] + self.rows[-1] + "".join(row[0] + row[-1] for row in self.rows)
        inside = "".join(row[1:-1] for row in self.rows[1:-1])
        # A whole rim of walls is only the edge of the board.
        is_fixed = "#" in inside or ("#" in rim and rim.strip("#") != "")
        name = "Push-1F (Push-1 with fixed walls)" if is_fixed else "Push-1"
        return f"{name}, {self.height}x{self.width}", board_lines(self.rows)
