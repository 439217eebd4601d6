// The state of any game: what the address says, what the server says, and what can be done.

import { go } from "../shared/address.js";
import { redraw } from "../shared/dom.js";
import { revealCurrentMove } from "../shared/history.js";
import { Lines } from "../shared/lines.js";
import { shelve, unshelve } from "../shared/shelf.js";
import { Task } from "../shared/task.js";

const DEFAULTS = { you: "first", hints: "on" };
const PAUSE = 450; // milliseconds for which an open position stays before the next move
const GONE = "this tree was too long for the address, and this tab does not have it; open it again";

export const SEATS = ["first", "second"];
export const tasks = {
  position: new Task("game/position"),
  advice: new Task("game/advice"),
  move: new Task("game/play"),
  opening: new Task("game/position"),
};
/** `chosen` has the choices made so far where both choose, by seat. */
export const session = { params: DEFAULTS, game: new Lines(), chosen: {} };

let timer = null;
let shownGame = null;

function source() {
  const { game, file, name, kept } = session.params;
  return unshelve({ game, file, name, kept });
}

const request = () => ({ ...source(), you: session.params.you, moves: session.game.moves });

export const showsHints = () => session.params.hints !== "off";
export const playsBoth = (position) => session.params.you === "both" || !position.has_choices;

export function change(changes, { replace = false } = {}) {
  go("game", { ...session.params, ...changes }, { defaults: DEFAULTS, replace });
}

export const visit = (game, options) => change({ ...game.params, reveal: null }, options);
export const newGame = (changes) => change({ ...new Lines().params, reveal: null, ...changes });
export const choose = (which) => go("game", which);

/** Whose choices the page asks for. Earlier in an open line a person may move for either side. */
export function askedOf(position) {
  const choosers = Object.keys(position.choices).map(Number);
  const own = choosers.filter((player) => SEATS[player] === session.params.you);
  return playsBoth(position) || (!own.length && !session.game.isLive) ? choosers : own;
}

/** The key of each choice: its own digit where all are digits, and otherwise its place. */
export const keysOf = (names) =>
  names.every((name) => /^\d$/.test(name)) ? names : names.slice(0, 9).map((_, n) => String(n + 1));

/** Whether the next move is not the person's, but the solution's or chance's. */
export const isOthersTurn = (position) =>
  !position.payoffs &&
  !playsBoth(position) &&
  !(SEATS.indexOf(session.params.you) in position.choices);

export async function show(params) {
  clearTimeout(timer);
  tasks.move.clear();
  tasks.opening.clear();
  Object.assign(session, {
    params: { ...DEFAULTS, ...params },
    game: Lines.from(params),
    chosen: {},
  });
  // What one game or one seat was shown must not linger for another.
  const whose = JSON.stringify([source(), session.params.you]);
  if (whose !== shownGame) for (const task of Object.values(tasks)) task.clear();
  shownGame = whose;
  if (!source()) return void (tasks.position.problem = { error: GONE });
  if (showsHints()) tasks.advice.need(request());
  else tasks.advice.clear();
  const { lines, isLive } = session.game;
  const position = await tasks.position.run({ ...request(), lines, reveal: "reveal" in params });
  if (!position) return;
  // The address names its game, since the next explorer may open another by default.
  if (position.game && !params.game) return change({ game: position.game }, { replace: true });
  revealCurrentMove();
  if (isLive && isOthersTurn(position))
    timer = setTimeout(() => play({}, { replace: true }), position.sees_all ? PAUSE : 0);
}

export function hide() {
  clearTimeout(timer);
  for (const task of Object.values(tasks)) task.cancel();
}

/** The server draws all that is not `given`: the solution's choices, and chance's outcome. */
export async function play(given, options) {
  if (!tasks.position.fresh || tasks.move.running) return;
  clearTimeout(timer);
  const answer = await tasks.move.run({ ...request(), ...given });
  if (answer) visit(session.game.after(answer.move), options);
}

export function pick(player, index) {
  const position = tasks.position.current;
  if (!position || !askedOf(position).includes(player)) return;
  session.chosen = { ...session.chosen, [SEATS[player]]: index };
  if (askedOf(position).every((each) => SEATS[each] in session.chosen)) play(session.chosen);
  redraw();
}

/** A tree that cannot be read leaves the game that is shown. */
export async function openTree(content) {
  if (await tasks.opening.run({ ...content, you: "both" })) choose(shelve(content));
}
