// A text or file that is too long for the address is kept by the browser's tab, under a key.

const LONGEST_IN_ADDRESS = 6000;

const kept = new Map(); // for a browser that stores nothing

/** The parameters of an address for this request. */
export function shelve(request) {
  const text = JSON.stringify(request);
  if (text.length <= LONGEST_IN_ADDRESS) return request;
  const key = String(Date.now());
  kept.set(key, request);
  try {
    for (const old of Object.keys(sessionStorage).sort().slice(0, -1))
      sessionStorage.removeItem(old);
    sessionStorage.setItem(key, text);
  } catch {
    // It then lasts until the page is reloaded.
  }
  return { kept: key };
}

/** The request of an address, or null if another tab had it. */
export function unshelve(params) {
  try {
    return params.kept
      ? (kept.get(params.kept) ?? JSON.parse(sessionStorage.getItem(params.kept)))
      : params;
  } catch {
    return null;
  }
}
