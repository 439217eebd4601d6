// The view of match results.

import { go } from "../shared/address.js";
import { h } from "../shared/dom.js";
import { count } from "../shared/numbers.js";
import { shelve, unshelve } from "../shared/shelf.js";
import { Source } from "../shared/source.js";
import { Task } from "../shared/task.js";
import { button, card, guide, intro, problem, table } from "../shared/widgets.js";
import { chart, ranking, resultText } from "./charts.js";
import { SAMPLES } from "./samples.js";

const ABOUT =
  "Paste or open a chart of who beats whom, or a log of games, and see what to play, who is best, and how sure that is.";
const TERMS = {
  "A share": "is how often to play a name, so that no opponent’s choice beats you on average.",
  "A rating": "is a name’s expected result against that mixture. The best are even.",
  "An interval":
    "holds 95% of the shares or ratings in charts that are redrawn from the games played.",
  "In play": "is the part of those charts in which a name has a share.",
};
const KINDS = {
  rates: "Rates",
  percents: "Per cents",
  tenths: "Out of ten",
  wins: "Wins",
  scores: "Scores",
  winnings: "Winnings",
};
const GONE =
  "these results were too long for the address, and this tab does not have them; open them again";

const rating = new Task("results/rate");
let request = null;

const source = new Source({
  route: "results/read",
  command: "rate",
  kinds: "CSV, text, Excel or JSON",
  placeholder: "Paste a chart, or a log with a line for each game",
  choices: {
    kind: KINDS,
    by: { rows: "Rows", columns: "Columns" },
    games: "Each pair",
    columns: "Detect",
  },
  shown: () => request,
  take: (_, asked) => go("results", shelve(asked)),
});

export const title = "Match results";
export const python = () => rating.current?.python;

export function show(params) {
  request = Object.keys(params).length ? unshelve(params) : { text: Object.values(SAMPLES)[0] };
  source.adopt(request ?? {});
  if (request) rating.need(request);
  else rating.clear();
}

export function hide() {
  rating.cancel();
  source.reading.clear();
}

function certainty({ counted, ranking: [best] }) {
  if (!counted)
    return "No intervals, since the games are not counted. If each pair played as many, give their number as “Games” under the options for reading.";
  return best.share_interval ? "The thin lines are 95% intervals." : "Working out the intervals…";
}

function unmetCard(found) {
  const { unmet, unmet_count: all } = found;
  const row = ([one, other, result]) => [`${one} against ${other}`, resultText(found, result)];
  return card(
    "Never met",
    h("p.quiet", "These results are assumed, from how each did against the others."),
    table([["Pair", "Assumed"], ...unmet.map(row)]),
    all > unmet.length && h("p.quiet", `And ${count(all - unmet.length)} more pairs.`),
  );
}

function answers(found) {
  const isCut = found.chart.length < found.ranking.length;
  const cycle = (names) => h("p", [...names, names[0]].join(" > "));
  return [
    card(
      "Shares and ratings",
      h("p.quiet", { role: "status" }, found.notes.join(" ")),
      ranking(found),
      h("p.quiet", certainty(found)),
    ),
    found.unmet.length > 0 && unmetCard(found),
    card(
      isCut ? `Row against column: the best ${found.chart.length}` : "Row against column",
      chart(found),
    ),
    found.cycles.length > 0 && card("Cycles that a ranking hides", found.cycles.map(cycle)),
  ];
}

export function render() {
  const failure = request ? rating.problem?.error : GONE;
  const sample = ([name, text]) =>
    button(name, () => go("results", { text }), { "aria-pressed": request?.text === text });
  const isSample = Object.values(SAMPLES).includes(request?.text);
  return h(
    "div.view",
    { id: "results", ...source.dropZone, class: { stale: !rating.fresh && !failure } },
    intro(title, ABOUT),
    h(
      "div.column",
      h(
        "div.classics",
        { role: "group", "aria-label": "Samples" },
        Object.entries(SAMPLES).map(sample),
      ),
      source.card(),
      h("div.after-all", guide("The terms", [], TERMS)),
    ),
    h(
      "div.column.answers",
      source.reading.problem &&
        rating.result &&
        h("p.notice", "These ratings are of the results before, since the new ones were not read."),
      isSample && h("p.notice", "These results are made up, to show the view."),
      failure
        ? card("No ratings", problem(failure))
        : rating.result
          ? answers(rating.result)
          : h("p.notice.late", "Working it out…"),
    ),
  );
}
