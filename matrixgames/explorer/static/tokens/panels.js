// The cards beside the grid: the value, the moves and a new game.

import { h, redraw } from "../shared/dom.js";
import { valueGraph } from "../shared/graph.js";
import { errorList, moveList } from "../shared/history.js";
import { count, verdictText, withMinus } from "../shared/numbers.js";
import { button, card, field, form, meter, problem, toggle, unbroken } from "../shared/widgets.js";
import { errorMarks, positionValue, reviewed, score } from "./hints.js";
import * as tokens from "./study.js";

const { study, tasks, visit } = tokens;
const SHORTEST_GRAPH = 8; // moves

const listing = ({ lines }) => ({ known: lines, players: tokens.PLAYERS, marks: errorMarks() });

function meaning({ value, exact, lower, upper, late }) {
  if (!exact) {
    const source = late
      ? " This estimate knows how the game went on; those on the grid do not."
      : "";
    return `The value is proven to lie between ${withMinus(lower)} and ${withMinus(upper)}.${source}`;
  }
  return value
    ? `${tokens.PLAYERS[Number(value < 0)]} is ahead with best play.`
    : "A draw with best play.";
}

function headline(found, isEnding) {
  return h(
    "div.headline",
    { id: "value" },
    score(found),
    h(found.exact ? "span.badge.proven" : "span.badge", found.exact ? "proven" : "estimate"),
    h("p.quiet", meaning(found), isEnding && " The bars are the strategies that secure it."),
  );
}

function searchStatus() {
  const { result, running, compiling } = tasks.analysis;
  if (compiling)
    return h(
      "p.notice",
      { role: "status" },
      "Compiling the engine for this machine, on first use only…",
    );
  if (!result) return h("div.search", meter(0, "Search"), h("span.quiet", "Searching…"));
  const proven = result.moves.filter((move) => move.exact).length;
  const canGoOn = !running && proven < result.moves.length && tokens.canThinkLonger();
  return h(
    "div.search",
    meter(result.done ? 1 : result.share, "Search"),
    h(
      "span.quiet",
      `${count(proven)} of ${count(result.moves.length)} moves proven`,
      result.nodes > 0 && ` · ${count(result.nodes)} nodes`,
    ),
    canGoOn && button("Think longer", tokens.thinkLonger, { class: { link: true } }),
  );
}

function graph(marks) {
  const { values } = reviewed();
  const current = study.game.moves.length;
  values[current] ??= positionValue();
  const points = Array.from(
    values,
    (v) => v && { value: v.value, proven: Boolean(v.exact), text: verdictText(v) },
  );
  const reach =
    Math.ceil(2 * Math.max(0.5, ...points.map((point) => Math.abs(point?.value ?? 0)))) / 2;
  return valueGraph({
    points,
    marks,
    current,
    length: Math.max(SHORTEST_GRAPH, study.game.line.length),
    axis: { middle: 0, reach, labels: [`+${reach}`, "0", `−${reach}`] },
    onPick: (ply) => visit(study.game.atPly(ply)),
  });
}

export function valueCard(position) {
  const { ending } = position;
  const shown = tokens.showsHints();
  const found = ending?.value ?? (shown && positionValue());
  const placeholder = shown
    ? h("div.headline", h("span.score", "…"))
    : h("p.quiet", "Hints are hidden.");
  return card(
    [
      "Value for player one",
      toggle("hints", "Hints", shown, (on) => tokens.change({ hints: on ? "on" : "off" })),
    ],
    found ? headline(found, Boolean(ending)) : placeholder,
    shown &&
      !ending &&
      h(
        "p.best-line",
        h("span.quiet", found?.exact ? "Best play" : "Best so far"),
        h("span", unbroken(found?.line?.join(" ") ?? "")),
      ),
    shown && !ending && searchStatus(),
    problem(tasks.analysis.problem?.error ?? tasks.review.problem?.error),
    shown && graph(errorMarks()),
    shown && errorList(study.game, visit, listing(position)),
  );
}

export function movesCard(position) {
  const type = (text) => {
    study.typed = text;
    tasks.typed.clear();
    redraw();
  };
  const level = tokens.levelOf(position.turn);
  const engineMoves = () => tokens.engineMoves(level === "human" ? "strong" : level);
  return card(
    "Moves",
    moveList(study.game, visit, listing(position)),
    form(
      { class: { inline: true } },
      tokens.playTyped,
      field("typed", "Type a move, or several", study.typed, type, {
        placeholder: "b3:4",
        message: tasks.typed.problem?.error,
      }),
      h("button", "Play"),
      button("Engine moves", engineMoves, { disabled: Boolean(position.ending) }),
    ),
    problem(tasks.engine.problem?.error),
  );
}
