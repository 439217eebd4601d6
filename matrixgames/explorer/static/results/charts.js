// The ranking with its intervals, and the chart of who beats whom.

import { h } from "../shared/dom.js";
import { count, percent, withMinus } from "../shared/numbers.js";

/** A win rate, or winnings. */
export const resultText = ({ even }, result, digits = 1) =>
  even ? percent(result, digits) : withMinus(String(Number(result.toPrecision(2 + digits))));

/** A number, with its interval in words and on a scale that runs from `low` to `high`. */
function estimate(kind, value, interval, [low, high], spell) {
  const at = (number) => percent((number - low) / (high - low || 1), 2);
  return h(
    `td.estimate.${kind}`,
    h("b", spell(value)),
    interval && h("span.quiet", interval.map(spell).join(" to ")),
    h(
      "div.scale",
      { style: { "--at": at(value) } },
      interval &&
        h("i", { style: { left: at(interval[0]), right: `calc(100% - ${at(interval[1])})` } }),
    ),
  );
}

export function ranking(found) {
  const { ranking: names, even } = found;
  const hasIntervals = "in_equilibrium" in names[0];
  const shares = [0, Math.max(...names.map((each) => each.share_interval?.[1] ?? each.share))];
  const ratings = [
    Math.min(...names.map((each) => each.rating_interval?.[0] ?? each.rating)),
    even,
  ];
  const spell = (rating) => resultText(found, rating);
  const row = (each) =>
    h(
      "tr",
      h("th", { scope: "row" }, each.name),
      estimate("portion", each.share, each.share_interval, shares, (share) => percent(share)),
      estimate("rating", each.rating, each.rating_interval, ratings, spell),
      hasIntervals && h("td", percent(each.in_equilibrium, 0)),
    );
  const headings = ["Name", "Share", "Rating", hasIntervals && "In play"].filter(Boolean);
  return h(
    "table.figures.ranking",
    { id: "value" },
    h(
      "thead",
      h(
        "tr",
        headings.map((name) => h("th", { scope: "col" }, name)),
      ),
    ),
    h("tbody", names.map(row)),
  );
}

/** Blue where the row is ahead, and orange where it is behind. */
export function chart(found) {
  const names = found.chart.map((_, index) => found.ranking[index].name);
  const lead = (meeting) => (meeting ? meeting.result - found.even : 0);
  const largest = Math.max(...found.chart.flat().map((meeting) => Math.abs(lead(meeting)))) || 1;
  const cell = (row) => (meeting, column) => {
    if (!meeting)
      return h(
        "td",
        { title: row === column ? undefined : "never met" },
        row === column ? "" : "?",
      );
    const games = meeting.games === null ? "" : `, over ${count(meeting.games)} games`;
    return h(
      `td.side-${Number(lead(meeting) < 0)}`,
      {
        style: { "--lead": Math.abs(lead(meeting)) / largest },
        title: `${names[row]} against ${names[column]}${games}`,
      },
      resultText(found, meeting.result, 0),
    );
  };
  return h(
    "div.scrolls",
    h(
      "table.figures.meetings",
      h(
        "thead",
        h(
          "tr",
          h("td"),
          names.map((name) => h("th", { scope: "col" }, h("span", name))),
        ),
      ),
      h(
        "tbody",
        found.chart.map((line, row) =>
          h("tr", h("th", { scope: "row" }, names[row]), line.map(cell(row))),
        ),
      ),
    ),
  );
}
