"""Each gadget of the reduction glued to each neighbour that it can have."""

from collections.abc import Callable, Iterator
from functools import partial

from gadgetcheck.assembly.gluing.assembly import Disagreement
from gadgetcheck.assembly.gluing.composite import flatten
from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.subway import SubwayAssembly
from gadgetcheck.reduction.kit import EDGE_ENDS, JOINTS, Kit
from puzzles.families.systems import End
from puzzles.model.gadget import Gadget
from puzzles.text.documents import FORMAT, Table


def pairings_to_glue(kit: Kit) -> list[Callable[[], Table]]:
    """Each makes a flat document whose claims say that each side meets the other's assumptions.

    Play starts from every pair of starts that agree on the joint.
    """
    return [
        partial(_pairing, kit, end, name, joint, mirrored=colour == "red")
        for name, joints in JOINTS.items()
        for joint, colour in joints.items()
        for end in EDGE_ENDS
    ]


def _pairing(kit: Kit, end: str, name: str, joint: str, mirrored: bool) -> Table:
    gadgets = {"edge": kit.gadgets["edge"], name: kit.gadgets[name]}
    join = End("e", end), End("v", joint)
    data = {
        "format": FORMAT,
        "title": f"edge.{end} = {name}.{joint}",
        "parts": [{"name": "e", "file": "edge", "mirrored": mirrored}, {"name": "v", "file": name}],
        "joins": [f"{join[0]} = {join[1]}"],
        "obligations": True,
        "states": {
            f"{ours}_and_{theirs}": {"parts": {"e": ours, "v": theirs}}
            for ours, theirs in _agreeing(gadgets["edge"], gadgets[name], join, mirrored)
        },
    }
    source = str(data["title"])
    return Table(flatten(Table(data, source), lambda part: gadgets[part.data["file"]]), source)


def _agreeing(
    edge: Gadget, vertex: Gadget, join: tuple[End, End], mirrored: bool
) -> Iterator[tuple[str, str]]:
    for ours in edge.starts:
        for theirs in vertex.starts:
            try:
                SubwayAssembly(
                    [Part.of("e", edge, ours, mirrored), Part.of("v", vertex, theirs)], [join]
                )
            except Disagreement:
                continue
            yield ours, theirs
