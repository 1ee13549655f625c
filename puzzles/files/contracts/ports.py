"""The kinds of port that a contract can name, and the events that each allows in each state."""

from typing import NamedTuple

JOINT, ENTRANCE, EXIT, OPENING, SIGNAL = "joint", "entrance", "exit", "opening", "signal"
# A joint is two vertices, u and w, with a shared edge between them. Each also has one edge of the
# gadget's and one of the neighbour's. The bubble can stray across only at w.
SHARED_COLOUR, OWN_COLOUR = "orange", "purple"
DOOR_COLOUR = SHARED_COLOUR

# For each kind of port: (its state, what happens) -> its next state. The first is the usual start.
CHANGES = {
    JOINT: {
        ("free", "take"): "held",
        ("held", "release"): "free",
        ("free", "lock"): "locked",
        ("locked", "unlock"): "free",
        ("held", "leave"): "dip_out",
        ("dip_out", "enter"): "held",
        ("locked", "enter"): "dip_in",
        ("dip_in", "leave"): "locked",
    },
    ENTRANCE: {("unused", "enter"): "used", ("used", "leave"): "unused"},
    EXIT: {("unused", "leave"): "used", ("used", "enter"): "unused"},
    OPENING: {("open", "enter"): "open", ("open", "leave"): "open"},
    SIGNAL: {("outward", "enter"): "inward", ("inward", "leave"): "outward"},
}
# What is done from inside the gadget. The rest is done from outside, by the neighbours.
GADGETS_VERBS = ("take", "release", "leave")


class WantedPort(NamedTuple):
    """What a contract asks of the gadget's port of this name.

    `first` says whether a joint's u or w comes first, clockwise. `colour` is a signal's.
    """

    name: str
    kind: str
    start: str
    first: str = ""
    colour: str = ""

    @property
    def states(self) -> list[str]:
        return list(dict.fromkeys(state for state, _ in CHANGES[self.kind]))

    @property
    def events(self) -> list[str]:
        return list(dict.fromkeys(f"{verb} {self.name}" for _, verb in CHANGES[self.kind]))

    @property
    def is_door(self) -> bool:
        return self.kind in (ENTRANCE, EXIT, OPENING)

    @property
    def vertices(self) -> list[str]:
        """The names that a found gadget gives to them, clockwise. Sorted, u comes before w."""
        if self.kind != JOINT:
            return [self.name]
        return [f"{letter}_{self.name}" for letter in ("uw" if self.first == "u" else "wu")]
