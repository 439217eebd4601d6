// Shows the view that the address names. A view has a title, show(params), hide(), render(),
// python() and perhaps key(event).

import * as dice from "./dice/view.js";
import * as game from "./game/view.js";
import * as matrix from "./matrix/view.js";
import * as results from "./results/view.js";
import { onAddress } from "./shared/address.js";
import { isOffline } from "./shared/connection.js";
import { mount, redraw } from "./shared/dom.js";
import { watchGestures } from "./shared/gestures.js";
import * as tokens from "./tokens/view.js";
import * as ur from "./ur/view.js";

const views = new Map(Object.entries({ tokens, matrix, results, ur, dice, game }));
const byId = (id) => document.getElementById(id);
let current = null;

mount(byId("view"), () => {
  byId("copy-python").disabled = !current.python();
  byId("offline").hidden = !isOffline();
  return current.render();
});

onAddress((wanted, params) => {
  const name = views.has(wanted) ? wanted : "tokens";
  if (current !== views.get(name)) current?.hide();
  current = views.get(name);
  document.title = `${current.title} · matrixgames`;
  for (const link of document.querySelectorAll("[data-view]")) {
    const isCurrent = link.dataset.view === name;
    link.setAttribute("aria-current", isCurrent ? "page" : "false");
    if (isCurrent && wanted === name) link.href = location.hash;
  }
  current.show(params);
  redraw();
});

watchGestures(() => !byId("python").open && current.key);

byId("copy-python").addEventListener("click", async () => {
  const code = current.python();
  byId("python-code").textContent = code;
  byId("python-status").textContent = "";
  byId("python").showModal();
  try {
    await navigator.clipboard.writeText(code);
    byId("python-status").textContent = "Copied to the clipboard";
  } catch {
    getSelection().selectAllChildren(byId("python-code"));
    byId("python-status").textContent = "Selected: copy it with Ctrl-C";
  }
});
byId("python-close").addEventListener("click", () => byId("python").close());
