// Taking a table from pasted text or a file.

import { h, redraw } from "../shared/dom.js";
import { Task } from "../shared/task.js";
import { button, card, field, problem, select } from "../shared/widgets.js";
import { change } from "./sheet.js";

const MAX_BYTES = 1_000_000;
const CHOICES = {
  labels: { "": "Detect", none: "None", rows: "Rows", columns: "Columns", both: "Both" },
  decimal: { "": "Detect", ".": "Point", ",": "Comma" },
  delimiter: { "": "Detect", tab: "Tab", space: "Space", comma: "Comma", semicolon: "Semicolon" },
};

export const reading = new Task("matrix/read");
const options = { labels: "", decimal: "", delimiter: "", encoding: "", sheet: "" };
const source = { text: "", file: null, name: null };

async function read() {
  if (!source.file && !source.text.trim()) return;
  const table = await reading.run({ ...options, text: source.text, file: source.file });
  if (table) change(table);
  else
    redraw(() => document.getElementById("source-problem")?.scrollIntoView({ block: "nearest" }));
}

export function readText(text) {
  Object.assign(source, { text, file: null, name: null });
  read();
}

function refuse(error) {
  reading.clear();
  reading.problem = { error };
  redraw();
}

export function readFile(file) {
  if (!file) return;
  if (!file.size) return refuse(`the file ${file.name} is empty`);
  if (file.size > MAX_BYTES) {
    return refuse(
      `the page opens files of up to 1 MB; solve ${file.name} with the command matrixgames solve`,
    );
  }
  const reader = new FileReader();
  reader.onerror = () => refuse(`the file ${file.name} cannot be read`);
  reader.onload = () => {
    Object.assign(source, { file: reader.result.split(",").at(-1), name: file.name });
    read();
  };
  reader.readAsDataURL(file);
}

function option(name) {
  const label = name[0].toUpperCase() + name.slice(1);
  const keep = (value) => (options[name] = value);
  const keepAndRead = (value) => {
    keep(value);
    read();
  };
  return name in CHOICES
    ? select(`option-${name}`, label, CHOICES[name], options[name], keepAndRead)
    : field(`option-${name}`, label, options[name], keep, {
        placeholder: "Detect",
        onchange: read,
      });
}

export function sourceCard() {
  const onchange = ({ target }) => {
    readFile(target.files[0]);
    target.value = "";
  };
  const hasOptions = Object.values(options).some(Boolean);
  return card(
    "Paste or open",
    h("textarea", {
      id: "pasted",
      rows: 3,
      spellcheck: "false",
      value: source.text,
      placeholder: "Paste cells from a spreadsheet here, or into the table",
      "aria-label": "A table as text",
      oninput: ({ target }) => (source.text = target.value),
      onpaste: ({ target }) => setTimeout(() => readText(target.value)),
    }),
    h(
      "div.buttons",
      button("Read the text", () => readText(source.text)),
      button("Open a file…", () => document.getElementById("file").click()),
      h("input", { id: "file", type: "file", hidden: true, onchange }),
      h("span.quiet", source.name ?? "CSV, text, Excel, JSON, .nfg or .npy"),
    ),
    problem(reading.problem?.error, "source-problem"),
    h(
      "details",
      { open: hasOptions || reading.problem?.error.includes("the option") },
      h("summary", "Options for reading"),
      h("div.options", Object.keys(options).map(option)),
    ),
  );
}
