import tomllib
from dataclasses import replace
from random import Random

import pytest

import gadgetcheck
from benchmarks.trying.variants import with_stray_way
from gadgetcheck.assembly.contracts import FOLDER, load_contract
from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.reduction.judging import contract_of
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.files.contracts.contract import read_contract
from puzzles.model.conditions import holds
from puzzles.text.documents import parse_document, write_document
from verify.claims.fitting import fit
from verify.claims.meets import plan_meeting
from verify.engines.deciding import decide

WIRE = """contract = "wire"
ports = [
  { name = "a", kind = "signal", start = "inward", colour = "blue" },
  { name = "b", kind = "signal", start = "outward" },
]
"""
HELD = '[[guarantees]]\nname = "held"\nalways = "inward(a) or inward(b)"\n'
TURNS = '[[possible]]\nname = "turns"\nplay = ["enter b", "leave a"]\n'
LOGIC = """puzzle = "ncl"
edges = []
ports = [
  { name = "a", stubs = "a: outside -> v blue" },
  { name = "b", stubs = "b: v -> outside blue" },
]
"""
THROUGH = """contract = "through"
ports = [{ name = "a", kind = "opening" }, { name = "b", kind = "opening" }]
facts.crossed = { on = "leave b", off = "enter b" }
possible = [{ name = "over", play = ["...", "enter a", "leave b"] }]
guarantees = [{ name = "no way back at first", when = "not crossed", forbid = "enter b" }]
"""
BEND = """puzzle = "1x1-rush-hour"
board = "--"
ports = [{ name = "a", stubs = "r1c1 left" }, { name = "b", stubs = "r1c2 top" }]
"""


@pytest.fixture
def meets(tmp_path):
    """`meets(gadget, contract)` checks a text or a library file against a text or a name."""

    def check(gadget, contract, *changes, **options):
        text = gadget if "\n" in gadget else (LIBRARY / f"{gadget}.toml").read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        if "\n" in contract:
            (tmp_path / "mine.toml").write_text(contract)
            contract = "mine.toml"
        data = tomllib.loads(text) | {"claims": [{"meets": contract}]}
        (tmp_path / "gadget.toml").write_text(write_document(data))
        return gadgetcheck.check(tmp_path / "gadget.toml", **{"engine": "bfs", **options})[-1]

    return check


def bare(name):
    """A library gadget with no states, definitions or assumptions."""
    document = load_gadget(LIBRARY / f"{name}.toml").document
    kept = ("puzzle", "edges", "tokens", "ports", "goal")
    return write_document({key: document[key] for key in kept if key in document})


@pytest.mark.parametrize("name", ["edge", "and", "win"])
def test_a_gadget_needs_only_its_ports_to_meet_its_contract(meets, name):
    result = meets(bare(name), name)
    assert (result.verdict, result.claim) == ("proved", f"meets {name}")


def test_an_edge_without_its_exit_meets_only_the_lesser_contract(meets):
    data = tomllib.loads(bare("edge"))
    data["edges"].remove("out -> x orange")
    sealed = write_document(data | {"ports": data["ports"][:3]})
    verdicts = [meets(sealed, name).verdict for name in ("edge-without-exit", "edge")]
    assert verdicts == ["proved", "refuted"]


def test_the_protected_or_is_no_plain_or(meets):
    assert contract_of(load_gadget(LIBRARY / "or.toml")).name == "protected-or"
    result = meets("or", "or")
    assert result.verdict == "refuted" and "R to L" in result.reason


def test_one_stray_edge_that_lets_the_bubble_past_a_cycle_is_found(meets):
    """No vertex is invalid and nothing crosses, so only play can show it."""
    contract, gadget = load_contract("and"), load_gadget(LIBRARY / "and.toml")
    variants = (with_stray_way(gadget, contract, Random(seed)) for seed in range(100))
    results = (meets(write_document(each.document), "and") for each in variants)
    result = next(result for result in results if result.moves)
    assert result.verdict == "refuted" and "both red ones point in" in result.reason
    state = result.gadget.puzzle.replay(result.moves)
    empty_handed = result.gadget.puzzle.atoms()["points(tail, head)"]("outside", "u_blue")
    assert state[empty_handed.variable] in empty_handed.values


def breaches_by_the_book(gadget, contract):
    """Walk the gadget beside the contract's whole automaton, with nothing simplified."""
    seen, broken = fit(gadget, contract), set()
    known = set(pending := [(seen.start, 0)])
    for state, number in pending:
        stage = contract.stages[number]
        shown = [[name for name in each if holds(each[name], state)] for each in seen.states]
        assert shown == [[name] for name in stage.ports]
        for move, after in gadget.puzzle.successors(state):
            events = [e.name for e in seen.events if move in e.moves and holds(e.when, state)]
            broken |= {stage.breaches[event] for event in events if event in stage.breaches}
            assert set(events) <= set(stage.events)
            node = after, stage.onward.get(events[0]) if events else number
            if node[1] is not None and node not in known:
                known.add(node)
                pending.append(node)
    return broken


@pytest.mark.parametrize("name", ["edge", "and"])
def test_the_watchers_find_just_the_breaches_that_the_automaton_does(name):
    contract, outcomes = replace(load_contract(name), planar=False), set()
    for seed in range(25):
        gadget = with_stray_way(load_gadget(LIBRARY / f"{name}.toml"), contract, Random(seed))
        tasks = zip(contract.guarantees, plan_meeting(gadget, contract).tasks, strict=False)
        found = {rule for rule, task in tasks if decide(task.query, "bfs").moves is not None}
        assert found == breaches_by_the_book(gadget, contract)
        outcomes |= found or {None}
    assert outcomes == {None, *contract.guarantees}


def test_a_dip_that_reaches_a_door_breaks_the_edges_guarantee(meets):
    lenient = (FOLDER / "edge.toml").read_text().replace("= true", "= false")
    result = meets(bare("edge"), lenient, '"x -> r3 purple"', '"x -> r3 purple", "x -> r5 purple"')
    assert result.verdict == "refuted" and result.moves


@pytest.mark.parametrize("planar", ["true", "false"])
def test_a_move_that_could_be_two_events_is_never_passed_over(meets, planar):
    """The w of two joints are neighbours. Only the promise keeps the bubble from joining dips."""
    text = (FOLDER / "and.toml").read_text().replace("planar = true", f"planar = {planar}")
    assert meets("small/and", text).verdict == "proved"
    lawless = text[: text.index("[[promises]]")] + text[text.index("[[possible]]") :]
    result = meets("small/and", lawless)
    assert result.verdict == "unknown" and "one move could be an event at" in result.reason


def test_the_gadgets_own_assumptions_do_not_count(meets):
    head, _, tail = (FOLDER / "and.toml").read_text().partition("[[promises]]")
    result = meets("and", head + tail[tail.index("[[guarantees]]") :])
    assert result.verdict == "refuted" and result.moves


def test_a_win_that_needs_no_edge_or_loses_its_token_is_refuted(meets):
    early = meets(bare("win"), "win", 'token = "s"', 'token = "m"', 'target = "target"',
                  'target = "m"')  # fmt: skip
    assert early.verdict == "refuted" and "only after" in early.reason
    lost = meets(bare("win"), "win", 'token = "s"', 'token = "u"')
    assert lost.verdict == "refuted" and "gets out" in lost.reason


@pytest.mark.parametrize(
    ("gadget", "contract", "changes", "reason"),
    [
        ("and", "edge", (), "its ports are blue, red2, in, red1, not bottom, in, top, out"),
        ("and", "and", ('"wB", "uB"]', '"uB", "wB"]'), "neither its drawing nor a named state"),
        ("and", "and", ("n -> in orange", "n -> in purple"), "in is no door with one orange edge"),
        ("and", "and", ('"n -> u1 purple"', '"n -> u1 purple", "n -> uB purple"'), "is no joint"),
        ("and", "and", ("title =", "bubbles = 2\ntitle ="), "exactly one bubble"),
        ("win", "win", ('[goal]\ntoken = "s"\ntarget = "target"', ""), "it needs a goal"),
        ("edge", "edge", ('"p2 -> p1 purple"', '"p2 -> p1 purple", "p1 -> r2 orange"'), "valid"),
        (LOGIC, WIRE + TURNS, ("v blue", "v red", "edges", 'free = ["v"]\nedges'), "no blue edge"),
        (BEND, WIRE + TURNS, (), "a is no signal"),
    ],
)
def test_ports_or_a_drawing_of_another_kind_refute_it(meets, gadget, contract, changes, reason):
    result = meets(gadget, contract, *changes)
    assert result.verdict == "refuted" and reason in result.reason


@pytest.mark.parametrize("engine", ["bfs", "ic3", "sat"])
def test_every_engine_judges_a_contract_of_the_users(meets, engine):
    true = meets(LOGIC, WIRE + HELD + TURNS, engine=engine)
    assert true.verdict == ("holds-within-bound" if engine == "sat" else "proved")
    loose = meets(LOGIC, WIRE + HELD + TURNS, "edges", 'free = ["v"]\nedges', engine=engine)
    assert (loose.verdict, loose.moves) == ("refuted", ["a"])


def test_a_promise_excuses_only_what_it_covers(meets):
    promise = '[[promises]]\nname = "p"\nwhen = "outward(b)"\nforbid = "leave a"\n'
    assert meets(LOGIC, WIRE + HELD + promise, "edges", 'free = ["v"]\nedges').moves == list("bab")


def test_a_promise_that_the_gadget_makes_false_excuses_nothing(meets):
    contract = THROUGH[: THROUGH.index("possible")].replace(', off = "enter b"', "")
    contract += 'promises = [{ name = "p", always = "not crossed" }]\n'
    contract += 'guarantees = [{ name = "g", when = "crossed", forbid = "leave a" },\n'
    contract += '  { name = "h", when = "not crossed", forbid = "enter b" }]\n'
    result = meets(BEND, contract)
    assert result.verdict == "refuted" and 'guarantee "g"' in result.reason


def test_a_contract_of_openings_remembers_facts(meets):
    assert meets(BEND, THROUGH).verdict == "proved"
    straight = meets(BEND, THROUGH, "r1c2 top", "r1c2 right")
    assert (straight.verdict, straight.moves) == ("refuted", ["r1c2R"])


def test_a_special_car_may_not_get_out_either(meets):
    contract = 'contract = "c"\nports = [{ name = "a", kind = "opening" }]\n'
    contract += 'possible = [{ name = "it is won", play = ["...", "win"] }]\n'
    board = (
        'puzzle = "1x1-rush-hour"\nboard = "=-"\nports = [{ name = "a", stubs = "r1c1 left" }]\n'
    )
    result = meets(board, contract)
    assert (result.verdict, result.moves) == ("refuted", ["r1c1L"]) and "gets out" in result.reason
    assert meets(board, contract, "r1c1 left", "r1c2 top").verdict == "proved"


def test_a_subway_graph_may_have_predicate_ports(meets):
    graph = 'puzzle = "subway-shuffle"\nedges = ["x -- y red"]\ntokens.red = ["x"]\n'
    ports = 'ports = [{ name = "a", inward = "empty(y)" }]\n'
    contract = 'contract = "c"\nports = [{ name = "a", kind = "signal", start = "inward" }]\n'
    contract += 'possible = [{ name = "it turns", play = ["leave a"] }]\n'
    assert meets(graph + ports, contract).verdict == "proved"


def test_machines_grids_and_predicate_ports_have_contracts_too(meets):
    machine = (
        'puzzle = "machine"\nports = ["a", "b"]\nstart = "s"\ntransitions = ["s <-> t: a > b"]\n'
    )
    early = THROUGH.replace('forbid = "enter b"', 'forbid = "leave a"')
    quiet = '{ name = "p", when = "not crossed", forbid = "enter b" }'
    possible = THROUGH[: THROUGH.index("guarantees")] + f"promises = [{quiet}]"
    assert meets(machine, possible).verdict == "proved"
    assert meets(machine, possible, "a > b", "b > a").verdict == "refuted"
    assert meets(machine, early, "a > b", "b > a").verdict == "refuted"
    ports = 'ports = [{ name = "a", stubs = "r1c1 left" }, { name = "b", stubs = "r1c3 right" }]'
    grid = f'puzzle = "push-1"\nboard = "..."\n{ports}\n'
    assert meets(grid, possible).verdict == "proved"
    assert "leak" in meets(grid, possible, '"..."', '".$."').reason
    ports = 'ports = [{ name = "a", inward = "not empty(x)" }, { name = "b", inward = "empty(y)" }]'
    rules = f"""puzzle = "rules"\n{ports}\ncells = {{ x = "on", y = "on" }}
moves = ["y: y=on -> y=empty", "x: x=on y=empty -> x=empty"]\n"""
    wire = WIRE.replace(', colour = "blue"', "") + HELD + TURNS
    assert meets(rules, wire).verdict == "proved"
    assert meets(rules, wire, "x=on y=empty", "x=on").moves == ["x"]


def test_every_start_of_open_edges_counts(meets):
    """Only the second way to direct the frozen pair lets v give up both of its loose edges."""
    pair = '["p: v -- w blue", "q: v -> w red", "r: v -> w red"]\ninflow = { w = 2 }'
    assert meets(LOGIC, WIRE + HELD, "[]", pair).moves == ["a"]


def test_what_says_nothing_is_not_proved(meets):
    covered = WIRE + HELD + HELD.replace("guarantees", "promises") + TURNS
    stuck = 'edges = ["c: v -> w blue"]\ninflow = { w = 2 }'
    silent = '[[guarantees]]\nname = "g"\nforbid = "leave a"\n'
    shut = '[[promises]]\nname = "p"\nforbid = "enter b"\n'
    for result in meets(LOGIC, covered), meets(LOGIC, WIRE + silent + shut, "edges = []", stuck):
        assert (result.verdict, result.vacuous) == ("unknown", True)


def test_a_certificate_holds_the_contract(meets, tmp_path):
    assert meets(LOGIC, WIRE + HELD + TURNS, certificate=tmp_path / "kept").verdict == "proved"
    assert meets("win", "win", certificate=tmp_path / "win").verdict == "proved"
    (tmp_path / "mine.toml").unlink()
    assert all(gadgetcheck.recheck(tmp_path / "kept")) and all(
        gadgetcheck.recheck(tmp_path / "win")
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIRE, "demands nothing"),
        ("format = 2\n" + WIRE + TURNS, "upgrade gadgetcheck"),
        (WIRE.replace('"b"', '"a"') + HELD, '"a" is taken'),
        (WIRE.replace("inward", "in") + HELD, 'unknown start "in"'),
        (WIRE + HELD.replace("inward(a)", "inwards(a)"), 'did you mean "inward.a."'),
        (WIRE + HELD.replace("inward(a) or ", ""), "false at the start"),
        (WIRE + TURNS.replace("enter b", "enter c"), 'unknown step "enter c"'),
        (WIRE + HELD + TURNS.replace('"enter b", ', ""), "rule it out for every gadget"),
        (WIRE + TURNS.replace('"enter b", "leave a"', '"..."'), "any gadget could do it"),
        (THROUGH + 'promises = [{ name = "p", forbid = "leave a" }]', "the gadget's doing"),
    ],
)
def test_a_faulty_contract_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=rf"^mine\.toml:\d+: .*{message}"):
        read_contract(parse_document(text, "mine.toml"))


def test_a_name_that_is_no_contract_is_refused(meets):
    with pytest.raises(InputError, match=r'gadget\.toml.*no contract "egde"'):
        meets("edge", "egde")
    with pytest.raises(InputError, match="this is no contract"):
        meets("edge", BEND)
