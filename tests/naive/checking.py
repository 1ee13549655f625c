"""The checker, asked about a table in memory. It is the second statement of what claims mean."""

import json
from functools import cached_property

from gadgetcheck.assembly.reading import read_gadget
from puzzles.text.documents import Table
from verify import checker
from verify.certificates.drawings import drawings_file
from verify.certificates.models import model_file

STEPS = 2_000_000


class Unwritten:
    """What a certificate of this table would hold beside it."""

    def __init__(self, table):
        self.table = table

    @cached_property
    def models(self):
        return json.loads(
            model_file(self.table, 0 if self.table.get("claims") else 99)["model.json"]
        )

    def read(self, name):
        if name == "model.json":
            return self.models
        gadget = read_gadget(Table(self.table | {"claims": [{"name": "it", "planar": True}]}))
        return json.loads(drawings_file(gadget, "it")[name])


def renew_steps():
    checker.BUDGET["steps"] = iter(range(STEPS, 0, -1))


def gadget_of(table, modelled_as=None):
    renew_steps()
    return checker.Gadget(table, Unwritten(modelled_as or table).read)


def drawn(gadget):
    return tuple(gadget.puzzle.drawn.values())


def applying(*reasons):
    return [reason for each in reasons for reason, applies in each.items() if applies]


def verdict(gadget, claim):
    """What an exact engine should say."""
    meaning = checker.Meaning(gadget, claim)
    leaks = any(leak.has_play() for leak in meaning.leaks)
    failing = [each for each in meaning.questions if each.has_play() != each.wanted]
    is_decided = not leaks or meaning.compares or not all(each.wanted for each in failing)
    if applying(meaning.faults) or (failing and is_decided) or (leaks and meaning.compares):
        return "refuted"
    if applying(meaning.vacuous):
        return "vacuous"
    is_open = leaks and (failing or not all(each.wanted for each in meaning.questions))
    return "unknown" if is_open or applying(meaning.slips) else "proved"


def has_doubts(gadget, claim):
    """Whether there is a reason to say "unknown"."""
    meaning = checker.Meaning(gadget, claim)
    leaks = any(leak.has_play() for leak in meaning.leaks)
    return leaks or bool(applying(meaning.vacuous, meaning.slips, gadget.slips))


def holds(table, **claim):
    return verdict(gadget_of(table | {"claims": [claim]}), claim) == "proved"


def after_silence(edges, states):
    """`edges(state)` gives pairs of an event, or None, and the next state."""
    return checker.reach(states, lambda s: [to for event, to in edges(s) if not event])


def after_events(edges, states):
    following = {}
    for event, to in (edge for state in states for edge in edges(state) if edge[0]):
        following.setdefault(event, set()).add(to)
    return {event: after_silence(edges, each) for event, each in following.items()}
