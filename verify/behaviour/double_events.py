"""An observer sees one event at a time, so no move that play can reach may make two."""

from collections import Counter
from collections.abc import Iterable, Iterator

from puzzles.errors import InputError, quoted
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Gadget
from verify.automata import Listing, explore

MOST_STATES = 200_000


def refuse_double_events(gadget: Gadget, starts: Iterable[State]) -> None:
    ports_of = Counter(move for way in gadget.crossings for move in way.enter | way.leave)
    if not (suspects := {move for move, count in ports_of.items() if count > 1}):
        return
    events = gadget.events

    def single_steps(state: State) -> Iterator[tuple[str, State]]:
        for move, after in gadget.puzzle.successors(state):
            made = events if move in suspects else ()
            if len(shown := [e.name for e in made if move in e.moves and holds(e.when, state)]) > 1:
                one, other = (quoted(name.partition(" ")[2]) for name in shown[:2])
                raise InputError(
                    f"the move {move} changes the ports {one} and {other} at once; "
                    "choose predicates that change one at a time"
                )
            yield move, after

    def guard(table: Listing[State, str]) -> None:
        if len(table.nodes) > MOST_STATES:
            raise InputError(
                f"the move {min(suspects)} might change two ports at once, and there are more than "
                f"{MOST_STATES:,} states to look through; choose predicates about different pieces"
            )

    explore(single_steps, starts, guard)
