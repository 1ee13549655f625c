// What is on the board: the play's first `at` moves, and then the reader's own.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const game = new Game(data.game);
const view = new View(byId("picture"), data.scene, game.state);
// The most milliseconds that one step takes to show, and that all of a move's steps do.
const [STEP_TIME, MOVE_TIME] = [160, 2000];

// Each entry is a move, or else has the `changes` that lead to a state that was `picked`. It keeps
// the values that it overwrote, so no move needs an inverse. A move without a name is a wait.
const played = [];
const undone = [];
const changed = new Set();
let at = 0;
let timer = null;
let known = null;

const ownMoves = () => played.slice(at);

function assign(changes) {
  for (const [cell] of changes) changed.add(cell);
  known = null;
  return apply(game.state, changes);
}

/** Returns the frames that show it: one for what the player does, and one for each forced step. */
function push(entry) {
  const frames = [entry.changes, ...(entry.forced ?? [])].map((changes, number) => {
    const reach = entry.move ? reachOf(view, game.state, { move: number ? "" : entry.move, changes }) : null;
    return { changes, reach, slides: reach?.slides, back: assign(changes) };
  });
  played.push({ ...entry, frames, reach: frames[0].reach });
  return frames;
}

function pop() {
  const { frames } = played.pop();
  const changes = together(...frames.map(({ back }) => back).reverse());
  assign(changes);
  const slides = frames.length > 1 ? [] : frames[0].slides?.map(([from, to]) => [to, from]);
  return [{ changes, slides }];
}

/** Go to a moment of the play, and forget the reader's own moves. */
function seek(moment) {
  const target = Math.max(0, Math.min(data.moves.length, moment));
  const made = [];
  while (played.length > Math.min(at, target)) made.push(pop());
  while (played.length < target) made.push(push(game.moveOfPlay(played.length)));
  at = target;
  undone.length = 0;
  render(made.length === 1 ? made[0] : null);
}

function tryMove(move) {
  pause();
  if (move.barred) return say(`${move.move} is forbidden: ${move.barred}`, move.from);
  undone.length = 0;
  render(push(move));
}

function pick(number) {
  const state = game.startWith(data.names[number][1]);
  const changes = Array.from(state, (value, cell) => [cell, value]);
  tryMove({ picked: number, changes: changes.filter(([cell, value]) => value !== game.state[cell]) });
}

function stepBack() {
  if (!ownMoves().length) return seek(at - 1);
  undone.push(played.at(-1));
  render(pop());
}

function stepOn() {
  if (undone.length) render(push(undone.pop()));
  else if (!ownMoves().length) seek(at + 1);
}

/**
 * The moves from here, barred ones too, and where they are. They are worked out only when someone
 * asks. If there are too many to list, these are the ones of the pieces nearest to a `point`.
 */
function options(point) {
  const located = (move) => ({ ...move, ...reachOf(view, game.state, move) });
  known ??= { moves: game.moves().map(located), isWhole: game.knowsAll, isCut: game.isCut };
  if (!known.isCut || !point) return known.moves;
  const gap = (cell) => apart(placed(view.pieceOf(cell), game.state[cell]), point);
  const leaders = game.leaders().filter((cell) => view.pieceOf(cell));
  leaders.sort((one, other) => gap(one) - gap(other));
  if (known.nearest !== leaders[0]) known.near = game.moves(leaders).map(located);
  known.nearest = leaders[0];
  return known.near;
}

/** The point to keep in sight: a lone bubble or agent, or else where something happens. */
function focus() {
  const walkers = view.walkerPoints();
  return walkers.length === 1 ? walkers[0] : played.at(-1)?.reach?.to ?? options()[0]?.to;
}

/** `frames` is null unless a single move led here. The view must not follow a dragged piece. */
function render(frames, follows = true) {
  const time = frames ? Math.min(STEP_TIME, 800 / byId("speed").value, MOVE_TIME / frames.length) : 0;
  const whole = { changes: Array.from(changed, (cell) => [cell, game.state[cell]]) };
  view.run(time >= 10 ? frames : [whole], time, () => {
    view.mark(played.at(-1)?.reach);
    if (follows && view.isZoomed && focus()) view.follow(focus());
  });
  changed.clear();
  const culprit = ownMoves().length ? undefined : view.pieceOf(data.culprit[at])?.at;
  view.highlight("culprit", culprit ? [[culprit]] : [], 2 * view.grip);
  showOther(time);
  describe();
  offer([]);
}

/** A reader who acts in the middle of a fall means the position at its end. */
function catchUp() {
  if (view.pending.length) render(null);
}

function pause() {
  if (!timer) return;
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
  offer([]);
}

function play() {
  if (timer || !data.moves.length) return pause();
  if (ownMoves().length) return say("To play on, first take back your own moves (Escape).");
  const tick = () => {
    const speed = Number(byId("speed").value);
    const stride = Math.ceil(speed / 30);
    const stop = at < data.breaksAt ? data.breaksAt : data.moves.length;
    timer = setTimeout(tick, (1000 * stride) / speed);
    if (view.pending.length) return;
    seek(Math.min(stop, at + stride));
    if (at === stop) pause();
  };
  if (at === data.moves.length) seek(0);
  byId("play").textContent = "Pause";
  tick();
}
