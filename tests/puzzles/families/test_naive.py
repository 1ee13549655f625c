"""Every engine reads one table of moves, so the table is held against a second statement."""

from random import Random

import pytest

from puzzles.files.puzzle_file import puzzle_data
from tests.puzzles.families.documents import LEVELS, MAKERS
from tests.puzzles.families.naive import explore
from tests.samples import answered, loaded, to_win
from verify.engines.deciding import decide

kinds = pytest.mark.parametrize("kind", MAKERS | LEVELS)


def small_cases(kind, count):
    random = Random(kind)
    while count:
        data = (MAKERS | LEVELS)[kind](random)
        if decide(to_win(loaded(data | {"goal": {"reach": "false"}})), "bfs").states < 400:
            count -= 1
            yield data


def shape_of(puzzle):
    depths, pending, shape = {puzzle.start: 0}, [puzzle.start], []
    for state in pending:
        successors = dict(puzzle.successors(state))
        assert all(puzzle.replay([move], state) == after for move, after in successors.items())
        assert puzzle.fault(state) is None
        shape.append((depths[state], len(after := set(successors.values()))))
        for new in after - depths.keys():
            depths[new] = depths[state] + 1
            pending.append(new)
    return sorted(shape)


@kinds
def test_the_positions_and_their_choices_are_those_of_the_naive_rules(kind):
    for data in small_cases(kind, 40):
        puzzle = loaded(data)
        assert shape_of(puzzle) == explore(data)[1], data
        assert loaded(puzzle_data(puzzle)).moves == puzzle.moves


@kinds
def test_every_engine_finds_the_naive_length(kind):
    wanted = {True: 3, False: 3}
    for data in small_cases(kind, 400):
        length, query = explore(data)[0], to_win(loaded(data))
        if length in (0, 1) or not wanted[length is None]:
            continue
        wanted[length is None] -= 1
        answers = {"auto": decide(query), "ic3": answered(query, "ic3")}
        answers |= {e: answered(query, e, length or 4) for e in ("sat", "maxsat", "cpsat")}
        for engine, answer in answers.items():
            if length is None:
                assert answer.moves is None
                assert answer.unreachable == (engine in ("auto", "ic3"))
            else:
                assert (len(answer.moves), answer.optimal) == (length, True), (engine, data)
        if not any(wanted.values()):
            return
    pytest.fail(f"too few cases: {wanted}")
