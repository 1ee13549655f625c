from string import ascii_letters

import pytest

from gadgetcheck.assembly.reading import read_gadget
from puzzles.errors import InputError
from puzzles.families.rush_hour import Car, RushHour
from puzzles.importers.reading import Options, parse_entries
from puzzles.text.documents import Table


def _contents(text, name="in.txt", **options):
    found = []
    for entry in parse_entries(text, name, Options(**options)):
        try:
            is_document = isinstance(entry.content, Table)
            found.append(read_gadget(entry.content).puzzle if is_document else entry.content)
        except InputError as error:
            found.append(error)
    return found


@pytest.fixture(scope="session")
def contents():
    """The puzzles and refusals in a text."""
    return _contents


@pytest.fixture(scope="session")
def read():
    """The one puzzle in a text."""

    def only(text, name="in.txt", **options):
        puzzle, *others = _contents(text, name, **options)
        assert not others, text
        if isinstance(puzzle, InputError):
            raise puzzle
        return puzzle

    return only


@pytest.fixture(scope="session")
def refusal():
    """The message for a text that gives one refusal and nothing else."""

    def message(text, name="in.txt", **options):
        [error] = _contents(text, name, **options)
        assert isinstance(error, InputError)
        return str(error)

    return message


@pytest.fixture(scope="session")
def facts():
    """All that a puzzle's constructor was given, and the state that it made of it."""
    fields = "kind title metric start goal height width cars blocks special exit rows edges tokens"
    fields += " target vertices positions free flip"
    return lambda puzzle: {name: getattr(puzzle, name, None) for name in fields.split()}


@pytest.fixture(scope="session")
def random_board():
    """A lettered board with A on its usual row."""

    def make(rng, height, width):
        special = Car("A", True, (height - 1) // 2, rng.randrange(width - 1), 2)
        cars, taken = [special], set(special.cells(special.offset))
        names = [name for name in ascii_letters if name not in "Axo"]
        for _ in range(rng.randrange(height * width)):
            place = rng.randrange(height), rng.randrange(width)
            car = Car(names[len(cars) - 1], rng.random() < 0.5, *place, rng.choice((2, 2, 3)))
            cells = car.cells(car.offset)
            fits = cells[-1][0] < height and cells[-1][1] < width and taken.isdisjoint(cells)
            if fits and len(cars) < len(names) and len(taken) + 3 < height * width:
                cars.append(car)
                taken.update(cells)
        free = [(r, c) for r in range(height) for c in range(width) if (r, c) not in taken]
        blocks = rng.sample(free, rng.randrange(len(free)) // 3)
        return RushHour(height, width, sorted(cars), blocks, "A")

    return make
