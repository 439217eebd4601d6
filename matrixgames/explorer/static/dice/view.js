// The view of the dice games without choices: the moose hunt and home-row Ludo.

import { go } from "../shared/address.js";
import { h } from "../shared/dom.js";
import { Task } from "../shared/task.js";
import { card, field, intro, problem, segmented } from "../shared/widgets.js";
import { chanceBars, exactly, histogram, homeRows, mooseTrack } from "./charts.js";

const GAMES = {
  moose: {
    name: "Moose hunt",
    rules:
      "One die moves the moose or the hunter, by the number thrown. The moose wins on reaching the " +
      "last space, and the hunter on reaching or passing the moose.",
    defaults: {
      spaces: "12",
      hunter: "1",
      moose: "7",
      hunter_faces: "5 6",
      moose_faces: "1 2 3 4",
    },
    picture: mooseTrack,
  },
  ludo: {
    name: "Home-row Ludo",
    rules:
      "A 6 brings a peg to square A and throws again. Another throw moves a peg by exactly that " +
      "much. The first full home row wins, and red starts.",
    defaults: { players: "2", pegs: "4" },
    picture: homeRows,
  },
};
const LABELS = {
  spaces: "Spaces",
  hunter: "Hunter starts on",
  moose: "Moose starts on",
  hunter_faces: "Hunter’s faces",
  moose_faces: "Moose’s faces",
  players: "Players",
  pegs: "Pegs each",
};
const CHOICES = { players: { 2: "2", 3: "3", 4: "4" }, pegs: { 1: "1", 2: "2", 3: "3", 4: "4" } };
const TYPING_PAUSE = 200; // milliseconds

const odds = new Task();
const lastValues = {}; // of each game, for when it is chosen again
let game = "moose";
let values = {};
let typingIn = null;
let timer = null;

export const title = "Dice";
export const python = () => odds.current?.python;

export function show(params) {
  const wanted = Object.hasOwn(GAMES, params.game) ? params.game : "moose";
  if (wanted !== game) odds.clear();
  game = wanted;
  values = lastValues[game] = { ...GAMES[game].defaults, ...params };
  hide();
  timer = setTimeout(() => odds.run(values, `dice/${game}`), typingIn ? TYPING_PAUSE : 0);
}

export function hide() {
  clearTimeout(timer);
  odds.cancel();
}

function parameter(name) {
  const set = (value, replace) =>
    go("dice", { ...values, [name]: value }, { defaults: GAMES[game].defaults, replace });
  const message = odds.messageFor(name);
  if (name in CHOICES) {
    const choices = segmented(LABELS[name], CHOICES[name], values[name], set);
    return h("div.field", h("span.label", LABELS[name]), choices, problem(message));
  }
  // Typing on in one field is one step in the browser's history.
  const type = (text) => {
    const goesOn = typingIn === name;
    typingIn = name;
    set(text, goesOn);
  };
  const inputmode = name.endsWith("faces") ? "text" : "numeric";
  return field(name, LABELS[name], values[name], type, {
    message,
    inputmode,
    onblur: () => (typingIn = null),
  });
}

function lengthCard(found) {
  return card(
    "Length of a game",
    h(
      "div.headline",
      h("span.score.proven", found.mean.value.toFixed(2)),
      h("span.aside", "throws on average"),
      h(
        "div.quiet.spread",
        exactly(found.mean),
        h("span", `standard deviation ${found.deviation.toFixed(2)}`),
      ),
    ),
    histogram(found),
  );
}

export function render() {
  const { name, rules, defaults, picture } = GAMES[game];
  const found = odds.result;
  const names = Object.fromEntries(Object.entries(GAMES).map(([id, each]) => [id, each.name]));
  return h(
    "div.view",
    { id: "dice", class: { stale: !odds.fresh } },
    intro(name, rules),
    h(
      "div.column",
      segmented("Game", names, game, (id) =>
        go("dice", { ...lastValues[id], game: id }, { defaults: GAMES[id].defaults }),
      ),
      card(
        "The game",
        found && picture(found),
        h(`div.parameters.${game}`, Object.keys(defaults).map(parameter)),
        problem(odds.messageBesides(...Object.keys(defaults))),
      ),
      found && h("div.answers", card("Chances", chanceBars(found))),
    ),
    h(
      "div.column.answers",
      found ? lengthCard(found) : odds.running && h("p.notice.late", "Working it out…"),
    ),
  );
}
