// The board of Ur, the pieces off it, and the dice.

import { h, range } from "../shared/dom.js";
import { percent } from "../shared/numbers.js";
import { select } from "../shared/widgets.js";
import { PLAYERS, SEATS, change, isTable, play, showsHints } from "./match.js";

const PETAL = "M0,-4C7,-9 5,-16 0,-20C-5,-16 -7,-9 0,-4";
const SEATED = { human: "Human", table: "Perfect play" };

const piece = (player) => h(`span.piece.side-${player}`);

function rosette() {
  const petal = (n) =>
    h(n % 2 ? "path.inner" : "path", { d: PETAL, transform: `rotate(${45 * n})` });
  return h(
    "svg.rosette",
    { viewBox: "-22 -22 44 44", "aria-hidden": true },
    range(8).map(petal),
    h("circle", { r: 2.6 }),
  );
}

export function moveWords({ source, target, captures, again }, { paths }) {
  if (source === null) return ["Pass", "no piece can move"];
  const isOff = target > paths[0].length;
  const name =
    source === 0
      ? `Enter on ${target}`
      : isOff
        ? `Bear off from ${source}`
        : `${source} to ${target}`;
  return [
    name,
    [captures && "captures", again && !isOff && "rolls again"].filter(Boolean).join(", "),
  ];
}

/** A piece can be played by its own square, or by the square on which it lands. */
function square(position, row, column) {
  const { paths, sides, turn, moves = [] } = position;
  const steps = paths.map((path) => 1 + path.findIndex(([r, c]) => r === row && c === column));
  if (!steps.some(Boolean)) return h("span");
  const occupant = steps.findIndex((step, player) => sides[player].steps.includes(step));
  const step = steps[turn] || steps[1 - turn];
  const [leaving, landing] = ["source", "target"].map(
    (end) => steps[turn] > 0 && moves.find((move) => move[end] === step),
  );
  const move = leaving || landing;
  const hasRosette = position.rosettes.includes(step);
  const words = [
    `Step ${step}`,
    hasRosette && "rosette",
    PLAYERS[occupant],
    move && `play ${moveWords(move, position)[0]}`,
  ];
  const isBest = move && showsHints() && moves.length > 1 && move.chance === moves[0].chance;
  const hasChance = showsHints() && (landing || leaving?.target > paths[0].length);
  return h(
    move ? "button.tile" : "div.tile",
    {
      class: { leaving, landing, shared: steps.every(Boolean), flowered: hasRosette },
      onclick: move ? () => play(move) : undefined,
      role: move ? undefined : "img",
      tabindex: move ? -1 : undefined,
      "aria-label": words.filter(Boolean).join(", "),
    },
    hasRosette && rosette(),
    h("span.step", step),
    occupant >= 0 && piece(occupant),
    hasChance &&
      h(
        "span.chance",
        { class: { best: isBest } },
        h("span.fine", percent(move.chance)),
        h("span.rough", percent(move.chance, 0)),
      ),
  );
}

export function board(position) {
  const width = 1 + Math.max(...position.paths[0].map(([, column]) => column));
  return h(
    "div.ur-board",
    { role: "group", "aria-label": "The board", style: { "--columns": width } },
    range(3).map((row) => range(width).map((column) => square(position, row, column))),
  );
}

export function reserve(position, player) {
  const { waiting, off } = position.sides[player];
  const isToMove = position.table.ready && position.winner === null && position.turn === player;
  const pile = (number, name) =>
    h(
      "div.pile",
      h(
        "span.pieces",
        range(number).map(() => piece(player)),
      ),
      h("span", `${number} ${name}`),
    );
  const seat = (who) => change({ [SEATS[player]]: who, paused: null });
  const status =
    position.winner === player
      ? "has won"
      : isToMove && (position.roll === null ? "to roll" : "to move");
  return h(
    "div.reserve",
    { class: { active: isToMove } },
    h("div.seat-name", h("b", PLAYERS[player]), status && h("span.status", status)),
    pile(waiting, "waiting"),
    pile(off, "off"),
    select(
      SEATS[player],
      `${PLAYERS[player]} is`,
      SEATED,
      isTable(player) ? "table" : "human",
      seat,
      { hideLabel: true },
    ),
  );
}

/** Four-sided dice, each with its marked corner up or not. Of three dice, no mark counts as four. */
export function dice({ roll, rolls }) {
  const number = rolls.includes(0) ? 4 : 3;
  const marked = roll % (number + 1);
  const die = (n) =>
    h(
      "svg.die",
      { viewBox: "0 0 40 36", class: { idle: roll === null } },
      h("path", { d: "M20,2L38,33H2Z" }),
      h("path.edges", { d: "M20,2V23L38,33M20,23L2,33" }),
      n < marked && h("circle", { cx: 20, cy: 23, r: 4.5 }),
    );
  return h("div.dice", { "aria-hidden": true }, range(number).map(die));
}
