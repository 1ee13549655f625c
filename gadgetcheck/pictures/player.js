// The controls. The state is the play's first `at` moves, and then the reader's `own`.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const game = new Game(data.game);
const view = new View(byId("picture"), data.scene, game.state);
const GRIP = game.puzzle.reach ? 0.5 : 0.36;
const EDGES_MOVE = data.game.puzzle.kind === "logic";
const MOST_BUTTONS = 40;
const MOST_HINTS = 2000;
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

const played = [];
const changed = new Set();
let at = 0;
let timer = null;
let options = null;
let chosen = [];

const ownMoves = () => played.length - at;

function reachOf(move) {
  if (game.puzzle.reach) return game.puzzle.reach(game.state, move);
  const [from, to] = view.routes.get(move);
  return { grip: [from, EDGES_MOVE ? to : from], from, to };
}

function assign(changes) {
  for (const [variable] of changes) changed.add(variable);
  return game.apply(changes);
}

function push(move) {
  const reach = reachOf(move);
  played.push({ move, reach, back: assign(game.puzzle.effect(game.state, move)) });
  return reach;
}

function pop() {
  const { reach, back } = played.pop();
  assign(back);
  return { from: reach.to, to: reach.from };
}

function seek(moment) {
  const target = Math.max(0, Math.min(data.moves.length, moment));
  const slides = [];
  while (played.length > Math.min(at, target)) slides.push(pop());
  while (played.length < target) slides.push(push(data.moves[played.length]));
  at = target;
  render(slides.length === 1 ? slides[0] : null);
}

function tryMove(move) {
  pause();
  render(push(move));
}

function stepBack() {
  if (ownMoves()) render(pop());
  else seek(at - 1);
}

/** The legal moves and where they are, worked out only when someone asks. */
function legal() {
  options ??= game.legalMoves().map((move) => ({ move, ...reachOf(move) }));
  return options;
}

function render(slide) {
  view.show(game.state, changed, slide, calm ? 0 : Math.min(160, 800 / byId("speed").value));
  changed.clear();
  options = null;
  const last = played.at(-1);
  for (const kind of ["last", "beacon"]) {
    view.highlight(kind, last ? [[last.reach.from, last.reach.to]] : [], 2 * GRIP);
  }
  if (last) view.follow(last.reach.to);
  describe(last);
  choose([]);
  offerMoves();
}

function describe(last) {
  const own = ownMoves();
  const broken = !own && data.breaksAt !== null && at >= data.breaksAt;
  const where = own ? `Your move ${own}` : `Move ${at} of ${data.moves.length}`;
  const name = data.names.find(([, state]) => same(state, game.state));
  const away = game.state[data.game.puzzle.outside];
  const remarks = [
    name && `state ${name[0]}`,
    away && (away > 1 ? `${away} bubbles outside` : "bubble outside"),
    holds(data.game.goal, game.state) && "won",
    !own && data.marks[at],
    broken && `the claim breaks ${at === data.breaksAt ? "here" : `at move ${data.breaksAt}`}`,
  ];
  const moment = last ? `${where}: ${last.move}` : "Start";
  byId("status").textContent = [moment, ...remarks].filter(Boolean).join(" · ");
  document.body.classList.toggle("broken", broken);
  byId("scrub").value = at;
  byId("return").hidden = !own;
}

function button(label, action) {
  return Object.assign(document.createElement("button"), { textContent: label, onclick: action });
}

function offerMoves() {
  const moves = timer ? [] : legal();
  const buttons = moves.slice(0, MOST_BUTTONS).map(({ move }) => button(move, () => tryMove(move)));
  const more = moves.length - buttons.length;
  const remark = more ? `and ${more} more` : moves.length || timer ? "" : "no move is legal";
  byId("legal").replaceChildren(...buttons, remark);
  const hinted = ownMoves() || !data.moves.length ? moves.slice(0, MOST_HINTS) : [];
  view.highlight("movable", hinted.map(({ grip }) => grip), 1.8 * GRIP);
}

function choose(moves) {
  chosen = moves;
  view.highlight("choices", moves.map(({ to }) => [to, to]), GRIP);
}

function isNear([x, y], [a, b]) {
  const beyond = (value, ends) => Math.max(Math.min(...ends) - value, value - Math.max(...ends));
  return Math.max(beyond(x, [a[0], b[0]]), beyond(y, [a[1], b[1]])) < GRIP;
}

const destination = (point) => chosen.find(({ to }) => isNear(point, [to, to]));

/** The legal moves of the piece at a point. */
function gripped(point) {
  const near = legal().filter(({ grip }) => isNear(point, grip));
  if (!EDGES_MOVE || !near.length) return near;
  // Parallel edges lie close together, and a click on a stuck one must not flip its neighbour.
  const gap = ([, [from, to]]) => Math.hypot(...point.map((n, i) => 2 * n - from[i] - to[i]));
  const [nearest] = [...view.routes].reduce((one, other) => (gap(other) < gap(one) ? other : one));
  return near.filter(({ move }) => move === nearest);
}

function click(point) {
  const picked = destination(point);
  const moves = picked ? [picked] : gripped(point);
  if (moves.length && moves.every(({ to }) => same(to, moves[0].to))) {
    tryMove(moves[0].move);
  } else {
    pause();
    choose(moves);
  }
}

function pause() {
  if (!timer) return;
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
  offerMoves();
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

const paused = (action) => () => {
  pause();
  action();
};
const zoomBy = (factor) => () => view.zoom(factor, (played.at(-1)?.reach ?? legal()[0])?.to);
const ACTIONS = [
  ["first", ["Home"], paused(() => seek(0))],
  ["back", ["ArrowLeft"], paused(stepBack)],
  ["play", [" "], play],
  ["next", ["ArrowRight"], paused(() => seek(at + 1))],
  ["end", ["End"], paused(() => seek(data.moves.length))],
  ["break", ["b"], paused(() => seek(data.breaksAt ?? at))],
  ["return", ["Escape"], paused(() => seek(at))],
  ["closer", ["+", "="], zoomBy(2)],
  ["further", ["-"], zoomBy(1 / 2)],
  ["fit", ["0"], () => view.fit()],
];

function listenToKeys() {
  for (const [id, , action] of ACTIONS) byId(id).onclick = action;
  addEventListener("keydown", (event) => {
    const action = ACTIONS.find(([, keys]) => keys.includes(event.key));
    const taken = event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select");
    if (!action || taken) return;
    event.preventDefault();
    action[2]();
  });
}

function listenToPointer() {
  const { svg } = view;
  let drag = null;
  svg.onpointerdown = (event) => {
    drag = { x: event.clientX, y: event.clientY, held: view.pointOf(event), moved: false };
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    const point = view.pointOf(event);
    if (drag) drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > 5;
    if (drag?.moved) view.pan(drag.held[0] - point[0], drag.held[1] - point[1]);
    const overPiece = !timer && (destination(point) || gripped(point).length);
    svg.style.cursor = overPiece ? "pointer" : "";
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    if (drag && !drag.moved && event.type === "pointerup") click(drag.held);
    drag = null;
  };
  svg.addEventListener("wheel", (event) => {
    // In a notebook the plain wheel must still scroll.
    if (window !== top && !event.ctrlKey) return;
    event.preventDefault();
    view.zoom(event.deltaY < 0 ? 1.25 : 0.8, view.pointOf(event));
  }, { passive: false });
}

byId("scrub").max = data.moves.length;
byId("scrub").oninput = paused(() => seek(Number(byId("scrub").value)));
byId("break").hidden = data.breaksAt === null;
for (const element of document.querySelectorAll(".replay")) element.hidden = !data.moves.length;
for (const [moment, label] of Object.entries(data.marks)) {
  byId("marks").append(button(`${moment}: ${label}`, paused(() => seek(Number(moment)))));
}
listenToKeys();
listenToPointer();
render(null);
