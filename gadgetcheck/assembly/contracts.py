"""The library's contracts, and how a contract is found by its name or path."""

import os
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from gadgets import LIBRARY
from puzzles.errors import InputError, quoted
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table, parse_document

if TYPE_CHECKING:
    from puzzles.files.contracts.contract import Contract
    from puzzles.model.gadget import Gadget

FOLDER = LIBRARY / "contracts"
# Of two with the same ports, the stronger comes first.
CONTRACT_NAMES = ("edge", "edge-without-exit", "and", "or", "protected-or", "win")


def contract_document(name: str | Path, folder: str | Path = "") -> Table:
    """The library's contract of this name, or else the file at this path from `folder`."""
    path = FOLDER / f"{name}.toml" if name in CONTRACT_NAMES else Path(folder) / name
    if not os.path.isfile(path):
        raise InputError(
            f"there is no contract {quoted(str(name))}; give the path of one, or one of the "
            f"library's names: {', '.join(CONTRACT_NAMES)}"
        )
    document = parse_document(read_text(path), str(path))
    if "contract" not in document:
        raise document.error('this is no contract, since it lacks the key "contract"')
    return document


def load_contract(name: str | Path, folder: str | Path = "") -> "Contract":
    from puzzles.files.contracts.contract import read_contract

    return read_contract(contract_document(name, folder))


def contract_of(gadget: "Gadget") -> "Contract | None":
    """The first contract that the gadget claims to meet, or else the first of ours that it does."""
    from gadgetcheck.reduction.judging import shortfall
    from puzzles.files.contracts.contract import Contract

    subjects = (claim.subject for claim in gadget.claims)
    claimed = (each for each in subjects if isinstance(each, Contract))
    met = (each for each in map(load_contract, CONTRACT_NAMES) if shortfall(gadget, each) is None)
    return next(chain(claimed, met), None)
