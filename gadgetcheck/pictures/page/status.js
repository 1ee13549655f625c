// The words round the picture. Users' text only ever becomes `textContent`.

const MOST_BUTTONS = 40;
const MOST_HINTS = 2000;
const regions = new Map(data.scene.regions.flatMap(
  ([name, gaps]) => runningTotals(gaps).map((cell) => [cell, name]),
));
const namedStates = data.names.map(([, differences]) => game.startWith(differences));
let chosen = [];

function element(tag, textContent, properties) {
  return Object.assign(document.createElement(tag), { textContent }, properties);
}

function moment() {
  const own = ownSteps();
  const picked = own.findLastIndex((step) => step.picked !== undefined);
  if (!played.length || (own.length && picked === own.length - 1)) return "Start";
  const count = own.length ? `Your move ${own.length - picked - 1}` : null;
  return `${count ?? `Move ${at} of ${data.moves.length}`}: ${played.at(-1).move}`;
}

function describe() {
  const own = ownSteps().length;
  const broken = !own && data.breaksAt !== null && at >= data.breaksAt;
  const named = namedStates.findIndex((state) => same(state, game.state));
  const remarks = [
    named >= 0 && `state ${data.names[named][0]}`,
    ...data.remarks.map(([text, condition]) => holds(condition, game.state) && text),
    ...(regions.size ? [...view.walkers].map((cell) => regions.get(cell)) : []),
    holds(data.game.goal, game.state) && "won",
    ...(own ? [] : data.marks[at]?.split("; ") ?? []),
    broken && `the claim breaks ${at === data.breaksAt ? "here" : `at move ${data.breaksAt}`}`,
  ];
  byId("status").textContent = [moment(), ...new Set(remarks)].filter(Boolean).join(" · ");
  document.body.classList.toggle("broken", broken);
  byId("scrub").value = at;
  byId("state").selectedIndex = named + 1;
  byId("return").hidden = !own && !undone.length;
  byId("next").hidden = !data.moves.length && !undone.length;
  byId("atoms").replaceChildren(...data.atoms.map(([text, condition]) => {
    const truth = String(holds(condition, game.state));
    return element("li", `${text} is ${truth}`, { className: truth });
  }));
}

/** List the legal moves or, if the reader has taken a piece that has several, just those. */
function offer(choices) {
  chosen = choices;
  const moves = timer ? [] : choices.length ? choices : legal();
  const buttons = moves.slice(0, MOST_BUTTONS).map(
    (step) => element("button", step.move, { onclick: () => tryStep(step) }),
  );
  const more = moves.length - buttons.length;
  const isWhole = timer || game.knowsAll;
  const remarks = [
    more && `and ${more} more`,
    !isWhole && "some moves from here did not fit on this page",
    isWhole && !timer && !moves.length && "no move is legal",
  ];
  byId("legal").replaceChildren(...buttons, remarks.filter(Boolean).join("; "));
  // Beside a verdict, hints would pass for its marks until the reader has begun to play.
  const isFreePlay = ownSteps().length || (!data.moves.length && !byId("why").children.length);
  const hinted = isFreePlay ? moves.slice(0, MOST_HINTS) : [];
  view.highlight("movable", hinted.flatMap(({ grips }) => grips ?? []), 1.6 * GRIP);
  view.highlight("choices", choices.map(({ to }) => [to]), GRIP);
}
