"""Lets puzzles and gadgets display themselves in Jupyter, at no cost until one does."""

from puzzles.model.gadget import Gadget
from puzzles.model.puzzle import Puzzle


def show_in_notebooks() -> None:
    # The classes cannot define this themselves: puzzles/ imports none of our other packages.
    for kind in (Puzzle, Gadget):
        setattr(kind, "_repr_svg_", _picture)  # noqa: B010


def _picture(thing: Puzzle | Gadget) -> str:
    from gadgetcheck.pictures import svg

    return svg(thing if isinstance(thing, Gadget) else Gadget(thing))
