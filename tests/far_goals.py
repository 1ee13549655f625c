"""Puzzles of every family whose goals speak of several cells."""

from itertools import product

from puzzles.model.conditions import all_of, equals
from tests.puzzles.families import documents
from tests.samples import RELEASED, loaded


def far_goal(make):
    """The goal is some cells of a position that is reached, perhaps with one value changed."""

    def puzzle(random):
        made = make(random)
        made = loaded(made) if isinstance(made, dict) else made
        end = made.start
        for _ in range(30):
            end = random.choice([after for _, after in made.successors(end)] or [end])
        cells = random.sample(range(len(end)), min(len(end), random.randint(2, 6)))
        wanted = {cell: end[cell] for cell in cells}
        wanted[cells[0]] = random.choice([end[cells[0]], *made.values(cells[0])][:3])
        made.goal = all_of(equals(*pair) for pair in wanted.items())
        return made

    return puzzle


def level(metric):
    def puzzle(random):
        cells = random.choices(" #", weights=[9, 1], k=20)
        spots = [*random.sample([6, 7, 8, 11, 12, 13], 3)]
        spots += random.sample(sorted({*range(20)} - {*spots}), random.choice([2, 2, 3]))
        for spot, mark in zip(spots, "@$$...", strict=False):
            cells[spot] = mark
        board = "\n".join("#" + "".join(cells[at : at + 5]) for at in range(0, 20, 5))
        return loaded({"puzzle": "sokoban", "metric": metric, "board": board})

    return puzzle


MAKERS = {kind: far_goal(make) for kind, make in (documents.MAKERS | RELEASED).items()}
MAKERS |= {metric: level(metric) for metric in ("steps", "pushes")}
del MAKERS["slides"]


def chessboard(side, spare, random=None, kind="jumping-tokens"):
    """Tokens go from the black squares to the white. With `random`, some edges are changed."""
    squares = [*product(range(side), repeat=2)]
    edges = [(a, b) for a in squares for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in squares]
    black, white = ([at for at in squares if sum(at) % 2 == c] for c in (0, 1))
    if random:
        black, white = (random.sample(each, len(each)) for each in (black, white))
        edges = random.sample(edges, len(edges) - random.randint(0, 5))
        edges += [(black[0], random.choice(black[1:])), (white[0], random.choice(white[1:]))]

    def named(*some):
        return [f"v{r}_{c}" for r, c in some]

    joined = {end for edge in edges for end in edge}
    return {
        "puzzle": kind,
        "edges": [" -- ".join(named(*edge)) for edge in edges],
        "isolated": named(*(at for at in squares if at not in joined)),
        "tokens": named(*black[spare:]),
        "goal": {"reach": " and ".join(f"holds({v}, token)" for v in named(*white[spare:]))},
    }
