// The rules in words, and what they have just brought about.

import { h } from "../shared/dom.js";
import { guide } from "../shared/widgets.js";
import { PLAYERS } from "./study.js";

const RULES = [
  "A move puts one or more of the mover’s tokens on one empty square. B-III:4 is four tokens on row B, column III.",
  "Turns alternate. Once a player has no tokens, the other makes all the remaining moves.",
  "Placing ends when no tokens remain or the grid is full. Tokens still in hand count for nothing.",
  "In secret, player one picks a column and player two a row. The owner of the tokens where they meet wins their number from the other.",
];
const TERMS = {
  "The value":
    "is what player one wins on average if both play best from here. Player two plays for minus.",
  "A strategy":
    "gives the chance with which a player picks each column or row of the finished grid.",
  "A saddle point": "is a square that both can pick openly: neither gains by picking another.",
  "? and ??": "mark a move that gives up value, and one that gives up 1 or more.",
};

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const rulesCard = () => guide("How to play", RULES, TERMS);

function ending({ grid, hands, movers }) {
  const last = movers.at(-1);
  const run = movers.length - 1 - movers.findLastIndex((player) => player !== last);
  const left = hands[0] + hands[1];
  return [
    `Placing is over: ${grid.flat().includes(0) ? "no tokens remain" : "the grid is full"}.`,
    run > 1 &&
      `${PLAYERS[1 - last]} had no tokens left, so ${PLAYERS[last].toLowerCase()} made the last ${run} moves.`,
    left > 0 && `What is left in hand, ${counted(left, "token")}, counts for nothing.`,
  ];
}

function alone({ hands, turn }) {
  const rest = `so ${PLAYERS[turn].toLowerCase()} makes all the remaining moves`;
  return [!hands[1 - turn] && `${PLAYERS[1 - turn]} has no tokens left, ${rest}.`];
}

export function story(position) {
  const text = (position.ending ? ending : alone)(position).filter(Boolean).join(" ");
  return h("p.story", { role: "status" }, text);
}
