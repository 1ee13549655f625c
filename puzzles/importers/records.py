"""Rush Hour as a record for each car, whose fields are known by name, flag or value."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from puzzles.errors import InputError, quoted, suggestion
from puzzles.families.keys.boards import read_size
from puzzles.families.rush_hour import Car, RushHour
from puzzles.importers.geometry import CarList, labelled_board, only_board
from puzzles.importers.options import FIELDS, GEOMETRIES, Options, ambiguous
from puzzles.importers.special import USUAL_NAMES
from puzzles.model.grid import Size
from puzzles.text.limits import MAX_CELLS, MAX_SIDE

_TITLES = {
    "car": "car id name letter vehicle label",
    "col": "col column x",
    "row": "row y",
    "orientation": "orientation direction dir orient axis horizontal vertical",
    "length": "length len size",
    "position": "position pos",
    "special": "special player target red main primary goal",
}
_FIELD_OF = {title: field for field, titles in _TITLES.items() for title in titles.split()}
_NEEDED = FIELDS[:5]
_AMSTERDAM = ["car", "col", "length", "orientation", "row"]
HORIZONTAL = {"h": True, "horizontal": True, "v": False, "vertical": False}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}
# The lengths of the commercial game's pieces, which lists of its cards leave out.
_PIECES = dict.fromkeys("ABCDEFGHIJKX", "2") | dict.fromkeys("OPQR", "3")


class Record(NamedTuple):
    line: int
    cells: Sequence[str]


class Records(NamedTuple):
    titles: Sequence[str]  # Empty if there is no header.
    rows: Sequence[Record]
    size: Size | None = None  # As the file states it.
    is_jam: bool = False


def field_of(title: str) -> str:
    """The field that a title such as "Row", "car id", "isTarget" or "length (cells)" stands for."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", title.partition("(")[0])
    fields = {_FIELD_OF.get(word.lower()) for word in words if word.lower() not in ("is", "start")}
    for vague in ("car", "position"):
        fields -= {vague} if len(fields) == 2 else set()
    return (fields.pop() if len(fields) == 1 else None) or "skip"


def listed_board(table: Records, name: str, options: Options) -> RushHour:
    if not table.rows:
        raise InputError("the table has no cars; add a row for each")
    size = table.size or (None if options.size else _size_in_name(name))
    if options.size and not table.is_jam:
        size = read_size(options.size)
    if fields := options.among(FIELDS) or _titled(table.titles):
        listing = _listing(table, fields, size)
        is_plain = sorted(t.lower() for t in table.titles if field_of(t) != "skip") == _AMSTERDAM
        is_amsterdam = is_plain and "row" in fields and fields.index("col") < fields.index("row")
        usual = "from-0" if table.is_jam else "from-1" if is_amsterdam else None
        return labelled_board(listing, options, usual)
    listings = {",".join(each): _listing(table, each, size) for each in _layouts(table.rows)}
    # The game's cards count from 0, and have X in row 2.
    cards = {
        fields: listing
        for fields, listing in listings.items()
        if "length" not in fields and any(c.name in "Xx" and c.row == 2 for _, c in listing.listed)
    }
    if cards and not options.among(GEOMETRIES):
        return only_board(cards, options._replace(form="from-0"))
    return only_board(listings, options)


def _titled(titles: Sequence[str]) -> list[str]:
    fields = [field_of(title) for title in titles]
    # Beside a row and a column, a position is some other column.
    return ["skip" if f == "position" and {"row", "col"} <= {*fields} else f for f in fields]


def _layouts(rows: Sequence[Record]) -> list[tuple[str, ...]]:
    """Each order of fields that suits most of the values."""
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    columns = [*zip(*(row.cells for row in rows if len(row.cells) == width), strict=True)]

    def suits(field: str, place: int) -> bool:
        values = columns[place]
        numbers, ways = (
            sum(map(str.isdecimal, values)),
            sum(v.lower() in HORIZONTAL for v in values),
        )
        if field == "car":
            return (place == 0 and width == 5) or 2 * max(numbers, ways) <= len(values)
        lengths = values.count("2") + values.count("3")
        return 2 * {"orientation": ways, "length": lengths}.get(field, numbers) > len(values)

    orders = (each for each in permutations(_NEEDED, width) if {*_NEEDED[1:4]} <= {*each})
    if not (layouts := [each for each in orders if all(map(suits, each, range(width)))]):
        raise InputError(
            "this list of cars has no header, and its fields are not evident; name them in their "
            "order, as in --form car,col,row,orientation,length,skip"
        )
    return layouts


def _listing(table: Records, fields: Sequence[str], size: Size | None) -> CarList:
    titles = table.titles if len(table.titles) == len(fields) else fields
    _check_fields(fields, titles, table)
    listed, told, hinted = [], [], []
    for index, (line, cells) in enumerate(table.rows):
        try:
            values = _values(cells, fields, titles)
            values.setdefault("car", car_name(index) if table.is_jam else str(index + 1))
            listed.append((line, _car(values, titles[fields.index("orientation")])))
            hinted += [values["car"]] * any(c.lower() in USUAL_NAMES for c in cells if len(c) > 2)
            told += [values["car"]] * _truth(values.get("special", ""))
        except InputError as error:
            raise error.at(None, line) from None
    if len(told) > 1:
        raise InputError(f"both {told[0]} and {told[1]} are marked as special; unmark one")
    is_card = "length" not in fields and size is None
    special = "A" if table.is_jam else told[0] if told else None
    hinted = hinted if len(hinted) == 1 else []
    return CarList(listed, (6, 6) if is_card else size, special, "position" in fields, hinted)


def _check_fields(fields: Sequence[str], titles: Sequence[str], table: Records) -> None:
    for place, field in enumerate(fields):
        if field != "skip" and (first := fields.index(field)) != place:
            both = f"{quoted(titles[first])} and {quoted(titles[place])}"
            raise InputError(f"the columns {both} both give the {field}; remove one")
    needed = ["orientation", *(() if "position" in fields else ("col", "row"))]
    for field in needed + ["length"] * ("car" not in fields or bool(table.titles)):
        if field not in fields:
            hint = suggestion(field, (t for t in titles if t and field_of(t) == "skip"))
            hint = hint.replace("did you mean", "is it") if "did you mean" in hint else ""
            advice = "rename one, or name them all in order with --form"
            raise InputError(f"no column is called {quoted(field)}{hint}; {advice}")


def _values(cells: Sequence[str], fields: Sequence[str], titles: Sequence[str]) -> dict[str, str]:
    if any(cells[len(fields) :]) or {*fields[len(cells) :]} - {"skip", "special"}:
        expected = f"{len(fields)} ({', '.join(fields[:9])})"
        raise InputError(f"this row has {len(cells)} cells, and a car has {expected}; correct it")
    for title, cell in zip(titles, cells, strict=False):
        if cell and (rule := re.search("fuel|fixed|mov[e]?able|wall|exit", title.lower())):
            what = "a fuel limit" if rule[0] == "fuel" else quoted(title)
            raise InputError(f"{what} changes the rules; remove the column to ignore it")
    return dict(zip(fields, cells, strict=False))


def _car(values: dict[str, str], way_title: str) -> Car:
    name, way = values["car"], values["orientation"].lower()
    if not name or not name.isprintable() or len(name) > 100:
        raise InputError(f"{quoted(name)} cannot name a car; use a few letters or digits")
    if way not in HORIZONTAL and (asked := re.search("horizontal|vertical", way_title.lower())):
        way = "h" if _truth(way) == (asked[0] == "horizontal") else "v"
    if way not in HORIZONTAL:
        raise InputError(f"{quoted(values['orientation'])} is not an orientation; write H or V")
    if "length" not in values and name.upper() not in _PIECES:
        raise InputError(f"car {name} has no length; give one for each car")
    if not (length := _number(values.get("length", _PIECES.get(name.upper(), "")), "length")):
        raise InputError(f"car {name} has length 0; a car covers at least one cell")
    if "position" in values:
        place = 0, _number(values["position"], "position", MAX_CELLS)
    else:
        place = _number(values["row"], "row"), _number(values["col"], "col")
    return Car(name, HORIZONTAL[way], *place, length)


def _truth(text: str) -> bool:
    if text.lower() not in _TRUTH:
        raise InputError(f"{quoted(text)} should be true or false")
    return _TRUTH[text.lower()]


def _number(text: str, what: str, most: int = MAX_SIDE) -> int:
    """A spreadsheet may have saved 2 as 2.0, 2,00 or 2E+00."""
    is_number = re.fullmatch(r"[0-9]{1,8}([.,][0-9]*)?([eE]\+?[0-9]{1,2})?", text)
    number = float(text.replace(",", ".")) if is_number else -1.0
    if not (number.is_integer() and 0 <= number <= most):
        raise InputError(f"the {what} {quoted(text)} should be a whole number from 0 to {most:,}")
    return int(number)


def car_name(index: int) -> str:
    """A jam names no car, so they are A to Z and then AA, in its order."""
    rest, last = divmod(index, 26)
    return (car_name(rest - 1) if rest else "") + chr(ord("A") + last)


def _size_in_name(name: str) -> Size | None:
    sizes = r"(?<!\d)([1-9]\d{0,3})x([1-9]\d{0,3})(?!\d)"
    if len(found := set(re.findall(sizes, os.path.basename(name).lower()))) != 1:
        return None
    one, other = found.pop()
    if one != other:
        readings = {f"--size {h}x{w}": f"{h} rows" for h, w in ((one, other), (other, one))}
        raise ambiguous("by the file's name, the board may have", readings)
    return read_size(one)
