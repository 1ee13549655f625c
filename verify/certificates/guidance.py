"""Evidence that is only a bound on length: the search towards the goal is made again, on the rules.

It leaves out the positions that are too far from the goal, by weights that are derived afresh.
"""

from verify.answers import Stopped
from verify.certificates.folders import Rejected
from verify.engines.guided.bounds import bound_of
from verify.engines.guided.crowding import crowded_out
from verify.engines.guided.engine import table_of
from verify.engines.search.judges import is_sought
from verify.engines.search.protocol import LOST
from verify.queries import Query

MOST_VALUES, MOST_STATES = 100_000_000, 500_000


def confirm(query: Query, bound: int | None) -> None:
    """Raises Rejected if a play of up to `bound` moves, or of any number, answers the query."""
    if (table := table_of(query)) is None:
        raise Rejected("nothing guides a search for what is claimed")
    if bound is None and any(crowded_out(table)):
        return
    guide, puzzle = bound_of(table), table.puzzle
    left, most = min(LOST - 1, LOST if bound is None else bound), MOST_VALUES // len(puzzle.start)
    layer = {puzzle.start} if guide.moves_left(puzzle.start) <= left else set()
    seen = set(layer)
    while layer:
        following, left = set(), left - 1
        for state in layer:
            if is_sought(query, (state, None)):
                raise Rejected("a play reaches just what the guided search should exclude")
            for _, after in puzzle.successors(state):
                if after not in seen and guide.moves_left(after) <= left:
                    following.add(after)
                    seen.add(after)
            if len(seen) > min(most, MOST_STATES):
                raise Stopped("too many states are near enough to the goal to search them again")
        layer = following
