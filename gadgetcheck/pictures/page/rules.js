// Plays a table of steps, as table.py wrote it. Tests hold it to the same successors as Python's.
"use strict";

// Past this many moves, no further piece's are listed. Past as many forced steps, a move is left out.
const MOST_MOVES = 5000;

/** A set of values is the rising list of those at which membership changes. */
function isAmong(value, bounds) {
  return bounds.findLastIndex((bound) => bound <= value) % 2 === 0;
}

function holds(condition, state) {
  if (condition.values) return isAmong(state[condition.cell], condition.values);
  if (condition.states) return condition.states.some((other) => same(other, state));
  if (condition.not) return !holds(condition.not, state);
  if (condition.every) return condition.every.every((part) => holds(part, state));
  return condition.some.some((part) => holds(part, state));
}

function same(one, other) {
  return one.every((value, index) => value === other[index]);
}

function runningTotals(gaps) {
  let total = 0;
  return gaps.map((gap) => (total += gap));
}

/** Set cells, and return the changes that take it back. */
function apply(state, changes) {
  const before = changes.map(([cell]) => [cell, state[cell]]);
  for (const [cell, value] of changes) state[cell] = value;
  return before;
}

const together = (...lists) => [...new Map(lists.flat())];

// A move has its name, `move`; the `changes` that the player makes; and then those of each step
// that is `forced`. If it is `barred`, that says why it is not legal.
class Game {
  constructor({ table, play, start, goal, always, restrictions }) {
    Object.assign(this, { table, play, goal, always, restrictions });
    this.start = Int32Array.from(start, Number);
    this.state = this.start.slice();
    // For each cell and value, the patterns of the steps that it leads: null if they were left out.
    this.led = new Map();
    for (const [value, patterns, gaps] of table.leads) {
      for (const cell of runningTotals(gaps)) {
        if (!this.led.has(cell)) this.led.set(cell, {});
        this.led.get(cell)[value] = patterns;
      }
    }
    // For each cell, the numbers of the forced steps that a change to it might make fit.
    this.watching = new Map();
    table.forced?.forEach(([pattern, anchor], number) => {
      for (const offset of table.patterns[pattern][1].flatMap((n) => table.offsets[table.needs[n][1]])) {
        if (!this.watching.has(anchor + offset)) this.watching.set(anchor + offset, []);
        this.watching.get(anchor + offset).push(number);
      }
    });
  }

  startWith(changes) {
    const state = this.start.slice();
    apply(state, changes);
    return state;
  }

  /** What `look` finds while these changes are made. */
  supposing(changes, look) {
    const back = apply(this.state, changes);
    const found = look();
    apply(this.state, back);
    return found;
  }

  /** A pattern that is placed at an anchor. */
  step(pattern, anchor) {
    const { patterns, names, columns } = this.table;
    const [name, , sets, stage] = patterns[pattern];
    const [row, column] = [Math.floor(anchor / columns), anchor % columns];
    const spell = (part) => (Array.isArray(part) ? `r${row + part[0]}c${column + part[1]}` : part);
    const changes = sets.map(([offset, value]) => [anchor + offset, value]);
    return { move: names[name].map(spell).join(""), changes, stage };
  }

  moveOfPlay(number) {
    const [chosen, ...forced] = this.play[number].map((placed) => this.step(...placed));
    return { ...chosen, forced: forced.map(({ changes }) => changes) };
  }

  isPossible(pattern, anchor) {
    const { patterns, needs, offsets } = this.table;
    return patterns[pattern][1].every((need) => {
      const [bounds, cells] = needs[need];
      return offsets[cells].every((offset) => isAmong(this.state[anchor + offset], bounds));
    });
  }

  possible(patterns, anchor) {
    this.knowsAll &&= patterns !== null;
    const fitting = patterns?.filter((pattern) => this.isPossible(pattern, anchor)) ?? [];
    return fitting.map((pattern) => this.step(pattern, anchor));
  }

  stepsLedBy(cell) {
    return this.possible(this.led.get(cell)[this.state[cell]], cell < this.table.squares ? cell : 0);
  }

  /** In a table of single steps, "X1" made k times is the move "Xk". */
  repeats(cell, first) {
    const moves = [];
    for (let step = first, changes = []; step; ) {
      changes = together(changes, step.changes);
      moves.push({ move: first.move.slice(0, -1) + (moves.length + 1), changes });
      step = this.supposing(changes, () => this.stepsLedBy(cell)).find(({ move }) => move === first.move);
    }
    return moves;
  }

  /** Each way to put down what this step lifts, other than where it was. */
  carried(first) {
    const [stages, lasts] = [new Set([first.stage]), []];
    this.supposing(first.changes, () => {
      for (const stage of stages) {
        for (const step of this.possible(this.table.onward[stage] ?? null, 0)) {
          if (step.stage) stages.add(step.stage);
          else lasts.push(step);
        }
      }
    });
    return lasts
      .map(({ move, changes }) => ({ move: first.move + move, changes: together(first.changes, changes) }))
      .filter(({ changes }) => changes.some(([cell, value]) => this.state[cell] !== value));
  }

  /** Take the first forced step that fits, until none does. Null if that would never end. */
  settle(changes, backs) {
    const [taken, suspects, now] = [[], new Set(), new Map()];
    // A landmark that moves at each power of two is met again in any loop.
    for (let landmark = new Map(); ; ) {
      for (const [cell, value] of changes) {
        now.set(cell, value);
        for (const number of this.watching.get(cell) ?? []) suspects.add(number);
      }
      const isAsBefore = ([cell, value]) => landmark.get(cell) === value;
      if (taken.length && now.size === landmark.size && [...now].every(isAsBefore)) return null;
      if ((taken.length & (taken.length - 1)) === 0) landmark = new Map(now);
      for (const number of suspects) {
        if (!this.isPossible(...this.table.forced[number])) suspects.delete(number);
      }
      if (!suspects.size || taken.length > MOST_MOVES) return taken;
      ({ changes } = this.step(...this.table.forced[Math.min(...suspects)]));
      taken.push(changes);
      backs.push(apply(this.state, changes));
    }
  }

  /** The move with what it forces, and with what bars it. Null if the page cannot tell. */
  judged({ move, changes }, inForce) {
    const backs = [apply(this.state, changes)];
    const forced = this.table.forced && this.settle(changes, backs);
    const rule = inForce.find(({ moves, only }) => moves.includes(move) !== only)
      ?? this.always.find(({ condition }) => !holds(condition, this.state));
    for (const back of backs.reverse()) apply(this.state, back);
    const isKnown = this.table.forced !== null && !(forced?.length > MOST_MOVES);
    this.knowsAll &&= isKnown;
    const barred = forced ? rule?.why : "what it forces would never end";
    return isKnown ? { move, changes, forced: forced ?? [], barred } : null;
  }

  /** The cells that may lead a move now. */
  leaders() {
    return [...this.led.keys()].filter((cell) => this.led.get(cell)[this.state[cell]] !== undefined);
  }

  /** Afterwards `knowsAll` says if the table had them all, and `isCut` if some leaders were left. */
  moves(leaders = this.leaders()) {
    [this.knowsAll, this.isCut] = [true, false];
    const found = new Map();
    for (const cell of leaders) {
      if ((this.isCut = found.size > MOST_MOVES)) break;
      for (const step of this.stepsLedBy(cell)) {
        const repeated = this.table.repeats ? this.repeats(cell, step) : [step];
        for (const each of step.stage ? this.carried(step) : repeated) found.set(each.move, each);
      }
    }
    const inForce = this.restrictions.filter((rule) => holds(rule.when, this.state));
    return [...found.values()].map((each) => this.judged(each, inForce)).filter(Boolean);
  }
}
