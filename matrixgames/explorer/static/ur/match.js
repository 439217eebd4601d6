// The state of a game of Ur: what the address says, what the table says, and what can be done.

import { go } from "../shared/address.js";
import { revealCurrentMove } from "../shared/history.js";
import { Lines } from "../shared/lines.js";
import { Task } from "../shared/task.js";

const DEFAULTS = { rules: "finkel", first: "human", second: "table", hints: "on" };
const PAUSES = { roll: 350, move: 750, poll: 400 }; // milliseconds

export const PLAYERS = ["Light", "Dark"];
export const SEATS = ["first", "second"];

export const tasks = {
  position: new Task("ur/position"),
  roll: new Task("ur/roll"),
  table: new Task("ur/table"),
};
export const match = { params: DEFAULTS, game: new Lines([], []) };

let timer = null;

const rules = () => ({ rules: match.params.rules, pieces: match.params.pieces });

export const showsHints = () => match.params.hints !== "off";
export const isTable = (player) => match.params[SEATS[player]] === "table";

/** "3:4-7" as 4→7, from which the roll follows, and "2:pass" as pass (2). */
export function spell(turn) {
  const [rolled, move = ""] = turn.split(":");
  return move.includes("-") ? move.replace(/^0-/, "in-").replace("-", "→") : `${move} (${rolled})`;
}

/** Earlier in a line a person may try moves for either side. */
export function awaitsHuman() {
  const position = tasks.position.current;
  return Boolean(position?.table.ready) && !(match.game.atEnd && isTable(position.turn));
}

export function change(changes, { replace = false } = {}) {
  go("ur", { ...match.params, ...changes }, { defaults: DEFAULTS, replace });
}

export const visit = (game, options) => change({ ...game.params, roll: null }, options);
export const newGame = (changes) => change({ moves: null, lines: null, roll: null, ...changes });

/** A step back shows the roll that was made there, so that other moves can be tried with it. */
function shownRoll() {
  const { game, params } = match;
  return params.roll ?? game.line[game.moves.length]?.split(":")[0];
}

export async function show(params) {
  hide();
  tasks.table.clear();
  match.params = { ...DEFAULTS, ...params };
  const game = (match.game = Lines.from(params));
  revealCurrentMove();
  const request = { ...rules(), line: game.line, played: game.moves.length, roll: shownRoll() };
  const position = await tasks.position.run(request);
  if (!position) return;
  if (position.table.building) askAboutTable("status");
  if (position.table.ready && position.winner === null && game.atEnd) playOn(position);
}

export function hide() {
  clearTimeout(timer);
  for (const task of Object.values(tasks)) task.cancel();
}

/** Makes the table's rolls and moves, and anyone's pass. They add no step to the browser's history. */
function playOn({ turn, roll: rolled, moves }) {
  if (rolled === null) {
    if (isTable(turn)) timer = setTimeout(roll, PAUSES.roll);
  } else if (isTable(turn) || moves[0].source === null) {
    timer = setTimeout(
      () => visit(match.game.after(moves[0].move), { replace: true }),
      PAUSES.move,
    );
  }
}

export function rollByHand() {
  const position = tasks.position.current;
  if (awaitsHuman() && position.winner === null && position.roll === null) roll();
}

async function roll() {
  const answer = await tasks.roll.run(rules());
  if (answer) setRoll(answer.roll);
}

export const setRoll = (number) => change({ roll: String(number) }, { replace: true });

export function play({ move }) {
  if (awaitsHuman()) visit(match.game.after(move));
}

/** `action` is "build", "stop" or "status". The asking goes on while a build does. */
export async function askAboutTable(action) {
  clearTimeout(timer);
  const status = await tasks.table.run({ ...rules(), action });
  if (status?.building) timer = setTimeout(() => askAboutTable("status"), PAUSES.poll);
  if (status?.ready) change({}, { replace: true });
}
