// The rules in words, and what they have just brought about.

import { h } from "../shared/dom.js";
import { guide } from "../shared/widgets.js";
import { PLAYERS } from "./study.js";

const TERMS = {
  "The value":
    "is what player one wins on average if both play best from here. Player two plays for minus.",
  "A strategy":
    "gives the chance with which a player picks each column or row of the finished grid.",
  "A saddle point": "is a square that both can pick openly: neither gains by picking another.",
  "? and ??": "mark a move that gives up value, and one that gives up 1 or more.",
};

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const sentences = (...parts) => parts.filter(Boolean).join(" ");
const tooFew = ({ min_pile: least }) => (least > 1 ? `fewer than ${least} tokens` : "no tokens");

export function rulesCard({ rules }) {
  const { min_pile: least, max_pile: most, preset } = rules;
  const size = most ? (most === least ? most : `${least} to ${most}`) : `${least} or more`;
  const steps = [
    sentences(
      `A move puts ${size} of the mover’s tokens on one empty square.`,
      "B-III:4 is four tokens on row B, column III.",
      least === "0" && "A move of 0 closes its square for good.",
      preset && "Some squares are filled from the start, from nobody’s hand.",
    ),
    sentences(
      `Player ${rules.starts} starts, and turns alternate.`,
      `Once a player has ${tooFew(rules)}, the other makes all the remaining moves.`,
      rules.passing === "yes" &&
        "The mover may pass. Two passes in a row end placing, as does one by a player who is alone.",
    ),
    `Placing ends when both have ${tooFew(rules)} or the grid is full. Tokens still in hand count for nothing.`,
    "In secret, player one picks a column and player two a row. The owner of the tokens where they meet wins their number from the other.",
  ];
  return guide("How to play", steps, TERMS);
}

function ending({ ending: { is_full: isFull }, hands, moves, movers, rules }) {
  const last = movers.at(-1);
  const run = movers.length - 1 - movers.findLastIndex((player) => player !== last);
  const left = hands[0] + hands[1];
  let reason = left ? `both have ${tooFew(rules)}` : "no tokens remain";
  if (moves.at(-1) === "pass")
    reason = moves.at(-2) === "pass" ? "both passed" : "the last player passed";
  return sentences(
    `Placing is over: ${isFull ? "the grid is full" : reason}.`,
    run > 1 &&
      `${PLAYERS[1 - last]} had ${tooFew(rules)} left, so ${PLAYERS[last].toLowerCase()} made the last ${run} moves.`,
    left > 0 && `What is left in hand, ${counted(left, "token")}, counts for nothing.`,
  );
}

function midway({ hands, turn, moves, rules }) {
  const other = PLAYERS[1 - turn];
  if (hands[1 - turn] < Math.max(1, rules.min_pile)) {
    return `${other} has ${tooFew(rules)} left, so ${PLAYERS[turn].toLowerCase()} makes all the remaining moves.`;
  }
  return moves.at(-1) === "pass" ? `${other} passed. Another pass ends placing.` : "";
}

export const story = (position) =>
  h("p.story", { role: "status" }, (position.ending ? ending : midway)(position));
