// The view of matrix games.

import { h } from "../shared/dom.js";
import { decimal, fraction } from "../shared/numbers.js";
import { button, card, guide, intro, segmented, table, unbroken } from "../shared/widgets.js";
import { CLASSICS } from "./classics.js";
import { addButtons, editor, spell } from "./editor.js";
import * as matrix from "./sheet.js";

const { sheet, solving, source } = matrix;

export { hide, show } from "./sheet.js";
export const title = "Matrix games";
export const python = () => solving.current?.python;

const RULES =
  "One player picks a row and the other a column, at the same time. The column player pays the " +
  "row player the number where they meet.";
const TERMS = {
  "A strategy": "gives the chance with which a player picks each row or column.",
  "The value":
    "is the average payoff that the row player can secure, and the column player can hold them to.",
  "A saddle point":
    "is the least of its row and the greatest of its column. Both can pick it openly.",
  "A dominated":
    "row or column does no better than another, or than a mixture of others, whatever the opponent picks.",
};
const LONGEST_VALUE = 24;
const MOST_SADDLES_NAMED = 4;

function purePlay({ saddles, rows, columns, maximin, minimax }) {
  if (!saddles.length) {
    return `No saddle point: without mixing, rows secure only ${spell(maximin)} and columns concede ${spell(minimax)}.`;
  }
  if (saddles.length > MOST_SADDLES_NAMED)
    return `${saddles.length} saddle points: nobody needs to mix.`;
  const places = saddles.map(([row, column]) => `${rows[row]}-${columns[column]}`).join(", ");
  return `${saddles.length > 1 ? "Saddle points" : "A saddle point"} at ${places}: nobody needs to mix.`;
}

function strategies(found) {
  const mixture = (name, labels, chances, player) =>
    h(
      `p.mixture.side-${player}`,
      h("b", name),
      labels.map(
        (label, index) =>
          chances[index].value > 0 && h("span", label, " ", h("b", spell(chances[index]))),
      ),
    );
  return [
    mixture("Rows", found.rows, found.row_strategy, 0),
    mixture("Columns", found.columns, found.column_strategy, 1),
    found.several &&
      h(
        "p.notice",
        "There are several optimal strategies. These are one pair; all have this value.",
      ),
  ];
}

function valueCard(found) {
  const numbers = sheet.decimals ? "decimals" : "fractions";
  const choose = (choice) => matrix.change({ decimals: choice === "decimals" });
  const main = found && spell(found.value, LONGEST_VALUE);
  const other = found && (sheet.decimals ? fraction(found.value) : decimal(found.value));
  return card(
    [
      "Value for the row player",
      segmented("Numbers", { fractions: "Fractions", decimals: "Decimals" }, numbers, choose),
    ],
    h(
      "div.headline",
      { role: "status" },
      h("span.score.proven", { id: "value", title: found?.value.exact }, main ?? "–"),
      other !== main && h("span.aside", other),
      h(
        "p.quiet",
        found
          ? unbroken(purePlay(found))
          : solving.problem && "The value returns once the table is mended.",
      ),
    ),
    found && strategies(found),
  );
}

function step({ title: heading, lines, table: cells }) {
  const line = (text) => h(text.startsWith("  ") ? "p.equation" : "p", unbroken(text));
  return h("li", h("h3", heading), lines.map(line), cells.length > 0 && table(cells));
}

export function render() {
  const found = solving.problem ? null : solving.result;
  const classic = ({ name, params }) => button(name, () => matrix.start(params));
  return h(
    "div.view",
    {
      id: "matrix",
      ...source.dropZone,
      class: { stale: !solving.fresh },
    },
    intro(title, RULES),
    h(
      "div.column",
      h("div.classics", { role: "group", "aria-label": "Classics" }, CLASSICS.map(classic)),
      card(["Payoffs", addButtons()], editor(), source.notes()),
      h("div.after-value", source.card()),
      h("div.after-all", guide("The terms", [], TERMS)),
    ),
    h(
      "div.column.answers",
      valueCard(found),
      found &&
        h("div.after-value", card("Worked step by step", h("ol.working", found.steps.map(step)))),
    ),
  );
}
