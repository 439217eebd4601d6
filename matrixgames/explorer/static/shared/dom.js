// Describing elements, and updating the page in place, so that focus and clicks survive a stream
// of results. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);
const described = new WeakMap();

/** h("button.primary", { onclick }, "Roll"). Of `class: { name: on }`, the true ones are added. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = children[0]?.constructor === Object && !children[0].tag;
  const props = hasProps ? { ...children.shift() } : {};
  for (const [name, on] of Object.entries(props.class ?? {})) if (on) classes.push(name);
  props.class = classes.join(" ") || undefined;
  return { tag, props, children: children.flat(Infinity) };
}

function patchChildren(parent, children) {
  children.forEach((child, index) => patch(parent, parent.childNodes[index], child));
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

function patch(parent, node, wanted) {
  const place = (fresh) => (node ? node.replaceWith(fresh) : parent.append(fresh));
  if (!wanted?.tag) {
    const text = typeof wanted === "string" || typeof wanted === "number" ? String(wanted) : "";
    if (node?.nodeType !== Node.TEXT_NODE) place(document.createTextNode(text));
    else if (node.data !== text) node.data = text;
    return;
  }
  let element = node;
  if (node?.localName !== wanted.tag || described.get(node)?.id !== wanted.props.id) {
    const namespace = wanted.tag === "svg" ? SVG : parent.namespaceURI;
    element = document.createElementNS(namespace, wanted.tag);
    place(element);
  }
  patchChildren(element, wanted.children);
  const before = described.get(element) ?? {};
  for (const name of Object.keys({ ...before, ...wanted.props })) {
    setProp(element, name, wanted.props[name], before[name]);
  }
  described.set(element, wanted.props);
}

function setProp(element, name, value, before) {
  if (PROPERTIES.has(name)) {
    if (element[name] !== value) element[name] = value ?? "";
  } else if (name.startsWith("on")) {
    element[name] = value ?? null;
  } else if (name === "style") {
    for (const key of Object.keys({ ...before, ...value })) {
      if (value?.[key] !== before?.[key]) element.style.setProperty(key, value?.[key] ?? null);
    }
  } else if (value !== before) {
    const isSwitch = typeof value === "boolean" && !name.startsWith("aria-");
    if (value == null || (isSwitch && !value)) element.removeAttribute(name);
    else element.setAttribute(name, isSwitch ? "" : value);
  }
}

let draw = () => {};
let isDue = false;
const afterwards = [];

export function mount(root, render) {
  draw = () => patchChildren(root, [render()]);
}

/** Draw once the current event is handled, and then call `after`. */
export function redraw(after) {
  if (after) afterwards.push(after);
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
    for (const call of afterwards.splice(0)) call();
  });
}

export function focusOn(selector) {
  redraw(() => document.querySelector(selector)?.focus());
}

export const range = (count, first = 0) => Array.from({ length: count }, (_, n) => first + n);
