// The view of the Royal Game of Ur.

import { h, range } from "../shared/dom.js";
import { valueGraph } from "../shared/graph.js";
import { deadEnd, errorList, moveList, pausedNote, stepBar, stepByKey } from "../shared/history.js";
import { percent, withSign } from "../shared/numbers.js";
import {
  button,
  card,
  guide,
  intro,
  problem,
  segmented,
  select,
  table,
  toggle,
} from "../shared/widgets.js";
import { board, dice, moveWords, reserve } from "./board.js";
import * as ur from "./match.js";
import { offer, preparing } from "./offer.js";

const { PLAYERS, match, tasks, visit } = ur;

export { hide, show } from "./match.js";
export const title = "Royal Game of Ur";
export const python = () => tasks.position.current?.python;

const RULES =
  "Race every piece along the numbered path and off with an exact roll. Landing on an opponent " +
  "sends it back, and a rosette rolls again.";
const RULE_SETS = { finkel: "Finkel", blitz: "Blitz", masters: "Masters", aseb: "Aseb" };
const RULE_NOTES = {
  finkel: "Seven pieces in the full game. A piece on a rosette is safe.",
  blitz: "Five pieces in the full game. No square is safe, and a capture rolls again.",
  masters: "Seven pieces in the full game. No square is safe, and three dice roll 1 to 4.",
  aseb: "Five pieces in the full game, on one long lane. A piece on a rosette is safe.",
};
const TURN = [
  "The dice say how far one piece moves: onto the board, along the numbered path, or off its end with the exact roll.",
  "A piece cannot land on its own colour. Landing on an opponent sends that piece back to wait.",
  "A piece that lands on a rosette gives another roll. A possible move must be made; without one, the turn passes.",
  "The first to bear off every piece wins.",
];
const TERMS = {
  "Chance of winning":
    "is what a player has if both play perfectly from here. A move shows the mover’s.",
  Points:
    "are percentage points of that chance. ? marks a move that loses half a point, and ?? one that loses three.",
};
const PIECES = Object.fromEntries(range(7, 1).map((number) => [number, number]));
const ERROR = 0.005; // the least loss of chance that is marked
const BLUNDER = 0.03;
const SHORTEST_GRAPH = 20; // turns

/** Best first with hints, and otherwise in an order that gives nothing away. */
function listedMoves({ moves = [] }) {
  return ur.showsHints() ? moves : moves.toSorted((one, other) => one.source - other.source);
}

export function key(event) {
  const position = tasks.position.current;
  const move = position && listedMoves(position)[Number(event.key) - 1];
  if (move) ur.play(move);
  else if (event.key.toLowerCase() === "r") ur.rollByHand();
  else if (event.key.toLowerCase() === "h") ur.change({ hints: ur.showsHints() ? "off" : "on" });
  else stepByKey(event, match.game, visit);
}

function errorMarks({ review }) {
  if (!review || !ur.showsHints()) return [];
  return review.moves.map(({ move, loss, better }, ply) => {
    if (loss < ERROR || move !== match.game.line[ply]) return null;
    const text = `loses ${(100 * loss).toFixed(1)} points; better is ${better}`;
    return { sign: loss >= BLUNDER ? "??" : "?", text, proven: true };
  });
}

const listing = (position) => ({
  known: position.lines,
  players: PLAYERS,
  marks: errorMarks(position),
});

function option(position, move, index) {
  const [name, effects] = moveWords(move, position);
  const isBest = position.moves.length > 1 && move.chance === position.moves[0].chance;
  return h(
    "button.option",
    {
      type: "button",
      onclick: () => ur.play(move),
      style: { "--share": ur.showsHints() ? move.chance : 0 },
    },
    h("kbd", index + 1),
    h("b", name),
    h("span.quiet", effects),
    ur.showsHints() && h("span.chance", { class: { best: isBest } }, percent(move.chance, 2)),
  );
}

function turnCard(position) {
  const { roll, rolls, turn, winner } = position;
  if (winner !== null)
    return h("section.card.turn", h("p.rolled", { role: "status" }, `${PLAYERS[winner]} wins.`));
  const choices = Object.fromEntries(rolls.map((number) => [number, number]));
  // The button that rolls becomes the first move and back, so Enter alone can play a game.
  const options =
    roll === null
      ? h(
          "button.option.primary",
          { type: "button", onclick: ur.rollByHand },
          h("kbd", "R"),
          h("b", "Roll the dice"),
        )
      : listedMoves(position).map((move, index) => option(position, move, index));
  return h(
    "section.card.turn",
    h(
      "div.throw",
      dice(position),
      h(
        "p.rolled",
        { role: "status" },
        `${PLAYERS[turn]} ${roll === null ? "to roll" : `rolled ${roll}`}`,
      ),
      h(
        "div.set-roll",
        h("span.quiet", "Set the roll"),
        segmented("Set the roll", choices, String(roll), ur.setRoll),
      ),
    ),
    h("div.turn-options", { "aria-busy": !ur.awaitsHuman() }, options),
    problem(tasks.roll.problem?.error),
  );
}

function reviewTable({ luck, loss }) {
  const points = (change) =>
    withSign((100 * change).toFixed(1).replace("-0.0", "0.0"), change >= 0.0005);
  return table([
    ["Points of chance", ...PLAYERS],
    ["From own rolls", ...luck.map(points)],
    ["From own errors", ...loss.map((lost) => points(-lost))],
  ]);
}

function chanceCard(position) {
  const { value, review } = position;
  const marks = errorMarks(position);
  const hints = toggle("hints", "Hints", ur.showsHints(), (on) =>
    ur.change({ hints: on ? "on" : "off" }),
  );
  if (!ur.showsHints())
    return card(["Chance of winning", hints], h("p.quiet", "Hints are hidden."));
  const chance = (player) =>
    h(
      "div",
      h("span.score.proven", percent(player ? 1 - value : value)),
      h("span.quiet", PLAYERS[player]),
    );
  return card(
    ["Chance of winning", hints],
    h("div.headline.duel", { id: "value" }, chance(0), chance(1)),
    h("div.tug", { style: { "--share": value } }),
    valueGraph({
      points: review.values.map((each) => ({ value: each, proven: true, text: percent(each) })),
      marks,
      current: match.game.moves.length,
      length: SHORTEST_GRAPH,
      axis: { middle: 0.5, reach: 0.5, labels: [PLAYERS[0], "even", PLAYERS[1]] },
      onPick: (ply) => visit(match.game.atPly(ply)),
    }),
    review.moves.length > 0 && reviewTable(review),
    errorList(match.game, visit, listing(position)),
  );
}

function setupCard({ pieces }) {
  const otherRules = (rules) => ur.newGame({ rules });
  return card(
    "Rules and pieces",
    h(
      "div.inline",
      select("rules", "Rules", RULE_SETS, match.params.rules, otherRules),
      select("pieces", "Pieces", PIECES, String(pieces), (number) =>
        ur.newGame({ pieces: number }),
      ),
      button("New game", () => ur.newGame()),
    ),
    h("p.quiet", RULE_NOTES[match.params.rules]),
  );
}

export function render() {
  const { result: position, problem: failure } = tasks.position;
  if (failure) return deadEnd(failure, match.game, visit, "ur");
  if (!position) return preparing();
  const { ready } = position.table;
  const { game } = match;
  const isHeld = game.atEnd && game.paused && position.winner === null && ur.isTable(position.turn);
  return h(
    "div.view",
    { id: "ur", class: { stale: !tasks.position.fresh } },
    intro(title, RULES),
    h(
      "div.column",
      ready && stepBar(game, visit),
      h("div.table-top.answers", reserve(position, 0), board(position), reserve(position, 1)),
      ready && turnCard(position),
      ready && isHeld && pausedNote(game, visit, PLAYERS[position.turn]),
    ),
    h(
      "div.column",
      ready ? chanceCard(position) : offer(position),
      ready && card("Turns", moveList(game, visit, listing(position))),
      setupCard(position),
    ),
    h("div.full-width", guide("How to play", TURN, TERMS)),
  );
}
