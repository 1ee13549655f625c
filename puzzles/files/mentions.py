"""Where a gadget file's own words name its states, cells and moves."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from puzzles.text.documents import NAME

PREDICATE_KEYS = (
    *("never", "reachable", "progress", "rest", "implements"),
    *("start", "while", "when", "always", "set", "reach", "on_the_way_to"),
)
MOVE_KEYS = ("dead_end", "never_useful", "next", "forbid", "play", "walk", "turn", "after")
# An atom with its arguments.
CALL = re.compile(rf"(?<![\w.])(?!(?:and|or|not)\s*\()({NAME})\s*\(([^()]*)\)")


def is_foreign(key: str, value: object) -> bool:
    """Whether this is a table in the words of another gadget, a machine or a contract."""
    return isinstance(value, dict) and (
        key in ("implements", "simulates", "meets", "parts") or "file" in value or "gadget" in value
    )


def mentions_state(document: Mapping[str, Any], name: str) -> bool:
    tables = [document.get(key) for key in ("assume", "claims")]
    if isinstance(states := document.get("states"), dict):
        tables += states.values()
    texts = [*_texts("", tables), *_texts("from", document.get("starts"))]
    if isinstance(define := document.get("define"), dict):
        texts += (text for text in define.values() if isinstance(text, str) and name in text)
    return any(name in re.findall(NAME, CALL.sub("", text)) for text in texts)


def _texts(key: str, value: object) -> Iterator[str]:
    if isinstance(value, str) and key in ("from", *PREDICATE_KEYS):
        yield value
    elif isinstance(value, list):
        yield from (text for each in value for text in _texts(key, each))
    elif isinstance(value, dict) and not is_foreign(key, value):
        yield from (text for pair in value.items() for text in _texts(*pair))
