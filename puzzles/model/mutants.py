"""Ways to damage a file in one place. Ports and stubs are its surroundings, and stay."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from puzzles.model.grid import cell_name


class Mutant(NamedTuple):
    """`changes` replace keys of the gadget's document; None removes one."""

    description: str
    changes: Mapping[str, Any]

    def applied_to(self, document: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: value for key, value in {**document, **self.changes}.items() if value is not None
        }


def other_boards(rows: Sequence[str], words: Mapping[str, str]) -> Iterator[Mutant]:
    """Each board with one of the marks in `words` made another. Other marks stay."""
    for r, row in enumerate(rows):
        for c, old in enumerate(row):
            for new, word in words.items():
                if old in words and words[old] != word:
                    board = "\n".join([*rows[:r], row[:c] + new + row[c + 1 :], *rows[r + 1 :]])
                    yield Mutant(f"make {cell_name((r, c))} {word}", {"board": board})
