"""The kernels' leaves against every way to pair half-edges, with no pruning at all."""

from itertools import combinations_with_replacement, product
from random import Random

import pytest

from gadgetcheck import InputError, find
from gadgetcheck.assembly.contracts import load_contract
from gadgetcheck.designing import _judge
from gadgetcheck.finding import logic, oriented, tasks
from gadgetcheck.finding.choosing import (
    ORIENTED,
    choose_family,
    read_families,
    read_gadget_named,
    read_specification,
)
from gadgetcheck.finding.holes import cut_edges, cut_pieces
from gadgetcheck.finding.networks import PlaneNetwork
from gadgetcheck.finding.oriented import COMES, GOES, STEMS
from gadgetcheck.finding.reading_graphs import network_of
from gadgetcheck.finding.watching import ENTER, LEAVE, Terminal, Watch, rows_of
from gadgetcheck.finding.workspace import FOUND, NONE, new_workspace
from gadgetcheck.reduction.finishing import inside
from puzzles.text.readable import write_readable
from verify.behaviour.machines import machine_of


def leaves(family, tree):
    family.load(work := new_workspace(), tree)
    work["budget"] = 1 << 40
    while family.searcher()(work) == FOUND:
        yield work


def pairings(slots, fit):
    if not slots:
        yield {}
    for other in slots[1:]:
        if fit(slots[0], other):
            for rest in pairings([slot for slot in slots[1:] if slot != other], fit):
                yield {slots[0]: other, other: slots[0], **rest}


def turn(network, slot, by=1):
    """The next half-edge clockwise. Seen from outside, the terminals go the other way."""
    count = len(network.terminals)
    return (
        (slot - by) % count if slot < count else slot - (slot - count) % 3 + (slot - count + by) % 3
    )


def is_plane(network):
    """Euler's formula, with the outside as one vertex."""
    left, faces = set(range(len(network.mates))), 0
    while left:
        slot, faces = left.pop(), faces + 1
        while (slot := turn(network, network.mates[slot])) in left:
            left.remove(slot)
    return len(network.pieces) + 1 - len(network.mates) // 2 + faces == 2


def walk_order(network):
    order = list(range(len(network.terminals)))
    for slot in order:
        if (mate := network.mates[slot]) not in order:
            order += [turn(network, mate, by) for by in range(3)]
    return order


def labels(network, stock):
    stems = STEMS if stock is oriented.STOCK else [NONE] * len(stock.pieces)
    inner = ((stock.pieces[p].plugs[i], stems[p] == i) for p in network.pieces for i in range(3))
    return [*((plug, False) for plug in network.terminals), *inner]


def form(network, stock):
    """The same for two networks exactly if they differ only in how their slots are numbered."""
    order, named = walk_order(network), labels(network, stock)
    return tuple((named[slot], order.index(network.mates[slot])) for slot in order)


def every_network(stock, kinds, terminals, size):
    for pieces in combinations_with_replacement(kinds, size):
        plugs = [*terminals, *(plug for piece in pieces for plug in stock.pieces[piece].plugs)]
        owner = [*range(-len(terminals), 0), *(n for n in range(size) for _ in range(3))]

        def fit(a, b, plugs=plugs, owner=owner):
            return owner[a] != owner[b] and tuple(sorted((plugs[a], plugs[b]))) in stock.fits

        for mates in pairings(list(range(len(plugs))), fit):
            network = PlaneNetwork(terminals, pieces, tuple(mates[s] for s in range(len(plugs))))
            if is_plane(network) and len(walk_order(network)) == len(plugs):
                yield network


def comes_to_every_edge(network):
    """Plays by the rule of the game, on any valid colouring. An edge counts even if it is shut."""
    count, named = len(network.terminals), labels(network, oriented.STOCK)
    owner = [None] * count + [n for n in range(len(network.pieces)) for _ in range(3)]
    colour = [
        None if n is None else stem if STEMS[network.pieces[n]] != NONE else slot
        for slot, (n, (_, stem)) in enumerate(zip(owner, named, strict=True))
    ]
    tokens = tuple(colour[count + 3 * n + oriented.TOKENS[p]] for n, p in enumerate(network.pieces))
    pending = [(frozenset(s for s, (plug, _) in enumerate(named) if plug == GOES), tokens, None)]
    tried = set()
    for goes, tokens, here in pending:
        for slot in (slot for slot in goes if owner[slot] == here):
            mate = network.mates[slot]
            tried |= {slot, mate}
            if owner[mate] is None or tokens[owner[mate]] == colour[mate]:
                held = {here: colour[slot], owner[mate]: None}
                held = tuple(held.get(n, token) for n, token in enumerate(tokens))
                if (after := (goes ^ {slot, mate}, held, owner[mate])) not in pending:
                    pending.append(after)
    return len(tried) == len(named)


def anything_goes(count, colour=""):
    edges = [[((verb, t), to) for t in range(count)] for verb, to in ((ENTER, 1), (LEAVE, 0))]
    terminals = tuple(Terminal(f"t{t}", colour) for t in range(count))
    watch = Watch(terminals, (rows_of(edges, set()),))
    return oriented.OrientedGraphs(watch, [t.vertex for t in terminals], lambda *graph: graph)


@pytest.mark.parametrize(
    ("terminals", "size"),
    [((GOES, COMES), 2), ((GOES, GOES, COMES), 3), ((GOES, COMES, GOES, COMES), 2), ((GOES,), 3)],
)
def test_forks_and_merges_give_each_plane_network_once(terminals, size):
    stock = oriented.STOCK
    kinds = [p for p, piece in enumerate(stock.pieces) if STEMS[p] == 0 or piece.plugs == (0, 1, 1)]
    everything = {form(n, stock): n for n in every_network(stock, kinds, terminals, size)}
    expected = {key for key, network in everything.items() if comes_to_every_edge(network)}
    family = anything_goes(len(terminals))
    found = [form(PlaneNetwork.read(work), stock) for work in leaves(family, (size, terminals))]
    assert sorted(found) == sorted(expected)
    assert 0 < len(expected) < len(everything)


def test_no_size_is_skipped_that_has_a_network():
    for count, size in product((1, 2, 3), range(3)):
        for terminals in product((COMES, GOES), repeat=count):
            if not oriented.STOCK.might_close(terminals, size):
                kinds = range(len(oriented.STOCK.pieces))
                assert not any(every_network(oriented.STOCK, kinds, terminals, size))


def test_colouring_has_the_fewest_clashes():
    family, costs = anything_goes(3, "purple"), set()
    for work in leaves(family, (3, (GOES, GOES, COMES))):
        network = PlaneNetwork.read(work)
        valid = [
            [c for c in product((0, 1), repeat=3) if len({*c}) == 2]
            if STEMS[piece] == NONE
            else [tuple(c ^ (i == STEMS[piece]) for i in range(3)) for c in (0, 1)]
            for piece in network.pieces
        ]
        colourings = (sum(each, (0, 0, 0)) for each in product(*valid))
        least = min(sum(c[a] > c[b] for a, b in enumerate(network.mates)) for c in colourings)
        least += any(mate < 3 for mate in network.mates[:3])  # Two doors need a vertex between.
        size, (_, tokens), _ = family.draft(work, (3, ()), 99)
        assert size == len(tokens) == 3 + least
        assert family.draft(work, (3, ()), size) is None
        costs.add(least)
    assert len(costs) > 1


def all_turns(count):
    terminals = tuple(Terminal(f"t{t}", enters=t > 0) for t in range(count))
    return logic.Signals(terminals, set(product(range(1 << count), range(count))), set())


def inner_classes(network):
    """How many classes of legal starts inner moves leave, if just the first loose edge is in."""
    count, plugs = len(network.terminals), [plug for plug, _ in labels(network, logic.STOCK)]
    inner = [pair for pair in enumerate(network.mates) if count <= pair[0] < pair[1]]

    def is_legal(heads):
        weights = [(slot in heads) * (1 + plugs[slot]) for slot in range(count, len(plugs))]
        return all(sum(weights[n : n + 3]) >= 2 for n in range(0, len(weights), 3))

    starts = {frozenset((network.mates[0], *heads)) for heads in product(*inner)}
    left, classes = set(filter(is_legal, starts)), 0
    while left:
        pending, classes = [left.pop()], classes + 1
        for heads in pending:
            pending += (near := {heads ^ {*edge} for edge in inner} & left)
            left -= near
    return classes


@pytest.mark.parametrize(("terminals", "size"), [((3, 3), 4), ((2, 2, 3), 3), ((3, 3, 3, 3), 2)])
def test_logic_gives_each_plane_graph_with_each_class_of_starts(terminals, size):
    stock = logic.STOCK
    everything = {form(n, stock): n for n in every_network(stock, (0, 3), terminals, size)}
    expected = [key for key, network in everything.items() for _ in range(inner_classes(network))]
    family = logic.LogicGraphs(all_turns(len(terminals)), None)
    found = [form(PlaneNetwork.read(work), stock) for work in leaves(family, (size, terminals))]
    assert sorted(found) == sorted(expected)
    assert expected


def test_a_search_that_is_split_at_every_turn_sees_each_leaf_once(monkeypatch):
    family, tree = anything_goes(3), (3, (GOES, GOES, COMES))
    expected = [repr(family.draft(work, tree, 99).document) for work in leaves(family, tree)]
    monkeypatch.setattr(tasks, "BUDGET", 40)
    seen, pending = [], [tasks.Branch(tree)]
    for branch in pending:
        pending += branch.run(family, lambda draft: seen.append(repr(draft)), 99).rest
    assert sorted(seen) == sorted(expected)
    assert len(pending) > 20


@pytest.mark.parametrize(("name", "role"), [("edge", "edge"), ("or", "protected-or")])
def test_every_window_can_be_filled_as_it_was_and_only_in_the_plane(name, role):
    contract = load_contract(role)
    family = choose_family(contract, read_families([ORIENTED]))
    terminals = [terminal.vertex for terminal in family.terminals]
    network = network_of(*inside(contract, read_gadget_named(name)), terminals)
    assert is_plane(network)
    family.load(work := new_workspace(), (0, network.terminals))
    for seed in range(12):
        rest, face = (cut_pieces, cut_edges)[seed % 2](network, 1 + seed % 3, Random(seed))
        rest.load(work, oriented.STOCK, face, len(network.pieces) + seed % 2 * 2)
        work["budget"], fillings = 1 << 40, []
        while family.searcher()(work) == FOUND:
            fillings.append(PlaneNetwork.read(work))
        assert all(map(is_plane, fillings))
        assert form(network, oriented.STOCK) in [form(each, oriented.STOCK) for each in fillings]


THREE_DOORS = """
contract = "three-doors"
ports = [
  { name = "t0", kind = "opening" },
  { name = "t1", kind = "opening" },
  { name = "t2", kind = "opening" },
]
facts.begun = { on = ["enter t0"] }
guarantees = [{ name = "t0 comes first", when = "not begun", forbid = ["leave t2"] }]
possible = [{ name = "out and back", play = ["enter t0", "leave t2", "enter t2", "leave t0"] }]
"""


@pytest.mark.parametrize("tree", [(1, (GOES, COMES, COMES)), (3, (GOES, GOES, COMES))])
def test_pruning_by_a_contract_keeps_just_what_check_proves(tree):
    family = choose_family(read_specification(THREE_DOORS), read_families([ORIENTED]))
    kept = {form(PlaneNetwork.read(work), oriented.STOCK) for work in leaves(family, tree)}
    free, verdicts = anything_goes(3), {True: [], False: []}
    for work in leaves(free, tree):
        passes = form(PlaneNetwork.read(work), oriented.STOCK) in kept
        verdicts[passes].append(free.draft(work, tree, 99).document)
    for passes, graphs in verdicts.items():
        for graph in Random(0).sample(graphs, min(len(graphs), 10)):
            try:
                assert bool(_judge(family.finish(*graph))) == passes
            except InputError:
                assert not passes
    assert verdicts[True] and (verdicts[False] or tree[0] == 1)


@pytest.mark.parametrize("tree", [(0, (GOES, COMES)), (1, (GOES, GOES, COMES)), (2, (0, 1, 1, 0))])
def test_each_network_is_found_again_from_its_traversals(tree):
    doors = [{"name": f"t{n}", "vertices": [f"t{n}"]} for n in range(len(tree[1]))]
    free = anything_goes(len(doors))
    drafts = [free.draft(work, tree, 99) for work in leaves(free, tree)]
    for size, (edges, tokens), _ in Random(0).sample(drafts, min(len(drafts), 4)):
        colours = {c: [v for v in tokens if tokens[v] == c] for c in ("purple", "orange")}
        graph = {"puzzle": ORIENTED, "edges": [*map(str, edges)], "tokens": colours, "ports": doors}
        machine = machine_of(read_gadget_named(write_readable(graph)))
        found = find(write_readable({"puzzle": "machine", **machine.data()}), ORIENTED, jobs=1)
        assert found.minimal and found.size <= size
