// Reading the search's results for display.

import { h } from "../shared/dom.js";
import { fraction, verdict, verdictText } from "../shared/numbers.js";
import { study, tasks } from "./study.js";

const LEAST_ESTIMATED_ERROR = 0.2; // smaller differences between two estimates are noise
const BLUNDER = 1;

/** The review, as far as it is of the current line. */
export function reviewed() {
  const { values = [], moves = [] } = tasks.review.result ?? {};
  const { line } = study.game;
  const differs = moves.findIndex(({ move }, ply) => move !== line[ply]);
  const agreed = differs < 0 ? moves.length : differs;
  return { values: values.slice(0, agreed + 1), moves: moves.slice(0, agreed) };
}

/** A proof from either search. Of two estimates, the review's has seen how the game went on. */
export function positionValue() {
  const inReview = reviewed().values[study.game.moves.length];
  const searched = tasks.analysis.result?.position;
  if (inReview?.exact || !searched) return inReview;
  return inReview && !searched.exact && !study.game.atEnd ? { ...inReview, late: true } : searched;
}

/** The best move on each square and with each amount, given the half that is chosen. */
export function hints() {
  const found = { square: new Map(), amount: new Map() };
  const moves = (tasks.position.fresh && tasks.analysis.result?.moves) || [];
  const best = positionValue()?.exact ? positionValue() : tasks.analysis.result?.position;
  const isBest = (move) =>
    move.move === best.move || (move.value === best.value && move.exact === best.exact);
  const named = moves.filter(({ move }) => move === best.move);
  for (const move of [...named, ...moves.filter(isBest), ...moves]) {
    const hint = { ...move, best: isBest(move), behind: Math.abs(move.value - moves[0].value) };
    if (move.move === "pass") {
      found.pass = hint;
      continue;
    }
    const [square, digits] = move.move.split(":");
    const halves = { square, amount: Number(digits) };
    for (const [half, other] of [
      ["square", "amount"],
      ["amount", "square"],
    ]) {
      const fits = [undefined, halves[other]].includes(study.choice[other]);
      if (fits && !found[half].has(halves[half]))
        found[half].set(halves[half], { ...hint, ...halves });
    }
  }
  return found;
}

/** The classes and the shade of a button that shows this hint. */
export function hintLook(hint) {
  return {
    class: { hinted: hint, proven: hint?.exact, best: hint?.best },
    style: { "--good": hint ? (hint.best ? 1 : 0.75 / (1 + 5 * hint.behind)).toFixed(2) : 0 },
  };
}

export function hintWords(hint) {
  if (!hint) return "";
  const bounds = `estimate; proven between ${hint.lower} and ${hint.upper}`;
  return `${hint.move} ${verdictText(hint)} (${hint.exact ? "proven" : bounds})${hint.best ? ", best" : ""}`;
}

export function score(number, longest) {
  const { mark, text } = verdict(number, longest);
  return h("span.score", { class: { proven: number.exact } }, h("span.relation", mark), text);
}

export function errorMarks() {
  return reviewed().moves.map(({ loss, better }) => {
    if (!loss?.value || (!loss.exact && loss.value < LEAST_ESTIMATED_ERROR)) return null;
    const size = loss.exact ? `${fraction(loss)} (proven)` : `about ${loss.value.toFixed(2)}`;
    const text = `loses ${size}${better ? `; better is ${better}` : ""}`;
    return { sign: loss.value >= BLUNDER ? "??" : "?", text, proven: Boolean(loss.exact) };
  });
}
