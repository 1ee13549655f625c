"""Each way in which a chain of lemmas could seem to prove a theorem that it does not."""

import json
import random
import tomllib
from itertools import permutations, product

import pytest
import tomli_w

import gadgetcheck
from puzzles.model.machines import Machine, Transition
from verify import checker
from verify.behaviour.matching import Sequences, match

PLANAR = {"planar": True}


def system(parts, joins=(), claims=(), **keys):
    """`parts` are as in "p=diode q=1-toggle:back". The open ports are a, b, and so on."""
    listed = []
    for name, _, rest in (word.partition("=") for word in parts.split()):
        file, _, state = rest.partition(":")
        listed.append({"name": name, "file": file} | ({"state": state} if state else {}))
    rename = dict(zip("abcdef", keys.pop("ports").split(), strict=False))
    data = {"puzzle": "system", "parts": listed, "joins": list(joins), "rename": rename, **keys}
    return data | ({"claims": list(claims)} if claims else {})


def same(machine, claim=(), planar=True, ports="p.a p.b", **keys):
    """A lemma that builds a machine from one part."""
    part, _, built = machine.partition(" as ")
    claims = [{"simulates": built or part, **dict(claim)}, *[PLANAR] * planar]
    return system(f"p={part}", claims=claims, ports=ports, **keys)


def diode(claim=(), planar=True, joins=("p.button = p.a",), **keys):
    return same("self-closing-door as diode", claim, planar, joins=joins, **keys)


def dicrumbler(part="diode"):
    claims = [{"simulates": "dicrumbler"}, PLANAR]
    return system(f"t=1-toggle d={part}", ["t.b = d.a"], claims, ports="t.a d.b")


@pytest.fixture
def theorem(folder):
    """The result of `builds`, in a paper whose other statements are the files that have claims."""

    def check(builds, stock, keys=(), options=(), **files):
        lemmas = [{"name": n, "file": f"{n}.toml"} for n in files if "claims" in files[n]]
        statement = {"name": "Theorem", "builds": builds, "from": stock, **dict(keys)}
        path = folder([statement, *lemmas], **files)
        return gadgetcheck.paper(folder=path, jobs=1, **dict(options))[0]

    return check


DOORS = ["self-closing-door", "1-toggle"]
NEEDS_A_DIODE = "Last needs diode in the state open (its part d), and "


def test_a_chain_of_two_links(theorem):
    result = theorem("dicrumbler", DOORS, Last=dicrumbler(), First=diode())
    assert (result.verdict, result.reason, result.statement) == ("proved", None, "Theorem")
    assert "in the plane" in result.scope
    assert "nonlocal" not in result.scope and "hallways" not in result.scope


def test_a_lemma_that_is_left_out(theorem):
    result = theorem("dicrumbler", DOORS, Last=dicrumbler())
    assert result.verdict == "unknown"
    assert result.reason == NEEDS_A_DIODE + "no lemma builds that, nor is it under from"


HARMLESS = [{"name": "harmless", "always": "true"}]


@pytest.mark.parametrize(
    ("lemma", "flaw"),
    [
        (diode(assume=HARMLESS), "rests on an assumption"),
        (diode(assume=[{"name": "checks", "always": "true"}]), "rests on an assumption"),
        (diode({"without": "harmless"}, assume=HARMLESS), "the key without"),
        (diode({"while": "true"}), "the key while"),
        (diode({"start": "true"}), "the key start"),
        (diode({"closed": []}), "the key closed"),
        (diode({"any_order": True}), "any_order"),
        (diode(planar=False), "no claim planar"),
        (diode(joins=["p.button = p.b"]), '"simulates diode" is refuted'),
    ],
)
def test_a_lemma_that_is_no_link(lemma, flaw, theorem):
    result = theorem("dicrumbler", DOORS, Last=dicrumbler(), First=lemma)
    assert result.verdict == "unknown"
    assert result.reason.startswith(NEEDS_A_DIODE + "First does not count, because")
    assert flaw in result.reason


def test_a_closed_port_or_a_while_cannot_make_a_wire_of_anything(theorem):
    nothing = {"puzzle": "machine", "ports": ["a", "b"], "start": "s", "transitions": []}
    for claim in ({"closed": "b"}, {"while": "not at(b)"}):
        lemma = same("wire as wall.toml", claim)
        assert theorem("wall.toml", ["wire"], L=lemma, wall=nothing).verdict == "unknown"


def test_an_assumption_on_the_other_side(theorem):
    spec = {"puzzle": "machine", "ports": ["a", "b"], "start": "s", "assume": HARMLESS}
    spec["transitions"] = ["s -> s: a > b"]
    result = theorem("diode", DOORS, L=diode({"simulates": "spec.toml"}), spec=spec)
    assert "the other side of its claim rests on an assumption" in result.reason


def test_a_bounded_lemma(theorem):
    result = theorem("diode", DOORS, options={"engine": "sat", "max_moves": 3}, L=diode())
    assert result.verdict == "unknown"
    assert "holds only within a bound" in result.reason


def door(*claims):
    """A self-closing door from one with a tunnel for its button."""
    claims = [*claims, PLANAR]
    states = {"closed": {}, "open": {"play": "enter:a p.a>b leave:a"}}
    keys = {"ports": "p.a p.d p.c", "states": states}
    return system("p=parallel-self-closing-door", ["p.a = p.b"], claims, **keys)


def door_in(state):
    rename = {"a": "button", "b": "a", "c": "b"}
    return {"from": state, "simulates": {"file": DOORS[0], "state": state, "rename": rename}}


@pytest.mark.parametrize("built", [["closed"], ["open"], ["closed", "open"]])
@pytest.mark.parametrize("used", ["closed", "open"])
def test_a_link_builds_one_state(built, used, theorem):
    user = same(f"self-closing-door:{used} as diode", joins=["p.button = p.a"])
    stock = ["parallel-self-closing-door"]
    result = theorem("diode", stock, Door=door(*map(door_in, built)), Diode=user)
    assert result.verdict == ("proved" if used in built else "unknown")
    assert used in built or f"Diode needs self-closing-door in the state {used}" in result.reason


def test_the_theorem_is_about_one_state(theorem):
    for state, verdict in (("closed", "proved"), ("open", "unknown")):
        target, stock = {"file": DOORS[0], "state": state}, ["parallel-self-closing-door"]
        assert theorem(target, stock, Door=door(door_in("closed"))).verdict == verdict


def test_parts_count_in_the_state_from_which_the_claim_starts(theorem):
    """The drawing has the door closed, which is built. The claim is about it open."""
    states = {"drawn": {}, "later": {"play": "enter:a p.button>button leave:a"}}
    states["set"] = {"parts": {"p": "open"}}
    for start, verdict in (("drawn", "proved"), ("later", "unknown"), ("set", "unknown")):
        files = {"Door": door(door_in("closed")), "Diode": diode({"from": start}, states=states)}
        assert theorem("diode", ["parallel-self-closing-door"], **files).verdict == verdict


def test_a_state_may_be_another_turned_round(theorem):
    assert theorem({"file": "1-toggle", "state": "back"}, ["1-toggle"]).verdict == "proved"
    lemma = same("1-toggle:back as 1-toggle", ports="p.b p.a")
    assert theorem("1-toggle", ["diode"], L=lemma).verdict == "unknown"


def test_a_circle(theorem):
    files = {"One": same("diode"), "Two": dicrumbler()}
    result = theorem("dicrumbler", ["1-toggle"], **files)
    assert result.verdict == "unknown"
    assert result.reason == (
        "the lemmas go round in a circle: One needs diode in the state open (its part p)"
    )
    assert theorem("dicrumbler", DOORS, **files, Three=diode()).verdict == "proved"


def crossing(claims=()):
    return system("p=wire q=wire", claims=claims, ports="p.a q.a p.b q.b")


@pytest.mark.parametrize("nested", [False, True])
def test_wires_that_cross(nested, theorem, folder):
    claims = [{"name": "it", "simulates": "crossover"}, PLANAR]
    whole = system("x=x.toml", claims=claims, ports="x.a x.b x.c x.d")
    files = {"x": crossing(), "L": whole} if nested else {"L": crossing(claims)}
    assert "it is not proved planar" in theorem("crossover", ["wire"], **files).reason
    # The statement may leave the claim out, and the theorem still asks for it.
    for planar, verdict in ((True, "unknown"), (False, "proved")):
        lemma = {"name": "L", "file": "L.toml", "claims": ["it"]}
        builds = {"name": "T", "builds": "crossover", "from": "wire", "planar": planar}
        with pytest.warns(UserWarning, match='no statement has the claim "planar"'):
            result = gadgetcheck.paper(folder=folder([lemma, builds]))[-1]
        assert result.verdict == verdict
        assert ("in the plane" in result.scope) == planar


def test_the_order_of_ports(theorem):
    result = theorem("crossing-2-toggle", ["parallel-2-toggle"])
    assert "only with its ports in another order" in result.reason
    assert theorem("crossing-2-toggle", ["2-toggle"], {"planar": False}).verdict == "proved"


def test_a_link_in_any_order_serves_only_off_the_plane(theorem):
    claims = [{"simulates": "crossover", "any_order": True}]
    lemma = system("p=wire q=wire", claims=claims, ports="p.a q.a p.b q.b")
    lemma["rename"] = {name: lemma["rename"][name] for name in "acbd"}
    assert theorem("crossover", ["wire"], {"planar": False}, L=lemma).verdict == "proved"
    lemma["claims"].append(PLANAR)
    assert "any_order" in theorem("crossover", ["wire"], L=lemma).reason


def test_a_part_that_is_a_system_counts_by_its_own_parts(theorem):
    inner = {key: value for key, value in diode().items() if key != "claims"}
    files = {"inner": inner, "Last": dicrumbler("inner.toml")}
    assert theorem("dicrumbler", DOORS, **files).verdict == "proved"
    result = theorem("dicrumbler", ["diode", "1-toggle"], **files)
    assert "Last needs self-closing-door in the state closed (its part d.p)" in result.reason


CHECKED = {"puzzle": "machine", "ports": ["a", "b"], "start": "good", "checks": ["a > b"]}
CHECKED["transitions"] = ["good -> good: a > b", "good -> bad: b > a"]


def test_checks_make_the_scope_nonlocal(theorem):
    stock, files = ["checked.toml", "1-toggle"], {"checked": CHECKED}
    for part in ("checked.toml", "diode"):
        result = theorem("dicrumbler", stock, **files, Last=dicrumbler(part))
        assert (result.verdict, "nonlocal" in result.scope) == ("proved", True)
    result = theorem("dicrumbler", [*stock, DOORS[0]], **files, Last=dicrumbler(), First=diode())
    assert (result.verdict, "nonlocal" in result.scope) == ("proved", False)


def test_a_system_with_checks_counts_by_its_own_parts_too(theorem):
    plain = {key: value for key, value in CHECKED.items() if key != "checks"}
    inner = system("p=plain.toml", ports="p.a p.b", checks=["a > b"])
    files = {"plain": plain, "inner": inner, "Last": dicrumbler("inner.toml")}
    result = theorem("dicrumbler", ["plain.toml", "1-toggle"], **files)
    assert (result.verdict, "nonlocal" in result.scope) == ("proved", True)
    assert (
        "plain.toml in the state good (its part d.p)"
        in theorem("dicrumbler", DOORS, **files).reason
    )


def test_a_machine_with_checks_is_not_the_one_without(theorem):
    plain = {key: value for key, value in CHECKED.items() if key != "checks"}
    assert theorem("plain.toml", ["checked.toml"], checked=CHECKED, plain=plain).verdict != "proved"


def board(rows, claims=(), puzzle="push-1", **ports):
    listed = [{"name": name, "stubs": stubs.split(",")} for name, stubs in ports.items()]
    data = {"puzzle": puzzle, "board": rows.replace("/", "\n"), "ports": listed}
    return data | ({"claims": list(claims)} if claims else {})


WIRE = [{"simulates": "wire"}]
OWN_RULES = {"legend": {"@": "agent", ".": "empty"}, "agent": "@", "rules": ["@. -> .@"]}


def test_boards_are_of_the_family_under_from(theorem):
    push = board("..", WIRE, a="r1c1 left", b="r1c2 right")
    result = theorem("wire", ["push-1"], L=push)
    assert (result.verdict, "hallways, branchings" in result.scope) == ("proved", True)
    assert "of the family push-1" in theorem("wire", ["1x1-rush-hour"], L=push).reason
    assert "of the family push-1" in theorem("wire", ["diode"], L=push).reason
    own = push | OWN_RULES | {"puzzle": "grid"}
    assert "of the family grid" in theorem("wire", ["push-1"], L=own).reason


def test_so_are_boards_that_are_parts(theorem):
    push = board("..", a="r1c1 left", b="r1c2 right")
    assert theorem("wire", ["push-1"], b=push, L=same("b.toml as wire")).verdict == "proved"
    own = push | OWN_RULES | {"puzzle": "grid"}
    result = theorem("wire", ["push-1"], b=own, L=same("b.toml as wire"))
    assert "L needs b.toml in the state start (its part p)" in result.reason


def test_a_board_that_is_a_part_counts_only_in_a_state_that_has_a_name(theorem):
    bend = board("####/#..#/##$./##.#", a="r4c3 bottom", b="r3c4 right")
    states = {"drawn": {}, "used": {"play": "enter:a p.a>b leave:b"}}
    lemma = same("b.toml as wire", {"from": "used"}, states=states)
    assert "(its part p)" in theorem("wire", ["push-1"], b=bend, L=lemma).reason
    bend["states"] = {"drawn": {}, "used": {"play": "enter:a a.1U r4c3U r3c3R r3c4R leave:b"}}
    assert theorem("wire", ["push-1"], b=bend, L=lemma).verdict == "proved"


@pytest.mark.parametrize(
    ("rows", "ports", "flaw"),
    [
        (".../.#./...", {"a": "r1c1 left", "b": "r1c2 bottom"}, "all round its port b"),
        ("../..", {"a": "r1c1 top,r2c2 bottom", "b": "r1c2 top,r2c1 bottom"}, "side by side"),
    ],
)
def test_a_board_whose_ports_no_hallway_can_reach(rows, ports, flaw, theorem):
    lemma = board(rows, WIRE, **ports)
    assert flaw in theorem("wire", ["push-1"], L=lemma).reason
    assert theorem("wire", ["push-1"], {"planar": False}, L=lemma).verdict == "proved"


def test_a_graph_must_be_planar_and_have_one_bubble(theorem):
    ports = [{"name": name, "vertices": [name]} for name in "ab"]
    graph = {"puzzle": "subway-shuffle", "edges": ["a -- m red", "m -- b red"], "ports": ports}
    graph |= {"tokens": {"red": ["m"]}, "claims": [*WIRE, PLANAR]}
    assert theorem("wire", ["subway-shuffle"], L=graph).verdict == "proved"
    assert theorem("wire", ["oriented-subway-shuffle"], L=graph).verdict == "unknown"
    assert "no claim planar" in theorem("wire", "subway-shuffle", L=graph | {"claims": WIRE}).reason
    with pytest.raises(gadgetcheck.InputError, match="just one agent or bubble"):
        theorem("wire", ["subway-shuffle"], L=graph | {"bubbles": 2})


def test_a_lemma_that_uses_a_theorem_serves_only_later_ones(folder):
    statements = [
        {"name": "Second", "builds": "dicrumbler", "from": DOORS},
        {"name": "Last", "file": "last.toml", "uses": ["First"]},
        {"name": "First", "builds": "diode", "from": DOORS},
        {"name": "Diode", "file": "diode.toml", "uses": ["Folklore"]},
        {"name": "Folklore", "cited": "Everyone"},
    ]
    results = gadgetcheck.paper(folder=folder(statements, last=dicrumbler(), diode=diode()))
    assert {(each.verdict, *each.rests_on) for each in results} == {("proved", "Folklore")}
    statements[3]["uses"] = ["First"]
    results = gadgetcheck.paper(folder=folder(statements))
    assert [each.verdict for each in results if each.engine == "chain"] == ["unknown"] * 2
    assert "uses a theorem that is not proved without it" in results[0].reason


def sequences(machine, order, length=3):
    """By the definition. Ports are numbered by their places in `order`."""

    def walks(state, port):
        seen = [(state, port)]
        for here in seen:
            seen += {(t.target, t.exit) for t in machine.transitions if t[:2] == here} - {*seen}
        return seen

    found = last = {((), machine.start)}
    for _ in range(length):
        last = {
            ((*done, order.index(entry), order.index(exit)), after)
            for (done, state), entry in product(last, order)
            for after, exit in walks(state, entry)
        }
        found = found | last
    return {done for done, _ in found}


def test_matching_against_every_naming():
    rng, seen, ports = random.Random(1), set(), tuple("abcd")
    every = [*map(Transition._make, product("st", ports, ports, "st"))]
    turns = [order[n:] + order[:n] for order in (ports, ports[::-1]) for n in range(4)]
    for _ in range(40):
        one = Machine(ports, "s", tuple(rng.sample(every, 3)))
        changed = (*one.transitions[:2], rng.choice([one.transitions[2], *rng.sample(every, 1)]))
        names = dict(zip(ports, rng.sample(ports, 4), strict=True))
        other = one._replace(transitions=changed).renamed(names)._replace(ports=ports)
        wanted = sequences(one, ports)
        fitting = {order for order in permutations(ports) if sequences(other, order) == wanted}
        expected = bool(fitting), bool(fitting & {*turns})
        pair = [Sequences.of_machine(each, lambda _: None) for each in (one, other)]
        assert (match(*pair, False), match(*pair, True)) == expected
        seen.add(expected)
    assert len(seen) == 3


@pytest.fixture
def certificate(theorem, tmp_path):
    options = {"certificate": tmp_path / "proof"}
    theorem("dicrumbler", DOORS, options=options, Last=dicrumbler(), First=diode())
    return tmp_path / "proof" / "01-theorem"


@pytest.mark.usefixtures("patient_checker")
def test_the_certificate_holds_the_chain(certificate):
    links = tomllib.loads((certificate / "puzzle.toml").read_text())["links"]
    assert [link["lemma"] for link in links] == ["First", "Last"]
    rechecks = gadgetcheck.recheck(certificate.parent)
    assert [each.verdict for each in rechecks] == ["confirmed"] * 5
    assert "builds dicrumbler from self-closing-door, 1-toggle" in rechecks[0].reason
    assert (rechecks[0].unchecked, rechecks[0].independent) == ([], True)


def test_the_checker_believes_nothing_of_a_chain(certificate, capsys):
    def gadget(document, link=0):
        return document["links"][link]["gadget"]

    forgeries = [
        ("a part is missing", lambda d: d["links"].pop(0)),
        ("a part is missing", lambda d: d["links"].reverse()),
        ("a part is missing", lambda d: d["from"].pop()),
        ("falls short", lambda d: d["builds"].update(state="closed")),
        ("narrowed", lambda d: gadget(d)["claims"][0].update({"while": "true"})),
        ("assumption", lambda d: gadget(d).update(assume=HARMLESS)),
        ("a play breaks it", lambda d: gadget(d).update(joins=["p.button = p.b"])),
        ("choose its rules", lambda d: d["from"].append("grid")),
    ]
    text = (puzzle := certificate / "puzzle.toml").read_text()
    for complaint, forge in forgeries:
        forge(document := tomllib.loads(text))
        puzzle.write_text(tomli_w.dumps(document))
        assert (checker.main(certificate), complaint in capsys.readouterr().out) == (1, True)


def test_recheck_believes_nothing_of_a_chain(certificate):
    def first_link_gone(document, manifest):
        del document["links"][0], manifest["evidence"][0]
        for file in certificate.glob("link2-*"):
            file.with_name(file.name.replace("link2", "link1")).write_text(file.read_text())

    def gadget(document):
        return document["links"][0]["gadget"]

    forgeries = [
        ("no chain", first_link_gone),
        ("no chain", lambda d, m: d["from"].pop()),
        ("no chain", lambda d, m: d["builds"].update(state="closed")),
        ("no claim planar", lambda d, m: gadget(d)["claims"].pop()),
        ("the key while", lambda d, m: gadget(d)["claims"][0].update({"while": "true"})),
        ("the link", lambda d, m: gadget(d).update(joins=["p.button = p.b"])),
        ("does not prove the link", lambda d, m: m["evidence"][0].update(queries=[])),
        ("one record", lambda d, m: m["evidence"].pop()),
        ("no simulates claim", lambda d, m: d["links"][0].update(claim="planar")),
        ("its own rules", lambda d, m: d["from"].append("grid")),
        ("the answer's claim", lambda d, m: d.update(name="Another")),
    ]
    files = {file: file.read_text() for file in certificate.iterdir()}
    puzzle, answer = certificate / "puzzle.toml", certificate / "certificate.json"
    for complaint, forge in forgeries:
        forge(document := tomllib.loads(files[puzzle]), manifest := json.loads(files[answer]))
        puzzle.write_text(tomli_w.dumps(document))
        answer.write_text(json.dumps(manifest))
        (recheck,) = gadgetcheck.recheck(certificate)
        assert (recheck.verdict, complaint in recheck.reason) == ("rejected", True), recheck.reason
        for file, text in files.items():
            file.write_text(text)


def test_an_unknown_theorem_is_listed_without_a_certificate(theorem, tmp_path):
    theorem("dicrumbler", DOORS, options={"certificate": tmp_path / "proof"}, Last=dicrumbler())
    first, *rest = gadgetcheck.recheck(tmp_path / "proof")
    assert (first.verdict, NEEDS_A_DIODE in first.reason, all(rest)) == ("unknown", True, True)
