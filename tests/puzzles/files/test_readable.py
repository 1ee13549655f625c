import tomllib

from hypothesis import given
from hypothesis import strategies as st

from gadgets import LIBRARY
from puzzles.text.readable import write_readable

TEXT = st.text("a .\"'\\\n\r\t#[\ufeffé", max_size=60)
VALUES = st.recursive(
    TEXT | st.integers(-9, 9) | st.booleans(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=3),
)


@given(st.dictionaries(TEXT, VALUES, max_size=4))
def test_any_data_is_read_back(data):
    assert tomllib.loads(write_readable(data)) == {"format": 1, **data}


def test_a_claim_can_be_added_at_the_end_and_short_lists_take_one_line():
    data = tomllib.loads((LIBRARY / "edge.toml").read_text()) | {"claims": [{"planar": True}]}
    text = write_readable(data)
    assert tomllib.loads(f'{text}[[claims]]\nmeets = "edge"')["claims"][1] == {"meets": "edge"}
    assert {'vertices = ["r0", "l0"]', "l0 = [1, 0]", "down = {}"} < set(text.splitlines())
