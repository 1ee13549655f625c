"""What a family of gadgets must tell the search."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from gadgetcheck.finding.workspace import Workspace, new_workspace

NO_LIMIT = 1 << 20
Document = dict[str, Any]
# Whether a document's claims hold. None if that could not be settled.
Judge = Callable[[Document], bool | None]
Tree = TypeVar("Tree")


class Draft(NamedTuple):
    """If its leaf stands for other gadgets too, none of them is smaller than `least`."""

    size: int
    document: Document
    least: int | None = None


class Family(ABC, Generic[Tree]):
    """The gadgets of each size are the leaves of a few trees of choices.

    A kernel may pass a gadget that `check` refutes, but must never fail one that it proves.
    """

    scope: str
    # Whether the scope has every gadget that would do as an answer.
    exhaustive = False
    # What its size counts, for one and for several.
    unit: tuple[str, str]
    largest: int
    # The function of `kernels.entries` that walks its trees.
    kernel: str
    # Gadgets that came with the question. They have not been judged.
    in_hand: Sequence[Draft] = ()

    @abstractmethod
    def trees(self, size: int) -> Sequence[Tree]:
        """Together with those of smaller sizes, they hold every gadget of this size."""

    @abstractmethod
    def load(self, work: Workspace, tree: Tree) -> None:
        """Put a new workspace at the root of this tree."""

    @abstractmethod
    def draft(self, work: Workspace, tree: Tree, below: int) -> Draft | None:
        """A gadget for the leaf that was just found, unless the leaf has none `below` this size."""

    def searcher(self) -> Callable[[Workspace], int]:
        from gadgetcheck.finding.kernels import entries

        search: Callable[[Workspace], int] = getattr(entries, self.kernel)
        return search

    def compile(self) -> None:
        """Load the kernels, or compile them, before the clock starts and the workers fork."""
        work = new_workspace()
        work["fresh"] = 1
        self.searcher()(work)
