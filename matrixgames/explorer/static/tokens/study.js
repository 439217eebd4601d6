// The token game's state: what the address says, what the server has found, and what can be done.

import { go } from "../shared/address.js";
import { redraw } from "../shared/dom.js";
import { revealCurrentMove } from "../shared/history.js";
import { Lines } from "../shared/lines.js";
import { Task } from "../shared/task.js";

export const DEFAULTS = {
  rows: "4",
  columns: "4",
  one: "16",
  two: "16",
  min_pile: "1",
  max_pile: "",
  passing: "no",
  starts: "one",
  preset: "",
  first: "human",
  second: "strong",
  hints: "on",
};
const SECONDS = { usual: 10, longer: 60 };
const PAUSE = 350; // milliseconds for which a position stays, at least, before the engine moves

export const PLAYERS = ["Player one", "Player two"];
export const SEATS = ["first", "second"];
export const RULES = Object.keys(DEFAULTS).filter((name) => ![...SEATS, "hints"].includes(name));
export const LEVELS = {
  human: "Human",
  random: "Engine: random",
  greedy: "Engine: greedy",
  quick: "Engine: quick",
  strong: "Engine: strong",
  best: "Engine: best",
};

export const tasks = {
  position: new Task("tokens/position"),
  analysis: new Task("tokens/analyze"),
  review: new Task("tokens/review"),
  engine: new Task("tokens/move"),
  pick: new Task("tokens/pick"),
  typed: new Task("tokens/position"),
  setup: new Task("tokens/position"),
  piles: new Task("tokens/position"),
};

export const study = {
  params: DEFAULTS,
  game: new Lines(),
  /** The half of a move that is chosen so far: { square } or { amount }. */
  choice: {},
  /** The secret picks of this round, and the results of those played. */
  picks: {},
  rounds: [],
  /** Between the picks of two people, until the first has moved the pointer off theirs. */
  handingOver: false,
  typed: "",
  /** The rules as typed, and the piles as clicked. */
  setup: {},
  preset: "",
  seconds: SECONDS.usual,
};

let shownPosition = null;
let visits = 0;

export const rules = () => Object.fromEntries(RULES.map((name) => [name, study.params[name]]));
const request = (moves = study.game.moves) => ({ ...rules(), moves });

export const showsHints = () => study.params.hints !== "off";
export const isSettingPiles = () => study.params.piles === "set";
export const levelOf = (player) => study.params[SEATS[player]];

/** Earlier in a line a person may try moves for either side. */
export function awaitsHuman() {
  const position = tasks.position.current;
  return Boolean(position) && !(study.game.isLive && levelOf(position.turn) !== "human");
}

export function change(changes, { replace = false } = {}) {
  go("tokens", { ...study.params, ...changes }, { defaults: DEFAULTS, replace });
}

export const visit = (game, options) => change({ ...game.params, piles: null }, options);

export async function show(params) {
  const before = rules();
  study.params = { ...DEFAULTS, ...params };
  for (const seat of SEATS)
    if (!Object.hasOwn(LEVELS, study.params[seat])) study.params[seat] = "human";
  study.game = Lines.from(params);
  if (!shownPosition || JSON.stringify(before) !== JSON.stringify(rules())) {
    Object.assign(study, { setup: rules(), preset: rules().preset });
    for (const task of [tasks.setup, tasks.piles, tasks.review]) task.clear();
  }
  const visitNumber = ++visits;
  tasks.engine.clear();
  const position = JSON.stringify(request());
  if (position !== shownPosition) {
    shownPosition = position;
    Object.assign(study, { choice: {}, picks: {}, rounds: [], seconds: SECONDS.usual });
    study.handingOver = false;
    for (const task of [tasks.analysis, tasks.pick, tasks.typed]) task.clear();
    tasks.review.cancel();
  }
  tasks.position.need({ ...request(), lines: study.game.lines });
  seekHints();
  // The first values go before all other searching.
  await Promise.all([tasks.position.heard, tasks.analysis.heard]);
  if (visitNumber === visits && tasks.position.fresh) carryOn(tasks.position.result);
}

function carryOn({ lines, ending, turn }) {
  const respelled = study.game.respelled(lines); // b3:4 becomes B-III:4
  if (respelled) return visit(respelled, { replace: true });
  revealCurrentMove();
  if (showsHints()) tasks.review.need(request(study.game.line));
  if (!ending && study.game.isLive && !isSettingPiles() && levelOf(turn) !== "human")
    engineMoves(levelOf(turn), true);
}

export function hide() {
  visits++;
  for (const task of Object.values(tasks)) task.cancel();
}

async function seekHints() {
  if (!showsHints()) {
    tasks.analysis.clear();
    tasks.review.clear();
    return;
  }
  const analysis = await tasks.analysis.need({ ...request(), seconds: study.seconds });
  if (analysis?.position) tasks.review.run(request(study.game.line)); // takes in its findings
}

export function thinkLonger() {
  study.seconds = SECONDS.longer;
  seekHints();
}

export const canThinkLonger = () => study.seconds < SECONDS.longer;

/** A reply replaces the entry in the browser's history, so that Back undoes both moves. */
export async function engineMoves(level, isReply = false) {
  const visitNumber = visits;
  const pause = new Promise((resolve) => setTimeout(resolve, isReply ? PAUSE : 0));
  const [answer] = await Promise.all([tasks.engine.run({ ...request(), level }), pause]);
  if (answer && visitNumber === visits) visit(study.game.after(answer.move), { replace: isReply });
}

/** Add a square or an amount to the move being made, or take it back. Two halves are played. */
export function choose(half, value) {
  if (!awaitsHuman()) return;
  const choice = { ...study.choice, [half]: study.choice[half] === value ? undefined : value };
  if (choice.square && choice.amount !== undefined)
    return visit(study.game.after(`${choice.square}:${choice.amount}`));
  study.choice = choice;
  redraw();
}

export const pass = () => awaitsHuman() && visit(study.game.after("pass"));

export async function playTyped() {
  const answer = await tasks.typed.run({ ...request(), typed: study.typed });
  if (!answer) return;
  study.typed = "";
  visit(study.game.after(...answer.moves.slice(study.game.moves.length)));
}

/** The sides whose humans have yet to pick: player one's column, then player two's row. */
export const pendingPicks = () =>
  ["column", "row"].filter((side, player) => levelOf(player) === "human" && !(side in study.picks));

export async function pick(picked = {}) {
  study.picks = { ...study.picks, ...picked };
  study.handingOver = pendingPicks().length > 0;
  tasks.pick.clear();
  redraw();
  if (study.handingOver) return;
  const { picks } = study;
  study.picks = {};
  const round = await tasks.pick.run({ ...request(), ...picks });
  if (round) study.rounds.push(round);
  redraw();
}
