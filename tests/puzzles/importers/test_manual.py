import re
from pathlib import Path

import pytest

from puzzles.importers.options import FORMS
from puzzles.text import limits

PAGE = (Path(__file__).parents[3] / "docs" / "formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"```\w+\n(.*?)```", PAGE, re.S), ids=lambda _: "")
def test_each_example_is_a_puzzle_with_a_goal(example, contents):
    assert all(getattr(found, "goal", None) for found in contents(example))


def test_every_form_and_limit_is_listed():
    assert [form for form in FORMS if f"`{form}`" not in PAGE] == []
    stated = set(re.findall(r"\d+(?:,\d{3})*", PAGE.partition("## Limits")[2]))
    assert {
        f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX")
    } <= stated
