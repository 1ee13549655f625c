"""Machine-check the gadgets of puzzle hardness proofs, and find shortest solutions.

The names in `__all__` are the public interface. They load on first use, so that importing the
package (as pytest does on every run) costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gadgetcheck.behaviours import behaviour, compare
    from gadgetcheck.certificates import recheck
    from gadgetcheck.checking import Result, check
    from gadgetcheck.designing import Finding, find, shrink
    from gadgetcheck.drawing import draw
    from gadgetcheck.exporting import export
    from gadgetcheck.inputs import load
    from gadgetcheck.mutation import mutate
    from gadgetcheck.reducing import reduce
    from gadgetcheck.report import paper
    from gadgetcheck.solving import Solution, solve
    from puzzles.errors import InputError
    from puzzles.files.own_families import family
    from puzzles.model.gadget import Gadget
    from puzzles.model.puzzle import Puzzle
    from verify.answers import EngineError

__version__ = "0.2.0"
__all__ = [
    "EngineError",
    "Finding",
    "Gadget",
    "InputError",
    "Puzzle",
    "Result",
    "Solution",
    "behaviour",
    "check",
    "compare",
    "draw",
    "export",
    "family",
    "find",
    "load",
    "mutate",
    "paper",
    "recheck",
    "reduce",
    "shrink",
    "solve",
]
_HOMES = {
    "gadgetcheck.behaviours": ("behaviour", "compare"),
    "gadgetcheck.certificates": ("recheck",),
    "gadgetcheck.checking": ("Result", "check"),
    "gadgetcheck.drawing": ("draw",),
    "gadgetcheck.exporting": ("export",),
    "gadgetcheck.designing": ("Finding", "find", "shrink"),
    "gadgetcheck.inputs": ("load",),
    "gadgetcheck.mutation": ("mutate",),
    "gadgetcheck.reducing": ("reduce",),
    "gadgetcheck.report": ("paper",),
    "gadgetcheck.solving": ("Solution", "solve"),
    "puzzles.errors": ("InputError",),
    "puzzles.files.own_families": ("family",),
    "puzzles.model.gadget": ("Gadget",),
    "puzzles.model.puzzle": ("Puzzle",),
    "verify.answers": ("EngineError",),
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # Type checkers would take this to mean that every name exists.

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                import_module("gadgetcheck.shadowing").refuse_shadows()
                import_module("gadgetcheck.notebook").show_in_notebooks()
                globals()[name] = getattr(import_module(home), name)
                return globals()[name]
        raise AttributeError(f"module 'gadgetcheck' has no attribute {name!r}")
