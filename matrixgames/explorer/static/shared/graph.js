// The value over a game. Positions are percentages, so the graph fits any width with its text intact.

import { h } from "./dom.js";

const MOST_DOTS = 40;

/**
 * `points[ply]` is { value, proven, text }, or null while unknown. `marks[ply]` flags the move after it.
 * `axis` has the `middle` value, the `reach` to either side, and `labels` from top to bottom.
 */
export function valueGraph({ points, marks, current, axis, onPick, length = 1 }) {
  const last = Math.max(length, points.length - 1);
  const x = (ply) => (100 * ply) / last;
  const y = ({ value }) => 50 - (50 * (value - axis.middle)) / axis.reach;
  const spans = points.slice(1).flatMap((to, ply) => {
    const from = points[ply];
    return from && to
      ? [{ from, to, ends: `${x(ply)},${y(from)} ${x(ply + 1)},${y(to)}`, ply }]
      : [];
  });
  const outline = spans.map(({ ends, ply }) => `M${x(ply)},50 ${ends} ${x(ply + 1)},50Z`).join("");
  const path = (proven) =>
    spans
      .filter(({ from, to }) => (from.proven && to.proven) === proven)
      .map(({ ends }) => `M${ends}`)
      .join("");
  const half = (side) =>
    h(
      "svg",
      { y: 50 * side, width: 100, height: 50, viewBox: `0 ${50 * side} 100 50` },
      h(`path.area.side-${side}`, { d: outline }),
    );
  const dot = (point, ply) => {
    const mark = marks[ply - 1];
    if (!point || !(mark || ply === current || points.length <= MOST_DOTS)) return null;
    const style = { left: `${x(ply)}%`, top: `${y(point)}%` };
    const title = [point.text, mark?.text].filter(Boolean).join(". ");
    return h(
      "span.dot",
      { style, title, class: { proven: (mark || point).proven, error: mark } },
      mark?.sign,
    );
  };
  const onclick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onPick(Math.round(((clientX - left) / width) * last));
  };
  return h(
    "div.graph",
    {
      role: "img",
      "aria-label": `The value over the game: ${points.map((p) => p?.text ?? "unknown").join(", ")}`,
    },
    h(
      "div.graph-axis",
      axis.labels.map((label) => h("span", label)),
    ),
    h(
      "div.plot",
      { onclick },
      h(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        half(0),
        half(1),
        h("path.level", { d: "M0,50H100" }),
        h("path.now", { d: `M${x(current)},0V100` }),
        h("path.trace", { d: path(true) }),
        h("path.trace.estimated", { d: path(false) }),
      ),
      points.map(dot),
    ),
  );
}
