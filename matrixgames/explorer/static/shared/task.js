// Asking the server. A task holds one request at a time: a new one cancels the old, there too.
// A request that a stopped server left unanswered is made again when the server is back.

import { reconnected } from "./connection.js";
import { redraw } from "./dom.js";

async function* answers(route, body, signal) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`api/${route}`, { method: "POST", headers, body, signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    if (lines.length) yield JSON.parse(lines.at(-1)); // each answer replaces those before it
  }
  // A refusal that is not the server's own comes as plain text.
  if (rest) yield rest.startsWith("{") ? JSON.parse(rest) : { error: rest };
}

export class Task {
  /** The latest answer. It outlives a later problem, so that the page can go on showing it. */
  result = null;
  /** { error, field } if the latest request failed. */
  problem = null;
  running = false;
  /** The server's notice, while it is not yet able to answer. */
  compiling = false;
  /** Whether `result` answers the latest request. */
  fresh = false;
  /** Settles once the latest request has had any answer, or has ended. */
  heard = Promise.resolve();
  #route;
  #asked = null;
  #controller = null;

  constructor(route) {
    this.#route = route;
  }

  /** Resolves to the last answer, or to null after a problem or a cancellation. */
  async run(request, route = this.#route) {
    this.cancel();
    const controller = (this.#controller = new AbortController());
    const body = JSON.stringify(request);
    this.#asked = body;
    this.running = true;
    redraw();
    let hear;
    this.heard = new Promise((resolve) => (hear = resolve));
    let problem;
    while (problem === undefined && !controller.signal.aborted) {
      try {
        problem = await this.#listen(route, body, controller.signal, hear);
      } catch {
        if (!controller.signal.aborted) await reconnected();
      }
    }
    hear();
    if (controller.signal.aborted) return null;
    Object.assign(this, { problem, running: false, compiling: false });
    if (problem) this.#asked = null;
    redraw();
    return problem ? null : this.result;
  }

  /** Takes in the answers, and gives the problem or null. Throws if the server has gone. */
  async #listen(route, body, signal, hear) {
    for await (const answer of answers(route, body, signal)) {
      if (signal.aborted) break;
      if (answer.stopped) throw new Error(answer.error);
      if (answer.error) return answer;
      this.compiling = Boolean(answer.compiling) && answer;
      if (!this.compiling) Object.assign(this, { result: answer, fresh: true, problem: null });
      redraw(hear);
    }
    return null;
  }

  /** Like `run`, but null at once if this is what was last asked. */
  async need(request) {
    return this.#asked === JSON.stringify(request) ? null : this.run(request);
  }

  cancel() {
    this.#controller?.abort();
    this.#asked = null;
    Object.assign(this, { running: false, compiling: false, fresh: false });
  }

  clear() {
    this.cancel();
    this.result = this.problem = null;
  }

  /** The result, if it answers the latest request. */
  get current() {
    return this.fresh ? this.result : null;
  }

  messageFor(field) {
    return this.problem?.field === field ? this.problem.error : null;
  }

  /** The problem, unless it is shown beside one of these fields. */
  messageBesides(...fields) {
    return this.problem && !fields.includes(this.problem.field) ? this.problem.error : null;
  }
}
