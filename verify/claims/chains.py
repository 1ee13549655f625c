"""Follows lemmas from what a theorem is given to what it builds.

A link is taken only when all its parts are at hand, so no circle can prove anything.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from puzzles.files.order import port_order
from puzzles.model.gadget import Gadget
from puzzles.model.open_puzzle import NONLOCAL, caveats
from puzzles.model.traversing import Traversing, resting_states
from verify.answers import Limits
from verify.behaviour.machines import machine_of, machines_of
from verify.behaviour.matching import Sequences, match
from verify.behaviour.visits import Visits
from verify.claims.leaks import ONE_PLAYER
from verify.claims.links import other_side, parts_to_build, why_no_link, why_not_planar
from verify.claims.theorems import Link, Theorem

MOST_GAPS_NAMED = 3
# A link, and why its lemma cannot be relied on, if it cannot.
Offer = tuple[Link, str | None]
# Gives the name of the machine that a part of this system is.
Namer = Callable[[Gadget, str], str]


class Chain(NamedTuple):
    """With a `gap` there are no links, and nothing is proved."""

    links: tuple[Link, ...]
    scope: str
    gap: str | None = None


class _Need(NamedTuple):
    """A machine in one state: the theorem's own, or else a `part` of a link's gadget."""

    sequences: Sequences
    state: str
    link: Link | None = None
    part: str = ""


class _Way(NamedTuple):
    """A machine that is at hand once its `needs` are: by a link from one start, or as given."""

    sequences: Sequences
    is_nonlocal: bool
    link: Link | None = None
    needs: Sequence[_Need] = ()


def follow(theorem: Theorem, offers: Sequence[Offer], limits: Limits, namer: Namer) -> Chain:
    """Of several chains, a local one is preferred, and then the earlier offers."""
    search = _Search(theorem, offers, limits, namer)
    target = search.target
    while search.supplier(target) is None:
        if not search.take_one():
            return Chain((), _scope(theorem, False), search.gap())
    used = sorted(search.behind(target))
    places = {way: n for n, way in enumerate(w for w in used if search.taken[w].link)}
    links = []
    for _, _, link, needs in map(search.taken.__getitem__, used):
        if link is not None:
            earlier = {places[way] for way in map(search.supplier, needs) if way in places}
            links.append(link._replace(needs=tuple(sorted(earlier))))
    is_nonlocal = any(search.taken[way].is_nonlocal for way in used)
    return Chain(tuple(links), _scope(theorem, is_nonlocal))


def _scope(theorem: Theorem, is_nonlocal: bool) -> str:
    notes = ["in the plane" if theorem.planar else "with crossings, and ports in any order"]
    if theorem.machines:
        notes.append("from the machines in any of their states, and their mirror images")
    if theorem.family:
        notes.append("hallways, branchings, and turned or mirrored copies are assumed")
    notes += [NONLOCAL] if is_nonlocal or _has_checks(theorem.target.gadget) else []
    return "; ".join([*notes, ONE_PLAYER])


def _has_checks(*gadgets: Gadget) -> bool:
    return any(NONLOCAL in caveats(gadget.puzzle) for gadget in gadgets)


class _Search:
    """`ways` are all that there are, and `taken` those at hand, each after those that it needs."""

    def __init__(
        self, theorem: Theorem, offers: Sequence[Offer], limits: Limits, namer: Namer
    ) -> None:
        self.theorem, self.limits, self.namer = theorem, limits, namer
        self.sequences = cache(partial(Sequences.of_machine, check=limits.enforce))
        self.match = cache(partial(match, keeping_order=theorem.planar))
        wanted = machine_of(theorem.target.gadget, theorem.target.state)
        self.target = _Need(self.sequences(wanted), theorem.target.state or wanted.start)
        self.flawed: list[tuple[Link, str]] = []
        self.ways = sorted([*self._given(), *self._offered(offers)], key=lambda w: w.is_nonlocal)
        self.taken: list[_Way] = []
        self._left = list(self.ways)

    def _given(self) -> Iterator[_Way]:
        for _, gadget, _ in self.theorem.machines:
            for machine in machines_of(gadget, [*resting_states(gadget, gadget.game(()))]):
                yield _Way(self.sequences(machine), _has_checks(gadget))

    def _offered(self, offers: Sequence[Offer]) -> Iterator[_Way]:
        crossings: dict[int, str | None] = {}
        for link, doubt in offers:
            _, gadget, claim, _ = link
            if self.theorem.planar and id(gadget) not in crossings:
                crossings[id(gadget)] = why_not_planar(gadget, self.limits)
            flaw = why_no_link(gadget, claim, self.theorem) or crossings.get(id(gadget)) or doubt
            if flaw:
                self.flawed.append((link, flaw))
                continue
            built, is_nonlocal = self._built(link), _has_checks(gadget, other_side(claim).gadget)
            for start in claim.game.starts.values():
                parts = list(parts_to_build(gadget, start, self.theorem))
                unlike = {machine: name for name, machine in reversed(parts)}
                needs = [_Need(self.sequences(m), m.start, link, n) for m, n in unlike.items()]
                yield _Way(built, is_nonlocal, link, needs[::-1])

    def _built(self, link: Link) -> Sequences:
        """What the other side allows, at the ports of the link's own gadget."""
        terms, other = link.claim.subject, other_side(link.claim)
        assert isinstance(terms, Traversing)
        # Without an order, the claim has any_order, and so the theorem asks for none.
        order = port_order(link.gadget, terms.gates) or list(terms.gates)
        return Sequences.of(Visits(other.game, other.gates, self.limits.enforce), order)

    def supplier(self, need: _Need) -> int | None:
        """The place of the first way that was taken and meets the need."""
        fitting = (n for n, way in enumerate(self.taken) if self.match(way[0], need.sequences))
        return next(fitting, None)

    def take_one(self) -> bool:
        for number, way in enumerate(self._left):
            if all(self.supplier(need) is not None for need in way.needs):
                self.taken.append(self._left.pop(number))
                return True
        return False

    def behind(self, need: _Need) -> set[int]:
        """The places of the ways by which a need is met, at any depth."""
        found, pending = set(), [need]
        for each in pending:
            if (way := self.supplier(each)) is not None and way not in found:
                found.add(way)
                pending += self.taken[way].needs
        return found

    def gap(self) -> str:
        """Walks back from the target, through all that is lacking, to where the lemmas give out."""
        gaps: list[str] = []
        lacking = [self.target]
        for need in lacking:
            ways = [way for way in self._left if self.match(way.sequences, need.sequences)]
            flaws = [
                f"{link.lemma} does not count, because {flaw}"
                for link, flaw in self.flawed
                if self._would_meet(link, need)
            ]
            if flaws or not ways:
                gaps.append(f"{self._said(need)}, and {flaws[0] if flaws else self._none(need)}")
            for deeper in (each for way in ways for each in way.needs):
                is_new = not any(self.match(deeper.sequences, old.sequences) for old in lacking)
                if is_new and self.supplier(deeper) is None:
                    lacking.append(deeper)
        if more := gaps[MOST_GAPS_NAMED:]:
            gaps[MOST_GAPS_NAMED:] = [f"and {len(more)} more"]
        return "; ".join(gaps) or self._circle()

    def _would_meet(self, link: Link, need: _Need) -> bool:
        keeping_order = self.theorem.planar and not link.claim.written.get("any_order")
        return match(self._built(link), need.sequences, keeping_order)

    def _circle(self) -> str:
        """All that is lacking has a lemma, so going back by them must come round."""
        need, met = self.target, list[_Need]()
        while need not in met:
            met.append(need)
            way = next(way for way in self._left if self.match(way.sequences, need.sequences))
            need = next(each for each in way.needs if self.supplier(each) is None)
        return "the lemmas go round in a circle: " + "; ".join(
            map(self._said, met[met.index(need) :])
        )

    def _none(self, need: _Need) -> str:
        if any(match(way.sequences, need.sequences, keeping_order=False) for way in self.ways):
            return "no lemma builds that: it is given or built only with its ports in another order"
        return "no lemma builds that, nor is it under from"

    def _said(self, need: _Need) -> str:
        if need.link is None:
            return f"the theorem needs {self.theorem.target.name} in the state {need.state}"
        machine = self.namer(need.link.gadget, need.part)
        return f"{need.link.lemma} needs {machine} in the state {need.state} (its part {need.part})"
