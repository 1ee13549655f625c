"""The one rule for the special car, where a file does not say which it is.

Two things speak for a car: its name, and its lane. A car stays a candidate unless another is as
good in both and better in one. A lone candidate is taken. Of several, the one that the format names
(A or X) is taken with a warning, unless a rival's name tells too. Then the file is refused.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.families.keys.boards import stands_out
from puzzles.families.keys.lettered import lane_rank, usual_special
from puzzles.families.rush_hour import Car
from puzzles.importers.options import ambiguous, flag
from puzzles.model.grid import Size

# What solvers call their special car, in lower case.
USUAL_NAMES = {*"rz#*@0", "red", "target", "main", "player", "goal"}
_RARER_NAMES = {*"axpgtms1"}
_ORDINARY, _WELL_PLACED, _POSSIBLE, _LIKELY, _EXPECTED = range(5)


class Choice(NamedTuple):
    """The special car, and the cars that might have been meant instead."""

    name: str
    rivals: Sequence[str] = ()

    @property
    def warnings(self) -> tuple[str, ...]:
        taken = f"{self.name} was taken as the special car"
        return tuple(f"{taken}; if it is {r}, say {flag('special', r)}" for r in self.rivals[:4])


def _name_rank(car: Car, names: Collection[str], expected: Collection[str]) -> int:
    name, small = car.name, car.name.lower()
    if name in expected:
        return _EXPECTED
    if name in (("A", "X") if "A" in names or "X" in names else ("a", "x")):
        return _LIKELY
    if small in USUAL_NAMES and stands_out(name, names) and car.length == 2:
        return _LIKELY
    is_odd_letter = len(name) == 1 and small > "f" and stands_out(name, names)
    return (
        _POSSIBLE if small in USUAL_NAMES or small in _RARER_NAMES or is_odd_letter else _ORDINARY
    )


def _unnamed_rank(car: Car, size: Size) -> int:
    """The boards of the game and of courses have a fixed exit, so any name will do before it."""
    is_placed = size in ((6, 6), (9, 9), (12, 12)) and car.length == lane_rank(car, size) == 2
    return _WELL_PLACED if is_placed else _ORDINARY


def _candidates(ranks: dict[str, tuple[int, int]], names: Collection[str]) -> list[str]:
    kinds = set(ranks.values())
    best = [
        name
        for name, own in ranks.items()
        if not any(other != own and other[0] >= own[0] and other[1] >= own[1] for other in kinds)
    ]
    if len({ranks[name] for name in best}) == 1:
        return [name for name in best if stands_out(name, names)] or best
    return best


def special_car(
    cars: Sequence[Car], size: Size, side: str, expected: Sequence[str] = (), one_line: bool = False
) -> Choice:
    """`expected` holds the names that this kind of file keeps for its special car."""
    names = {car.name for car in cars}
    able = [car for car in cars if car.can_leave(side)]
    ranks = {
        car.name: (rank, lane_rank(car, size))
        for car in able
        if (rank := _name_rank(car, names, expected) or _unnamed_rank(car, size))
    }
    best = _candidates(ranks, names)
    usual = next((name for name in expected if name in names), usual_special(cars, size, side))
    usual, rivals = usual if usual in ranks else None, [name for name in best if name != usual]
    if one_line and usual == "A":
        return Choice(usual, rivals)
    if len(best) == 1:
        [name], (rank, lane) = best, ranks[best[0]]
        is_known = name.lower() in USUAL_NAMES | _RARER_NAMES and stands_out(name, names)
        if (rank >= _LIKELY and (lane or name in "AXax#")) or (is_known and lane == 2):
            passed_over = "A" if one_line and "A" in ranks else usual
            return Choice(name, [passed_over] if passed_over and passed_over != name else ())

    def tells(rival: str, usual: str) -> bool:
        if rival in ("A", "a"):  # Any board may have an A, so it needs the lane to itself.
            return ranks[rival][0] == _LIKELY and not ranks[usual][1]
        is_usual = rival.lower() in USUAL_NAMES and stands_out(rival, names)
        return is_usual or rival in ("X", *expected) or (rival, usual) == ("x", "a")

    if usual and (one_line or not any(tells(rival, usual) for rival in rivals)):
        return Choice(usual, rivals)
    if len(best) > 1:
        raise ambiguous("the special car may be", {flag("special", n): f"car {n}" for n in best})
    turned = [car for car in cars if car.name in (*expected, "A", "X") and car not in able]
    hint = "".join(
        f"; {car.name} cannot move towards the {side} edge, so it would need --exit"
        for car in turned[:1]
    )
    likeliest = sorted(able, key=lambda car: -lane_rank(car, size))[:12]
    choice = f" (such as {', '.join(car.name for car in likeliest)})" if able else ""
    raise InputError(
        f"there is no special car; call it A or X, or name it with --special{choice}{hint}"
    )
