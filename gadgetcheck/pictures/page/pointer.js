// The mouse and the fingers: a click or a drag moves a piece, and anything else moves the view.

// Pixels that a pointer may wander and still click.
const STEADY = 5;

/** On a board a cell is a square, so its corners count as near. */
function gapTo(point, stroke) {
  if (!data.scene.isBoard) return distanceToStroke(point, stroke);
  return Math.max(0, ...[0, 1].flatMap((axis) => {
    const offsets = stroke.map((end) => end[axis] - point[axis]);
    return [Math.min(...offsets), -Math.max(...offsets)];
  }));
}

/** The legal moves of the piece at a point. A stuck piece that is nearer hides its neighbour. */
function gripped(point) {
  const gap = ({ grips }) => Math.min(...(grips ?? []).map((stroke) => gapTo(point, stroke)));
  const near = legal().filter((step) => gap(step) < GRIP);
  if (!near.length) return near;
  const all = [...near, ...[...view.grips.values()].map((stroke) => ({ grips: [stroke] }))];
  const least = all.reduce((best, each) => Math.min(best, gap(each)), Infinity);
  return near.filter((step) => gap(step) < least + 0.01);
}

/** What a click here might mean: to end a move that was begun, to take a piece, or to walk. */
function meant(point) {
  const endsHere = ({ to }) => to && gapTo(point, [to]) < GRIP;
  const isAgents = ({ from }) => view.walkerPoints().some((where) => same(where, from));
  const ways = [
    () => chosen.filter((step) => step.shift && endsHere(step)),
    () => gripped(point),
    () => legal().filter((step) => endsHere(step) && isAgents(step)),
  ];
  return ways.map((way) => way()).find((moves) => moves.length) ?? [];
}

function click(point) {
  pause();
  const moves = meant(point);
  if (moves.length === 1) tryStep(moves[0]);
  else offer(moves);
}

/** Move a held piece as near to the pointer as it can go. `trail` is where it has been held. */
function pull(trail, point) {
  const gap = (held) => apart(held, point);
  // The last move is made afresh, so that a long slide stays one move.
  for (let fresh = true; trail.length > 1; fresh = false) {
    if (!fresh && gap(trail.at(-1)) <= gap(trail.at(-2))) break;
    trail.pop();
    pop();
  }
  for (;;) {
    const after = (step) => plus(trail.at(-1), step.shift);
    const [best] = gripped(trail.at(-1))
      .filter((step) => step.shift && gap(after(step)) < gap(trail.at(-1)))
      .sort((one, other) => gap(after(one)) - gap(after(other)));
    if (!best) break;
    trail.push(after(best));
    push(best);
    undone.length = 0;
  }
  render(null, false);
}

function listenToPointer() {
  const { svg } = view;
  const fingers = new Map();
  const spotOf = (event) => [event.clientX, event.clientY];
  let press = null;

  function pinch(before, after) {
    const middle = ([one, other]) => view.pointAt(plus(one, other).map((length) => length / 2));
    view.pan(minus(middle(before), middle(after)));
    view.zoom(apart(...after) / apart(...before) || 1, middle(after));
  }

  function drag(spot) {
    if (!press.moved && apart(spot, press.spot) > STEADY) {
      press.moved = true;
      if (!timer && gripped(press.held).some(({ shift }) => shift)) press.trail = [press.held];
    }
    if (press.trail) pull(press.trail, view.pointAt(spot));
    else if (press.moved) view.pan(minus(press.held, view.pointAt(spot)));
  }

  svg.onpointerdown = (event) => {
    // On a Mac, Ctrl turns a click into a right click.
    if (event.button !== 0 || event.ctrlKey) return;
    const spot = spotOf(event);
    fingers.set(event.pointerId, spot);
    press = fingers.size === 1 ? { spot, held: view.pointAt(spot) } : null;
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    const before = [...fingers.values()];
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, spotOf(event));
    if (fingers.size === 2) pinch(before, [...fingers.values()]);
    else if (press) drag(spotOf(event));
    else svg.style.cursor = !timer && meant(view.pointAt(spotOf(event))).length ? "pointer" : "";
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    if (press && !press.moved && event.type === "pointerup") click(press.held);
    fingers.delete(event.pointerId);
    press = null;
  };
  svg.addEventListener("wheel", (event) => {
    const spot = spotOf(event);
    const pixels = event.deltaMode ? 30 : 1;
    const [across, down] = [event.deltaX * pixels, event.deltaY * pixels];
    // A pinch on a touchpad arrives as the wheel with Ctrl, in much smaller turns.
    const isSideways = !event.ctrlKey && (event.shiftKey || Math.abs(across) > Math.abs(down));
    const turn = Math.max(-0.3, Math.min(0.3, down / (event.ctrlKey ? 100 : 400)));
    // In a notebook the plain wheel must still scroll.
    if (window !== top && !event.ctrlKey && !isSideways) return;
    event.preventDefault();
    if (!isSideways) view.zoom(Math.exp(-turn), view.pointAt(spot));
    else view.pan(minus(view.pointAt(plus(spot, [across || down, 0])), view.pointAt(spot)));
  }, { passive: false });
}
