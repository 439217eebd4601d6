// The choices with their values, chance's outcomes, and the matrix where both choose.

import { packList, packTable } from "../shared/address.js";
import { h } from "../shared/dom.js";
import { fraction, percent, withSign } from "../shared/numbers.js";
import { button, card, problem } from "../shared/widgets.js";
import { SEATS, askedOf, isOthersTurn, keysOf, pick, play, session, tasks } from "./session.js";

const LONGEST_FRACTION = 11;
const NOISE = 1e-12; // what rounding leaves of a zero

/** A fraction if a short one is known, and otherwise rounded to four digits. */
export function valueText({ value, exact }) {
  if (exact?.length <= LONGEST_FRACTION) return withSign(exact, value);
  const rounded = Number(Math.abs(value) < 1e4 ? value.toPrecision(4) : value.toFixed(0));
  return Math.abs(rounded) < NOISE ? "0" : withSign(String(rounded), rounded);
}

export const score = ({ value, proven }) =>
  h("span.score", { class: { proven } }, !proven && "≈", valueText(value));

const chanceText = (chance) =>
  chance.exact?.length <= 7 ? fraction(chance) : percent(chance.value);

function option(name, onclick, { key, chance, found, ...props }) {
  return h(
    "button.option",
    { type: "button", onclick, style: { "--share": chance?.value ?? 0 }, ...props },
    key && h("kbd", key),
    h("b", name),
    h("span.quiet", chance?.value > 0 && chance.value < 1 && chanceText(chance)),
    found && score(found),
  );
}

function choiceList(position, advice, player) {
  const asked = askedOf(position);
  const [next] = asked.filter((each) => !(SEATS[each] in session.chosen));
  const keys = keysOf(position.choices[player]);
  const choice = (name, index) => {
    const found = advice?.options[player]?.[index];
    return option(name, () => pick(player, index), {
      key: player === next && keys[index] !== name && keys[index],
      chance: found?.probability,
      found,
      class: { played: found?.probability.value > 0 },
      "aria-disabled": !asked.includes(player),
      "aria-pressed": session.chosen[SEATS[player]] === index,
    });
  };
  const name = position.players[player];
  return h(
    `div.choices.side-${player}`,
    { role: "group", "aria-label": name },
    h("h3", name, SEATS[player] === session.params.you && " (you)"),
    position.knows[player] && h("p.quiet", `Knows: ${position.knows[player]}`),
    h("div.turn-options", position.choices[player].map(choice)),
  );
}

function outcomeList({ forced: { move, outcomes } }, advice) {
  const outcome = ([name, chance], index) =>
    option(name, () => play({ outcome: index }), { chance, found: advice?.outcomes[index] });
  return h(
    "div.turn-options",
    option(move, () => play({}), { key: 1, class: { primary: true } }),
    outcomes.length > 1 && [h("p.quiet", "Or set the outcome:"), outcomes.map(outcome)],
  );
}

export function turnCard(position, advice) {
  const choosers = Object.keys(position.choices).map(Number);
  const isBusy = tasks.move.running || (session.game.isLive && isOthersTurn(position));
  const titles = [
    position.forced ? "No choice to make" : "Out of your sight",
    "To move",
    "Both choose at once",
  ];
  const leave = button("Let the solution choose", () => play(session.chosen), {
    class: { link: true },
  });
  return card(
    [titles[choosers.length], choosers.length > 0 && leave],
    h(
      "div.choosers",
      { "aria-busy": isBusy || !tasks.position.fresh },
      choosers.map((player) => choiceList(position, advice, player)),
      position.forced && outcomeList(position, advice),
    ),
    choosers.length > 0 &&
      advice &&
      h(
        "p.quiet",
        "★ marks what the solution plays, with how often. The values are the first player’s; decimals are rounded, and ≈ marks an estimate.",
      ),
    tasks.move.compiling &&
      h("p.notice", `The solution moves once the game is solved: ${tasks.move.compiling.message}…`),
    problem(tasks.move.problem?.error),
  );
}

export function matrixCard({ choices, players }, { matrix, options }) {
  const share = (player, index) => options[player][index].probability;
  const heading = (player) => (name, index) =>
    h(
      `th.side-${player}`,
      { scope: player ? "col" : "row" },
      name,
      h("small", chanceText(share(player, index))),
    );
  const cell = (row) => (number, column) =>
    h(
      "td",
      { class: { played: share(0, row).value > 0 && share(1, column).value > 0 } },
      valueText(number),
    );
  const address = new URLSearchParams({
    payoffs: packTable(
      matrix.map((row) => row.map((each) => each.exact ?? String(Number(each.value.toFixed(8))))),
    ),
    rows: packList(choices[0]),
    columns: packList(choices[1]),
  });
  return card(
    ["The matrix here", h("a.quiet", { href: `#matrix?${address}` }, "Work it step by step")],
    h(
      "p.quiet",
      `${players[0]} picks the row. Each entry is the value of the rest of the game, with this move.`,
    ),
    h(
      "div.scrolls",
      h(
        "table.figures.stage",
        h("thead", h("tr", h("td"), choices[1].map(heading(1)))),
        h(
          "tbody",
          matrix.map((row, index) =>
            h("tr", heading(0)(choices[0][index], index), row.map(cell(index))),
          ),
        ),
      ),
    ),
  );
}
