"""The encodings against the rules, state by state. This catches one that forbids too much, too."""

import pytest
from hypothesis import given, settings

from encoders.choice import encode
from encoders.derived import DerivedEncoder
from encoders.obligations import induction
from encoders.system import then
from puzzles.model.conditions import Not, equals, holds
from puzzles.model.game import Game, Restriction
from puzzles.model.vocabulary import Vocabulary
from tests.samples import EVERY, OPEN, RELEASED, randoms, reachable
from verify.engines.symbolic.solver import Solver, unmet

kinds = pytest.mark.parametrize("kind", EVERY)


def steps_from(encoder, state):
    """Every step that the encoding allows, as its labels and the literals after it."""
    system = encoder.system
    solver = Solver([*system.step.clauses, [system.size, -system.size]])
    while solver.solve(encoder.cube(state)):
        true = set(solver.model())
        cube = tuple(x if then(x) in true else -x for x in system.atoms)
        yield tuple(system.labels(true.__contains__)), cube
        shown = [*map(then, system.atoms), *system.actions]
        solver.add([-x if x in true else x for x in shown])


def some_states(game, random):
    states = reachable(game)
    return random.sample(states, min(len(states), 8))


def assert_same_successors(game, random, encoder=None):
    encoder = encoder or encode(game)
    for state in some_states(game, random):
        expected = {((move,), tuple(encoder.cube(s))) for move, s in game.successors(state)}
        assert set(steps_from(encoder, state)) == expected | {((), tuple(encoder.cube(state)))}


@kinds
@given(random=randoms)
def test_a_step_is_exactly_one_move_or_none(kind, random):
    assert_same_successors(Game.of(EVERY[kind](random)), random)


@pytest.mark.parametrize("kind", RELEASED | OPEN)
@settings(max_examples=15)
@given(random=randoms)
def test_the_derived_encoder_has_the_steps_of_the_tuned_ones(kind, random):
    game = Game.of((RELEASED | OPEN)[kind](random))
    assert_same_successors(game, random, DerivedEncoder(game, False, True))


@kinds
@given(random=randoms)
def test_the_surroundings_remove_the_same_moves(kind, random):
    puzzle = EVERY[kind](random)
    moves = list(puzzle.all_moves())

    def condition():
        variable = random.randrange(len(puzzle.start))
        return equals(variable, random.choice(puzzle.values(variable)))

    rules = [
        Restriction(condition(), frozenset(random.sample(moves, len(moves) // 2)), only)
        for only in (True, False)
    ]
    assert_same_successors(Game.of(puzzle).restricted(*rules).keeping(Not(condition())), random)


@kinds
@given(random=randoms)
def test_a_parallel_step_can_be_played_and_includes_every_single_move(kind, random):
    puzzle = EVERY[kind](random)
    encoder = encode(Game.of(puzzle), parallel=True)
    state = some_states(encoder.game, random)[0]
    steps = set(steps_from(encoder, state))
    for moves, cube in steps:
        assert tuple(encoder.cube(puzzle.replay(moves, state))) == cube
    assert {(move,) for move, _ in puzzle.successors(state)} <= {moves for moves, _ in steps}


@pytest.mark.parametrize("kind", [kind for kind in EVERY if not kind.startswith("blocks")])
@given(random=randoms)
def test_atoms_are_predicates_that_mean_what_they_say(kind, random):
    puzzle = EVERY[kind](random)
    encoder, words = encode(Game.of(puzzle)), Vocabulary(puzzle)
    for state in some_states(encoder.game, random):
        true = set(encoder.cube(state))
        for latch, atom in encoder.system.atoms.items():
            assert holds(words.condition(atom), state) == (latch in true)


@kinds
@given(random=randoms)
def test_invariants_are_inductive_and_let_the_basis_determine_the_state(kind, random):
    encoder = encode(Game.of(EVERY[kind](random)))
    system = encoder.system
    assert unmet(induction(system, system.invariants)) is None
    solver = Solver(system.invariants)
    for state in some_states(encoder.game, random):
        cube = encoder.cube(state)
        basis = [x for x in cube if abs(x) not in system.derived]
        assert not any(solver.solve([*basis, -x]) for x in cube)
