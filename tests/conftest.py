import gc
import json
import os
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.cli import main
from gadgets import LIBRARY
from verify.certificates import second_opinion

ROOT = Path(__file__).parent.parent

# A run in the background of a shell ignores Ctrl-C, and so would the commands that tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The collector would walk all the tests and libraries again and again, and in each fork."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def brief_checker(monkeypatch, request):
    """Most tests of `recheck` are about evidence, and cannot wait for large searches."""
    if "patient_checker" not in request.fixturenames:
        monkeypatch.setattr(second_opinion, "STEPS_WITHOUT_A_TIMEOUT", 10_000)


@pytest.fixture
def no_checker(monkeypatch):
    """The checker cannot tell, so it cannot hide a fault in how evidence is read."""
    monkeypatch.setattr(second_opinion, "_asked", lambda files, limits: (3, ""))


@pytest.fixture
def patient_checker():
    """With this, `recheck` gives the checker as many steps as it gives a user's."""


@pytest.fixture(scope="session")
def require():
    """`require(found, what)` returns `found`. Without it a test skips, or fails in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def data():
    """Other people's puzzles with known answers. CI cannot install them, so it may lack them."""
    if not (ROOT.parent / "shared").exists():
        pytest.skip("needs the published puzzles in ../shared/data")
    return ROOT.parent / "shared" / "data"


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs the command line in a scratch folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in words else None
        return SimpleNamespace(status=status, out=out, err=err, rows=rows)

    return run


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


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
