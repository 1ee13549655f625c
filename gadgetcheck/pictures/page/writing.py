"""The replay page: one HTML file with the scene, the rules and a play."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from os import sep
from os.path import basename, dirname, isabs
from string import Template
from typing import Any
from zlib import crc32

from gadgetcheck.explaining.kinds import other_side
from gadgetcheck.explaining.showing import Showing
from gadgetcheck.explaining.sides import Side
from gadgetcheck.pictures.figure import MapData, scene_of
from gadgetcheck.pictures.machines import is_crowded
from gadgetcheck.pictures.marks import Marks
from gadgetcheck.pictures.page.contents import Row, contents, rows_html
from gadgetcheck.pictures.page.table import Table, condition_data, game_data, gaps
from gadgetcheck.pictures.scene import Look, Point, Scene, Sprite, Text, clipped, merged
from gadgetcheck.pictures.to_svg import DEFAULTS, UNIT, as_text, markup
from puzzles.model.conditions import TRUE, Condition, State
from puzzles.model.gadget import Gadget
from puzzles.model.game import Restriction
from puzzles.model.machines import listed
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle
from puzzles.model.specification import Specification

FORMAT = 1
# Screens are wide, so a graph this much taller than wide is laid on its side.
TALL = 1.6
SCRIPTS = ("rules", "reach", "view", "player", "other", "status", "pointer", "controls")


def replay_page(gadget: Gadget, start: State, moves: Sequence[str], **more: Any) -> str:
    """A play with no verdict. Raises IllegalMove if it is none. `more` is for `page_showing`."""
    gadget.puzzle.replay(moves, start)
    return page_showing(Showing(Side("", gadget, gadget.game(), start, moves)), **more)


def page_showing(
    shown: Showing,
    *,
    heading: str = "",
    note: str = "",
    marks: Marks | None = None,
    subject: Gadget | None = None,
    verdicts: Mapping[str, str] | None = None,
    cell_map: MapData | None = None,
    rotate: int | None = None,
    file: str = "",
) -> str:
    """`subject` is the file's gadget, if the play is on another. Its claims have these `verdicts`.

    The truth of each atom of the `marks` is shown.
    """
    side, marks, verdicts = shown.side, marks or Marks(), verdicts or {}
    gadget, start, subject = side.gadget, side.start, subject or side.gadget
    plain = _without_folders(file, subject)
    marks = marks._replace(cells=[*marks.cells, *shown.cells], barred=side.barred)
    scene = _scene(side, cell_map, rotate, marks)
    positions = gadget.states.values() if len(gadget.states) > 1 else ()
    named = [(name, _differences(start, s)) for each in positions for name, s in each.items()]
    tiles = scene.tiles
    table = Table(gadget.puzzle, tiles.cells if tiles else 0, tiles.columns if tiles else 1)
    facts = (fact for _, differences in named for fact in differences)
    data = {
        "format": FORMAT,
        "game": game_data(side.game, table, start, side.moves, facts, _reasons(gadget).get),
        "scene": _scene_data(scene),
        "ports": [*_ports(gadget, scene)],
        "names": named,
        "remarks": _conditions(scene.remarks, table),
        "atoms": _conditions(marks.atoms, table),
        "moves": list(side.moves),
        "breaksAt": shown.breaks_at,
        "ending": shown.ending,
        "marks": dict(shown.labels),
        "culprit": list(shown.culprit),
        "other": None,
    }
    figures = [_figure("picture", "The puzzle", scene)]
    if (other := shown.other) is not None:
        scene = _other_scene(other, rotate)
        figures.append(_figure("other", "The other side", scene))
        captions = [(plain(each.name), each.stuck) for each in (side, other)]
        data["other"] = {**_other_data(other, scene), "captions": captions}
    # What the reader did on a page must not be restored on a later one of the same name.
    data["stamp"] = crc32(json.dumps(data["game"]).encode())
    rows = contents(subject, verdicts, next(iter(verdicts), "") if heading else "")
    listing = rows_html([Row(r.label, plain(r.text), plain(r.detail), r.picture) for r in rows])
    whose = "" if other or not side.name else f"the picture shows the other side, {side.name}"
    about = (
        basename(file or subject.source),
        whose,
        gadget.puzzle.title,
        gadget.puzzle.describe()[0],
    )
    return Template(_asset("page.html")).substitute(
        heading=as_text(plain(heading) or gadget.puzzle.title or "Replay"),
        puzzle=as_text(plain(" · ".join(filter(None, about)))),
        why=rows_html([Row(label, plain(text)) for label, text in shown.rows]),
        contents=listing and f'<dl id="contents">{listing}</dl>',
        note=as_text(plain(" ".join(note.split()))),
        style=_asset("page.css"),
        figures="\n".join(figures),
        # With no "<" in it, no text of the user's can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(_asset(f"{name}.js") for name in SCRIPTS),
    )


def notebook_html(page: str) -> str:
    """The page in a frame that can reach neither the notebook nor its server."""
    return (
        f'<iframe sandbox="allow-scripts" title="Replay" srcdoc="{escape(page)}" '
        'style="width: 100%; height: 640px; border: 0"></iframe>'
    )


def _without_folders(file: str, gadget: Gadget) -> Callable[[str], str]:
    """A page is passed on, so its texts must not tell where its author keeps their files."""
    paths = [file, gadget.source, *map(other_side, gadget.claims)]
    folders = sorted({dirname(path) + sep for path in paths if isabs(path)}, key=len, reverse=True)
    # Folders that are known may have spaces in their names.
    known = [re.escape(folder) for folder in folders if len(folder) > 1]
    any_folder = r"(?:[A-Za-z]:)?[\\/](?:[^\s\"\\/]+[\\/]+)*(?=[^\s\"\\/]+\.(?:toml|py)\b)"
    pattern = re.compile(rf"(?<![^\s\"'(])(?:{'|'.join([*known, any_folder])})")
    return lambda text: pattern.sub("", text)


def _reasons(gadget: Gadget) -> dict[Restriction | Condition, str]:
    """Why a move that goes against an assumption is forbidden."""
    reasons: dict[Restriction | Condition, str] = {}
    for name, restriction, always in gadget.assumptions:
        why = f'it breaks the assumption "{name}"'
        if name == CHECKS and isinstance(gadget.puzzle, OpenPuzzle):
            why = f"the agent could then no longer make the checks {listed(gadget.puzzle.checks)}"
        reasons |= {each: why for each in (restriction, always) if each not in (None, TRUE)}
    return reasons


def _scene(side: Side, cell_map: MapData | None, rotate: int | None, marks: Marks) -> Scene:
    scene = scene_of(side.gadget, side.start, cell_map, rotate or 0, marks=marks, titled=False)
    size = scene.high - scene.low
    if rotate is None and scene.can_rotate and size.imag > TALL * size.real:
        return scene_of(side.gadget, side.start, cell_map, 90, marks=marks, titled=False)
    return scene


def _other_scene(other: Side, rotate: int | None) -> Scene:
    if isinstance(puzzle := other.gadget.puzzle, Specification) and is_crowded(puzzle):
        return Scene(over=[Text(0, "too many states to draw", 0.3)], low=-3 - 1j, high=3 + 1j)
    can_rotate = scene_of(other.gadget, other.start).can_rotate if rotate else True
    return _scene(other, None, rotate if can_rotate else 0, Marks(barred=other.barred))


def _other_data(other: Side, scene: Scene) -> dict[str, Any]:
    puzzle, state, play = other.gadget.puzzle, list(other.start), []
    for move in other.moves:
        changes = (move and puzzle.effect(state, move)) or ()
        is_event = move and isinstance(puzzle, Specification)
        play.append({"move": move.rpartition(" (")[0] if is_event else move, "changes": changes})
        for cell, value in changes:
            state[cell] = value
    remarks = _conditions(scene.remarks, Table(puzzle, 0, 1))
    return {"scene": _scene_data(scene), "start": other.start, "play": play, "remarks": remarks}


def _conditions(named: Sequence[tuple[str, Condition]], table: Table) -> list[tuple[str, object]]:
    return [(text, condition_data(condition, table)) for text, condition in named]


def _figure(name: str, label: str, scene: Scene) -> str:
    """Highlights lie under the pieces, whose colours mean something."""
    return Template(_asset("figure.html")).substitute(
        name=name,
        label=label,
        kind="board" if scene.is_board else "graph",
        defaults=DEFAULTS,
        under=markup(merged(scene.under)),
        over=markup(scene.over),
        ending=markup(scene.ending),
    )


def _ports(gadget: Gadget, scene: Scene) -> Iterator[tuple[object, list[str]]]:
    """For each way through a port, a stroke from its door to its name, and the moves it has."""
    texts = [shape for shape in scene.over if isinstance(shape, Text) and shape.bold]
    for port in gadget.ports:
        for way in (way for way in port.crossings if way.name in scene.gates):
            door, names = scene.gates[way.name][0], (clipped(port.name, 24), clipped(way.name, 24))
            labels = [text.at for text in texts if text.words in names]
            label = min(labels, key=lambda at: abs(at - door), default=door)
            yield _pairs([door, label]), sorted(way.enter | way.leave)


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
        "stands": scene.stands
        and {"cell": scene.stands[0], "points": {v: _pair(p) for v, p in scene.stands[1].items()}},
        "names": [(numbers[look], name) for look, name in scene.names.items() if look in numbers],
        "words": list(scene.words.items()),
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
