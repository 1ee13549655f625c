"""The replay page: one HTML file with the scene, the rules and a play."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from gadgetcheck.pictures.figure import MapData, scene_of
from gadgetcheck.pictures.page_rules import game_data
from gadgetcheck.pictures.scene import Look, Point, Scene, merged
from gadgetcheck.pictures.to_svg import DEFAULTS, UNIT, as_text, markup
from puzzles.conditions import State
from puzzles.gadget import Gadget
from puzzles.game import Game

FORMAT = 1
# Screens are wide, so a graph this much taller than wide is laid on its side.
TALL = 1.6
SCRIPTS = ("rules.js", "view.js", "player.js")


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
) -> str:
    """`breaks_at` and the keys of `marks` count moves. Raises IllegalMove if this is no play.

    The reader's own moves obey `game`, or else the gadget's assumptions.
    """
    gadget.puzzle.replay(moves, start)
    moments = {**(marks or {}), **({} if breaks_at is None else {breaks_at: ""})}
    if not all(0 <= moment <= len(moves) for moment in moments):
        raise ValueError(f"a marked moment lies outside the play of {len(moves)} moves")
    scene = scene_of(gadget, start, cell_map, rotate or 0)
    size = scene.high - scene.low
    if rotate is None and scene.routes and size.imag > TALL * size.real:
        scene = scene_of(gadget, start, cell_map, 90)
    data = {
        "format": FORMAT,
        "game": game_data(game or gadget.game(), start),
        "scene": _scene_data(scene),
        "names": [(name, s) for each in gadget.states.values() for name, s in each.items()]
        if len(gadget.states) > 1
        else [],
        "moves": list(moves),
        "breaksAt": breaks_at,
        "marks": dict(marks or {}),
    }
    return Template(_asset("page.html")).substitute(
        heading=as_text(heading or gadget.puzzle.title or "Replay"),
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


def _asset(name: str) -> str:
    return files("gadgetcheck.pictures").joinpath(name).read_text(encoding="utf-8")


def _scene_data(scene: Scene) -> dict[str, Any]:
    """Looks are drawn here, once each, so that the page has only to choose and place them."""
    numbers: dict[Look, int] = {}

    def numbered(looks: Mapping[int, Look]) -> dict[int, int]:
        return {value: numbers.setdefault(look, len(numbers)) for value, look in looks.items()}

    pieces = [(p.variable, _pair(p.at), numbered(p.looks), _pair(p.stride)) for p in scene.pieces]
    tiles = scene.tiles and {
        "columns": scene.tiles.columns,
        "cells": scene.tiles.cells,
        "blank": markup(scene.tiles.blank),
        "looks": numbered(scene.tiles.looks),
    }
    return {
        "unit": UNIT,
        "frame": [*_pair(scene.low), *_pair(scene.high - scene.low)],
        "pieces": pieces,
        "tiles": tiles,
        "looks": [markup(look) for look in numbers],
        "routes": {move: [_pair(end) for end in ends] for move, ends in scene.routes.items()},
    }


def _pair(point: Point) -> tuple[float, float]:
    return round(point.real, 3), round(point.imag, 3)
