// The address holds all that is shown, as #view?name=value&..., so reload and Back work.

let listener = () => {};

function announce(hash = location.hash) {
  const [, name, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
  listener(name, Object.fromEntries(new URLSearchParams(query)));
}

export function onAddress(call) {
  listener = call;
  addEventListener("popstate", () => announce());
  announce();
}

/** Values that are missing or equal to their `defaults` stay out of the address. */
export function go(view, params, { defaults = {}, replace = false } = {}) {
  const stated = Object.entries(params).filter(
    ([k, value]) => value != null && value !== defaults[k],
  );
  const query = String(new URLSearchParams(stated)).replace(
    /%(3A|2C|3B|2F|7E)/g,
    decodeURIComponent,
  );
  const hash = `#${view}${query && "?"}${query}`;
  try {
    history[replace || hash === location.hash ? "replaceState" : "pushState"](null, "", hash);
  } catch {
    // Safari refuses a burst of changes. The next one catches up.
  }
  announce(hash);
}

const ESCAPES = { "~": "~t", ",": "~c", ";": "~s" };
const UNESCAPES = { "~t": "~", "~c": ",", "~s": ";" };

export const packList = (items) =>
  items.map((item) => item.replace(/[~,;]/g, (mark) => ESCAPES[mark])).join(",");
export const unpackList = (text) =>
  text.split(",").map((item) => item.replace(/~[tcs]/g, (mark) => UNESCAPES[mark]));
export const packTable = (rows) => rows.map(packList).join(";");
export const unpackTable = (text) => text.split(";").map(unpackList);
