"""Damaged input gives a puzzle or one clean refusal, never another exception."""

import json
import random
import re
from pathlib import Path

import pytest

from gadgetcheck.assembly.reading import read_gadget
from puzzles.errors import InputError
from puzzles.importers.options import FORMS
from puzzles.importers.reading import read_entries
from puzzles.importers.writing import write_puzzle
from puzzles.model.predicates import parse
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table, parse_document

ROUNDS = 400
GADGETS = sorted((Path(__file__).parents[3] / "gadgets").glob("*.toml"))
LEVEL = {
    "nodes": {"a": [0, 0], "b": [1, 0], "c": [2, 0]},
    "edges": [["a", "b", "red"], ["b", "c", "red"]],
    "cars": [["a", "red"]],
    "target": {"car": 0, "node": "c"},
}
SAMPLES = {
    "grid": "Title\n4\n..B.\nAAB.\nx...\n.CC.\n\n...\nAA.\n...\n",
    "rows": "02 ooBoAABoooooooCC 41\n03 ooBoAABoxoooooCC 7 B2\nooBoAABoxoooooCC\n",
    "exit": "3 3\n1\n K\nBB.\n.P.\n.P.\n",
    "frame": "+-------+\n1 | . . B |\n2 | X X B  ==>\n3 | . . . |\n+-------+\n",
    "sheet": ",,B,\nA,A,B,\n,,,\nx,,C,C\n",
    "1x1": "#|-=\n-.|#\n####\n",
    "cars": "car,orientation,col,row,length\nX,H,1,3,2\nB,V,6,1,3\n#,H,1,6,1\n",
    "bare": "6\nx,0,2,h,2\na,0,0,v,2\no,3,0,h,3\nb,3,1,v,2\n",
    "packed": "X02H\nA00V\nO30H\n",
    "tokens": "c1 c1 0 t2\ng g 0 t2\n0 # 0 t2\n0 c3 c3 0\n",
    "objects": json.dumps({"size": 4, "cars": [{"id": "r", "pos": 4, "len": 2, "dir": "h"}]}),
    "json grid": '{"board": [["A", "A", 0], [0, 0, 0]]}',
    "jams": "Jam-1\n3\n0 1 h 2\n2 0 v 2\n.\nJam-2\n3\n0 1 h 2\n.\n",
    "level": json.dumps([LEVEL, LEVEL], indent=1),
    "listed": 'puzzle = "rush-hour"\nsize = "2x4"\nblocks = ["r2c1"]\n'
    'cars = ["X: r1c1 horizontal 2"]',
    "drawn": 'puzzle = "rush-hour"\nexit = "left"\nboard = """\nBAA\nB..\n"""\n'
    '[[claims]]\nnever = "at(A, r1c1)"\n[[claims]]\nnever_useful = "B+1"',
    "ncl": 'puzzle = "ncl"\nedges = ["e: u -> v blue"]\nfree = ["u"]\n[goal]\nflip = "e"\n'
    '[[ports]]\nname = "p"\nstubs = ["f: v -> outside blue"]\n[states]\ns = { play = "f e" }\n',
    "open 1x1": 'puzzle = "1x1-rush-hour"\nboard = """\n--=\n#|#\n"""\n[[ports]]\nname = "p"\n'
    'stubs = ["r1c1 left"]\n[[claims]]\n'
    'implements = { start = "a", transitions = ["a -> a: win"] }',
}
PIECES = [
    *"\n\n\n \t,;.#-|=*+\"'[]{}():>KAXxo0129\0\u2013\u00b2\u0663\u0130\ufb01",
    *("", "", "", "-1", "1e999", "99999", "outside", "true", "[]", "{}", "\n\n", "null"),
]
VALUES = [
    0,
    -1,
    10**30,
    1.5,
    True,
    "",
    " ",
    "a",
    "outside",
    [],
    [[]],
    [""],
    [1],
    [{}],
    {},
    {"a": {}},
]
OPTIONS = {
    "special": ["A", "x", "#", "?"],
    "exit": ["left", "top"],
    "metric": ["steps"],
    "size": ["1", "4", "2x8", "6"],
    "form": FORMS,
}


def damaged(rng, text):
    parts = rng.choice((list(text), re.findall(r"\w+|\W", text), text.splitlines(keepends=True)))
    for _ in range(rng.choice((1, 1, 2, 5))):
        place = rng.randrange(len(parts) + 1)
        piece = rng.choice(rng.choice((PIECES, parts or PIECES)))
        parts[place : place + rng.choice((0, 1, 1, 3))] = [piece]
    return "".join(parts)


def assert_clean(error):
    assert error.source and error.cause and str(error).isprintable() and len(str(error)) < 1000


@pytest.mark.parametrize("sample", SAMPLES)
def test_damaged_text(sample, contents, read, facts):
    rng, outcomes = random.Random(sample), set()
    for _ in range(ROUNDS):
        text = damaged(rng, SAMPLES[sample])
        options = {key: rng.choice(each) for key, each in OPTIONS.items() if rng.random() < 0.1}
        for found in contents(text, "in6x6", **options):
            outcomes.add(isinstance(found, InputError))
            if isinstance(found, InputError):
                assert_clean(found)
            elif "[[ports]]" not in text:
                assert facts(read(write_puzzle(found))) == facts(found)
    assert outcomes == {False, True}


def test_damaged_bytes(tmp_path):
    rng, path = random.Random(0), tmp_path / "in"
    for _ in range(ROUNDS):
        text = rng.choice(list(SAMPLES.values()))
        data = bytearray(text.encode(rng.choice(("utf-8", "utf-16", "utf-16-be", "utf-32"))))
        place = rng.randrange(len(data))
        data[place : place + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        path.write_bytes(data)
        entries = list(read_entries(path))
        assert entries
        for entry in entries:
            if isinstance(entry.content, InputError):
                assert_clean(entry.content)


@pytest.mark.parametrize("path", GADGETS, ids=lambda path: path.name)
def test_damaged_gadget_files(path, contents):
    rng, text = random.Random(path.name), path.read_text()
    found = [each for _ in range(ROUNDS // 2) for each in contents(damaged(rng, text), path.name)]
    refusals = [each for each in found if isinstance(each, InputError)]
    assert 0 < len(refusals) < len(found)
    for error in refusals:
        assert_clean(error)


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(min(len(value), 8)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize("name", ["win.toml", "listed", "drawn", "ncl", "open 1x1", "level"])
def test_values_of_the_wrong_kind(name, contents):
    text = SAMPLES.get(name) or GADGETS[0].with_name(name).read_text()
    data = LEVEL if name == "level" else parse_document(text).data
    refused = 0
    for holder, key in list(slots(data)):
        kept = holder[key]
        for holder[key] in VALUES:
            try:
                if name != "level":
                    read_gadget(Table(data, name, text))
                elif isinstance(found := contents(json.dumps(data))[0], InputError):
                    raise found
            except InputError as error:
                assert_clean(error)
                refused += 1
        holder[key] = kept
    assert refused


def test_damaged_predicates():
    puzzle = read_gadget(parse_document(GADGETS[0].with_name("win.toml").read_text())).puzzle
    words, rng, read_well = Vocabulary(puzzle, {"d": "not won"}), random.Random(0), 0
    for _ in range(10 * ROUNDS):
        text = damaged(rng, "not (holds(w, orange) or d) and points(w, u, orange, 1) or waiting(1)")
        try:
            condition = words.condition(text)
        except InputError as error:
            assert str(error).isprintable()
        else:
            assert words.condition(str(parse(text))) == condition
            read_well += 1
    assert read_well
