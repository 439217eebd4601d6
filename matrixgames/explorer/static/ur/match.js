// The state of a game of Ur: what the address says, what the table says, and what can be done.

import { go, packTable, unpackTable } from "../shared/address.js";
import { revealCurrentMove } from "../shared/history.js";
import { Lines } from "../shared/lines.js";
import { Task } from "../shared/task.js";

const DEFAULTS = { rules: "finkel", first: "human", second: "table", hints: "on" };
const PAUSES = { roll: 350, move: 750, build: 400, offer: 3000 }; // milliseconds

export const PLAYERS = ["Light", "Dark"];
export const SEATS = ["first", "second"];

export const tasks = {
  position: new Task("ur/position"),
  roll: new Task("ur/roll"),
  table: new Task("ur/table"),
};
export const match = { params: DEFAULTS, game: new Lines() };

let timer = null;

const rules = () => ({ rules: match.params.rules, pieces: match.params.pieces });

export const showsHints = () => match.params.hints !== "off";
export const isTable = (player) => match.params[SEATS[player]] === "table";

/** Earlier in a line a person may try moves for either side. */
export function awaitsHuman() {
  const position = tasks.position.current;
  return Boolean(position?.table.ready) && !(match.game.isLive && isTable(position.turn));
}

export function change(changes, { replace = false } = {}) {
  go("ur", { ...match.params, ...changes }, { defaults: DEFAULTS, replace });
}

/** The rolls that wait for a move at the ends of lines. The address names each line by its number. */
function waitingRolls() {
  const { game, params } = match;
  const kept = unpackTable(params.kept ?? "").map(([index, rolled]) => [game.lines[index], rolled]);
  const all = [...kept, [game.atEnd && game.line, params.roll]];
  return new Map(
    all.filter(([line, rolled]) => line && rolled).map(([line, rolled]) => [String(line), rolled]),
  );
}

export function visit(game, options) {
  const rolls = waitingRolls();
  // A move that is taken back leaves its roll.
  const next = game.moves.length + 1 === match.game.moves.length && match.game.moves.at(-1);
  const roll = game.atEnd ? (rolls.get(String(game.line)) ?? (next && next.split(":")[0])) : null;
  const kept = game.lines
    .map((line, index) => [
      String(index),
      !(game.atEnd && line === game.line) && rolls.get(String(line)),
    ])
    .filter(([, rolled]) => rolled);
  change({ ...game.params, roll: roll || null, kept: packTable(kept) || null }, options);
}

export const newGame = (changes) =>
  change({ ...new Lines().params, roll: null, kept: null, ...changes });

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
  const { lines, line, moves } = game;
  const request = { ...rules(), lines, line, played: moves.length, roll: shownRoll() };
  const position = await tasks.position.run(request);
  if (!position) return;
  const respelled = game.respelled(position.lines);
  if (respelled) return change(respelled.params, { replace: true });
  revealCurrentMove();
  if (!position.table.ready) watchTable(position.table);
  else if (position.winner === null && game.isLive) playOn(position);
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

/** The asking goes on until the table is there, since a command may build it too. */
function watchTable({ building }) {
  timer = setTimeout(() => askAboutTable("status"), building ? PAUSES.build : PAUSES.offer);
}

/** `action` is "build", "stop" or "status". */
export async function askAboutTable(action) {
  clearTimeout(timer);
  const status = await tasks.table.run({ ...rules(), action });
  if (status?.ready) change({}, { replace: true });
  else if (status) watchTable(status);
}
