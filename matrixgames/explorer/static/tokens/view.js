// The token game's view.

import { focusOn, h } from "../shared/dom.js";
import { deadEnd, pausedNote, stepBar, stepByKey } from "../shared/history.js";
import { intro } from "../shared/widgets.js";
import { amounts, board, hand } from "./board.js";
import { hints, score } from "./hints.js";
import { movesCard, valueCard } from "./panels.js";
import { rulesCard, story } from "./rules.js";
import { pileChooser, setupCard } from "./setup.js";
import { pickByKey, showdown } from "./showdown.js";
import {
  PLAYERS,
  awaitsHuman,
  change,
  isSettingPiles,
  levelOf,
  showsHints,
  study,
  tasks,
  visit,
} from "./study.js";

export { hide, show } from "./study.js";
export const title = "Token game";
export const python = () => tasks.position.current?.python;

const RULES =
  "Take turns to put tokens on empty squares. Then, in secret, player one picks a column and " +
  "player two a row, and the tokens where they meet are won by their owner.";

export function key(event) {
  const position = tasks.position.current;
  if (position?.ending && pickByKey(position, event.key)) return;
  if (event.key.toLowerCase() === "h") {
    change({ hints: showsHints() ? "off" : "on" });
  } else if (event.key === "Escape") {
    study.choice = {};
    focusOn('.square[tabindex="0"]');
  } else {
    stepByKey(event, study.game, visit);
  }
}

function legend({ ending }) {
  const entries = ending
    ? [
        [h("i.ring"), "saddle point"],
        [h("i.swatch.side-0"), "one’s columns"],
        [h("i.swatch.side-1"), "two’s rows"],
      ]
    : [
        [score({ value: 0.5, exact: "1/2" }), "proven"],
        [score({ value: 0.5 }), "estimate"],
        [h("b", "★"), "best"],
        ["One plays for plus, two for minus"],
      ];
  return (
    (ending || showsHints()) &&
    h(
      "p.legend",
      entries.map((entry) => h("span", entry)),
    )
  );
}

export function render() {
  const { result: position, problem } = tasks.position;
  if (problem) return deadEnd(problem, study.game, visit, "tokens");
  if (!position) return null;
  const found = hints();
  const { game } = study;
  const isHeld =
    game.atEnd && game.paused && !position.ending && levelOf(position.turn) !== "human";
  return h(
    "div.view",
    { id: "tokens" },
    intro(title, RULES),
    h(
      "div.column",
      h("div.seats", hand(position, 0), hand(position, 1)),
      stepBar(game, visit),
      h(
        "div.table-top",
        {
          "aria-busy":
            !tasks.position.fresh || !(position.ending || isSettingPiles() || awaitsHuman()),
        },
        board(position, found),
        story(position),
        isSettingPiles()
          ? pileChooser()
          : position.ending
            ? showdown(position)
            : amounts(position, found),
      ),
      isHeld && pausedNote(game, visit, PLAYERS[position.turn]),
      legend(position),
    ),
    h("div.column", valueCard(position), movesCard(position), setupCard()),
    h("div.full-width", rulesCard(position)),
  );
}
