// The hands, the grid and the amounts.

import { focusOn, h, range, redraw } from "../shared/dom.js";
import { fraction, percent, withSign } from "../shared/numbers.js";
import { arrowKeys, select } from "../shared/widgets.js";
import { setPile } from "./setup.js";
import { hintLook, hintWords, score } from "./hints.js";
import {
  LEVELS,
  PLAYERS,
  SEATS,
  awaitsHuman,
  change,
  choose,
  isSettingPiles,
  levelOf,
  pass,
  study,
  tasks,
} from "./study.js";

// Each group of buttons is one stop for the Tab key: the button that last had the focus.
const stops = { square: 0, amount: 0 };

function roving(group, index, count) {
  const onfocus = () => {
    stops[group] = index;
    redraw();
  };
  return {
    type: "button",
    tabindex: index === Math.min(stops[group], count - 1) ? 0 : -1,
    onfocus,
  };
}

/** A pointer leaves no focus behind, so that the arrow keys go on stepping through the game. */
function cameByKeyboard({ detail: clicks, currentTarget }) {
  if (clicks) currentTarget.blur();
  return !clicks;
}

export function hand(position, player) {
  const held = position.hands[player];
  const isToMove = !position.ending && position.turn === player;
  const status = tasks.engine.running ? "thinking…" : "to move";
  const seat = (level) => change({ [SEATS[player]]: level, paused: null });
  return h(
    `div.seat.side-${player}`,
    { class: { active: isToMove } },
    h("span.token", { "aria-label": `${held} tokens in hand`, role: "img" }, held),
    h("div.seat-name", h("b", PLAYERS[player]), isToMove && h("span.status", status)),
    select(SEATS[player], `${PLAYERS[player]} is`, LEVELS, levelOf(player), seat, {
      hideLabel: true,
    }),
    h(
      "div.pips",
      range(position.tokens[player]).map((n) => h("i", { class: { spent: n >= held } })),
    ),
  );
}

function square(position, hints, row, column) {
  const { grid, rows, columns, ending, last } = position;
  const name = `${rows[row]}-${columns[column]}`;
  const tokens = grid[row][column];
  const owner = Number(tokens < 0);
  const isHere = (place) => place?.[0] === row && place?.[1] === column;
  const isClosed = position.closed.some(isHere);
  const isOpen = !tokens && !isClosed && !ending;
  const hint = isOpen ? hints.square.get(name) : undefined;
  const round = tasks.pick.result;
  const marks = {
    "last move": !ending && isHere(last),
    "saddle point": ending?.saddles.some(isHere),
    picked: isHere([round?.row, round?.column]),
  };
  const content = tokens
    ? `${Math.abs(tokens)} of ${PLAYERS[owner].toLowerCase()}`
    : isClosed
      ? "closed"
      : "empty";
  const words = [
    name,
    content,
    hintWords(hint),
    ...Object.keys(marks).filter((mark) => marks[mark]),
  ];
  const look = hintLook(hint);
  const onclick = (event) => {
    if (isSettingPiles()) return setPile(name);
    if (!isOpen) return;
    const isFirstHalf = study.choice.amount === undefined && study.choice.square !== name;
    choose("square", name);
    if (cameByKeyboard(event) && isFirstHalf)
      focusOn(`.amount[data-amount="${hint?.amount ?? position.amounts[0]}"]`);
  };
  return h(
    "button.square",
    {
      ...roving("square", row * columns.length + column, rows.length * columns.length),
      onclick,
      style: look.style,
      class: {
        ...look.class,
        closed: isClosed,
        last: marks["last move"],
        saddle: marks["saddle point"],
        picked: marks.picked,
        crossed: round?.row === row || round?.column === column,
      },
      title: hintWords(hint) || undefined,
      "data-square": name,
      "aria-label": words.filter(Boolean).join(", "),
      "aria-disabled": !isOpen && !isSettingPiles(),
      "aria-pressed": study.choice.square === name,
    },
    tokens !== 0 && h(`span.token.side-${owner}`, withSign(String(tokens), tokens)),
    hint && score(hint, 6),
    hint && h("span.with", `with ${hint.amount}`),
  );
}

function bar(direction, player, name, chance) {
  return h(
    `div.share.${direction}.side-${player}`,
    {
      style: { "--share": chance.value },
      title: `${name}: ${percent(chance.value)}`,
      class: { unused: !chance.value },
    },
    h("i"),
    h(
      "span",
      h("span.unseen", `${name}: `),
      chance.exact.length > 7 ? percent(chance.value) : fraction(chance),
    ),
  );
}

export function board(position, hints) {
  const { rows, columns, ending } = position;
  return h(
    "div.board",
    {
      role: "group",
      "aria-label": "The grid",
      onkeydown: arrowKeys,
      class: { finished: ending },
      style: { "--columns": columns.length, "--rows": rows.length },
    },
    h("span"),
    columns.map((name) => h("span.coordinate", name)),
    h("span"),
    rows.map((name, row) => [
      h("span.coordinate", name),
      columns.map((_, column) => square(position, hints, row, column)),
      ending ? bar("across", 1, `Row ${name}`, ending.rows[row]) : h("span"),
    ]),
    h("span"),
    ending &&
      columns.map((name, column) => bar("down", 0, `Column ${name}`, ending.columns[column])),
  );
}

function passButton(hint) {
  const label = ["Pass", hintWords(hint)].filter(Boolean).join(", ");
  const props = { ...hintLook(hint), type: "button", onclick: pass, "aria-label": label };
  return h("button.amount", props, h("b", "Pass"), hint && score(hint, 5));
}

export function amounts(position, hints) {
  const { square: chosen, amount: chosenAmount } = study.choice;
  const held = position.hands[position.turn];
  const amount = (number, index) => {
    const hint = hints.amount.get(number);
    const onclick = (event) => {
      choose("amount", number);
      if (cameByKeyboard(event)) focusOn('.square[tabindex="0"]');
    };
    return h(
      "button.amount",
      {
        ...roving("amount", index, position.amounts.length),
        ...hintLook(hint),
        onclick,
        title: hintWords(hint) || undefined,
        "data-amount": number,
        "aria-label": [`Place ${number}`, hintWords(hint)].filter(Boolean).join(", "),
        "aria-pressed": chosenAmount === number,
      },
      h("b", number),
      hint && score(hint, 5),
    );
  };
  let prompt = "Choose a square and an amount, in either order.";
  if (chosen) prompt = ["How many tokens on ", h("b", chosen), "?"];
  if (chosenAmount !== undefined) prompt = ["Which square gets ", h("b", chosenAmount), "?"];
  if (chosenAmount === held) prompt.push(" That is the whole hand.");
  if (tasks.position.fresh && !awaitsHuman()) prompt = `${PLAYERS[position.turn]} is thinking…`;
  return h(
    "div.chooser",
    h("p.prompt", { role: "status" }, prompt),
    h(
      "div.amounts",
      { role: "group", "aria-label": "Amounts", onkeydown: arrowKeys },
      position.amounts.map(amount),
      position.rules.passing === "yes" && passButton(hints.pass),
    ),
  );
}
