import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """`require(found, what)` returns `found`. Without it a test skips, or fails in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def data(require):
    """Other people's puzzles with known answers, which this repository does not copy."""
    folder = ROOT.parent / "shared" / "data"
    return require(folder.is_dir() and folder, "the published puzzles in ../shared/data")
