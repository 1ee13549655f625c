from pathlib import Path

import pytest

from gadgetcheck.assembly.loading import load_gadget
from gadgets import LIBRARY


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def written(tmp_path):
    """`written(text)` saves a gadget file and loads it."""

    def write(text, name="whole.toml"):
        (tmp_path / name).write_text(text)
        return load_gadget(tmp_path / name)

    return write


@pytest.fixture
def altered(tmp_path):
    """`altered(name, old, new, ...)` copies a library file with changes, and gives the folder."""

    def alter(name, *changes):
        text = (LIBRARY / f"{name}.toml").read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (tmp_path / f"{name}.toml").write_text(text)
        return tmp_path

    return alter
