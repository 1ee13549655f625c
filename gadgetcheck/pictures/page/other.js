// The other side of a comparison, which keeps step with the play. The reader cannot move it.

const otherStart = data.other && Int32Array.from(data.other.start);
const otherView = data.other && new View(byId("other"), data.other.scene, otherStart);

function showOther(milliseconds) {
  if (!data.other) return;
  const { play, remarks, captions } = data.other;
  const state = otherStart.slice();
  for (const { changes } of play.slice(0, Math.max(0, at - 1))) apply(state, changes);
  const last = play[at - 1] ?? { move: "", changes: [] };
  const reach = reachOf(otherView, state, last);
  apply(state, last.changes);
  const changes = Array.from(state, (value, cell) => [cell, value]);
  otherView.show({ changes, slides: reach?.slides }, milliseconds);
  otherView.mark(reach);

  const isOver = at >= data.breaksAt && !ownMoves().length;
  const now = [[played.at(-1)?.move], [last.move, ...trueOf(remarks, state)]];
  document.querySelectorAll("figcaption").forEach((caption, side) => {
    const [name, stuck] = captions[side];
    const text = isOver && stuck ? stuck : now[side].filter(Boolean).join(" · ");
    caption.replaceChildren(element("strong", name), text && `: ${text}`);
    caption.classList.toggle("stuck", Boolean(stuck));
  });
}
