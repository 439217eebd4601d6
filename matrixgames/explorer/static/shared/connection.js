// Waiting for a server that has stopped. The page keeps what it shows, and says so.

import { redraw } from "./dom.js";

const RETRY_PAUSE = 700; // milliseconds

let waiting = null;

export const isOffline = () => waiting !== null;

async function poll() {
  const isBack = () => fetch(".", { method: "HEAD", cache: "no-store" }).catch(() => false);
  do await new Promise((resolve) => setTimeout(resolve, RETRY_PAUSE));
  while (!(await isBack()));
  waiting = null;
  redraw();
}

/** Settles once the server answers again. */
export function reconnected() {
  waiting ??= poll();
  redraw();
  return waiting;
}
