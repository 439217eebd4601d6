// The list of moves with its side lines, and the buttons and keys that step through them.

import { h, redraw } from "./dom.js";
import { button } from "./widgets.js";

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

export function stepButtons(game, visit) {
  return h(
    "div.steps",
    STEPS.map(({ name, icon, ply }, index) =>
      button(
        h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: icon })),
        () => visit(game.atPly(ply(game))),
        {
          "aria-label": name,
          title: name,
          "aria-disabled": index < 2 ? !game.moves.length : game.atEnd,
        },
      ),
    ),
  );
}

/** `marks[ply]` flags an error in the current line, and `spell` writes a move for people. */
export function moveList(game, visit, marks, spell = String) {
  const move = (line, ply) => {
    const moves = line.slice(0, ply + 1);
    const isOnLine = game.follows(moves);
    const mark = isOnLine && marks[ply];
    return button(
      [
        h("span.ply", ply + 1),
        spell(line[ply]),
        mark && h("b.mark", { title: mark.text }, mark.sign),
      ],
      () => visit(game.at(moves)),
      { class: { move: true }, "aria-current": isOnLine && moves.length === game.moves.length },
    );
  };
  const branch = ({ line, from }, index) =>
    h(
      index ? "div.line.side" : "div.line",
      { role: "group", "aria-label": index ? `Side line ${index}` : "Main line" },
      line.slice(from).map((_, offset) => move(line, from + offset)),
    );
  const edit = (name, changed) => button(name, () => visit(changed()), { class: { link: true } });
  return [
    h("div.moves", game.lines.length ? game.branches.map(branch) : h("p.quiet", "No moves yet.")),
    h(
      "div.edits",
      game.moves.length > 0 && edit("Delete from here", () => game.pruned()),
      game.isSideLine && edit("Make this the main line", () => game.promoted()),
    ),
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
export function errorList(game, visit, marks, spell = String) {
  const entry = (mark, ply) =>
    h(
      "li",
      button(`${ply + 1}. ${spell(game.line[ply])}`, () => visit(game.atPly(ply)), {
        class: { link: true },
      }),
      h("b.mark", mark.sign),
      h("span", mark.text),
    );
  return h(
    "ul.errors",
    game.line.map((_, ply) => marks[ply] && entry(marks[ply], ply)),
  );
}
