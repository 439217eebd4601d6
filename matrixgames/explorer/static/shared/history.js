// The list of moves with its side lines, and the buttons and keys that step through them.

import { h, redraw } from "./dom.js";
import { agreement } from "./lines.js";
import { button, card, problem, unbroken } from "./widgets.js";

const STEPS = [
  { name: "Start", key: "Home", icon: "M6 5v14M18 5l-8 7 8 7", ply: () => 0 },
  { name: "Back", key: "ArrowLeft", icon: "M15 5l-8 7 8 7", ply: (game) => game.moves.length - 1 },
  {
    name: "Forward",
    key: "ArrowRight",
    icon: "M9 5l8 7-8 7",
    ply: (game) => game.moves.length + 1,
  },
  { name: "End", key: "End", icon: "M18 5v14M6 5l8 7-8 7", ply: (game) => game.line.length },
];

export function stepByKey(event, game, visit) {
  const step = STEPS.find(({ key }) => key === event.key);
  if (!step) return;
  event.preventDefault();
  visit(game.atPly(step.ply(game)));
}

/** Belongs above the board, where nothing that changes its height can move the buttons. */
export function stepBar(game, visit) {
  const step = ({ name, icon, ply }, index) =>
    button(
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: icon })),
      () => visit(game.atPly(ply(game))),
      {
        class: { repeats: true },
        "aria-label": name,
        title: name,
        "aria-disabled": index < 2 ? !game.moves.length : game.atEnd,
      },
    );
  const place = game.moves.length ? `Move ${game.moves.length} of ${game.line.length}` : "Start";
  return h(
    "div.step-bar",
    h("span.quiet", place, game.isSideLine && " · side line"),
    h("div.steps", STEPS.map(step)),
  );
}

/** For an engine that has the turn at the end of a line, and holds still. */
export function pausedNote(game, visit, name) {
  return h(
    "p.notice",
    { role: "status" },
    `${name} waits, so that you can take moves back or move for it. `,
    button("Play on", () => visit(game.resumed()), { class: { link: true } }),
  );
}

/** What the server has said of a line's moves. Its `known` lines may be a step behind. */
function described(line, known) {
  const depths = known.map((each) =>
    agreement(
      line,
      each.map(({ move }) => move),
    ),
  );
  const depth = Math.max(...depths);
  return line.map((move, ply) => (ply < depth ? known[depths.indexOf(depth)][ply] : { move }));
}

function spoken({ move, player, label = move }, players) {
  const name = players[player];
  return [
    name && h(`i.mover.side-${player}`, { role: "img", "aria-label": name, title: name }),
    label,
  ];
}

/** `marks[ply]` flags an error in the current line, and `players` are the names of the movers. */
export function moveList(game, visit, { known, players, marks = [] }) {
  const branch = ({ line, from }, index) => {
    const onLine = agreement(line, game.line);
    const move = (entry, ply) => {
      const mark = ply < onLine && marks[ply];
      return button(
        [
          h("span.ply", ply + 1),
          spoken(entry, players),
          mark && h("b.mark", { title: mark.text }, mark.sign),
        ],
        () => visit(game.at(line.slice(0, ply + 1))),
        { class: { move: true }, "aria-current": ply < onLine && ply + 1 === game.moves.length },
      );
    };
    return h(
      index ? "div.line.side" : "div.line",
      { role: "group", "aria-label": index ? `Side line ${index}` : "Main line" },
      described(line, known).map(move).slice(from),
    );
  };
  const edit = (name, changed) => button(name, () => visit(changed()), { class: { link: true } });
  const hasMoves = game.lines.some((line) => line.length);
  return [
    h(
      "div.edits",
      game.moves.length > 0 && edit("Delete from here", () => game.pruned()),
      game.isSideLine && edit("Make this the main line", () => game.promoted()),
    ),
    h("div.moves", hasMoves ? game.branches.map(branch) : h("p.quiet", "No moves yet.")),
  ];
}

/** Scrolls the list of moves, and not the page. */
export function revealCurrentMove() {
  redraw(() => {
    const move = document.querySelector('.move[aria-current="true"]');
    const list = move?.closest(".moves");
    if (list) list.scrollTop = move.offsetTop - list.clientHeight / 2;
  });
}

/** The errors of the current line. Each leads to the position in which it was made. */
export function errorList(game, visit, { known, players, marks }) {
  const item = (entry, ply) =>
    marks[ply] &&
    h(
      "li",
      button([`${ply + 1}. `, spoken(entry, players)], () => visit(game.atPly(ply)), {
        class: { link: true },
      }),
      h("b.mark", marks[ply].sign),
      h("span", unbroken(marks[ply].text)),
    );
  return h("ul.errors", described(game.line, known).map(item));
}

/** For an address that cannot be shown. The ways out keep as much of the game as they can. */
export function deadEnd({ error, legal }, game, visit, view) {
  return h(
    "div.dead-end",
    card(
      "This cannot be shown",
      problem(error),
      h(
        "div.buttons",
        legal === undefined
          ? button("Try again", () => visit(game))
          : button("Drop that move and go on", () => visit(game.atPly(legal + 1).pruned())),
        h("a", { href: `#${view}` }, "Start a new game"),
      ),
    ),
  );
}
