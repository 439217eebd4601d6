// The controls that several views use.

import { h } from "./dom.js";

export const sentence = (text) =>
  text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** The text, with no line break inside a word such as B-III:4 that fits on a line. */
export const unbroken = (text) =>
  text.split(/([^\s-]*-\S+)/).map((part, index) => (index % 2 ? h("span.unbroken", part) : part));

export function problem(message, id) {
  return message && h("p.problem", { role: "alert", id }, unbroken(sentence(message)));
}

/** Numbered rules, and then `terms` with their meanings. */
export function guide(title, rules, terms = {}) {
  const term = ([name, meaning]) => h("p", h("b", name), " ", unbroken(meaning));
  return card(
    title,
    rules.length > 0 &&
      h(
        "ol.guide",
        rules.map((rule) => h("li", unbroken(rule))),
      ),
    h("div.guide.terms", Object.entries(terms).map(term)),
  );
}

export function card(title, ...content) {
  const [name, ...aside] = [title].flat();
  return h("section.card", h("div.card-head", h("h2", name), aside), content);
}

export function intro(title, text) {
  return h("div.intro", h("h1", title), h("p", text));
}

export function field(id, label, value, onInput, { message, ...props } = {}) {
  return h(
    "div.field",
    h("label", { for: id }, label),
    h("input", {
      id,
      value,
      autocomplete: "off",
      spellcheck: "false",
      oninput: (event) => onInput(event.target.value),
      "aria-invalid": Boolean(message),
      "aria-describedby": message ? `${id}-problem` : undefined,
      ...props,
    }),
    problem(message, `${id}-problem`),
  );
}

/** `options` maps each value to its name. */
export function select(id, label, options, value, onChange, { hideLabel = false } = {}) {
  return h(
    "div.field",
    h("label", { for: id, class: { unseen: hideLabel } }, label),
    h(
      "select",
      { id, value, onchange: (event) => onChange(event.target.value) },
      Object.entries(options).map(([key, name]) => h("option", { value: key }, name)),
    ),
  );
}

export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

export function segmented(label, options, value, onChange) {
  return h(
    "div.segmented",
    { role: "group", "aria-label": label },
    Object.entries(options).map(([key, name]) =>
      button(name, () => key === value || onChange(key), { "aria-pressed": key === value }),
    ),
  );
}

export function toggle(id, label, checked, onChange) {
  const onchange = (event) => onChange(event.target.checked);
  return h(
    "label.toggle",
    h("input", { id, type: "checkbox", role: "switch", checked, onchange }),
    label,
  );
}

export function form(props, onSubmit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return h("form", { ...props, onsubmit }, content);
}

export function meter(share, label) {
  const props = {
    role: "progressbar",
    "aria-label": label,
    "aria-valuenow": Math.round(100 * share),
  };
  return h("div.meter", { ...props, style: { "--share": share } });
}

/** A table whose first row and first column are headings. */
export function table([header, ...rows]) {
  const row = ([name, ...cells]) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      cells.map((cell) => h("td", cell)),
    );
  return h(
    "div.scrolls",
    h(
      "table.figures",
      h(
        "thead",
        h(
          "tr",
          header.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h("tbody", rows.map(row)),
    ),
  );
}

/** A keydown handler for a group of buttons laid out in lines: arrows move the focus. */
export function arrowKeys(event) {
  const buttons = [...event.currentTarget.querySelectorAll("button")];
  const at = buttons.indexOf(document.activeElement);
  const across = buttons.filter((each) => each.offsetTop === buttons[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  if (!step || at < 0 || event.altKey) return;
  event.preventDefault();
  buttons[at + step]?.focus();
}
