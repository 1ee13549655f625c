import random
import re
import shutil
from itertools import combinations
from xml.etree import ElementTree

import pytest

from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.explaining.showing import Showing
from gadgetcheck.explaining.sides import Side
from gadgetcheck.inputs import as_gadget
from gadgetcheck.pictures.page.writing import page_showing
from gadgetcheck.pictures.to_svg import UNIT
from gadgets import LIBRARY
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.gadget import Gadget
from puzzles.text.documents import parse_document

# The special car can leave by the west port and come back by either.
OPEN_BOARD = '''
puzzle = "1x1-rush-hour"
bubbles = 3
board = """
#|###
-=|--
#|-|#
###|#
"""
ports = [
  { name = "west", stubs = ["r2c1 left"] },
  { name = "north", stubs = ["r1c2 top"] },
  { name = "east", stubs = ["r2c5 right", "r4c4 bottom"] },
  { name = "inner", stubs = ["r3c2 left"] },
]
assume = [{ name = "one corner at a time", always = "not (empty(r1c2) and empty(r4c4))" }]
'''
OPEN_LOGIC = """
puzzle = "ncl"
edges = ["m: v -> w blue", "n: w -> v red", "round: w -> w red"]
ports = [
  { name = "left", stubs = ["a: outside -> v blue"] },
  { name = "right", stubs = ["b: w -> outside red", "c: w -> outside blue"] },
]
assume = [{ name = "b waits for c", when = "not flipped(c)", forbid = "b" }]
"""
LOGIC = """
puzzle = "ncl"
edges = ["a: f -> u blue", "b: u -> v red", "c: u -> v red", "d: w -> v blue", "e: g -> w blue"]
free = ["f", "g"]
goal = { flip = "a" }
"""
FAMILIES = {
    "push": """puzzle = "push-1"
board = "#######\\n#@.$..#\\n#.#$#.#\\n#..$...\\n#.#...#\\n#######"
goal.reach = "holds(r4c7, agent)"
""",
    "grid": """puzzle = "grid"
legend = { "@" = "agent", "o" = "ball", "k" = "key", "." = "empty", "#" = "wall", "x" = "rubble" }
rules = ["@. -> .@", "o@. -> .o@", "@k -> .@", "left right: @# -> @x", "x -> ."]
board = "@.o#.\\n.#k#.\\no...k"
goal.reach = "holds(r1c5, ball)"
""",
    "blocks": """puzzle = "sliding-blocks"
board = "BAAC\\nBAAC\\nDEEF\\nDGHF\\nI..J"
goal.reach = "at(A, r4c2)"
""",
    "paths": """puzzle = "sliding-blocks"
metric = "moves"
board = ".LRRR.\\nLLR.R.\\na.RRR#\\n..b..."
goal.reach = "at(L, r3c5) and at(a, r1c1)"
""",
    "tokens": """puzzle = "sliding-tokens"
edges = ["a -- b", "b -- c", "c -- d", "d -- e", "e -- f", "f -- a", "c -- g", "g -- h"]
tokens = ["a", "h"]
goal.reach = "holds(e, token) and holds(b, token)"
""",
    "jumps": """puzzle = "jumping-tokens"
edges = ["a -- b", "b -- c", "c -- d", "d -- e"]
isolated = ["f"]
tokens = ["a", "c"]
""",
    "rules": """puzzle = "rules"
cells = { a = "red", b = "empty", c = "blue", lamp = "off" }
moves = [
  "a>b: a=red b=empty -> a=empty b=red", "b>a: b=red a=empty -> b=empty a=red",
  "c>b: c=blue b=empty lamp=on -> c=empty b=blue", "b>c: b=blue c=empty -> b=empty c=blue",
  "switch:lamp: lamp=off b=empty|red -> lamp=on", "switch:lamp: lamp=on -> lamp=off",
]
""",
    "gravity": """puzzle = "grid"
legend = { "@" = "agent", "$" = "block", "." = "empty", "#" = "wall" }
rules = ["left right: @. -> .@", "left right: @$. -> .@$", "left right: ../@# -> .@/.#",
  "left right: ../@$ -> .@/.$"]
forced = ["down: $. -> .$", "down: @. -> .@"]
board = "...........\\n..$.@$.....\\n..####....#\\n.#####...##\\n######..###"
""",
    "open ice": """puzzle = "grid"
legend = { "@" = "agent", "$" = "block", "." = "empty", "#" = "wall", "s" = "sliding" }
agent = "@"
rules = ["@. -> .@", "right: @$. -> .@s"]
forced = ["right: s. -> .s", "right: s# -> $#", "right: s$ -> $$"]
board = ".$...#\\n.$..$.\\n.$...."
ports = [{ name = "a", stubs = ["r1c1 top"] }, { name = "b", stubs = ["r3c6 right"] }]
""",
    "chain": """puzzle = "rules"
cells = { a = 0, b = 0, c = 0, fuse = 0 }
moves = ["a: a=0 -> a=1", "fuse: fuse=0 -> fuse=1", "mend: fuse=1 -> fuse=0", "drain: c=1 -> c=0"]
forced = [
  "spin: a=1 b=1 c=1 fuse=1 -> fuse=2", "back: fuse=2 -> fuse=1", "ab: a=1 b=0 -> a=0 b=1",
  "bc: b=1 c=0 -> b=0 c=1", "late: b=1 c=0 -> b=0",
]
""",
    "sokoban": """puzzle = "sokoban"
metric = "pushes"
board = "######\\n#@   #\\n# $ .#\\n#    #\\n######"
""",
    "open push": """puzzle = "push-1"
board = "#.#.##\\n#.$..#\\n##.#.#\\n.$...#\\n######"
ports = [
  { name = "a", stubs = ["r1c2 top"] },
  { name = "b", stubs = ["r1c4 top"] },
  { name = "inner", stubs = ["r4c5 right"] },
  { name = "west", stubs = ["r4c1 left"] },
]
""",
    "system": """parts = [
  { name = "p", file = "2-toggle" },
  { name = "s", file = "1-toggle" },
  { name = "t", file = "wire" },
]
joins = ["p.b = s.a", "p.c = t.a"]
rename = { a = "p.a", b = "s.b", c = "t.b", d = "p.d" }
""",
    "open edges": """puzzle = "ncl"
edges = ["m: u -- v red", "n: u -- v red", "a: f -> u blue", "b: g -> v blue", "c: f -> v red"]
free = ["f", "g"]
inflow = { v = 3 }
goal.reach = "flipped(a)"
""",
    "predicate ports": """puzzle = "rush-hour"
special = ""
board = "xx.xxx\\nxxCxxx\\nxxCxxx\\nxPPEBx\\nxxxEBx\\nxxx..x"
ports = [
  { name = "out", inward = "not covers(C, r4c3)" },
  { name = "a", inward = "not covers(E, r4c4)" },
  { name = "b", inward = "beyond(B, r5c5)" },
]
""",
}
JOINED = {
    "p": """puzzle = "rush-hour"
special = ""
board = "#.##\\n#C##\\n.C<>"
ports = [{ name = "l", inward = "not empty(r1c2)" }, { name = "r", inward = "empty(r3c4)" }]
""",
    "q": """puzzle = "1x1-rush-hour"
board = ".--\\n|#|"
ports = [{ name = "l", inward = "empty(r1c3)" }, { name = "r", inward = "empty(r2c1)" }]
""",
    "joined": """parts = [{ name = "p", file = "p.toml" }, { name = "q", file = "q.toml" }]
joins = ["p.r = q.l"]
rename = { l = "p.l", r = "q.r" }
""",
}
# Parts of Chromium that would take a third of the tests' time, or look for a network.
UNUSED = [
    "RenderDocument", "BackForwardCache", "PaintHolding", "InitialWebUI", "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup", "MediaRouter", "OptimizationHints", "Translate",
]  # fmt: skip
CARS = [
    Car("A", True, 2, 0, 2),
    Car("a-1", False, 0, 3, 3),
    Car("the long delivery lorry", True, 4, 1, 3),
    Car("ambulance", False, 2, 5, 2),
    Car("__proto__", True, 0, 0, 1),
]


def _random_board(side, holes):
    rng = random.Random(side)
    cells = rng.choices("--||#", k=side * side)
    special, *empty = rng.sample(range(side * side), holes + 1)
    for place in empty:
        cells[place] = "."
    cells[special] = "="
    return UnitRushHour(["".join(cells[at : at + side]) for at in range(0, side * side, side)])


def _tangle(oriented):
    """Five vertices all joined, some by several edges, in more colours than there are shapes."""
    edges = [Edge(a, b, f"c{n}", oriented) for n, (a, b) in enumerate(combinations("abcde", 2))]
    edges += [Edge(a, b, "red", oriented) for a, b in ("ab", "ab", "ba", "bc", "cd", "de", "ea")]
    tokens = {"a": "red", "c": "red", "d": "c9"}
    return Subway(edges, tokens, oriented=oriented, special="a", target="d")


@pytest.fixture(scope="session")
def random_board():
    return _random_board


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("joined")
    for name, text in JOINED.items():
        (folder / f"{name}.toml").write_text(text)
    documents = {"open board": OPEN_BOARD, "open logic": OPEN_LOGIC, "logic": LOGIC}
    puzzles = {
        "slides": RushHour(6, 7, CARS, [(5, 5), (0, 6)], "A"),
        "steps": RushHour(6, 7, CARS, [(5, 5)], "ambulance", "top", "steps"),
        "board": _random_board(6, 5),
        "large board": _random_board(45, 30),
        "subway": _tangle(oriented=False),
        "oriented": _tangle(oriented=True),
    }
    return {
        **{name: load_gadget(LIBRARY / f"{name}.toml") for name in ("edge", "and", "or", "win")},
        **{name: read_gadget(parse_document(text)) for name, text in documents.items()},
        **{name: as_gadget(text) for name, text in FAMILIES.items()},
        "joined": load_gadget(folder / "joined.toml"),
        "machine": load_gadget(LIBRARY / "machines" / "door.toml"),
        **{name: Gadget(puzzle) for name, puzzle in puzzles.items()},
    }


@pytest.fixture(
    params=["edge", "and", "or", "win", "open board", "open logic", "logic", "slides", "steps",
            "board", "large board", "subway", "oriented", "machine", "joined", *FAMILIES]
)  # fmt: skip
def sample(request, samples):
    return samples[request.param]


@pytest.fixture(scope="session")
def words():
    """The texts of an SVG picture."""
    return lambda svg: [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.fixture(scope="session")
def awkward():
    """Text that means something in XML, HTML, JavaScript, a template or TeX."""
    return "</script><b id=x>&amp;\"' $data \\fi\\end{document}%#_^~ é中α😀\x00\u2028"


@pytest.fixture(scope="session")
def random_play():
    def play(game, start, length, seed=0):
        rng, moves, states = random.Random(seed), [], [start]
        for _ in range(length):
            options = list(game.successors(states[-1]))
            if not options:
                break
            fresh = [option for option in options if option[1] not in states[-20:]]
            move, after = rng.choice(fresh or options)
            moves.append(move)
            states.append(after)
        return moves, states

    return play


@pytest.fixture(scope="session")
def staged():
    """The page of a play from a gadget's start, with any `Showing` fields and page keywords."""

    def page(gadget, moves=(), start=None, game=None, **more):
        own = {key: more.pop(key) for key in ("breaks_at", "labels", "rows") if key in more}
        side = Side("", gadget, game or gadget.game(), start or gadget.puzzle.start, moves)
        return page_showing(Showing(side, **own), **more)

    return page


@pytest.fixture(scope="module")
def tab(require):
    from playwright.sync_api import sync_playwright

    path = require(shutil.which("chromium") or shutil.which("chromium-browser"), "chromium")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-site-isolation-trials"]
        flags += ["--disable-gpu", f"--disable-features={','.join(UNUSED)}"]
        yield playwright.chromium.launch(executable_path=path, args=flags).new_page(offline=True)


@pytest.fixture
def visit(tab, tmp_path):
    """Open HTML as a local file. The test fails if the page has an error or asks for anything."""
    trouble = []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "request": lambda asked: asked.url.endswith("page.html") or trouble.append(asked.url),
    }

    def show(html, size=(1280, 720)):
        if tab.viewport_size != (size := dict(zip(("width", "height"), size, strict=True))):
            tab.set_viewport_size(size)
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not trouble


class Reader:
    """Someone at a page. Points are the scene's, and every action returns the state after it."""

    def __init__(self, page):
        self.page = page

    state = property(lambda self: tuple(self.page.evaluate("Array.from(game.state)")))
    status = property(lambda self: self.page.inner_text("#status"))
    frame = property(lambda self: self.page.evaluate("view.frame"))
    legal = property(lambda self: sorted(self.texts("#legal button:not(.barred) code")))
    asked = property(lambda self: self.page.inner_text("#ask"))

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def box(self, selector):
        """The left, top, right and bottom of an element, in the window."""
        box = self.page.locator(selector).first.evaluate("e => e.getBoundingClientRect().toJSON()")
        return box["left"], box["top"], box["right"], box["bottom"]

    def marked(self, kind, picture="#picture"):
        """The points at which the highlights of a kind begin."""
        path = self.page.get_attribute(f"{picture} .{kind}", "d")
        return [complex(float(x), float(y)) / UNIT for x, y in re.findall(r"M(\S+) (.+?)L", path)]

    def spot(self, point):
        script = "([x, y]) => new DOMPoint(x, y).matrixTransform(view.svg.getScreenCTM()).toJSON()"
        spot = self.page.evaluate(script, [point.real * UNIT, point.imag * UNIT])
        return spot["x"], spot["y"]

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.state

    def click(self, point, **how):
        self.page.mouse.click(*self.spot(point), **how)
        return self.state

    def drag(self, *points, then=()):
        first, *rest = map(self.spot, points)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for spot in rest:
            self.page.mouse.move(*spot, steps=4)
        self.press(*then)
        self.page.mouse.up()
        return self.state


@pytest.fixture
def read(visit):
    return lambda *page: Reader(visit(*page))
