// The mouse and the fingers: a click or a drag moves a piece, and anything else moves the view.

// Pixels that a pointer may wander and still click, and the least that a piece needs to be held.
const [STEADY, SMALLEST] = [5, 12];
// The pointer that is down. Once it drags a piece, its `trail` is where that has been held.
let press = null;

/** On a board a cell is a square, so its corners count as near. */
function gapTo(point, stroke) {
  if (!data.scene.isBoard) return distanceToStroke(point, stroke);
  return Math.max(0, ...[0, 1].flatMap((axis) => {
    const offsets = stroke.map((end) => end[axis] - point[axis]);
    return [Math.min(...offsets), -Math.max(...offsets)];
  }));
}

/** The moves of the piece at a point. A stuck piece that is nearer hides its neighbour. */
function gripped(point) {
  const gap = ({ grips }) => Math.min(...(grips ?? []).map((stroke) => gapTo(point, stroke)));
  const near = options(point).filter((move) => gap(move) < view.grip);
  if (!near.length) return near;
  const all = [...near, ...[...view.grips.values()].map((stroke) => ({ grips: [stroke] }))];
  const least = all.reduce((best, each) => Math.min(best, gap(each)), Infinity);
  return near.filter((move) => gap(move) < least + 0.01);
}

/** What a click might mean: to end a move that was begun, take a piece, walk, or use a port. */
function meant(point) {
  const endsHere = ({ to }) => to && gapTo(point, [to]) < view.grip;
  const isAgents = ({ from }) => view.walkerPoints().some((where) => same(where, from));
  const ports = data.ports.filter(([stroke]) => gapTo(point, stroke) < view.grip);
  const ways = [
    () => chosen.filter((move) => move.shift && endsHere(move)),
    () => gripped(point),
    () => options().filter((move) => endsHere(move) && isAgents(move)),
    () => options().filter(({ move }) => ports.some(([, moves]) => moves.includes(move))),
  ];
  return ways.map((way) => way()).find((moves) => moves.length) ?? [];
}

/** Move the held piece as near to the pointer as it can go. */
function pull(point) {
  const { trail } = press;
  const gap = (held) => apart(held, point);
  // The last move is made afresh, so that a long slide stays one move.
  for (let fresh = true; trail.length > 1; fresh = false) {
    if (!fresh && gap(trail.at(-1)) <= gap(trail.at(-2))) break;
    trail.pop();
    pop();
  }
  for (;;) {
    const after = (move) => plus(trail.at(-1), move.shift);
    const nearer = gripped(trail.at(-1))
      .filter((move) => move.shift && gap(after(move)) < gap(trail.at(-1)))
      .sort((one, other) => gap(after(one)) - gap(after(other)));
    const best = nearer.find(({ barred }) => !barred);
    if (!best) {
      render(null, false);
      return nearer.length && tryMove(nearer[0]);
    }
    const alike = nearer.filter(({ shift, barred }) => !barred && same(shift, best.shift));
    // The hand lets go where the reader has a choice, or the rules take over.
    if (alike.length > 1 || best.forced.length) {
      press = null;
      render(null, false);
      return choose(alike);
    }
    trail.push(after(best));
    push(best);
    undone.length = 0;
  }
}

/** Put back what is being dragged. */
function abandonDrag() {
  press?.trail?.slice(1).forEach(() => pop());
  press = null;
  render(null, false);
}

function listenToPointer() {
  const { svg } = view;
  const fingers = new Map();
  const spotOf = (event) => [event.clientX, event.clientY];

  function pinch(before, after) {
    const middle = ([one, other]) => view.pointAt(plus(one, other).map((length) => length / 2));
    view.pan(minus(middle(before), middle(after)));
    view.zoom(apart(...after) / apart(...before) || 1, middle(after));
  }

  function isOnPiece(event, point) {
    const isLarge = svg.getScreenCTM().a * data.scene.unit >= SMALLEST;
    return isLarge && (view.occupied(point) !== null || event.target.closest(".pieces") !== null);
  }

  function drag(spot, pans) {
    if (!press.moved && apart(spot, press.spot) > STEADY) {
      press.moved = true;
      if (!timer && !pans && gripped(press.held).some(({ shift }) => shift)) press.trail = [press.held];
    }
    if (press.trail) pull(view.pointAt(spot));
    else if (press.moved && (pans || !press.onPiece)) view.pan(minus(press.held, view.pointAt(spot)));
  }

  svg.onpointerdown = (event) => {
    // On a Mac, Ctrl turns a click into a right click.
    if (event.button !== 0 || event.ctrlKey) return;
    catchUp();
    const spot = spotOf(event);
    const held = view.pointAt(spot);
    fingers.set(event.pointerId, spot);
    press = fingers.size === 1 ? { spot, held, onPiece: isOnPiece(event, held) } : null;
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    const before = [...fingers.values()];
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, spotOf(event));
    if (fingers.size === 2) pinch(before, [...fingers.values()]);
    else if (press) drag(spotOf(event), event.shiftKey);
    else svg.style.cursor = !timer && meant(view.pointAt(spotOf(event))).length ? "pointer" : "";
  };
  svg.onpointerup = svg.onpointercancel = (event) => {
    if (event.type === "pointercancel") abandonDrag();
    else if (press && !press.moved) {
      pause();
      choose(meant(press.held), true);
    }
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
