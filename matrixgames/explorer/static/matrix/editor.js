// The payoff table as a grid of inputs, with the solution drawn on it.

import { h } from "../shared/dom.js";
import { decimal, fraction, withMinus } from "../shared/numbers.js";
import { button, problem } from "../shared/widgets.js";
import { MAX_SIDE, add, change, remove, sheet, solving, source, working } from "./sheet.js";

const SIDES = ["rows", "columns"];
const NOUNS = ["row", "column"];
const UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"];

// The names that the library gives to the rows and columns that have no label.
const letters = (index) => "A".repeat(index / 26) + String.fromCharCode(65 + (index % 26));
const numeral = (index) => "X".repeat((index + 1) / 10) + UNITS[(index + 1) % 10];

const width = (texts) => `${Math.min(18, Math.max(...texts.map((text) => text.length)))}ch`;

export const spell = (number, longest) =>
  sheet.decimals ? decimal(number) : fraction(number, longest);

/** Arrows and Enter move between cells, as in a spreadsheet. Labels are row and column -1. */
function moveFocus(event) {
  const { target, key } = event;
  if (!target.dataset.place || event.altKey || event.shiftKey) return;
  const { selectionStart: start, selectionEnd: end, value } = target;
  const isAllSelected = end - start === value.length;
  const step = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    Enter: [1, 0],
    ArrowLeft: (isAllSelected || end === 0) && [0, -1],
    ArrowRight: (isAllSelected || start === value.length) && [0, 1],
  }[key];
  if (key === "Enter") event.preventDefault();
  if (!step) return;
  const place = target.dataset.place.split(" ").map((index, axis) => Number(index) + step[axis]);
  const next = event.currentTarget.querySelector(`[data-place="${place.join(" ")}"]`);
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

function pasteTable(event) {
  const text = event.clipboardData.getData("text/plain");
  if (!/[\t\n\r]/.test(text.trim())) return;
  event.preventDefault();
  source.takeText(text);
}

function input(tag, place, value, onInput, props) {
  return h(tag, {
    value,
    autocomplete: "off",
    spellcheck: "false",
    "data-place": place,
    oninput: ({ target }) => onInput(target.value, place),
    ...props,
  });
}

export function editor() {
  const found = working();
  const removal = (player, index) =>
    found?.dominated.find((gone) => gone.player === player && gone.index === index);

  const heading = (player, index) => {
    const [side, name] = [SIDES[player], `${NOUNS[player]} ${index + 1}`];
    const rename = (text, place) => change({ [side]: sheet[side].with(index, text) }, place);
    const gone = removal(player, index);
    const placeholder = (player ? numeral : letters)(index);
    return h(
      `th.side-${player}`,
      { scope: player ? "col" : "row", class: { dominated: gone } },
      // The hidden text gives the field its size, so that a long label wraps.
      h(
        "div.label",
        h("span", { "aria-hidden": true }, sheet[side][index] || placeholder),
        input("textarea", player ? `-1 ${index}` : `${index} -1`, sheet[side][index], rename, {
          placeholder,
          "aria-label": `Label of ${name}`,
        }),
      ),
      gone && h("small", gone.strict ? "dominated" : "weakly dominated"),
      sheet[side].length > 1 &&
        button("×", () => remove(side, index), {
          class: { remove: true },
          "aria-label": `Remove ${name}`,
          title: `Remove ${name}`,
        }),
    );
  };

  const widths = sheet.columns.map((_, column) => width(sheet.cells.map((line) => line[column])));
  const cell = (text, row, column) => {
    const edit = (typed, place) =>
      change({ cells: sheet.cells.with(row, sheet.cells[row].with(column, typed)) }, place);
    const isSaddle = found?.saddles.some(([i, j]) => i === row && j === column);
    const isInPlay = found?.row_strategy[row].value > 0 && found.column_strategy[column].value > 0;
    const isWrong = Boolean(solving.messageFor(`cell-${row}-${column}`));
    const asRead = found?.as_read.find((each) => each.text === text.trim());
    return h(
      "td.cell",
      {
        style: { "--width": widths[column] },
        class: {
          saddle: isSaddle,
          played: isInPlay,
          dominated: removal(0, row) || removal(1, column),
        },
      },
      input("input", `${row} ${column}`, text, edit, {
        "aria-label": `Row ${row + 1}, column ${column + 1}${isSaddle ? ", a saddle point" : ""}`,
        "aria-invalid": isWrong,
        "aria-describedby": isWrong ? "table-problem" : undefined,
      }),
      asRead && h("small.as-read", `read as ${withMinus(asRead.number)}`),
    );
  };

  const share = (player, index) => {
    const chance = found?.[`${NOUNS[player]}_strategy`][index];
    const props = {
      style: { "--share": chance?.value ?? 0 },
      class: { unused: !chance?.value },
      title: chance?.exact,
    };
    return h(
      `td.strategy-${player}`,
      h(
        `div.share.across.side-${player}`,
        props,
        h("i"),
        h("span", chance ? spell(chance, 9) : "–"),
      ),
    );
  };

  return [
    h(
      "div.scrolls",
      h(
        "table.editor",
        { onkeydown: moveFocus, onpaste: pasteTable },
        h(
          "tr",
          h("td"),
          sheet.columns.map((_, column) => heading(1, column)),
          h("th.caption", "strategy"),
        ),
        sheet.cells.map((line, row) =>
          h(
            "tr",
            heading(0, row),
            line.map((text, column) => cell(text, row, column)),
            share(0, row),
          ),
        ),
        h(
          "tr",
          h("th.caption", "strategy"),
          sheet.columns.map((_, column) => share(1, column)),
        ),
      ),
    ),
    problem(solving.problem?.error, "table-problem"),
    h(
      "p.legend",
      h("span", h("i.ring"), "saddle point"),
      h("span", h("i.swatch.hatched"), "dominated"),
      h("span", h("b", "bold"), "in play"),
    ),
  ];
}

/** These stand above the table, so that they stay where they are when it grows. */
export function addButtons() {
  return SIDES.map((side, player) =>
    button(`+ Add a ${NOUNS[player]}`, () => add(side), {
      disabled: sheet[side].length >= MAX_SIDE,
    }),
  );
}
