"""A glued file's own text, with one name for each thing that two parts share.

A name is replaced only where it stands for such a thing. The same word may also name a state, a
port or, in constraint logic, a vertex.
"""

import re
from typing import Any

from gadgetcheck.assembly.gluing.assembly import Assembly
from puzzles.files.mentions import CALL, MOVE_KEYS, PREDICATE_KEYS, is_foreign
from puzzles.text.documents import NAME

GOAL_KEYS = ("token", "target", "flip")


def reworded(assembly: Assembly, value: Any, key: str = "") -> Any:
    """The value of this key, at any depth."""
    if isinstance(value, list):
        return [reworded(assembly, each, key) for each in value]
    if isinstance(value, dict) and not is_foreign(key, value):
        return {inner: reworded(assembly, each, inner) for inner, each in value.items()}
    if isinstance(value, str) and key in PREDICATE_KEYS:
        return CALL.sub(lambda call: _call(assembly, call), value)
    if isinstance(value, str) and key in (*MOVE_KEYS, *GOAL_KEYS):
        return _names(assembly, value)
    return value


def _call(assembly: Assembly, call: re.Match[str]) -> str:
    if not (count := dict(assembly.shared_arguments).get(call[1])):
        return call[0]
    name, bracket, arguments = call[0].partition("(")
    return name + bracket + _names(assembly, arguments, count)


def _names(assembly: Assembly, text: str, count: int = 0) -> str:
    return re.sub(NAME, lambda word: assembly.aliases.get(word[0], word[0]), text, count=count)
