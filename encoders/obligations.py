"""The formulas whose unsatisfiability proves something about a system."""

from collections.abc import Sequence

from encoders.counting import at_most
from encoders.system import Clause, Section, System, then
from encoders.unrolling import Formula, Unrolling


def over_one_step(system: System, section: Section) -> Formula:
    """The section's clauses, in the system's own variables."""
    formula = Formula(size=system.size)
    for latch, atom in system.atoms.items():
        formula.names |= {latch: atom, then(latch): f"{atom}'"}
    formula.names |= {variable: name for variable, name in section.own.items() if name}
    formula.extend(section.clauses)
    return formula


def induction(
    system: System, invariant: Sequence[Clause], known: Sequence[Clause] = ()
) -> dict[str, Formula]:
    """Unsatisfiable if the invariant holds in every start, and every step keeps it.

    It may lean on clauses that are `known` to be invariant.
    """
    initiation = over_one_step(system, system.start)
    initiation.violate_one(invariant)
    consecution = over_one_step(system, system.step)
    consecution.extend([*invariant, *known])
    consecution.violate_one([then(literal) for literal in clause] for clause in invariant)
    return {"initiation": initiation, "consecution": consecution}


def unreachability(system: System, invariant: Sequence[Clause]) -> dict[str, Formula]:
    """Unsatisfiable if the invariant is inductive and holds in no bad state."""
    safety = over_one_step(system, system.observe)
    safety.extend([*invariant, [system.bad]])
    return induction(system, invariant) | {"safety": safety}


def bounded_play(system: System, most_moves: int) -> Formula:
    """Satisfiable exactly if a bad state is at most this many moves from a start."""
    formula = Formula()
    play = Unrolling(system, formula, named=True)
    if system.parallel:
        for _ in range(most_moves):
            play.extend()
        formula.add([play.bad()])
        at_most(formula, play.costs(), most_moves)
        return formula
    arrived = play.bad()
    for _ in range(most_moves):
        formula.add([arrived, *play.extend()])  # idle only after arriving
        arrived = play.bad()
    formula.add([arrived])
    return formula
