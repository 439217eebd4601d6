// The view of matrix games.

import { h } from "../shared/dom.js";
import { decimal, fraction } from "../shared/numbers.js";
import { button, card, intro, segmented, table } from "../shared/widgets.js";
import { CLASSICS } from "./classics.js";
import { editor, spell } from "./editor.js";
import * as matrix from "./sheet.js";
import { readFile, reading, sourceCard } from "./source.js";

const { sheet, solving } = matrix;

export const title = "Matrix games";
export const show = matrix.show;
export const python = () => solving.current?.python;

export function hide() {
  matrix.hide();
  reading.cancel();
}

const RULES =
  "One player picks a row and the other a column, at the same time. The column player pays the " +
  "row player the number where they meet.";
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
        found ? purePlay(found) : solving.problem && "The value returns once the table is mended.",
      ),
    ),
  );
}

function step({ title: heading, lines, table: cells }) {
  const line = (text) => h(text.startsWith("  ") ? "p.equation" : "p", text);
  return h("li", h("h3", heading), lines.map(line), cells.length > 0 && table(cells));
}

export function render() {
  const found = solving.problem ? null : solving.result;
  const ondragover = (event) =>
    event.dataTransfer.types.includes("Files") && event.preventDefault();
  const ondrop = (event) => {
    ondragover(event);
    readFile(event.dataTransfer.files[0]);
  };
  const classic = ({ name, params }) => button(name, () => matrix.start(params));
  return h(
    "div.view",
    {
      id: "matrix",
      ondragover: (event) => void ondragover(event),
      ondrop,
      class: { stale: !solving.fresh },
    },
    intro(title, RULES),
    h(
      "div.column",
      h("div.classics", { role: "group", "aria-label": "Classics" }, CLASSICS.map(classic)),
      card("Payoffs", editor()),
      h("div.after-value", sourceCard()),
    ),
    h(
      "div.column.answers",
      valueCard(found),
      found &&
        h("div.after-value", card("Worked step by step", h("ol.working", found.steps.map(step)))),
    ),
  );
}
