"""What depends on what: a column of statements, each with arrows from those above that it uses."""

from collections.abc import Iterable, Mapping

import networkx as nx

from gadgetcheck.pictures.key import finished
from gadgetcheck.pictures.machines import PEN
from gadgetcheck.pictures.palette import COLOURS, shade
from gadgetcheck.pictures.scene import WHITE, Box, Paint, Scene, Text, clipped, disc, line
from gadgetcheck.pictures.wires import arrow

PITCH, HEIGHT, LANE = 0.8, 0.56, 0.32
# Arrows come in this far above the middle of a box, and go out as far below it.
APART = 0.13j
DOT = Paint(PEN.stroke)
COLOUR_OF = {"proved": "green", "refuted": "red", "cited": "grey", "argued": "grey"}


def dependency_scene(verdicts: Mapping[str, str], uses: Iterable[tuple[str, str]]) -> Scene:
    """`uses` pairs a statement with one that it uses. A pair that others imply gets no arrow."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(verdicts)
    for user, used in uses:
        # Two lemmas may each supply a claim of the other. Only the first way round can be drawn.
        if not nx.has_path(graph, user, used):
            graph.add_edge(used, user)
    order = nx.lexicographical_topological_sort(graph, list(verdicts).index)
    row = {name: number for number, name in enumerate(order)}
    scene = Scene(zoom=0.8)
    names = {n: Text(0, clipped(" ".join(n.split()), 64), 0.28, flush=True) for n in row}
    width = 1.1 * max((text.width for text in names.values()), default=0) + 0.4
    for name, text in names.items():
        at, hue = row[name] * PITCH * 1j, COLOUR_OF.get(verdicts[name], "orange")
        paint = Paint(shade(COLOURS[hue], 0.88), COLOURS[hue])
        paint = paint._replace(fill=WHITE, dash=(0.1, 0.07)) if hue == "grey" else paint
        scene.over += [
            Box(at + width / 2, complex(width, HEIGHT), 0.08, paint),
            text._replace(at=at + 0.2),
            Text(at + width + 0.2, verdicts[name], 0.25, shade(COLOURS[hue], -0.3), True, True),
        ]
    reduced = nx.transitive_reduction(graph)
    _add_arrows(scene, [[*sorted(row[p] for p in reduced.pred[n]), row[n]] for n in row])
    scene.include([*scene.under, *scene.over])
    return finished(scene, "What depends on what", bare=True)


def _add_arrows(scene: Scene, bundles: list[list[int]]) -> None:
    """A bundle is the rows that a statement uses, and then its own. It has a lane on the left."""
    taken: set[tuple[int, int]] = set()
    for *used, user in sorted(bundles, key=lambda rows: rows[-1] - rows[0]):
        if not used:
            continue
        rows, lane = range(used[0], user), 0
        while any((lane, row) in taken for row in rows):
            lane += 1
        taken.update((lane, row) for row in rows)
        left, end = -LANE * (lane + 1.4), user * PITCH * 1j - APART
        first, *others = (row * PITCH * 1j + APART for row in used)
        scene.under += arrow((first, first + left, end + left, end), PEN)
        for start in others:
            scene.under += line((start, start + left), PEN), disc(start + left, 0.06, DOT)
