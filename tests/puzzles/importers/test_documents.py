import pytest

GADGET = """\
format = 1
puzzle = "oriented-subway-shuffle"
edges = [
  "a -> b.1 orange",
  "b.1 -> c purple",
]
[tokens]
orange = ["a"]
purple = ["c"]
[goal]
token = "a"
target = "b.1"
"""
CLAIM = '[[claims]]\nnever = "won"\n'
ASSUMPTION = '[[assume]]\nname = "calm"\nalways = "true"\n'
LISTED = 'puzzle = "rush-hour"\nsize = "2x4"\nblocks = ["r2c1"]\ncars = ["X: r1c1 horizontal 2"]\n'


@pytest.mark.parametrize("key", ["b.1", '"b.1"'])
def test_dotted_names_in_positions(key, read):
    assert read(f"{GADGET}[positions]\n{key} = [1, 2.5]\n").positions == {"b.1": (1, 2.5)}


def test_colours_in_any_case(read, facts):
    text = GADGET.replace("orange =", "Orange =").replace("c purple", "c PURPLE")
    assert facts(read(text)) == facts(read(GADGET))


def test_the_american_spelling_of_colour(read, facts):
    mixed = GADGET.replace("purple =", "gray =").replace("c purple", "c Grey")
    assert facts(read(mixed)) == facts(read(GADGET.replace("purple", "gray")))


def test_boards(read):
    assert read(LISTED).blocks == {(1, 0)}
    assert read('puzzle = "rush-hour"\nboard = "...AA...."').height == 3
    assert read('puzzle = "1x1-rush-hour"\nboard = """\n# #\n* =\n"""').rows == ("##", ".=")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GADGET + CLAIM.replace("claims", "claim"), ':13: unknown key "claim" (did you mean'),
        (GADGET + CLAIM.replace("[[claims]]", "[claims]"), "write [[claims]] above each"),
        (GADGET + CLAIM.replace("never", "nevre"), ':14: unknown key "nevre"'),
        (GADGET + (CLAIM + 'name = "twin"\n') * 2, "two claims are named"),
        (GADGET + "[[claims]]\n", ":13: a claim needs exactly one"),
        (GADGET + "[[claims]]\npossible_in = {}\n", "compare the gadget with itself"),
        ("claims = []\n" + GADGET, ":1: claims is empty"),
        *((GADGET + f"[{key}]\n", f":13: {key} is empty") for key in ("states", "define")),
        (GADGET + "[positions]\n", ":13: positions is empty"),
        (GADGET + "[[ports]]\n", 'the key "name" is missing'),
        (GADGET + "[[assume]]\n", 'the key "name" is missing'),
        (GADGET + ASSUMPTION + ASSUMPTION, ':16: two assumptions are named "calm"'),
        (GADGET + '[[assume]]\nname = "n"\nforbid = []\n', "forbid lists no move"),
        (GADGET + '[define]\nstarts = "start"\n', "starts belongs above the first [table]"),
        (GADGET.partition("token =")[0], 'the key "token" is missing'),
        (GADGET.replace('orange = ["a"]\npurple = ["c"]\n', ""), "there are no [tokens]"),
        (GADGET.replace("1 orange", "1 ornage"), ':4: edge "a -> b.1 ornage": no token has'),
        (GADGET.replace('["c"]', '["d"]'), ':9: a token is on "d", which no edge has'),
        (GADGET.replace('target = "b.1"', 'target = "b1"'), ':12: unknown vertex "b1"'),
        (GADGET.replace("format = 1", "format = 2"), ":1: this file has format 2"),
        (GADGET.replace("puzzle =", "puzle ="), ':2: unknown key "puzle"'),
        (GADGET.replace('"a"]', "\u201ca\u201d]"), ":8: not valid TOML"),
        (GADGET + "[positions]\na = [1, nan]\n", ":14: a should have one position"),
        (GADGET + "x = " + "[" * 100_000, "more than 40 levels of brackets"),
        (GADGET + "x" + '."x"' * 100_000 + " = 1", "more than 40 dotted parts"),
        (GADGET + "x = [" + "1," * 2_000_000 + "]", "more than 1,000,000 values"),
        (GADGET + "x = " + "9" * 5000, "a number is too long"),
        ('puzzle = "ncl"\nedges = ["e: u -> v red"]\nfree = ["u"]', 'illegal start: vertex "v"'),
        ('puzzle = "ncl"\nedges = ["e: u -> v green"]', 'unknown colour "green"'),
        ('puzzle = "rush-hour"\nboard = """\nAA.\n\nB.B\n"""', ":5: car B is split"),
        ('puzzle = "rush-hour"\nboard = "...BB...."', "there is no special car"),
        (LISTED + 'board = "AA.."', "give either board or size"),
        (LISTED.replace("r2c1", "r1c2"), "overlaps a fixed block"),
    ],
    ids=lambda value: value[:40] if "\n" not in value else "",
)
def test_refusals(text, message, refusal):
    assert message in refusal(text, "in.toml")
