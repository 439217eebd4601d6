// One gesture is one action, since after the first something else lies under the pointer.

const DOUBLE_TAP = { milliseconds: 350, pixels: 16 };
const MENU_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Enter", " ", "Tab", "Escape"];

let lastTap = null;
let pointer = null; // the kind of pointer last used, or null after a key

/** Phones do not all count taps. */
function isSecondTap(tap) {
  const before = lastTap;
  lastTap = pointer === "touch" ? tap : null;
  return (
    Boolean(before && lastTap) &&
    tap.timeStamp - before.timeStamp < DOUBLE_TAP.milliseconds &&
    Math.hypot(tap.clientX - before.clientX, tap.clientY - before.clientY) < DOUBLE_TAP.pixels
  );
}

function dropRepeatedClick(event) {
  const isRepeat = isSecondTap(event) || event.detail > 1;
  if (isRepeat && event.target.closest("button:not(.repeats)")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** `keyHandler()` gets the keys that no field needs. A closed menu needs up, down and Enter. */
export function watchGestures(keyHandler) {
  addEventListener("pointerdown", (event) => (pointer = event.pointerType), true);
  addEventListener("click", dropRepeatedClick, true);
  addEventListener("change", ({ target }) => pointer && target.matches("select") && target.blur());
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const onKey = keyHandler();
    pointer = null;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches?.("input:not([type=checkbox]), textarea")) return;
    if (onKey && target.matches?.("select")) {
      if (MENU_KEYS.includes(key) || /^F\d/.test(key)) return;
      event.preventDefault();
    }
    const isHeld = event.repeat && (key.length === 1 || key === "Enter");
    if (!isHeld && onKey) onKey(event);
    if (isHeld && target.matches?.("button:not(.repeats)")) event.preventDefault();
  });
}
