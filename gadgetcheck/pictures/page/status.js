// The words round the picture. Users' text only ever becomes `textContent`.

const MOST_BUTTONS = 40;
const MOST_HINTS = 2000;
const regions = new Map(data.scene.regions.flatMap(
  ([name, gaps]) => runningTotals(gaps).map((cell) => [cell, name]),
));
const namedStates = data.names.map(([, differences]) => game.startWith(differences));
// The moves among which the reader has still to choose.
let chosen = [];

function element(tag, textContent, properties) {
  return Object.assign(document.createElement(tag), { textContent }, properties);
}

function trueOf(remarks, state) {
  return remarks.filter(([, condition]) => holds(condition, state)).map(([text]) => text);
}

function moment() {
  const own = ownMoves();
  const picked = own.findLastIndex((entry) => entry.picked !== undefined);
  if (!played.length || (own.length && picked === own.length - 1)) return "Start";
  const { move, forced } = played.at(-1);
  const then = forced.length ? `, which forces ${forced.length} step${forced.length > 1 ? "s" : ""}` : "";
  if (own.length) return `Your move ${own.length - picked - 1}: ${move}${then}`;
  return `${data.other ? "Step" : "Move"} ${at} of ${data.moves.length}${move && `: ${move}`}${then}`;
}

function describe() {
  const own = ownMoves().length;
  const broken = !own && data.breaksAt !== null && at >= data.breaksAt;
  // A position may have two names, and then the one that was picked is meant.
  const named = played.at(-1)?.picked ?? namedStates.findIndex((state) => same(state, game.state));
  const remarks = [
    named >= 0 && `state ${data.names[named][0]}`,
    ...trueOf(data.remarks, game.state),
    ...(regions.size ? [...view.walkers].map((cell) => regions.get(cell)) : []),
    holds(data.game.goal, game.state) && "won",
    ...(own ? [] : data.marks[at]?.split("; ") ?? []),
    broken && (at === data.breaksAt ? data.ending : `the claim breaks at move ${data.breaksAt}`),
  ];
  byId("status").textContent = [moment(), ...new Set(remarks)].filter(Boolean).join(" · ");
  document.body.classList.toggle("broken", broken);
  document.body.classList.toggle("away", own > 0);
  byId("scrub").value = at;
  byId("state").selectedIndex = named + 1;
  byId("return").hidden = !own && !undone.length;
  byId("next").hidden = !data.moves.length && !undone.length;
  byId("atoms").replaceChildren(...data.atoms.map(([text, condition]) => {
    const truth = String(holds(condition, game.state));
    return element("li", `${text} is ${truth}`, { className: truth });
  }));
}

function buttonFor(move, key = "") {
  const onclick = (event) => {
    tryMove(move);
    // The button is gone, and the keyboard must not lose its place with it.
    if (!event.detail && !move.barred) byId("legal").querySelector("button")?.focus();
  };
  const button = element("button", key, { onclick, className: move.barred ? "barred" : "" });
  const words = move.barred ? "forbidden" : view.words.get(move.move) ?? move.words;
  button.append(element("code", move.move), words ? ` ${words}` : "");
  button.title = move.barred ?? "";
  return button;
}

/** Words over the picture, on the half of it that the point is not in. */
function say(text, point, buttons = []) {
  byId("ask").replaceChildren(text, ...buttons);
  byId("ask").classList.toggle("high", point?.[1] > view.frame[1] + view.frame[3] / 2);
}

/** Make the move if there is just one. Otherwise the reader chooses: by its end, if that tells. */
function choose(moves, byEnds = false) {
  const legal = moves.filter(({ barred }) => !barred);
  if (legal.length < 2 && moves.length) return tryMove(legal[0] ?? moves[0]);
  offer(legal);
  if (!legal.length || (byEnds && new Set(legal.map(({ to }) => String(to))).size === legal.length)) return;
  const buttons = legal.slice(0, MOST_BUTTONS).map((move, i) => buttonFor(move, i < 9 ? `${i + 1}: ` : ""));
  say("Which move?", legal[0].from, buttons);
  buttons[0].focus({ preventScroll: true });
}

/** List the moves or, if the reader has taken a piece that has several, just those. */
function offer(choices) {
  chosen = choices;
  byId("ask").replaceChildren();
  const moves = timer ? [] : choices.length ? choices : options();
  const legal = moves.filter(({ barred }) => !barred);
  const listed = [...legal, ...moves.filter(({ barred }) => barred)].slice(0, MOST_BUTTONS);
  const more = moves.length - listed.length;
  const remarks = timer ? [] : [
    more && `and ${known.isCut && !choices.length ? "many" : more} more`,
    !known.isWhole && "some moves from here did not fit on this page",
    known.isWhole && !known.isCut && !legal.length && "no move is legal",
  ];
  byId("legal").replaceChildren(...listed.map((move) => buttonFor(move)), remarks.filter(Boolean).join("; "));
  // Beside a verdict, hints would pass for its marks until the reader has begun to play.
  const isFreePlay = ownMoves().length || (!data.moves.length && !byId("why").children.length);
  const hints = (isFreePlay ? legal.slice(0, MOST_HINTS) : []).flatMap(({ grips }) => grips ?? []);
  for (const [point] of hints) view.raise(point);
  view.highlight("movable", hints, 2 * view.grip);
  view.highlight("choices", choices.filter(({ to }) => to).map(({ to }) => [to]), view.grip);
}
