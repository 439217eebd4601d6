// Choosing the game: its sizes, its variant, and piles that are on the grid from the start.

import { h, redraw } from "../shared/dom.js";
import { Lines } from "../shared/lines.js";
import { button, card, field, form, problem, segmented, select } from "../shared/widgets.js";
import { DEFAULTS, RULES, change, isSettingPiles, rules, study, tasks } from "./study.js";

const SIZES = { rows: "Rows", columns: "Columns", one: "One’s tokens", two: "Two’s tokens" };
const BRUSHES = { "+": "One’s", "-": "Two’s", closed: "Closed" };

/** What a click on a square puts there. */
const brush = { kind: "+", size: "1" };

/** The server checks the rules and spells them. */
async function start(task, wanted, changes, options) {
  const answer = await task.run({ ...wanted, moves: [] });
  if (!answer) return;
  change({ ...answer.rules, ...new Lines().params, ...changes }, options);
  if (task === tasks.setup)
    redraw(() => document.querySelector(".board").scrollIntoView({ block: "nearest" }));
}

const newGame = () => start(tasks.setup, study.setup, { piles: null });

async function setPreset(preset) {
  study.preset = preset; // a quick second click builds on the first
  await start(tasks.piles, { ...rules(), preset }, {}, { replace: true });
  if (tasks.piles.problem) study.preset = rules().preset;
}

/** A second click with the same pile empties the square. */
export function setPile(square) {
  const size = brush.kind === "closed" ? "0" : brush.kind + brush.size.trim();
  const piles = study.preset.split(" ").filter(Boolean);
  const others = piles.filter((pile) => !pile.startsWith(`${square}:`));
  const pile = `${square}:${size}`;
  setPreset([...others, ...(piles.includes(pile) ? [] : [pile])].join(" "));
}

export function pileChooser() {
  const keep = (name) => (value) => {
    brush[name] = value;
    redraw();
  };
  return h(
    "div.card.piles",
    h("p", "Click squares to set piles that are there from the start. They come from no hand."),
    h(
      "div.inline",
      h("div.field", h("span.label", "Pile"), segmented("Pile", BRUSHES, brush.kind, keep("kind"))),
      field("pile-size", "Tokens", brush.size, keep("size"), {
        inputmode: "numeric",
        disabled: brush.kind === "closed",
      }),
    ),
    problem(tasks.piles.problem?.error),
    h(
      "div.buttons",
      button("Play from here", () => change({ piles: null }), { class: { primary: true } }),
      button("Clear the grid", () => setPreset("")),
    ),
  );
}

export function setupCard() {
  const keep = (name) => (text) => (study.setup[name] = text);
  const typed = (name, label, props = { inputmode: "numeric" }) =>
    field(name, label, study.setup[name], keep(name), {
      message: tasks.setup.messageFor(name),
      ...props,
    });
  const chosen = (name, label, options) =>
    select(name, label, options, study.setup[name], keep(name));
  const isVariant = RULES.some((name) => !(name in SIZES) && rules()[name] !== DEFAULTS[name]);
  const setByHand = () => start(tasks.setup, study.setup, { piles: "set" });
  return card(
    "New game",
    form(
      { class: { setup: true } },
      newGame,
      h(
        "div.options",
        Object.entries(SIZES).map(([name, label]) => typed(name, label)),
      ),
      h(
        "details",
        { open: isVariant || Boolean(tasks.setup.messageBesides(...Object.keys(SIZES))) },
        h("summary", "Variants"),
        h(
          "div.options",
          typed("min_pile", "Least pile"),
          typed("max_pile", "Greatest pile", { inputmode: "numeric", placeholder: "any" }),
          chosen("passing", "Passing", { no: "No", yes: "Allowed" }),
          chosen("starts", "Who starts", { one: "One", two: "Two" }),
        ),
        typed("preset", "Piles at the start", { placeholder: "A-I:+2 B-II:-1 C-III:0" }),
      ),
      problem(tasks.setup.messageBesides(...RULES)),
      h(
        "div.buttons",
        h("button.primary", "New game"),
        button("Set piles by hand", setByHand, { disabled: isSettingPiles() }),
      ),
    ),
  );
}
