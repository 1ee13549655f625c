"""Seeded cases, and other ways to write them. A case maps the names of files to their tables."""

import random
import re
from contextlib import suppress
from copy import deepcopy
from functools import partial

from tests.naive import random_contracts, random_games
from tests.naive import random_motion as motion
from tests.naive import random_puzzles as puzzles
from tests.naive.checking import gadget_of
from tests.naive.gadgets import ATOM, Gadget
from tests.naive.gluing import Whole
from tests.naive.random_claims import Author, atoms_of
from tests.naive.rules import Invalid
from tests.puzzles.families.documents import MAKERS
from verify import checker

MAIN, CLAIMS_IN_A_CASE = "main.toml", 4
# The naive rules say which files of these families are valid, so the product must read them all.
WITH_NAIVE_RULES = ("subway", "logic", "board", "glued", "lettered")
FAMILIES = (
    *("subway", "open grid", "logic", "system", "glued", "contract", "board", "open grid"),
    *("subway", "machine", "board", "closed", "open grid", "logic", "system", "contract"),
    "lettered",
)
# The seeds from here on are games, so that the earlier ones keep their cases.
FIRST_GAME = 1_000_000
GAMES = (
    "open game",
    "closed game",
    "open game",
    "sokoban",
    "open game",
    "forced moves",
    "open game",
)


def family_of(seed):
    families = GAMES if seed >= FIRST_GAME else FAMILIES
    return families[seed % len(families)]


def case(seed):
    rng, family = random.Random(seed), family_of(seed)
    make = {"glued": glued, "contract": contracted}.get(family)
    make = partial(game, family=family) if family in GAMES else make
    while True:
        try:
            return (
                make(rng)
                if make
                else (plain if family in WITH_NAIVE_RULES else by_the_checker)(rng, family)
            )
        except (Invalid, checker.CannotTell):
            continue


def puzzle(rng, family, port_count):
    if family == "lettered":
        return puzzles.lettered(rng)
    make = {"subway": puzzles.subway, "logic": puzzles.logic, "board": puzzles.unit_board}
    return make[family](rng, port_count)


def furnish(author, rival=None):
    for add, probability in (
        (author.add_states, 0.6), (author.add_definition, 0.3), (author.add_assumptions, 0.3)
    ):  # fmt: skip
        if author.chance(probability):
            add()
    author.add_claims(CLAIMS_IN_A_CASE, rival)


def plain(rng, family):
    table = puzzle(rng, family, port_count := rng.choice([0, 1, 1, 2, 2, 2, 3]))
    files, author, other = {MAIN: table}, Author(rng, table), None
    if author.ports:
        twin = deepcopy(table)
        for _ in range(rng.choice([0, 9])):
            rival = puzzle(rng, rng.choice([family, family, "subway", "board"]), port_count)
            if set(Gadget(rival).rules.ways.values()) == set(author.gadget.ways):
                twin = rival
        other = {"gadget": twin}
        if rng.random() < 0.5:
            files["other.toml"], other = twin, {"file": "other.toml"}
    author.add_neighbours()
    furnish(author, other)
    return files


def by_the_checker(rng, family):
    """A file of a family that has no naive rules here. The checker says what its moves are."""
    make = {"open grid": motion.open_grid, "machine": motion.machine, "system": motion.system}
    table = make[family](rng) if family in make else rng.choice(list(MAKERS.values()))(rng)
    rival = None
    if family in make:
        twin = motion.machine(rng, motion.port_names(table)) if rng.random() < 0.5 else table
        rival = {"gadget": deepcopy(twin)}
        motion.add_checks(rng, table)
        rival = None if "reserved" in table else rival
    try:
        atoms = motion.atoms_of(gadget_of(table | {"claims": []}))
    except checker.Rejected:  # Then the product must prove nothing of it either.
        if rng.random() < 0.8:
            raise Invalid from None
        return {MAIN: table | {"claims": [{"name": "c0", "never": "false"}]}}
    furnish(Author(rng, table, atoms), rival)
    return {MAIN: table}


def game(rng, family):
    """With ports it may be a part, or meet a contract. Without, it may get predicates as ports."""
    table, rival = random_games.MAKERS[family](rng), None
    try:
        atoms = motion.atoms_of(gadget_of(table))
    except checker.Rejected:  # It has not settled, so the product must prove nothing of it.
        if rng.random() < 0.98:
            raise Invalid from None
        return {MAIN: table | {"claims": [{"name": "c0", "never": "false"}]}}
    names = motion.port_names(table) if "ports" in table else []
    try:
        if names:
            rival = {
                "gadget": deepcopy(motion.machine(rng, names) if rng.random() < 0.3 else table)
            }
            motion.add_checks(rng, table, 0.1)
            rival = None if "reserved" in table else rival
        elif rng.random() < 0.3:
            inward = [Author(rng, table, atoms).predicate() for _ in range(rng.randint(1, 2))]
            table["ports"] = [{"name": f"p{n}", "inward": text} for n, text in enumerate(inward)]
        if len(names) > 1 and rival and "goal" not in table and rng.random() < 0.1:
            parts = [{"name": "v0", "gadget": table}]
            rename = {name: f"v0.{name}" for name in names}
            table = {"puzzle": "system", "parts": parts, "rename": rename}
            atoms = motion.atoms_of(gadget_of(table))
        furnish(Author(rng, table, atoms), rival)
    except checker.Rejected as reason:
        raise Invalid(reason) from None
    if names and rival and rng.random() < 0.2:
        ports = [{"name": name, "kind": "opening"} for name in names]
        contract = random_contracts.random_contract(rng, ports, "goal" in table)
        table["claims"].append({"name": "c9", "meets": contract})
    return {MAIN: table}


def contracted(rng):
    table, contract = (make := rng.choice(random_contracts.MAKERS))(rng)
    if make is random_contracts.with_an_agent and rng.random() < 0.6:
        with suppress(checker.Rejected):
            furnish(Author(rng, table, motion.atoms_of(gadget_of(table))))
    return {MAIN: table | {"claims": [{"name": "c0", "meets": contract}]}}


def glued(rng):
    kind = rng.choice(["logic", "logic", True, True, False])
    tables = [
        puzzles.logic(rng, count, part=True)
        if kind == "logic"
        else puzzles.subway(rng, count, oriented=kind, part=True)
        for count in (rng.randint(1, 2), rng.randint(0, 2))
    ]
    puzzles.add_joint(rng, *tables)
    whole = {"parts": [], "joins": [rng.choice(["x.p9 = y.p9", "y.p9 = x.p9"])]}
    files, words = {MAIN: whole}, []
    for name, table in zip("xy", tables, strict=True):
        files[f"{name}.toml"] = puzzles.freed(table) if kind == "logic" else table
        whole["parts"].append(part := {"name": name, "file": f"{name}.toml"})
        words += furnish_part(rng, table, part)
    ports = [f"{n}.{p['name']}" for n, t in zip("xy", tables, strict=True) for p in t["ports"]]
    ports = rng.sample(ports := [port for port in ports if port[2:] != "p9"], len(ports))
    if kind != "logic" and len(ports) > 1 and rng.random() < 0.3:
        whole["sealed"] = [ports.pop()]
    if rng.random() < 0.3:
        whole["rename"] = {"p8": ports.pop()}
    naive = Whole(whole, files.get)
    flat = Gadget(naive.tables[0])
    atoms = [a for a in atoms_of(flat.rules) if not a.startswith("flipped")] + 3 * words
    for alias, name in (naive.vertex_aliases | naive.edge_aliases).items():
        atoms += 2 * [atom.replace(name, alias) for atom in atoms if name in atom]
    for match in ATOM.finditer(naive.predicate("", " ".join(atoms))):
        flat.holds(match[0], flat.rules.drawn)  # Invalid, if it speaks of what was sealed off.
    author = Author(rng, whole, atoms, lambda: Whole(whole, files.get))
    if len(naive.tables) > 1:
        whole["claims"] = [{"name": "c0"} | author.claim(rng.choice(["never", "reachable"]), None)]
    else:
        furnish(author)
    return files


def furnish_part(rng, table, part):
    """Gives a part states and a definition, and returns the words that the whole may use."""
    author = Author(rng, table)
    # These mean something else in the whole: they count its bubbles, or compare with its drawing.
    author.atoms = [a for a in author.atoms if not a.startswith(("waiting", "flipped"))]
    author.atoms = [a for a in author.atoms if not (a.startswith("points") and a.count(",") > 1)]
    words = ["bubble_outside"] if "tokens" in table else []
    if "tokens" not in table:
        author.atoms = [a for a in author.atoms if not a.startswith("points")]
    author.add_neighbours()
    if (naive := author.naive()).walks.keys() - naive.walked:
        raise Invalid("a neighbour's walk is never legal")
    if rng.random() < 0.4:
        author.add_states()
        naive = author.naive()
        positions = [state for each in naive.named.values() for state in each]
        resting = "tokens" not in table or all(map(naive.rules.waiting, positions))
        if naive.broken or not resting:
            raise Invalid("a state is not at rest")
        words += table["states"]
        if rng.random() < 0.6:
            part["state"] = rng.choice(list(table["states"]))
    if rng.random() < 0.5:
        author.add_definition()
        words.append("d0")
    if rng.random() < 0.3:
        part["mirrored"] = True
        table |= mirror_image(table)
    return [f"{part['name']}.{word}" for word in words]


def mirror_image(table):
    key = "stubs" if table["puzzle"] == "ncl" else "vertices"
    return table | {"ports": [port | {key: port[key][::-1]} for port in table["ports"][::-1]]}


def renamed(rng, files):
    """Vertices, edges, ports, colours and states take their names from one small stock."""
    names = {}
    stock = [*"abcdefghijklmnopq", "x", "y", "in", "red", "blue", "a_1", "A", "r1c1"]
    for letter in "vepks":
        old = sorted(set(re.findall(rf"\b{letter}\d+\b", repr(files))))
        fit = [name for name in stock if letter != "k" or name not in ("A", "a_1", "r1c1")]
        fit = fit[: len(old) + 1] if rng.random() < 0.7 else fit
        names |= zip(old, rng.sample(fit, len(old)), strict=True)

    def rewrite(value):
        if isinstance(value, dict):
            return {rewrite(key): rewrite(each) for key, each in value.items()}
        if isinstance(value, list):
            return [rewrite(each) for each in value]
        if isinstance(value, str):
            return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), value)
        return value

    return rewrite(files)


def reordered(rng, files):
    """Order matters only to states and starts, round the ports, and among a door's edges."""
    files = deepcopy(files)
    for name, table in files.items():
        for key in ("claims", "assume", "free", "parts"):
            rng.shuffle(table.get(key, []))
        ports = table.get("ports", [])
        doors = {port["vertices"][0] for port in ports if "stubs" not in port}
        lines = table.get("edges", [])
        fixed = iter([line for line in lines if doors & set(line.split())])
        rng.shuffle(lines)
        lines[:] = [next(fixed) if doors & set(line.split()) else line for line in lines]
        turn = rng.randint(0, len(ports))
        ports[:] = ports[turn:] + ports[:turn]
        files[name] = dict(rng.sample(list(table.items()), len(table)))
    return files


def mirrored_twice(rng, files):
    """Each part's file becomes its mirror image, and the whole mirrors it back."""
    files = deepcopy(files)
    for part in files[MAIN]["parts"]:
        files[part["file"]] = mirror_image(files[part["file"]])
        part["mirrored"] = not part.get("mirrored")
    return files


def written_flat(rng, files):
    tables = Whole(files[MAIN], files.get).tables
    return {MAIN: tables[0]} if len(tables) == 1 else renamed(rng, files)


def rewritten(seed, files):
    """The name of a rewriting that can change no verdict, and its result."""
    rng = random.Random(f"rewritten {seed}")
    ways = [renamed, reordered] + [renamed, mirrored_twice, written_flat] * ("parts" in files[MAIN])
    way = rng.choice(ways) if family_of(seed) in WITH_NAIVE_RULES else renamed
    return way.__name__, way(rng, files)
