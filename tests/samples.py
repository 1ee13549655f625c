"""Small random puzzles, each a function of a seeded generator."""

from itertools import combinations, product
from random import Random

from hypothesis import strategies

from gadgetcheck.assembly.reading import read_gadget
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.files.puzzle_file import read_puzzle
from puzzles.model.game import Game
from puzzles.text.documents import Table, parse_document
from tests.plain_search import Search
from tests.puzzles.families import documents
from verify.answers import Answer, Limits
from verify.engines.deciding import answers
from verify.engines.search.judges import endings
from verify.queries import Reach

randoms = strategies.integers(0, 2**32).map(Random)


def rush_hour(random, metric="slides"):
    height, width = random.randint(3, 5), random.randint(4, 6)
    side = random.choice(["left", "right", "top", "bottom"])
    cars, taken = [], set()
    for name in "ABCDEFGHIJKL":
        horizontal = side in ("left", "right") if name == "A" else random.random() < 0.5
        length = random.choice([2, 2, 2, 3])
        row = random.randrange(height - (0 if horizontal else length - 1))
        column = random.randrange(width - (length - 1 if horizontal else 0))
        car = Car(name, horizontal, row, column, length)
        if taken.isdisjoint(car.cells(car.offset)):
            cars.append(car)
            taken.update(car.cells(car.offset))
    free = sorted({*product(range(height), range(width))} - taken)
    blocks = random.sample(free, min(len(free), random.choice([0, 0, 1, 2])))
    return RushHour(height, width, cars, blocks, "A", side, metric)


def unit_board(random, is_open=False):
    height, width = random.randint(2, 3), random.randint(3, 4)
    cells = random.choices("--||#", weights=[3, 3, 3, 3, 1], k=height * width)
    spots = random.sample(range(height * width), 3)
    for spot, symbol in zip(spots, random.choice(["=.", "=.", "=.."]), strict=False):
        cells[spot] = symbol
    rows = ["".join(cells[r * width : (r + 1) * width]) for r in range(height)]
    gaps = [((0, 0), "left"), ((height - 1, width - 1), random.choice(["right", "bottom"]))]
    openings = [(cell, side) for cell, side in gaps if is_open and rows[cell[0]][cell[1]] != "#"]
    return UnitRushHour(rows, exit=random.choice(["left", "right"]), openings=openings)


def subway(random, oriented, is_open=False, bubbles=None):
    vertices = [f"v{i}" for i in range(random.randint(3, 6))]
    colours = ["red", "blue", "green"][: random.choice([1, 2, 2, 3])]
    pairs = [(v, random.choice(vertices[:i])) for i, v in enumerate(vertices) if i]
    pairs += random.choices(list(combinations(vertices, 2)), k=random.randint(1, 5))
    pairs += [(random.choice(vertices), door) for door in ("d1", "d2") if is_open]
    edges = [Edge(*random.sample(pair, 2), random.choice(colours), oriented) for pair in pairs]
    held = random.sample(vertices, len(vertices) - (bubbles or random.choice([1, 1, 2])))
    return Subway(
        edges,
        {vertex: random.choice(colours) for vertex in held},
        oriented=oriented,
        special=held[0],
        target=random.choice(vertices),
        doors=["d1", "d2"] if is_open else [],
    )


def constraint_logic(random):
    while True:
        vertices = [f"v{i}" for i in range(random.randint(2, 5))]
        edges = [
            Arc(f"e{i}", *random.choices(vertices, k=2), random.choice(["red", "blue"]))
            for i in range(random.randint(3, 9))
        ]
        try:
            return ConstraintLogic(edges, [edges[-1].tail] * random.randint(0, 1), flip="e0")
        except InputError:
            continue


def loaded(data):
    return read_puzzle(Table(data)).as_solved()


def read_from(make):
    return lambda random: loaded(make(random))


def write_lettered(board):
    return "".join(f"{row}\n" for row in board.lettered())


RELEASED = {
    "slides": rush_hour,
    "steps": lambda random: rush_hour(random, "steps"),
    "1x1": unit_board,
    "subway": lambda random: subway(random, False),
    "oriented": lambda random: subway(random, True),
    "ncl": constraint_logic,
}
DERIVED = {kind: read_from(make) for kind, make in documents.MAKERS.items()}
# The derived families share one encoder, so three unlike ones stand for them in the slower tests.
CLOSED = RELEASED | {kind: DERIVED[kind] for kind in ("grid", "rules", "blocks in steps")}
OPEN = {
    "open 1x1": lambda random: unit_board(random, True),
    "open subway": lambda random: subway(random, False, True),
    "open oriented": lambda random: subway(random, True, True),
}
EVERY = CLOSED | OPEN


def to_win(puzzle):
    return Reach(Game.of(puzzle), puzzle.goal)


def reachable(game):
    states = dict.fromkeys(game.starts.values())
    pending = list(states)
    for state in pending:
        for _, after in game.successors(state):
            if after not in states:
                states[after] = None
                pending.append(after)
    return pending


def searched(query):
    return Search(query).run()


def answered(query, engine, max_moves=None):
    """What one engine finds, without the cost of a process. Its plays must replay."""
    best = Answer(engine)
    for news in answers(query, engine, Limits(max_moves)):
        assert news.moves is None or endings(query, news.start, news.moves)
        best = best.merged(news)
    return best


def half_unsolvable(make, each):
    """Puzzles that need at least two moves, and as many that can move but never win."""
    found = {True: [], False: []}
    random = Random(3)
    while min(map(len, found.values())) < each:
        answer = searched(to_win(puzzle := make(random)))
        if answer.lower_bound >= 2:
            found[answer.unreachable].append(puzzle)
    return found[True][:each] + found[False][:each]


def gadget(text):
    return read_gadget(parse_document(text, "test.toml"))
