// The chances and the length of a dice game. Each winner has a colour and a pattern.

import { h, range } from "../shared/dom.js";
import { percent, withMinus } from "../shared/numbers.js";
import { table } from "../shared/widgets.js";

const LONGEST_INLINE = 32;
const MOST_LABELLED = 12;

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const fill = (ending) => `fill-${ending.split(" ")[0]}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** 1, 2 or 5 times a power of ten, so that `extent` takes at most `most` steps. */
function roundStep(extent, most) {
  const power = 10 ** Math.floor(Math.log10(extent / most));
  return power * [1, 2, 5, 10].find((factor) => power * factor * most >= extent);
}

export function exactly({ exact }) {
  if (!exact) return null;
  if (exact.length <= LONGEST_INLINE) return h("span.exactly", `= ${withMinus(exact)}`);
  const digits = exact.length - exact.indexOf("/") - 1;
  return h("details.exactly", h("summary", `a fraction of ${digits} digits`), h("code", exact));
}

export function chanceBars({ endings, chances }) {
  const bar = (ending, index) =>
    h(
      "div.odds",
      h("b", capital(ending)),
      h("span.score.proven", percent(chances[index].value, 2)),
      h(
        "div.odds-track",
        h(`i.${fill(ending)}`, { style: { width: percent(chances[index].value, 3) } }),
      ),
      exactly(chances[index]),
    );
  return h("div.all-odds", { id: "value" }, endings.map(bar));
}

export function histogram({ endings, lengths, longer }) {
  const rows = lengths.slice(1);
  const tallest = Math.max(1e-9, ...rows.map(sum));
  const step = roundStep(tallest, 4);
  const levels = Math.ceil(tallest / step);
  const tick = Math.max(1, roundStep(rows.length, MOST_LABELLED));
  const column = (row, index) =>
    h(
      "div.stack",
      { title: `${index + 1} throws: ${percent(sum(row), 2)}` },
      row.map((chance, n) =>
        h(`i.${fill(endings[n])}`, { style: { height: percent(chance / (step * levels), 3) } }),
      ),
      rows.length <= MOST_LABELLED && h("b", percent(sum(row))),
      (index + 1) % tick === 0 && h("span", index + 1),
    );
  const figures = rows.map((row, index) => [
    index + 1,
    ...[...row, sum(row)].map((chance) => percent(chance, 4)),
  ]);
  const level = (n) => h("span", `${Number((100 * step * (levels - n)).toPrecision(3))}%`);
  return [
    h(
      "div.histogram",
      { role: "img", "aria-label": "The chance of each length. The figures follow in a table." },
      h("div.graph-axis", range(levels + 1).map(level)),
      h(
        "div.stacks",
        { style: { "--levels": levels }, class: { sparse: rows.length <= 40 } },
        rows.map(column),
      ),
    ),
    h(
      "p.legend",
      h("span", "Throws in the game"),
      endings.map((ending) => h("span", h(`i.swatch.${fill(ending)}`), ending)),
      longer > 0 && h("span", `longer: ${longer < 1e-4 ? "under 0.01%" : percent(longer, 2)}`),
    ),
    h(
      "details",
      h("summary", "The figures"),
      table([["Throws", ...endings.map(capital), "Any"], ...figures]),
    ),
  ];
}

export function mooseTrack({ track: { spaces, hunter, moose }, faces }) {
  const names = { [spaces]: "safe", [hunter]: "hunter", [moose]: "moose" };
  const space = (number) =>
    h(
      `span.space.${names[number] ?? "plain"}`,
      h("small", number),
      names[number] && h("b", names[number][0].toUpperCase()),
    );
  return [
    h(
      "div.track",
      { role: "img", "aria-label": `Hunter on ${hunter}, moose on ${moose}, safety on ${spaces}` },
      range(spaces, 1).map(space),
    ),
    h(
      "p.legend",
      ["hunter", "moose", "safe"].map((name) => h("span", h("b", name[0].toUpperCase()), name)),
    ),
    h(
      "p.faces",
      h(
        "span.quiet",
        `A die with ${faces.length} equally likely ${faces.length > 1 ? "faces" : "face"}:`,
      ),
      faces.map(([face, who]) => h(`span.space.${who}`, { title: `moves the ${who}` }, face)),
    ),
  ];
}

export function homeRows({ endings, pegs }) {
  const row = (ending) =>
    h(
      "div.home-row",
      h("b", capital(ending.split(" ")[0])),
      h(
        "span.pegs",
        range(pegs).map(() => h(`i.${fill(ending)}`)),
      ),
      h("span.space.safe", "A"),
      range(pegs, 1).map((number) => h("span.space", number)),
    );
  return h(
    "div.home-rows",
    { role: "img", "aria-label": `${pegs} pegs wait outside each home row` },
    endings.map(row),
  );
}
