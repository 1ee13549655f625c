"""The library's contracts, and how a contract is found by its name or path."""

import os
from pathlib import Path

from gadgets import LIBRARY
from puzzles.errors import InputError, quoted
from puzzles.files.contracts.contract import Contract, read_contract
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table, parse_document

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


def load_contract(name: str | Path, folder: str | Path = "") -> Contract:
    return read_contract(contract_document(name, folder))
