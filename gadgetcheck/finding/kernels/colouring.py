"""Two colours for the half-edges of forks and merges, with the fewest edges whose halves differ."""

from gadgetcheck.finding.kernels.tree import kernel
from gadgetcheck.finding.workspace import NONE, Workspace

ALL_THREE = 7


@kernel
def fewest_clashes(w: Workspace, most: int) -> int:
    """Fills in `colour`, or returns `most` + 1. A terminal whose colour is NONE suits either.

    No vertex may have three edges of one colour, and the odd one of a merge is its stem.
    """
    for allowed in range(most + 1):
        first = w.terminals
        w.pattern[first] = w.clashes[first] = 0
        while w.terminals <= first < w.slots:
            w.pattern[first] += 1
            pattern, stem = w.pattern[first], w.stem[w.piece[first]]
            if pattern == ALL_THREE:
                first -= 3
            elif stem == NONE or pattern == 1 << stem or pattern ^ ALL_THREE == 1 << stem:
                clashes = w.clashes[first]
                for slot in range(first, first + 3):
                    w.colour[slot] = pattern >> slot - first & 1
                    clashes += w.mate[slot] < first and w.colour[w.mate[slot]] == 1 - w.colour[slot]
                if clashes <= allowed:
                    first += 3
                    w.pattern[first], w.clashes[first] = 0, clashes
        if first == w.slots:
            return allowed
    return most + 1
