// The buttons, the keys, and the browser's Back.

const paused = (action) => () => {
  pause();
  action();
};

function zoomBy(factor) {
  const centre = focus();
  view.zoom(factor, centre);
  if (centre) view.follow(centre);
}

/** Take the lone bubble or agent most nearly this way. From outside, any key brings it in. */
function walk(way) {
  catchUp();
  const [here, ...others] = view.walkerPoints();
  if (others.length || byId("walking").hidden) return;
  // A bubble goes against the piece that moves.
  const sign = data.scene.walker !== null && data.scene.walker === data.scene.empty ? -1 : 1;
  const isIts = ({ from, to }) => !here || data.scene.stands || same(from, here) || same(to, here);
  const agreement = ({ from, to }) => (sign * dot(minus(to, from), way)) / apart(to, from) || 0;
  const moves = options().filter((move) => move.from && isIts(move));
  const best = Math.max(0.7, ...moves.map(agreement));
  const closest = moves.filter((move) => agreement(move) > best - 0.01);
  choose(closest.length || here ? closest : moves);
}

/** Close a question, or else return to the play. */
function backOut() {
  if (chosen.length) offer([]);
  else seek(at);
}

const ACTIONS = [
  ["first", ["Home"], paused(() => seek(0))],
  ["back", ["ArrowLeft"], paused(stepBack)],
  ["play", [" "], play],
  ["next", ["ArrowRight"], paused(stepOn)],
  ["end", ["End"], paused(() => data.moves.length && seek(data.moves.length))],
  ["break", ["b", "B"], paused(() => data.breaksAt !== null && seek(data.breaksAt))],
  ["return", [], paused(() => seek(at))],
  ["closer", ["+", "="], () => zoomBy(2)],
  ["further", ["-"], () => zoomBy(1 / 2)],
  ["fit", ["0"], () => view.fit()],
  [null, ["Escape"], paused(backOut)],
  [null, ["w", "W"], paused(() => walk([0, -1]))],
  [null, ["a", "A"], paused(() => walk([-1, 0]))],
  [null, ["s", "S"], paused(() => walk([0, 1]))],
  [null, ["d", "D"], paused(() => walk([1, 0]))],
  [null, [..."123456789"], (key) => chosen[key - 1] && tryMove(chosen[key - 1])],
];

function listenToKeys() {
  for (const [id, , action] of ACTIONS) if (id) byId(id).onclick = action;
  // Whatever has the focus, these keys mean the same. But Space presses a button.
  addEventListener("keydown", (event) => {
    const action = ACTIONS.find(([, keys]) => keys.includes(event.key));
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && event.target.matches("button")) return;
    event.preventDefault();
    if (!press?.trail) action[2](event.key);
    else if (event.key === "Escape") abandonDrag();
  });
}

/** A reader who leaves and comes back finds the board as it was. A notebook's frame has no store. */
function rememberThePlace() {
  if (window !== top) return;
  addEventListener("pagehide", () => {
    const own = ownMoves().map(({ move, picked, changes, forced }) => ({ move, picked, changes, forced }));
    sessionStorage.setItem(location.href, JSON.stringify([data.stamp, at, own]));
  });
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  const [stamp, moment, own] = JSON.parse(sessionStorage.getItem(location.href) ?? "[]");
  if (stamp !== data.stamp) return;
  seek(moment);
  own.forEach(push);
  render(null);
}

byId("scrub").max = data.moves.length;
byId("scrub").oninput = paused(() => seek(Number(byId("scrub").value)));
byId("break").hidden = data.breaksAt === null;
byId("state").hidden = !data.names.length;
byId("state").append(...data.names.map(([name]) => element("option", name)));
byId("state").onchange = () => pick(byId("state").selectedIndex - 1);
byId("walking").hidden = data.scene.walker === null && !data.scene.stands;
for (const each of document.querySelectorAll(".replay")) each.hidden = !data.moves.length;
for (const [count, label] of Object.entries(data.marks)) {
  const onclick = paused(() => seek(Number(count)));
  byId("marks").append(element("button", `${count}: ${label}`, { onclick }));
}
listenToKeys();
listenToPointer();
render(null);
rememberThePlace();
