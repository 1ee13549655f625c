"""The row about a real block of a hardness proof: the HALF-OR of Tromp and Cilibrasi."""

import shutil
import tomllib
from collections.abc import Iterator
from pathlib import Path

import tomli_w

import gadgetcheck
from benchmarks.internals import LIBRARY
from benchmarks.measuring import measure
from benchmarks.rows import Row, Setup, mean_row
from benchmarks.samples import Case

BLOCKS = LIBRARY / "papers" / "size-2-rush-hour"
EARLIER, CAP = "eb99161", 240


def _with_its_cars_listed(folder: Path) -> Path:
    """The earlier commit cannot read the library's drawing."""
    table = tomllib.loads((BLOCKS / "half-or.toml").read_text("utf-8"))
    gadget = gadgetcheck.load(BLOCKS / "half-or.toml")
    assert isinstance(gadget, gadgetcheck.Gadget)
    del table["board"]
    (path := folder / "half-or.toml").write_text(tomli_w.dumps(table | gadget.puzzle.data()))
    shutil.copy(BLOCKS / "half-or-gates.toml", folder)
    return path


def half_or(setup: Setup) -> Iterator[Row]:
    path, cap = _with_its_cars_listed(setup.scratch), min(CAP, setup.longest)
    both = Case("HALF-OR", "check", path, expected=["proved"] * 2)
    first = both._replace(flags=["--claim", "black cells"], expected=["proved"])
    own, program = both.run(cap), setup.at_commit(EARLIER)
    first.confirm(peer := measure(first.command(program=program), cap) if program else None)
    yield mean_row(
        "`check` on a HALF-OR block of 85 cars, both claims",
        f"the release `{EARLIER}`, on the first claim alone",
        30,
        f"The whole command. Each run is capped at {cap:g} s.",
        {both.name: (own, peer)},
    )
