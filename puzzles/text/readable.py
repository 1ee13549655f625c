"""Documents written for people to read and add to: short lists on one line, and [[tables]]."""

from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

from puzzles.text.documents import FORMAT

WIDTH = 100


def write_readable(data: Mapping[str, Any]) -> str:
    """`tomllib` reads the data back from it, with the format added."""
    text = "\n".join(_lines({"format": FORMAT, **data}, ""))
    return text.replace("\ufeff", "\\uFEFF") + "\n"  # Readers drop byte-order marks.


def _lines(table: Mapping[str, Any], prefix: str) -> Iterator[str]:
    sections: list[tuple[str, str, Mapping[str, Any]]] = []
    for key, value in table.items():
        name = _key(key)
        if isinstance(value, list) and value and all(isinstance(each, Mapping) for each in value):
            sections += [(f"[[{prefix}{name}]]", name, each) for each in value]
        elif isinstance(value, Mapping) and not (prefix and _is_flat(value)):
            sections.append((f"[{prefix}{name}]", name, value))
        else:
            yield _entry(name, value)
    for header, name, inner in sections:
        yield f"\n{header}"
        yield from _lines(inner, f"{prefix}{name}.")


def _is_flat(table: Mapping[str, Any]) -> bool:
    return not any(isinstance(value, Mapping | list) for value in table.values())


def _entry(name: str, value: Any) -> str:
    if isinstance(value, str) and "\n" in value and value.replace("\n", "").isprintable():
        return f"{name} = {_scalar(value, multiline=True)}"
    line = f"{name} = {_inline(value)}"
    if len(line) <= WIDTH or not isinstance(value, list):
        return line
    rows = [" "]
    for item in map(_inline, value):
        # Names share a line, and anything longer has its own.
        if rows[-1].strip() and (" " in item or len(rows[-1]) + len(item) + 2 > WIDTH):
            rows.append(" ")
        rows[-1] += f" {item},"
    return "\n".join([f"{name} = [", *rows, "]"])


def _inline(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_inline(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return _scalar(value)


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _scalar(value: Any, multiline: bool = False) -> str:
    return tomli_w.dumps({"x": value}, multiline_strings=multiline)[len("x = ") : -1]
