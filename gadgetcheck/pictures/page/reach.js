// Where a move is in the picture, worked out from what it changes and how that is drawn.
// A reach has `grips`, the strokes by which the reader takes hold of the move; `from` and `to`;
// `shift`, how far the piece goes; `slides`, a pair of points for each thing that moves; and
// perhaps `words`, which tell it from another move that goes the same way.

const plus = ([x, y], [dx, dy]) => [x + dx, y + dy];
const minus = ([x, y], [dx, dy]) => [x - dx, y - dy];
const dot = ([x, y], [u, v]) => x * u + y * v;
const apart = (one, other) => Math.hypot(...minus(one, other));

function placed({ at, stride }, value) {
  return stride ? plus(at, stride.map((length) => length * value)) : at;
}

function distanceToStroke(point, stroke) {
  return Math.min(...stroke.map((end, i) => {
    const start = stroke[i - 1] ?? end;
    const way = minus(end, start);
    const share = Math.max(0, Math.min(1, dot(minus(point, start), way) / dot(way, way) || 0));
    return apart(point, plus(start, way.map((length) => length * share)));
  }));
}

function reachOf(view, state, { move, changes }) {
  const route = view.routes.get(move);
  if (route) return routedReach(route, view.grips.get(move));
  const hasPlace = (cell) => view.pieceOf(cell)?.body.length;
  const drawn = changes.filter(([cell, value]) => hasPlace(cell) && value !== state[cell]);
  const [cell, value] = drawn.find(([each]) => view.pieceOf(each).stride) ?? [];
  if (cell !== undefined) return stridingReach(view.pieceOf(cell), state[cell], value);
  const named = (move.match(/[\p{L}\p{N}_.]+/gu) ?? []).map((word) => view.spots.get(word));
  return drawn.length ? cellsReach(view, state, drawn, named.filter(Boolean)) : null;
}

/** The scene says where the move goes. With a `grip`, nothing slides: an edge flips, say. */
function routedReach([from, to], grip) {
  if (grip) return { grips: [grip], from, to, shift: null, slides: [] };
  return { grips: [[from]], from, to, shift: minus(to, from), slides: [[from, to]] };
}

function stridingReach(piece, before, after) {
  const bodyAt = (value) => piece.body.map((point) => plus(point, placed(piece, value)));
  const [back, front] = after > before ? [0, -1] : [-1, 0];
  return {
    grips: [bodyAt(before)],
    from: bodyAt(before).at(back),
    to: bodyAt(after).at(front),
    shift: minus(placed(piece, after), placed(piece, before)),
    slides: [],
  };
}

/**
 * What leaves one cell and appears in another has moved, and the reader holds the agent or else the
 * first such thing. But if the move is named after cells, it goes from the first to the last.
 */
function cellsReach(view, state, changes, named) {
  const thing = (cell, value) => ({ at: view.pieceOf(cell).at, look: view.lookOf(cell, value) });
  const isSeen = ({ look }) => look !== undefined && look !== view.scene.empty;
  const gone = changes.map(([cell]) => thing(cell, state[cell])).filter(isSeen);
  const come = changes.map(([cell, value]) => thing(cell, value)).filter(isSeen);
  gone.sort((one, other) => (other.look === view.scene.walker) - (one.look === view.scene.walker));
  const lost = [];
  const slides = gone.flatMap(({ at, look }) => {
    // On a board a thing may change as it goes, as a block does that begins to slide.
    const isNew = (other) => !same(other.at, at) && gone.every((each) => each.look !== other.look);
    let twin = come.findIndex((other) => other.look === look);
    if (twin < 0 && view.names.size) twin = come.findIndex(isNew);
    if (twin < 0) lost.push(look);
    return twin < 0 ? [] : [[at, come.splice(twin, 1)[0].at, look]];
  });
  const points = changes.map(([cell]) => view.pieceOf(cell).at);
  const from = named[0] ?? slides[0]?.[0] ?? gone[0]?.at ?? points[0];
  const other = points.find((point) => !same(point, from));
  const to = named.at(-1) ?? slides[0]?.[1] ?? other ?? from;
  const body = view.bodies.get(gone.find(({ at }) => same(at, from))?.look) ?? [[0, 0]];
  const grips = body.map((offset) => [plus(from, offset)]);
  const reach = { grips, from, to, shift: same(from, to) ? null : minus(to, from), slides };
  return { ...reach, words: view.names.size ? inWords(view, reach, lost, come) : "" };
}

/** Such as "left, pulling block". `lost` are the looks that vanish, and `made` the new things. */
function inWords({ names, scene }, { from, to, shift, slides }, lost, made) {
  const way = ([x, y]) => [y < 0 && "up", y > 0 && "down", x < 0 && "left", x > 0 && "right"];
  const heading = (vector) => way(vector).filter(Boolean).join(" and ");
  const told = slides.map(([start, end, look], number) => {
    const name = names.get(look);
    if (look === scene.walker) return heading(minus(end, start));
    if (number && shift && same(start, to)) return `pushing ${name}`;
    if (number && shift && same(end, from)) return `pulling ${name}`;
    return `${name} ${heading(minus(end, start))}`;
  });
  told.push(...lost.map((look) => `removing ${names.get(look)}`));
  return [...told, ...made.map(({ look }) => `making ${names.get(look)}`)].join(", ");
}
