"""`implements`, with a list: from one named state to the next, these changes and no others."""

from collections.abc import Callable, Iterable, Iterator

from puzzles.model.conditions import FALSE, Condition, Not, State, all_of, any_of, exactly, holds
from puzzles.model.gadget import Change, Claim, Gadget
from puzzles.model.watcher import Mode, Reaction
from verify.answers import Limits
from verify.claims.tasks import Task, Vacuous
from verify.queries import Reach, Watch

# Up to this many states, a choice among them keeps the form that certificates of format 1 have.
MOST_STATES_APART = 32
# A named state, and those that it may change to.
Options = frozenset[str]
Within = Callable[[Iterable[str]], Condition]


def changes_of_state(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    names = dict.fromkeys(name for change in claim.changes for name in change[:2])
    positions = [state for name in names for state in gadget.states[name].values()]
    if len(set(positions)) < len(positions):
        raise Vacuous("two of its named states are the same position; mention only one of them")

    def within(some: Iterable[str]) -> Condition:
        if len(names) > MOST_STATES_APART:
            return exactly(*(state for name in some for state in gadget.states[name].values()))
        return any_of(exactly(*gadget.states[name].values()) for name in some)

    leaving: dict[str, list[Change]] = {name: [] for name in names}
    for change in claim.changes:
        leaving[change.source].append(change)
    elsewhere = Not(within(names))
    options: dict[Options, list[State]] = {}
    progress = []
    for name in names:
        for label, state in gadget.states[name].items():
            limits.enforce()
            allowed = [change.target for change in leaving[name] if holds(change.when, state)]
            options.setdefault(frozenset([name, *allowed]), []).append(state)
            for target in dict.fromkeys(allowed):
                direct = any_of([elsewhere, exactly(state), there := within([target])])
                game = claim.game.starting({label: state}).keeping(direct)
                if game.starts and target != name:
                    way = f"from {label} to {target}"
                    failure = f"no play goes {way} without passing another listed state"
                    progress.append(Task(Reach(game, there), True, failure))
    query = _watch(claim, gadget, options, within, len(names) <= MOST_STATES_APART)
    yield Task(query, False, "a play makes a change of state that the list does not allow")
    yield from progress
    yield from _unmade(gadget, claim, within)


def _watch(
    claim: Claim, gadget: Gadget, options: dict[Options, list[State]], within: Within, few: bool
) -> Watch:
    """A mode for each set of named states that may come next, entered on leaving a position.

    Unless they are `few`, a mode reacts only to positions that it does not object to.
    """
    names = dict.fromkeys(name for change in claim.changes for name in change[:2])
    reactions = [Reaction(None, exactly(*s), i) for i, s in enumerate(options.values(), 1)]
    mode_at = {state: i for i, states in enumerate(options.values(), 1) for state in states}
    modes = [Mode("anywhere", tuple(reactions), FALSE)]
    for allowed in options:
        met = {mode_at[state] for name in allowed for state in gadget.states[name].values()}
        kept = reactions if few else [reactions[mode - 1] for mode in sorted(met)]
        forbidden = within(name for name in names if name not in allowed)
        modes.append(Mode(f"q{len(modes)}", tuple(kept), forbidden))
    first = {start: 0 if few else mode_at.get(start, 0) for start in claim.game.starts.values()}
    return Watch(claim.game, tuple(modes), first)


def _unmade(gadget: Gadget, claim: Claim, within: Within) -> Iterator[Task]:
    """A premise that fails, for each change that has no position to start from."""
    for source, target, when in claim.changes:
        ready = [state for state in gadget.states[source].values() if holds(when, state)]
        if not ready:
            cause = f"the condition of {source} -> {target} never holds in {source}"
        elif not any(holds(claim.game.always, state) for state in ready):
            cause = f"while or an assumption rules out every start of {source} -> {target}"
        else:
            continue
        query = Reach(claim.game, all_of([within([source]), when]))
        yield Task(query, True, f"{cause}; mend that, or drop the change", is_premise=True)
