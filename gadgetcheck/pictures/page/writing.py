"""The replay page: one HTML file with the scene, the rules and a play."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from os.path import basename
from string import Template
from typing import Any

from gadgetcheck.pictures.figure import MapData, scene_of
from gadgetcheck.pictures.marks import Marks
from gadgetcheck.pictures.page.table import Table, condition_data, game_data, gaps
from gadgetcheck.pictures.scene import Look, Point, Scene, Sprite, merged
from gadgetcheck.pictures.to_svg import DEFAULTS, UNIT, as_text, markup
from puzzles.model.conditions import Condition, State
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game

FORMAT = 1
# Screens are wide, so a graph this much taller than wide is laid on its side.
TALL = 1.6
SCRIPTS = ("rules.js", "reach.js", "view.js", "player.js", "status.js", "pointer.js", "controls.js")


def replay_page(
    gadget: Gadget,
    start: State,
    moves: Sequence[str],
    *,
    game: Game | None = None,
    heading: str = "",
    breaks_at: int | None = None,
    note: str = "",
    marks: Mapping[int, str] | None = None,
    cell_map: MapData | None = None,
    rotate: int | None = None,
    why: Sequence[tuple[str, str]] = (),
    atoms: Sequence[tuple[str, Condition]] = (),
    cells: Collection[int] = (),
    closed: Collection[str] = (),
    places: Collection[str] = (),
    file: str = "",
    other: str = "",
) -> str:
    """`breaks_at` and the keys of `marks` count moves. Raises IllegalMove if this is no play.

    The reader's own moves obey `game`, or else the gadget's assumptions. `why` is rows of a label
    and a text. `atoms` to `places` are as in `Marks`, and each atom's truth is shown. If the gadget
    is not the file's own but what it is compared with, `other` names it.
    """
    gadget.puzzle.replay(moves, start)
    moments = {**(marks or {}), **({} if breaks_at is None else {breaks_at: ""})}
    if not all(0 <= moment <= len(moves) for moment in moments):
        raise ValueError(f"a marked moment lies outside the play of {len(moves)} moves")
    marked = Marks(atoms, cells, closed, places)
    scene = scene_of(gadget, start, cell_map, rotate or 0, marks=marked)
    size = scene.high - scene.low
    if rotate is None and scene.can_rotate and size.imag > TALL * size.real:
        scene = scene_of(gadget, start, cell_map, 90, marks=marked)
    positions = gadget.states.values() if len(gadget.states) > 1 else ()
    named = [(name, _differences(start, s)) for each in positions for name, s in each.items()]
    tiles = scene.tiles
    table = Table(gadget.puzzle, tiles.cells if tiles else 0, tiles.columns if tiles else 1)
    facts = (fact for _, differences in named for fact in differences)
    data = {
        "format": FORMAT,
        "game": game_data(game or gadget.game(), table, start, moves, facts),
        "scene": _scene_data(scene),
        "names": named,
        "remarks": [(text, condition_data(each, table)) for text, each in scene.remarks],
        "atoms": [(text, condition_data(each, table)) for text, each in atoms],
        "moves": list(moves),
        "breaksAt": breaks_at,
        "marks": dict(marks or {}),
    }
    return Template(_asset("page.html")).substitute(
        heading=as_text(heading or gadget.puzzle.title or "Replay"),
        puzzle=as_text(_introduction(gadget, file or gadget.source, other)),
        why="".join(_rows(why)),
        note=as_text(" ".join(note.split())),
        style=_asset("page.css"),
        defaults=DEFAULTS,
        under=markup(merged(scene.under)),
        over=markup(scene.over),
        # With no "<" in it, no text of the user's can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(map(_asset, SCRIPTS)),
    )


def notebook_html(page: str) -> str:
    """The page in a frame that can reach neither the notebook nor its server."""
    return (
        f'<iframe sandbox="allow-scripts" title="Replay" srcdoc="{escape(page)}" '
        'style="width: 100%; height: 640px; border: 0"></iframe>'
    )


def _introduction(gadget: Gadget, file: str, other: str) -> str:
    summary, _ = gadget.puzzle.describe()
    side = other and f"the picture shows the other side, {other}"
    return " · ".join(filter(None, (basename(file), side, gadget.puzzle.title, summary)))


def _rows(why: Sequence[tuple[str, str]]) -> Iterator[str]:
    for label, rows in groupby(why, lambda row: row[0]):
        yield f"<dt>{as_text(label)}</dt>"
        yield from (f"<dd>{as_text(text)}</dd>" for _, text in rows)


def _differences(start: State, state: State) -> list[tuple[int, int]]:
    return [(cell, value) for cell, value in enumerate(state) if value != start[cell]]


def _asset(name: str) -> str:
    return files("gadgetcheck.pictures.page").joinpath(name).read_text(encoding="utf-8")


def _scene_data(scene: Scene) -> dict[str, Any]:
    """Looks are drawn here, once each, so that the page has only to choose and place them."""
    numbers: dict[Look, int] = {}

    def numbered(looks: Mapping[int, Look]) -> dict[int, int]:
        return {value: numbers.setdefault(look, len(numbers)) for value, look in looks.items()}

    pieces = [(p.variable, _pair(p.at), numbered(p.looks), *_extent(p)) for p in scene.pieces]
    tiles = scene.tiles and {
        "columns": scene.tiles.columns,
        "cells": scene.tiles.cells,
        "blank": scene.tiles.blank and markup(scene.tiles.blank),
        "looks": numbered(scene.tiles.looks),
    }
    # Where the scene has no routes, the page looks for cells' names in those of moves.
    spots = {} if scene.routes or scene.is_board else scene.spots
    return {
        "unit": UNIT,
        "frame": [*_pair(scene.low), *_pair(scene.high - scene.low)],
        "pieces": pieces,
        "tiles": tiles,
        "looks": [markup(look) for look in numbers],
        "isBoard": scene.is_board,
        "empty": None if scene.empty is None else numbers.get(scene.empty),
        "walker": None if scene.walker is None else numbers.get(scene.walker),
        "regions": [(words, gaps(cells)) for words, cells in scene.regions.items()],
        "routes": [(move, _pairs(ends)) for move, ends in scene.routes.items()],
        "spots": [(name, _pair(at)) for name, (at, *_) in spots.items()],
        "grips": [(move, _pairs(stroke)) for move, stroke in scene.grips.items()],
        "bodies": [(numbers[look], _pairs(body)) for look, body in scene.bodies.items()],
    }


def _extent(piece: Sprite) -> tuple[object, ...]:
    """Its stride and its body. The page takes any other piece that has a place for a point."""
    if piece.stride:
        return _pair(piece.stride), _pairs(piece.body)
    return () if piece.body else (None, [])


def _pairs(points: Sequence[Point]) -> list[tuple[float, float]]:
    return [_pair(point) for point in points]


def _pair(point: Point) -> tuple[float, float]:
    return round(point.real, 3), round(point.imag, 3)
