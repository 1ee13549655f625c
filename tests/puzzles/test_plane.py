"""Cyclic orders, wheels and faces."""

from itertools import permutations

from puzzles.model.plane import coastline, embedding, faces, ring, same_order, turnings, wheel


def test_a_cyclic_order_may_be_turned_and_perhaps_mirrored():
    assert turnings("abc", mirrored=False) == [tuple("abc"), tuple("bca"), tuple("cab")]
    assert same_order("abcd", "badc") and not same_order("abcd", "badc", mirrored=False)
    assert not same_order("abcd", "acbd")


def test_a_wheel_fits_round_a_square_only_in_the_order_of_its_corners():
    square = wheel("middle", "abcd")
    for order in permutations("abcd"):
        assert (embedding(square + wheel("hub", order)) is not None) == same_order("abcd", order)
    assert ring("a") == ring("") == []


def test_a_wheel_has_a_triangle_for_each_spoke_and_one_face_outside():
    around = embedding(wheel("hub", "abcde"))
    rotations = [[(vertex, other) for other in around[vertex]] for vertex in around]
    found = faces(rotations, lambda dart: dart[::-1], first=[("c", "hub")])
    assert sorted(map(len, found)) == [3, 3, 3, 3, 3, 5] and found[0][0] == ("c", "hub")


def test_a_walk_passes_a_dart_that_leads_nowhere():
    joined = {"b": "x", "x": "b"}
    assert faces(["abc", "xy"], lambda dart: joined.get(dart, dart)) == [list("abyxc")]


def test_a_coastline_passes_each_side_of_one_shore():
    lake = {complex(column, row) for column in range(3) for row in range(3)} - {1 + 1j}
    assert len(set(coastline((0, 1), lake))) == 12
    assert [square for square, _ in coastline((1, -1), lake)] == [1, 1j, 1 + 2j, 2 + 1j]
