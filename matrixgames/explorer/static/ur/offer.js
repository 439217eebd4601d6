// What is shown while a game has no table: a small game at once, or the build.

import { isOffline } from "../shared/connection.js";
import { h } from "../shared/dom.js";
import { count, percent } from "../shared/numbers.js";
import { button, card, meter, problem } from "../shared/widgets.js";
import { askAboutTable, newGame, tasks } from "./match.js";

const SMALL_PIECES = "3";

export const preparing = () =>
  h(
    "p.notice.late",
    { role: "status" },
    "Preparing the table. On first use its solver is compiled…",
  );

function progress({ share, message }) {
  if (isOffline())
    return h("p.quiet", "The build stopped with the explorer. Its finished stages are kept.");
  return [
    h("p", h("b", percent(share, 0)), " ", h("span.quiet", message)),
    meter(share, "Building the table"),
    h(
      "p.quiet",
      "The build goes on while you play something else. If you stop it, its finished stages are kept.",
    ),
    button("Stop", () => askAboutTable("stop")),
  ];
}

function cost({ positions, stages, stages_done: done, time, memory, disk, damaged, failure }) {
  const action = damaged ? "Repair the table" : done ? "Resume the build" : "Build the table";
  return [
    h(
      "p.quiet",
      `${count(positions)} positions: ${time}, ${memory} of memory and ${disk} of disk, once.`,
    ),
    done > 0 && h("p.quiet", `${done} of ${stages} stages are done.`),
    button(action, () => askAboutTable("build")),
    problem(failure),
  ];
}

export function offer(position) {
  const latest = tasks.table.result;
  const status = latest && !latest.ready ? latest : position.table;
  const small = () => newGame({ pieces: SMALL_PIECES });
  return card(
    status.damaged ? "The table is damaged" : "No table yet",
    h(
      "p",
      `Perfect play looks every position up in a table, and the one for ${position.pieces} pieces ${status.damaged ? "cannot be used as it is" : "has not been built"}.`,
    ),
    h(
      "div.way",
      h("h3", "A small game, at once"),
      h("p.quiet", "The same board and rules, with fewer pieces."),
      button(`Play with ${SMALL_PIECES} pieces`, small, { class: { primary: true } }),
    ),
    h(
      "div.way",
      h("h3", `The game with ${position.pieces} pieces`),
      status.building ? progress(status) : cost(status),
    ),
    problem(tasks.table.problem?.error),
    tasks.position.running && preparing(),
  );
}
