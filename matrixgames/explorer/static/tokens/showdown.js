// The secret pick on a finished grid.

import { focusOn, h } from "../shared/dom.js";
import { fraction, withSign } from "../shared/numbers.js";
import { button, problem } from "../shared/widgets.js";
import { PLAYERS, pendingPicks, pick, study, tasks } from "./study.js";

function outcome(position, { row, column, payoff }) {
  const result = payoff
    ? `${PLAYERS[Number(payoff < 0)]} wins ${Math.abs(payoff)}.`
    : "Nobody wins anything.";
  return [`Column ${position.columns[column]} meets row ${position.rows[row]}. `, h("b", result)];
}

function tally({ value }) {
  const { length } = study.rounds;
  const mean = study.rounds.reduce((sum, { payoff }) => sum + payoff, 0) / length;
  return (
    `${length} ${length === 1 ? "round" : "rounds"}, with a mean of ${withSign(mean.toFixed(2), mean)} ` +
    `for player one. Best play averages ${fraction(value)}.`
  );
}

/** A digit picks without a trace on the screen. Says whether the key was one. */
export function pickByKey(position, key) {
  const [side] = pendingPicks();
  const index = Number(key) - 1;
  if (!side || !position[`${side}s`][index]) return false;
  pick({ [side]: index });
  study.handingOver = false;
  return true;
}

/** Takes the place of the picks, so that neither the pointer nor the focus stays on one. */
function handOver() {
  const onclick = () => {
    study.handingOver = false;
    focusOn(".showdown .prompt");
  };
  return button("Hand over", onclick, { id: "hand-over" });
}

function choices(position, side) {
  const choice = (name, index) => {
    const onclick = () => {
      pick({ [side]: index });
      if (study.handingOver) focusOn("#hand-over");
    };
    return button(name, onclick, {
      id: `pick-${side}-${index}`,
      "aria-label": `Pick ${side} ${name}`,
    });
  };
  return side ? position[`${side}s`].map(choice) : button("Play it out", () => pick());
}

function prompt(position, side) {
  if (!side) return "Both engines draw from their strategies.";
  const hidden = "column" in study.picks ? "The column is chosen and hidden. " : "";
  if (study.handingOver) return `${hidden}Player one, hand over.`;
  const keys = `keys 1 to ${position[`${side}s`].length}`;
  return `${hidden}${PLAYERS[Number(side === "row")]}, pick a ${side} in secret (${keys}).`;
}

export function showdown(position) {
  const [side] = pendingPicks();
  const round = tasks.pick.result;
  return h(
    "div.chooser.showdown",
    h("p.prompt", { role: "status", tabindex: -1 }, prompt(position, side)),
    h("div.picks", study.handingOver ? handOver() : choices(position, side)),
    h("p.outcome", { role: "status" }, round && outcome(position, round)),
    study.rounds.length > 0 && h("p.quiet", tally(position.ending)),
    problem(tasks.pick.problem?.error),
  );
}
