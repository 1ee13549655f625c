"""Gadget files that name other files, as parts to glue or as originals to compare with."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from gadgetcheck.assembly.games import with_game
from gadgetcheck.assembly.parts import asks_for_system
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.assembly.sizes import Size
from gadgets import LIBRARY
from puzzles.errors import quoted
from puzzles.files.own_families import as_rules
from puzzles.files.states import starts_implied
from puzzles.model.gadget import Gadget
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table, parse_document

LIBRARY_NAMES = ("edge", "and", "or", "win")
# The folders whose gadgets may be named without a path, by what their names begin with.
SHELVES = (("", LIBRARY), ("", LIBRARY / "machines"), ("ncl/", LIBRARY / "constraint-logic"))
COMPARISONS = ("possible_in", "behaves_as", "simulates")
MAX_DEPTH = 20
MAX_FILES = 1000


def expand(document: Table) -> Table:
    """The document with nothing left in it that refers to another file."""
    return _Expansion().of(document, (_path_of(document),))


def load_document(path: str | Path) -> Table:
    return expand(parse_document(read_text(path), str(path)))


def load_gadget(path: str | Path) -> Gadget:
    return read_gadget(load_document(path))


def written_out(table: Table) -> dict[str, Any]:
    """A table that has a `file` or a `gadget`, with nothing left in it that refers to a file."""
    return _Expansion().inlined(table, ())


class _Expansion:
    """Reads each file once. `within` are the files whose parts are being glued."""

    def __init__(self) -> None:
        self.documents: dict[Path, Table] = {}
        self.sizes: dict[Path, Size] = {}
        self.gadgets: dict[Path, Gadget] = {}

    def of(self, document: Table, within: tuple[Path, ...]) -> Table:
        document = with_game(as_rules(document))
        if "parts" in document:
            document = document.afresh(self.glued(document, within))
        claims = document.tables("claims")
        if (inlined := [self.claim(claim) for claim in claims]) != [c.data for c in claims]:
            document = document.afresh({**document.data, "claims": inlined})
        return document

    def glued(self, document: Table, within: tuple[Path, ...]) -> Mapping[str, Any]:
        """A system keeps its parts, written out in place. Other parts become one graph."""
        parts = document.tables("parts")
        self.size_of_parts(document, within).check(document)
        puzzles = (self.named_by(part, within).puzzle for part in parts)
        if asks_for_system(document) or any(isinstance(each, OpenPuzzle) for each in puzzles):
            inlined = [self.inlined(part, within) for part in parts]
            return {"puzzle": "system", **document.data, "parts": inlined}
        # Gluing and contracts are imported late, since most files need neither.
        from gadgetcheck.assembly.gluing.composite import flatten

        return flatten(document, lambda part: self.named_by(part, within))

    def claim(self, claim: Table) -> Mapping[str, Any]:
        data = dict(claim.data)
        if isinstance(name := data.get("simulates"), str):
            data["simulates"] = {"file": name}
        for kind in COMPARISONS:
            if not isinstance(other := data.get(kind), dict):
                continue
            if "gadget" in other:
                data[kind] = self.inlined(claim.holding(data).table(kind), ())
            elif "file" in other:
                table = claim.holding(data).table(kind)
                data[kind] = {"name": other["file"], **self.inlined(table, ())}
                path = find_file(other["file"], table).resolve()
                if len(other) == 1 and path == _path_of(claim):
                    if kind == "simulates":
                        raise table.error("this would compare the file with itself", other["file"])
                    data[kind]["itself"] = True
        if isinstance(name := data.get("meets"), str):
            data["meets"] = _contract(name, claim)
        return data

    def inlined(self, table: Table, within: tuple[Path, ...]) -> dict[str, Any]:
        """The table, with the gadget itself in place of the name of its file."""
        data = {key: value for key, value in table.data.items() if key != "file"}
        if "gadget" not in table:
            return data | {"gadget": self.named_by(table, within).document}
        if "file" in table:
            raise table.error("give either file or gadget, not both", "file")
        return data | {"gadget": self.of(table.table("gadget"), within).data}

    def named_by(self, table: Table, within: tuple[Path, ...]) -> Gadget:
        """The gadget in the table's `file`, less its claims, so files may compare each other."""
        key, document = self.located(table, within)
        if key not in self.gadgets:
            self.gadgets[key] = read_gadget(self.of(document, (*within, key)))
        return self.gadgets[key]

    def located(self, table: Table, within: tuple[Path, ...]) -> tuple[Path, Table]:
        path = find_file(name := table.need("file", str), table)
        if (key := path.resolve()) in within:
            raise table.error(f"{quoted(name)} would be a part of itself; name another file", name)
        if key not in self.documents:
            if len(within) > MAX_DEPTH or len(self.documents) >= MAX_FILES:
                limits = f"{MAX_FILES:,} files, nested {MAX_DEPTH} deep"
                raise table.error(f"a gadget may be made of {limits}; use fewer", name)
            whole = parse_document(read_text(path), str(path))
            data = {k: v for k, v in whole.data.items() if k not in ("claims", "obligations")}
            self.documents[key] = Table(data | starts_implied(whole.data), whole.source, whole.text)
        return key, self.documents[key]

    def size_of_parts(self, document: Table, within: tuple[Path, ...]) -> Size:
        sizes = [self.size(part, within) for part in document.tables("parts")]
        return Size.together(document, sizes)

    def size(self, part: Table, within: tuple[Path, ...]) -> Size:
        if "gadget" in part:
            inline = part.table("gadget")
            return self.size_of_parts(inline, within) if "parts" in inline else Size(0, {})
        key, document = self.located(part, within)
        if key not in self.sizes:
            if "parts" in document:
                self.sizes[key] = self.size_of_parts(document, (*within, key))
            else:
                self.sizes[key] = Size.of(self.named_by(part, within))
        return self.sizes[key]


def _path_of(table: Table) -> Path:
    return Path(table.source).resolve()


def _contract(name: str, claim: Table) -> Mapping[str, Any]:
    from gadgetcheck.assembly.contracts import contract_document
    from puzzles.files.contracts.contract import read_contract

    with claim.reading(name):
        document = contract_document(name, Path(claim.source).parent)
    read_contract(document)  # So that its errors name its own file.
    return document.data


@cache
def _library() -> dict[str, Path]:
    return {start + p.stem: p for start, shelf in SHELVES for p in sorted(shelf.glob("*.toml"))}


def find_file(name: str, table: Table) -> Path:
    """A path from the file's folder, or a library name. A kit may have its own four gadgets."""
    folder = Path(table.source).parent
    library = _library()
    places = [folder / name]
    places += [folder / f"{name}.toml"] if name in LIBRARY_NAMES else []
    places += [library[name]] if name in library else []
    try:
        return next(place for place in places if place.is_file())
    except (StopIteration, OSError):
        raise table.error(
            f"there is no file {quoted(name)}; give a path from this file's folder, or one of "
            f"the library's names: {', '.join(library)}",
            name,
        ) from None
