"""A set of configurations that keeps their order, so it is also a queue, and can be rolled back."""

from gadgetcheck.finding.kernels.tree import kernel, mixed
from gadgetcheck.finding.workspace import BUCKET_BITS, Workspace

BUCKETS = (1 << BUCKET_BITS) - 1


@kernel
def note(w: Workspace, word: int, place: int) -> int:
    """The number of this entry, which is added if new. A full log sets `overflow`."""
    bucket = mixed(word, place) >> 64 - BUCKET_BITS & BUCKETS
    while w.table[bucket]:
        entry: int = w.table[bucket] - 1
        if w.word[entry] == word and w.place[entry] == place:
            return entry
        bucket = bucket + 1 & BUCKETS
    new: int = w.logged
    if new >= w.room:
        w.overflow = 1
        return 0
    w.word[new], w.place[new], w.bucket[new] = word, place, bucket
    w.table[bucket] = w.logged = new + 1
    return new


@kernel
def forget(w: Workspace, keep: int) -> None:
    for entry in range(keep, w.logged):
        w.table[w.bucket[entry]] = 0
    w.logged = keep


@kernel
def cut_if_full(w: Workspace) -> bool:
    """A branch that outgrew the log is counted, so that it is never taken as excluded."""
    full: bool = w.overflow != 0
    w.cuts += w.overflow
    w.overflow = 0
    return full
