import pytest

from gadgetcheck import check
from gadgetcheck.assembly.loading import expand
from gadgetcheck.assembly.reading import read_gadget
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.text.documents import parse_document, write_document

DOOR = """
puzzle = "oriented-subway-shuffle"
edges = ["a -> left red", "{right} red"]
tokens.red = ["a"]
ports = [{{ name = "left", vertices = ["left"] }}, {{ name = "right", vertices = ["right"] }}]
claims = [{{ behaves_as = {{ file = "{other}" }} }}]
"""


def test_a_document_that_names_no_file_is_returned_as_it_is():
    document = parse_document((LIBRARY / "and.toml").read_text(), "and.toml")
    assert expand(document) is document


@pytest.mark.parametrize(
    ("right", "verdict"), [("right -> a", "proved"), ("a -> right", "refuted")]
)
def test_two_files_may_compare_each_other_and_then_stand_alone(tmp_path, written, right, verdict):
    (tmp_path / "other.toml").write_text(DOOR.format(right=right, other="whole.toml"))
    gadget = written(DOOR.format(right="right -> a", other="other.toml"))
    (tmp_path / "other.toml").unlink()
    alone = read_gadget(parse_document(write_document(gadget.document)))
    assert [result.verdict for result in check(alone, engine="bfs")] == [verdict]


def test_a_bare_name_prefers_the_file_beside_it(altered, written):
    altered("and", '"n ->', '"top ->', "-> n ", "-> top ", '"n"', '"top"', "\nn =", "\ntop =",
            "| n ", "| top ", "(n,", "(top,")  # fmt: skip
    assert "v.top" in written('parts = [{ name = "v", file = "and" }]').puzzle.vertices


def test_a_missing_path_never_falls_back_to_the_library(written):
    with pytest.raises(InputError, match=r'whole\.toml:3: there is no file "edge\.toml"'):
        written('[[parts]]\nname = "e"\nfile = "edge.toml"')


def test_a_fault_in_a_part_is_placed_in_that_file(altered, written):
    altered("and", "u1 -> w1 orange", "u1 -> w1 ornage")
    with pytest.raises(InputError, match=r"and\.toml:\d+: .*ornage"):
        written('parts = [{ name = "v", file = "and" }]')


def test_a_cycle_of_parts_is_refused(tmp_path, written):
    (tmp_path / "other.toml").write_text('parts = [{ name = "b", file = "whole.toml" }]')
    with pytest.raises(InputError, match="part of itself"):
        written('parts = [{ name = "a", file = "other.toml" }]')


def test_parts_that_multiply_at_every_level_are_refused(tmp_path, written):
    def copies(file, count=20):
        return "".join(f'[[parts]]\nname = "p{n}"\nfile = "{file}"\n' for n in range(count))

    (tmp_path / "one.toml").write_text(DOOR.format(right="right -> a", other="one.toml"))
    (tmp_path / "twenty.toml").write_text(copies("one.toml"))
    with pytest.raises(InputError, match="over 10,000 vertices and edges"):
        written(copies("twenty.toml", 500))


def test_deep_nesting_is_refused(tmp_path, written):
    for level in range(30):
        part = f'parts = [{{ name = "p", file = "{level + 1}.toml" }}]'
        (tmp_path / f"{level}.toml").write_text(part)
    with pytest.raises(InputError, match="nested 20 deep"):
        written('parts = [{ name = "p", file = "0.toml" }]')
