// What is on the board: the play's first `at` moves, and then the reader's own.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const game = new Game(data.game);
const view = new View(byId("picture"), data.scene, game.state);
// How far from a piece's middle the reader can take hold of it.
const GRIP = data.scene.isBoard ? 0.5 : 0.32;
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

// A step has `changes`, and either the name of a `move` or that of a state that was `picked`.
// Each step played keeps the values that it overwrote, so no move needs an inverse.
const played = [];
const undone = [];
const changed = new Set();
let at = 0;
let timer = null;
let options = null;

const ownSteps = () => played.slice(at);

function assign(changes) {
  for (const [cell] of changes) changed.add(cell);
  options = null;
  return game.apply(changes);
}

function push(step) {
  const reach = step.picked === undefined ? reachOf(view, game.state, step) : null;
  played.push({ ...step, reach, back: assign(step.changes) });
  return reach?.slides ?? [];
}

function pop() {
  const { reach, back } = played.pop();
  assign(back);
  return reach?.slides.map(([from, to]) => [to, from]) ?? [];
}

/** Go to a moment of the play, and forget the reader's own moves. */
function seek(moment) {
  const target = Math.max(0, Math.min(data.moves.length, moment));
  const slides = [];
  while (played.length > Math.min(at, target)) slides.push(pop());
  while (played.length < target) slides.push(push(game.stepOfPlay(played.length)));
  at = target;
  undone.length = 0;
  render(slides.length === 1 ? slides[0] : null);
}

function tryStep(step) {
  pause();
  undone.length = 0;
  render(push(step));
}

function pick([name, differences]) {
  const state = game.startWith(differences);
  const changes = Array.from(state, (value, cell) => [cell, value]);
  tryStep({ picked: name, changes: changes.filter(([cell, value]) => value !== game.state[cell]) });
}

function stepBack() {
  if (!ownSteps().length) return seek(at - 1);
  undone.push(played.at(-1));
  render(pop());
}

function stepOn() {
  if (undone.length) render(push(undone.pop()));
  else if (!ownSteps().length) seek(at + 1);
}

/** The legal moves and where they are, worked out only when someone asks. */
function legal() {
  options ??= game.options().map((step) => ({ ...step, ...reachOf(view, game.state, step) }));
  return options;
}

/** The point to keep in sight: a lone bubble or agent, or else where something happens. */
function focus() {
  if (view.walkers.size === 1) return view.walkerPoints()[0];
  return played.at(-1)?.reach?.to ?? legal()[0]?.to;
}

/** `slides` is null unless a single move led here. The view must not follow a dragged piece. */
function render(slides, follows = true) {
  const milliseconds = slides && !calm ? Math.min(160, 800 / byId("speed").value) : 0;
  view.show(game.state, changed, slides ?? [], milliseconds);
  changed.clear();
  const reach = played.at(-1)?.reach;
  const last = reach ? [[reach.from, reach.to]] : [];
  const walkers = view.walkers.size <= 3 ? view.walkerPoints().map((point) => [point]) : [];
  view.highlight("last", last, 1.6 * GRIP);
  view.highlight("beacon", walkers.length ? walkers : last, 2 * GRIP);
  // A large board is drawn so plainly that an empty cell has no look of its own.
  view.highlight("bubble", data.scene.looks[data.scene.walker] === "" ? walkers : [], 0.7);
  if (follows && view.frame !== data.scene.frame && focus()) view.follow(focus());
  describe();
  offer([]);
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
  const tick = () => {
    const speed = Number(byId("speed").value);
    const stride = Math.ceil(speed / 30);
    const stop = at < data.breaksAt ? data.breaksAt : data.moves.length;
    timer = setTimeout(tick, (1000 * stride) / speed);
    seek(Math.min(stop, at + stride));
    if (at === stop) pause();
  };
  if (at === data.moves.length) seek(0);
  byId("play").textContent = "Pause";
  tick();
}
