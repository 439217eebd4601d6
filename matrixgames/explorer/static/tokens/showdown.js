// The secret pick on a finished grid.

import { h } from "../shared/dom.js";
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

export function showdown(position) {
  const [side] = pendingPicks();
  const round = tasks.pick.result;
  const hidden = "column" in study.picks ? "The column is chosen and hidden. " : "";
  const prompt = side
    ? `${hidden}${PLAYERS[Number(side === "row")]}, pick a ${side} in secret.`
    : "Both engines draw from their strategies.";
  return h(
    "div.chooser.showdown",
    h("p.prompt", { role: "status" }, prompt),
    h(
      "div.picks",
      side
        ? position[`${side}s`].map((name, index) =>
            button(name, () => pick({ [side]: index }), { "aria-label": `Pick ${side} ${name}` }),
          )
        : button("Play it out", () => pick()),
    ),
    h("p.outcome", { role: "status" }, round && outcome(position, round)),
    study.rounds.length > 0 && h("p.quiet", tally(position.ending)),
    problem(tasks.pick.problem?.error),
  );
}
