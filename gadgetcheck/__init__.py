"""Machine-check the gadgets of puzzle hardness proofs, and find shortest solutions.

The names in `__all__` are the public interface. They load on first use, so that importing the
package (as pytest does on every run) costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gadgetcheck.behaviours import behaviour as behaviour
    from gadgetcheck.behaviours import compare as compare
    from gadgetcheck.certificates import recheck as recheck
    from gadgetcheck.checking import check as check
    from gadgetcheck.designing import Finding as Finding
    from gadgetcheck.designing import find as find
    from gadgetcheck.designing import shrink as shrink
    from gadgetcheck.drawing import draw as draw
    from gadgetcheck.exporting import export as export
    from gadgetcheck.inputs import load as load
    from gadgetcheck.mutation import mutate as mutate
    from gadgetcheck.reducing import reduce as reduce
    from gadgetcheck.report import paper as paper
    from gadgetcheck.results import Result as Result
    from gadgetcheck.solving import Solution as Solution
    from gadgetcheck.solving import solve as solve
    from puzzles.errors import InputError as InputError
    from puzzles.files.own_families import family as family
    from puzzles.model.gadget import Gadget as Gadget
    from puzzles.model.puzzle import Puzzle as Puzzle
    from verify.answers import EngineError as EngineError

__version__ = "0.2.0"
_HOMES = {
    "gadgetcheck.behaviours": ("behaviour", "compare"),
    "gadgetcheck.certificates": ("recheck",),
    "gadgetcheck.checking": ("check",),
    "gadgetcheck.drawing": ("draw",),
    "gadgetcheck.exporting": ("export",),
    "gadgetcheck.designing": ("Finding", "find", "shrink"),
    "gadgetcheck.inputs": ("load",),
    "gadgetcheck.mutation": ("mutate",),
    "gadgetcheck.reducing": ("reduce",),
    "gadgetcheck.report": ("paper",),
    "gadgetcheck.results": ("Result",),
    "gadgetcheck.solving": ("Solution", "solve"),
    "puzzles.errors": ("InputError",),
    "puzzles.files.own_families": ("family",),
    "puzzles.model.gadget": ("Gadget",),
    "puzzles.model.puzzle": ("Puzzle",),
    "verify.answers": ("EngineError",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # Type checkers would take this to mean that every name exists.

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                import_module("gadgetcheck.running.shadowing").refuse_shadows()
                import_module("gadgetcheck.notebook").show_in_notebooks()
                globals()[name] = getattr(import_module(home), name)
                return globals()[name]
        raise AttributeError(f"module 'gadgetcheck' has no attribute {name!r}")
