"""What `builds` states, and the links of a chain that proves it."""

from typing import NamedTuple

from puzzles.model.gadget import Claim, Gadget


class Named(NamedTuple):
    """A gadget that stands for its machine. Without a `state`, it is in its first start."""

    name: str
    gadget: Gadget
    state: str | None = None


class Theorem(NamedTuple):
    """The `target` can be built from these machines, in any states, and boards of this family."""

    target: Named
    machines: tuple[Named, ...]
    family: str | None
    planar: bool


class Link(NamedTuple):
    """A `simulates` claim of the statement `lemma`.

    In a chain, `needs` has the places of the earlier links that build its parts.
    """

    lemma: str
    gadget: Gadget
    claim: Claim
    needs: tuple[int, ...] = ()
