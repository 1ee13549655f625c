import shutil
from itertools import islice
from random import Random

import pytest

from benchmarks.trying.trials import keeps_verdict, run_trial
from benchmarks.trying.variants import with_stray_way
from gadgetcheck import load, reduce, report
from gadgetcheck.assembly.contracts import load_contract
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.papers.brunner.statements import statements
from gadgetcheck.reduction.finishing import completed, finish, framed, inside
from gadgetcheck.reduction.judging import shortfall
from gadgetcheck.reduction.kit import SMALL, Kit, Member
from puzzles.errors import InputError
from puzzles.text.documents import Table
from puzzles.text.readable import write_readable

PLAIN_OR = """puzzle = "ncl"
edges = ["a: f -> v blue", "b: v -> g blue", "c: v -> h blue"]
free = ["f", "g", "h"]
goal.flip = "a"
"""


@pytest.fixture(scope="module")
def small():
    return Kit.load("small")


def test_every_gadget_of_both_kits_meets_its_contract(small):
    met = [[kit[role].contract for role in kit.files] for kit in (Kit.load(), small)]
    assert met == [["edge", "and", "protected-or", "win"], ["edge", "and", "or", "win"]]
    assert len(small.files["edge"].puzzle.vertices) <= 16


@pytest.mark.parametrize("seed", range(12))
def test_the_small_kit_keeps_the_verdicts_of_random_instances(small, seed):
    assert keeps_verdict(seed, small)


def test_the_small_kit_agrees_in_all_three_forms(small):
    assert run_trial(6, small)["agree"]


def test_a_plain_or_goes_round_and_round():
    text = PLAIN_OR.replace('"a"', '"d"').replace('blue"]', 'blue", "d: f -> k blue"]')
    text = text.replace('"b: v -> g blue"', '"b: v -> k blue", "e: k -> g blue"')
    reduction, logic = reduce(text, "subway", gadgets="small"), load(text)
    state, play, random = logic.start, [], Random(0)
    for _ in range(60):
        move, state = random.choice([each for each in logic.successors(state) if each[0] != "d"])
        play.append(move)
    assert reduction.notes == [] and reduction.project(reduction.lift(play)) == play


def test_a_folder_named_small_comes_first(command, tmp_path):
    (tmp_path / "in.toml").write_text(PLAIN_OR)
    words = "reduce", "in.toml", "--to", "subway", "-o", "out.toml", "--gadgets", "small"
    assert command(*words).status == 0
    (tmp_path / "small").mkdir()
    shutil.copy(SMALL / "edge.toml", tmp_path / "small")
    assert "is not protected" in command(*words).err
    assert command(*words[:-3], "small/edge.toml", *words[-2:]).status == 2


def test_a_gadget_needs_no_states_or_definitions(tmp_path, examples):
    contract = load_contract("edge")
    edge = framed(contract, *inside(contract, Kit.load().files["edge"]))
    (tmp_path / "edge.toml").write_text(write_readable(edge.document))
    reduction = reduce(examples / "ncl" / "one-and.toml", "subway", gadgets=tmp_path)
    play = ["a", "b", "output"]
    assert reduction.notes == [] and reduction.project(reduction.lift(play)) == play


def test_a_gadget_that_misses_its_contract_is_used_with_a_warning(altered, examples):
    folder = altered("win", '"k -> n purple"', '"n -> k purple"')
    (note,) = reduce(examples / "ncl" / "one-edge.toml", "subway", gadgets=folder).notes
    assert "win.toml was not shown to meet the contract win" in note


def test_finishing_keeps_the_gadget_and_refuses_one_that_fails(small):
    contract = load_contract("or")
    data = finish(contract, *inside(contract, small.files["or"]))
    assert (list(data["states"]), data["claims"][0]) == (["L", "M", "R"], {"meets": "or"})
    assert len(data["edges"]) == len(small.files["or"].document["edges"])
    with pytest.raises(InputError, match="no play shows"):
        completed(Kit.load().files["or"], contract)


def variants(kit, role):
    contract = load_contract(role)
    for seed in range(200):
        variant = with_stray_way(kit.files[role], contract, Random(seed))
        yield variant, shortfall(variant, contract)


@pytest.mark.parametrize("role", ["edge", "and"])
def test_a_variant_that_meets_its_contract_is_safe_to_use(small, role):
    sound = (variant for variant, failure in variants(small, role) if failure is None)
    for seed, variant in enumerate(islice(sound, 3)):
        kit = Kit({**small.files, role: variant})
        assert kit.notes == [] and keeps_verdict(4 * seed + 1, kit) and keeps_verdict(2, kit)


def test_a_variant_that_breaks_a_guarantee_can_change_a_verdict():
    kit = Kit.load()
    leaky = next(variant for variant, failure in variants(kit, "and") if "play" in str(failure))
    data = completed(leaky, load_contract("and"))
    kit._members["and"] = Member(read_gadget(Table(data)), None)
    assert not all(keeps_verdict(seed, kit) for seed in (1, 5, 7, 11, 13))


@pytest.fixture
def paper_on(command, monkeypatch):
    """`paper` on a kit's own files. What is the same for every kit is left to its own test."""

    def of_the_kit(sizes, gadgets):
        return [work for work in statements(sizes, gadgets) if f"{gadgets}/" in str(work.args[0])]

    monkeypatch.setattr(report, "statements", of_the_kit)
    return lambda kit: command("paper", "--gadgets", kit, "--jobs", 1, "--json")


def test_the_papers_statements_hold_of_the_small_kit(paper_on, tmp_path):
    ran = paper_on("small")
    assert (ran.status, {row["verdict"] for row in ran.rows}) == (0, {"proved"})
    page = (tmp_path / "results" / "small" / "README.md").read_text()
    for words in ("not the paper's gadgets", "Lemma 3.2", "Lemma 3.3", "contract or", "crossover"):
        assert words in page


def test_the_paper_is_refuted_on_a_kit_that_leaks(paper_on, tmp_path):
    leaky = next(each for each, failure in variants(Kit.load(), "and") if "play" in str(failure))
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "and.toml").write_text(write_readable(leaky.document))
    ran = paper_on("mine")
    assert (ran.status, [row["verdict"] for row in ran.rows]) == (1, ["refuted", *["proved"] * 2])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("v -> g", "v -- g", '"b" is left open'),
        ("goal.flip", "inflow.v = 1\ngoal.flip", "needs inflow 1"),
        ('flip = "a"', 'reach = "flipped(a)"', "no gadget stands for goal.reach"),
        ("goal.flip", 'states.s.play = "b"\nstarts = ["s"]\ngoal.flip', "only the drawing"),
    ],
)
def test_what_no_gadget_stands_for_is_refused(old, new, message):
    with pytest.raises(InputError, match=message):
        reduce(PLAIN_OR.replace(old, new), "subway", gadgets="small")
