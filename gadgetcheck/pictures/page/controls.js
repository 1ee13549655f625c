// The buttons and the keys.

const paused = (action) => () => {
  pause();
  action();
};

function zoomBy(factor) {
  const centre = focus();
  view.zoom(factor, centre);
  if (centre) view.follow(centre);
}

/** Make the move that takes the lone bubble or agent most nearly this way. */
function walk(way) {
  const [here] = view.walkerPoints();
  if (view.walkers.size !== 1) return;
  const agreement = ({ from, to, shift }) => {
    const sign = shift ? same(from, here) - same(to, here) : 0;
    return sign && (sign * dot(shift, way)) / Math.hypot(...shift);
  };
  const [best] = legal().toSorted((one, other) => agreement(other) - agreement(one));
  if (best && agreement(best) > 0.7) tryStep(best);
}

const ACTIONS = [
  ["first", ["Home"], paused(() => seek(0))],
  ["back", ["ArrowLeft"], paused(stepBack)],
  ["play", [" "], play],
  ["next", ["ArrowRight"], paused(stepOn)],
  ["end", ["End"], paused(() => data.moves.length && seek(data.moves.length))],
  ["break", ["b", "B"], paused(() => data.breaksAt !== null && seek(data.breaksAt))],
  ["return", ["Escape"], paused(() => seek(at))],
  ["closer", ["+", "="], () => zoomBy(2)],
  ["further", ["-"], () => zoomBy(1 / 2)],
  ["fit", ["0"], () => view.fit()],
  [null, ["w", "W"], () => walk([0, -1])],
  [null, ["a", "A"], () => walk([-1, 0])],
  [null, ["s", "S"], () => walk([0, 1])],
  [null, ["d", "D"], () => walk([1, 0])],
];

function listenToKeys() {
  for (const [id, , action] of ACTIONS) if (id) byId(id).onclick = action;
  // Whatever has the focus, these keys mean the same. A menu keeps Up, Down and Enter.
  addEventListener("keydown", (event) => {
    const action = ACTIONS.find(([, keys]) => keys.includes(event.key));
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action[2]();
  });
}

byId("scrub").max = data.moves.length;
byId("scrub").oninput = paused(() => seek(Number(byId("scrub").value)));
byId("break").hidden = data.breaksAt === null;
byId("state").hidden = !data.names.length;
byId("state").append(...data.names.map(([name]) => element("option", name)));
byId("state").onchange = () => pick(data.names[byId("state").selectedIndex - 1]);
byId("walking").hidden = data.scene.walker === null;
for (const each of document.querySelectorAll(".replay")) each.hidden = !data.moves.length;
for (const [count, label] of Object.entries(data.marks)) {
  const onclick = paused(() => seek(Number(count)));
  byId("marks").append(element("button", `${count}: ${label}`, { onclick }));
}
listenToKeys();
listenToPointer();
render(null);
