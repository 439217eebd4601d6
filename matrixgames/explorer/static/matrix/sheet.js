// The table being edited, as typed, and the server's working of it.

import { go, packList, packTable, unpackList, unpackTable } from "../shared/address.js";
import { range } from "../shared/dom.js";
import { Source } from "../shared/source.js";
import { Task } from "../shared/task.js";
import { CLASSICS } from "./classics.js";

export const MAX_SIDE = 30;
const TYPING_PAUSE = 120; // milliseconds

export const solving = new Task("matrix/solve");
export const sheet = { cells: [[""]], rows: [], columns: [], decimals: false };
export const source = new Source({
  route: "matrix/read",
  command: "solve",
  kinds: "CSV, text, Excel, JSON, .nfg or .npy",
  placeholder: "Paste cells from a spreadsheet here, or into the table",
  choices: {
    labels: { none: "None", rows: "Rows", columns: "Columns", both: "Both" },
    by: { rows: "Rows", columns: "Columns" },
  },
  shown: () => [sheet.cells, sheet.rows, sheet.columns],
  take: (table) => change(table),
});

let lastEdited = null;
let typedNow = null;
let timer = null;

const sized = (items, count, filler) => range(count).map((index) => items[index] ?? filler);

export function show(params) {
  const given = "payoffs" in params ? params : CLASSICS[0].params;
  // One line past the limit is kept, for the server to refuse.
  const cells = unpackTable(given.payoffs).slice(0, MAX_SIDE + 1);
  const width = Math.min(MAX_SIDE + 1, Math.max(...cells.map((row) => row.length)));
  sheet.cells = cells.map((row) => sized(row, width, ""));
  sheet.rows = sized(unpackList(given.rows ?? ""), cells.length, "");
  sheet.columns = sized(unpackList(given.columns ?? ""), width, "");
  sheet.decimals = params.numbers === "decimals";
  hide();
  [lastEdited, typedNow] = [typedNow, null];
  if (lastEdited) timer = setTimeout(() => solving.run(sheet), TYPING_PAUSE);
  else solving.run(sheet);
}

export function hide() {
  clearTimeout(timer);
  solving.cancel();
  source.reading.clear();
}

/** Typing on in the same `input` adds no further step to the browser's history. */
export function change(changes, input = null) {
  const { cells, rows, columns, decimals } = { ...sheet, ...changes };
  const labels = (names) => (names.some(Boolean) ? packList(names) : null);
  const params = { payoffs: packTable(cells), rows: labels(rows), columns: labels(columns) };
  typedNow = input;
  go(
    "matrix",
    { ...params, numbers: decimals ? "decimals" : null },
    { replace: input && input === lastEdited },
  );
}

export function start({ payoffs, rows, columns }) {
  go("matrix", { payoffs, rows, columns, numbers: sheet.decimals ? "decimals" : null });
}

export function add(side) {
  const { cells, columns } = sheet;
  const grown =
    side === "rows" ? [...cells, columns.map(() => "0")] : cells.map((row) => [...row, "0"]);
  change({ cells: grown, [side]: [...sheet[side], ""] });
}

export function remove(side, index) {
  const without = (items) => items.toSpliced(index, 1);
  const cells = side === "rows" ? without(sheet.cells) : sheet.cells.map(without);
  change({ cells, [side]: without(sheet[side]) });
}

/** The last working, if it is of a table of this shape. */
export function working() {
  const { result } = solving;
  const fits =
    result?.rows.length === sheet.rows.length && result.columns.length === sheet.columns.length;
  return fits && !solving.problem ? result : null;
}
