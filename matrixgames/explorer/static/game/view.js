// The view of any game.

import { h, redraw } from "../shared/dom.js";
import { deadEnd, moveList, pausedNote, stepBar, stepByKey } from "../shared/history.js";
import { decimal, fraction, withMinus } from "../shared/numbers.js";
import { fileDrop, fileInput, readFile } from "../shared/files.js";
import {
  button,
  card,
  guide,
  intro,
  problem,
  segmented,
  sentence,
  toggle,
} from "../shared/widgets.js";
import { matrixCard, score, turnCard, valueText } from "./choices.js";
import { drawing } from "./drawing.js";
import * as game from "./session.js";

const { SEATS, session, tasks, visit } = game;

export { hide, show } from "./session.js";
export const title = "Any game";
export const python = () => tasks.position.current?.python;

const ABOUT = "Play against the solution, or study both sides.";
const INVITATION = " Open a game of your own with matrixgames explore game.py.";
const YOU = { first: "First", second: "Second", both: "Both" };
const TERMS = {
  "The value":
    "is what the first player gets on average from here on, if both play best. The second plays for less.",
  "The solution":
    "may mix its choices at random, so that an opponent who knew its strategy would gain nothing by that.",
};

export function key(event) {
  const position = tasks.position.current;
  if (event.key.toLowerCase() === "h") game.change({ hints: game.showsHints() ? "off" : "on" });
  else if (!position || !/^\d$/.test(event.key)) stepByKey(event, session.game, visit);
  else if (position.forced && event.key === "1") game.play({});
  else {
    const player = game.askedOf(position).find((each) => !(SEATS[each] in session.chosen));
    const index = game.keysOf(position.choices[player] ?? []).indexOf(event.key);
    if (index >= 0) game.pick(player, index);
  }
}

function open(file) {
  const refuse = (error) => {
    tasks.opening.problem = { error };
    redraw();
  };
  readFile(file, "explore", game.openTree, refuse);
}

function gameList({ games, game: current }) {
  return [
    h(
      "div.classics",
      { role: "group", "aria-label": "Games" },
      Object.entries(games).map(([id, name]) =>
        button(name, () => id === current || game.choose({ game: id }), {
          "aria-pressed": id === current,
        }),
      ),
      fileInput("Open an .efg file…", open),
    ),
    problem(tasks.opening.problem?.error),
  ];
}

/** Several lines are a picture, and one line breaks after a semicolon if it must. */
function stateText(text) {
  if (text.includes("\n")) return h("pre.state.lined", text);
  return h(
    "p.state",
    text.split(/(?<=; )/).map((part) => h("span.unbroken", part)),
  );
}

function tableTop({ view, sees_all: seesAll, hides, payoffs, gained }) {
  const caption = seesAll
    ? hides && "All is shown, also what the players cannot see"
    : "What you know";
  const text = view?.text ?? (payoffs ? "The game is over." : "…");
  const shown = view?.drawing ? drawing(view.drawing, text) : stateText(text);
  return h(
    "div.table-top",
    h("p.caption", view && caption),
    shown,
    gained && h("p.caption", `The first player’s gain so far: ${valueText(gained)}`),
  );
}

function endCard({ payoffs, players, sees_all: seesAll }) {
  const share = (payoff, player) =>
    h(
      "p.payoff",
      players[player] ?? `Player ${player + 1}`,
      SEATS[player] === session.params.you && " (you)",
      ": ",
      h("b", valueText(payoff)),
    );
  return card(
    "The end",
    h("div", { role: "status" }, payoffs.map(share)),
    h(
      "div.buttons",
      button("Play again", () => game.newGame(), { class: { primary: true } }),
      !seesAll &&
        button("Show what was hidden", () => game.change({ reveal: "1" }, { replace: true })),
    ),
  );
}

/** Bounds are rounded outwards, to about the digit in which they differ. */
function boundsText({ bounds: [lower, upper], value }) {
  if (!lower || !upper) return "No bounds are proven.";
  if (lower.value === upper.value)
    return (!value.exact || value.exact.includes("/")) && decimal(value);
  const digits = Math.min(9, Math.max(2, 1 - Math.floor(Math.log10(upper.value - lower.value))));
  const outwards = (end, round) =>
    end.exact?.length < 12
      ? fraction(end)
      : withMinus((round(end.value * 10 ** digits) / 10 ** digits).toFixed(digits));
  return `The value is proven to lie between ${outwards(lower, Math.floor)} and ${outwards(upper, Math.ceil)}.`;
}

function headline({ verdict, notes }, { hides }) {
  return [
    h(
      "div.headline",
      { id: "value" },
      score(verdict),
      h(
        verdict.proven ? "span.badge.proven" : "span.badge",
        verdict.proven ? "proven" : "estimate",
      ),
      h("p.quiet", boundsText(verdict)),
    ),
    hides &&
      h(
        "p.quiet",
        "This is the value of the whole game. A choice’s value is an estimate from what its player knows.",
      ),
    notes.map((note) => h("p.notice", sentence(note))),
  ];
}

function solvingText(step) {
  return !step || step === "solving" ? "Solving the game…" : `Solving the game: ${step}…`;
}

function valueCard(position, advice) {
  const hints = toggle("hints", "Hints", game.showsHints(), (on) =>
    game.change({ hints: on ? "on" : "off" }),
  );
  const { compiling, problem: failure } = tasks.advice;
  let content = h(
    "div.headline",
    h("span.score", "…"),
    h("p.quiet.late", compiling ? solvingText(compiling.message) : "Searching…"),
  );
  if (!game.showsHints()) content = h("p.quiet", "Hints are hidden.");
  else if (failure) content = problem(failure.error);
  else if (position.payoffs && !position.hides) content = h("p.quiet", "The game is over.");
  else if (advice) content = headline(advice, position);
  return card(["Value for the first player", hints], content);
}

function seatBar(position) {
  // A change of seat in mid-game would show one player's secrets to the other.
  const sit = (you) =>
    (position.hides && you !== "both" ? game.newGame : game.change)({ you, paused: null });
  return h(
    "div.buttons",
    position.has_choices && [
      h("span.quiet", "You play"),
      segmented("You play", YOU, session.params.you, sit),
    ],
    button("New game", () => game.newGame()),
  );
}

export function render() {
  const { result: position, problem: failure } = tasks.position;
  if (failure) return deadEnd(failure, session.game, visit, "game");
  if (!position) return h("p.notice.late", "Opening the game…");
  const advice = tasks.position.fresh ? tasks.advice.current : null;
  const { atEnd, paused } = session.game;
  const rules = position.description.split(/\n\s*\n/).filter(Boolean);
  return h(
    "div.view",
    { id: "game", ...fileDrop(open) },
    intro(
      position.games[position.game] ?? position.title,
      "own" in position.games ? ABOUT : ABOUT + INVITATION,
    ),
    h(
      "div.column",
      gameList(position),
      seatBar(position),
      stepBar(session.game, visit),
      tableTop(position),
      position.payoffs ? endCard(position) : turnCard(position, advice),
      atEnd && paused && game.isOthersTurn(position) && pausedNote(session.game, visit, "The game"),
    ),
    h(
      "div.column",
      valueCard(position, advice),
      advice?.matrix && matrixCard(position, advice),
      card(
        "Moves",
        moveList(session.game, visit, { known: position.lines, players: position.players }),
      ),
    ),
    h("div.full-width", guide(rules.length ? "How to play" : "The terms", rules, TERMS)),
  );
}
