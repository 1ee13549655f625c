"""From a query to a transition system, and from a symbolic engine's findings back to the rules."""

from collections.abc import Iterable, Iterator
from importlib import import_module

from encoders.choice import encode, relaxer
from encoders.monitors import DeadEndMonitor, WatcherMonitor
from encoders.relaxation import Relaxer
from encoders.system import Clause, System
from puzzles.errors import unknown
from verify.answers import Answer, EngineError
from verify.engines.search.judges import Node, Watched
from verify.engines.symbolic.relaxing import Relaxing
from verify.queries import DeadEnd, Query, Reach

MODULES = {"sat": "bmc", "maxsat": "maxsat", "cpsat": "cpsat", "ic3": "ic3"}


class Translation:
    def __init__(self, query: Query, parallel: bool = False) -> None:
        self.query = query
        self.encoder = encoder = encode(query.game, parallel, not isinstance(query, Reach))
        self.system = encoder.system
        self.monitor: DeadEndMonitor | WatcherMonitor | None = None
        if isinstance(query, Reach):
            encoder.look_for(encoder.literal(query.target, self.system.observe))
        elif isinstance(query, DeadEnd):
            self.monitor = DeadEndMonitor(encoder, query.move, query.when, query.over, query.exits)
        else:
            self.monitor = WatcherMonitor(encoder, query.watcher, query.first)

    def cube(self, node: Node) -> list[int]:
        """The literals that are true in a node of the search."""
        state, memory = node
        if isinstance(self.monitor, DeadEndMonitor):
            before, escaped = memory if isinstance(memory, Watched) else (None, False)
            return self.monitor.cube(state, before, escaped)
        if isinstance(self.monitor, WatcherMonitor):
            assert isinstance(memory, int)
            return self.monitor.cube(state, memory)
        return self.encoder.cube(state)

    def answers(self, engine: str, max_moves: int | None) -> Iterator[Answer]:
        run = import_module(f"verify.engines.symbolic.{MODULES[engine]}").run
        for lower_bound, play, invariant in run(self.system, max_moves):
            answer = Answer(engine, lower_bound)
            if invariant is not None:
                lines = write_clauses(self.system, invariant)
                answer = answer._replace(unreachable=True, invariant=lines)
            elif play is not None:
                true, starts = set(play[0]), self.query.game.starts.values()
                start = next((s for s in starts if true.issuperset(self.encoder.cube(s))), None)
                if start is None:
                    raise EngineError(f"{engine} began a play in a state that is no start")
                answer = answer._replace(start=start, moves=tuple(play[1]))
            yield answer


def relaxer_of(query: Query) -> Relaxer | None:
    return relaxer(query.game, query.target) if isinstance(query, Reach) else None


def symbolic_answers(query: Query, engine: str, max_moves: int | None) -> Iterator[Answer]:
    if engine != "maxsat" or (relaxed := relaxer_of(query)) is None:
        yield from Translation(query, parallel=engine == "maxsat").answers(engine, max_moves)
        return
    start = query.game.puzzle.start
    for bound, plan in Relaxing(relaxed).run(max_moves):
        yield Answer(engine, bound) if plan is None else Answer(engine, bound, start, tuple(plan))


def write_clauses(system: System, clauses: Iterable[Clause]) -> tuple[str, ...]:
    def text(literal: int) -> str:
        return system.atoms[literal] if literal > 0 else f"not {system.atoms[-literal]}"

    return tuple(dict.fromkeys(" or ".join(map(text, clause)) or "false" for clause in clauses))


def read_clauses(system: System, lines: Iterable[str]) -> list[Clause]:
    literals = {atom: latch for latch, atom in system.atoms.items()}
    literals |= {f"not {atom}": -latch for latch, atom in system.atoms.items()}
    clauses: list[Clause] = []
    for line in lines:
        texts = [] if line == "false" else line.split(" or ")
        for text in texts:
            if text not in literals:
                raise unknown("atom", text, ())
        clauses.append([literals[text] for text in texts])
    return clauses
