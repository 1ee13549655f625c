// Plays a table of moves, as table.py wrote it. Tests hold it to the same successors as Python's.
"use strict";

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

class Game {
  constructor({ table, play, start, goal, always, restrictions }) {
    Object.assign(this, { table, play, goal, always, restrictions });
    this.start = Int32Array.from(start, Number);
    this.state = this.start.slice();
    // For each cell and value, the patterns of the moves that it leads: null if they were left out.
    this.led = new Map();
    for (const [value, patterns, gaps] of table.leads) {
      for (const cell of runningTotals(gaps)) {
        if (!this.led.has(cell)) this.led.set(cell, {});
        this.led.get(cell)[value] = patterns;
      }
    }
  }

  startWith(changes) {
    const state = this.start.slice();
    for (const [cell, value] of changes) state[cell] = value;
    return state;
  }

  /** Set cells, and return the changes that take it back. */
  apply(changes) {
    const before = changes.map(([cell]) => [cell, this.state[cell]]);
    for (const [cell, value] of changes) this.state[cell] = value;
    return before;
  }

  /** The name and the changes of a pattern that is placed at an anchor. */
  step(pattern, anchor) {
    const { patterns, names, columns } = this.table;
    const [name, , sets] = patterns[pattern];
    const [row, column] = [Math.floor(anchor / columns), anchor % columns];
    const spell = (part) => (Array.isArray(part) ? `r${row + part[0]}c${column + part[1]}` : part);
    const changes = sets.map(([offset, value]) => [anchor + offset, value]);
    return { move: names[name].map(spell).join(""), changes };
  }

  stepOfPlay(number) {
    return this.step(...this.play[number]);
  }

  isPossible(pattern, anchor) {
    const { patterns, needs, offsets } = this.table;
    return patterns[pattern][1].every((need) => {
      const [bounds, cells] = needs[need];
      return offsets[cells].every((offset) => isAmong(this.state[anchor + offset], bounds));
    });
  }

  stepsLedBy(cell) {
    const patterns = this.led.get(cell)[this.state[cell]];
    const anchor = cell < this.table.squares ? cell : 0;
    this.knowsAll &&= patterns !== null;
    const possible = patterns?.filter((pattern) => this.isPossible(pattern, anchor)) ?? [];
    return possible.map((pattern) => this.step(pattern, anchor));
  }

  /** In a table of single steps, "X1" made k times is the move "Xk". */
  repeats(cell, first) {
    const [moves, backs, changes] = [[], [], new Map()];
    for (let step = first; step; ) {
      for (const change of step.changes) changes.set(...change);
      moves.push({ move: first.move.slice(0, -1) + (moves.length + 1), changes: [...changes] });
      backs.push(this.apply(step.changes));
      step = this.stepsLedBy(cell).find(({ move }) => move === first.move);
    }
    for (const back of backs.reverse()) this.apply(back);
    return moves;
  }

  /** The legal moves, each with its changes. Afterwards `knowsAll` says if there might be more. */
  options() {
    this.knowsAll = true;
    const found = new Map();
    for (const [cell, patterns] of this.led) {
      if (patterns[this.state[cell]] === undefined) continue;
      for (const step of this.stepsLedBy(cell)) {
        const moves = this.table.repeats ? this.repeats(cell, step) : [step];
        for (const each of moves) found.set(each.move, each);
      }
    }
    const inForce = this.restrictions.filter((rule) => holds(rule.when, this.state));
    return [...found.values()].filter(({ move, changes }) => {
      if (inForce.some((rule) => rule.moves.includes(move) !== rule.only)) return false;
      const before = this.apply(changes);
      const allowed = holds(this.always, this.state);
      this.apply(before);
      return allowed;
    });
  }
}
