// A game's own SVG or HTML, in a frame where it can run no script and load nothing.

import { h, redraw } from "../shared/dom.js";

const drawn = new WeakMap(); // the markup in each frame's document

function fill(markup) {
  const frame = document.getElementById("drawing");
  const inside = frame?.contentDocument;
  if (!inside?.URL.endsWith("frame.html") || inside.readyState !== "complete") return;
  if (drawn.get(inside) !== markup) {
    const holder = inside.createElement("div");
    holder.append(inside.createRange().createContextualFragment(markup));
    inside.body.replaceChildren(holder);
    drawn.set(inside, markup);
  }
  frame.style.height = `${inside.body.scrollHeight}px`;
}

export function drawing(markup, text) {
  queueMicrotask(() => fill(markup)); // once the page is drawn
  return h("iframe", {
    id: "drawing",
    sandbox: "allow-same-origin",
    src: "game/frame.html",
    title: text,
    tabindex: -1,
    onload: () => redraw(),
  });
}

addEventListener("resize", () => redraw());
