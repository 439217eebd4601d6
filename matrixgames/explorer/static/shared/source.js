// Taking a table from pasted text or a file. The options for reading belong to one text or file.

import { h, redraw } from "./dom.js";
import { fileDrop, fileInput, readFile } from "./files.js";
import { Task } from "./task.js";
import { button, card, field, problem, select, sentence } from "./widgets.js";

// Each option has its choices, or else the hint in its field.
const CHOICES = {
  decimal: { ".": "Point", ",": "Comma" },
  delimiter: { tab: "Tab", space: "Space", comma: "Comma", semicolon: "Semicolon" },
  encoding: "Detect",
  sheet: "Detect",
  ignore: "Labels",
};

/** More than a number or a label, which is pasted into the text like any other word. */
const isTable = (text) => /[\t\n\r;]|\S[ ,]+\S+[ ,]+\S/.test(text.trim());

export class Source {
  #view;
  #content = { text: "", file: null, name: null };
  #options = {};
  /** The table as it was after the last reading. Once it differs, no option replaces it. */
  #lastShown = null;
  #notes = [];

  /** The view's `shown()` gives its table, and `take(answer, request)` replaces that. */
  constructor(view) {
    this.#view = view;
    this.reading = new Task(view.route);
  }

  get #shown() {
    return JSON.stringify(this.#view.shown());
  }

  get #isEmpty() {
    return !this.#content.file && !this.#content.text.trim();
  }

  async #read() {
    if (this.#isEmpty) return;
    this.#lastShown = this.#shown;
    this.#notes = [];
    const given = Object.entries({ ...this.#options, ...this.#content });
    const request = Object.fromEntries(given.filter(([, value]) => value));
    const answer = await this.reading.run(request);
    if (answer) {
      this.#view.take(answer, request);
      this.#notes = answer.notes ?? [];
      this.#lastShown = this.#shown;
    }
    redraw(() => document.getElementById("source-problem")?.scrollIntoView({ block: "nearest" }));
  }

  #open(content) {
    this.#content = { text: "", file: null, name: null, ...content };
    this.#options = {};
    this.#read();
  }

  #refuse(error) {
    this.reading.clear();
    this.reading.problem = { error };
    redraw();
  }

  /** For a view whose address holds the request itself. */
  adopt({ text = "", file = null, name = null, ...options }) {
    this.reading.clear();
    this.#content = { text, file, name };
    this.#options = options;
    this.#lastShown = this.#shown;
  }

  takeText(text) {
    this.#open({ text });
  }

  #takeFile = (file) =>
    readFile(
      file,
      this.#view.command,
      (content) => this.#open(content),
      (error) => this.#refuse(error),
    );

  get dropZone() {
    return fileDrop(this.#takeFile);
  }

  #option([name, choices]) {
    const label = name[0].toUpperCase() + name.slice(1);
    const [id, value] = [`option-${name}`, this.#options[name] ?? ""];
    const keep = (chosen) => (this.#options[name] = chosen);
    const apply = () => (this.#shown === this.#lastShown ? this.#read() : redraw());
    const choose = (chosen) => {
      keep(chosen);
      apply();
    };
    return typeof choices === "object"
      ? select(id, label, { "": "Detect", ...choices }, value, choose)
      : field(id, label, value, keep, {
          placeholder: choices,
          onchange: apply,
        });
  }

  #box() {
    const onpaste = (event) => {
      const { target } = event;
      if (!isTable(event.clipboardData.getData("text/plain"))) return;
      target.select(); // so that the paste replaces the text, and Ctrl-Z undoes that
      setTimeout(() => this.takeText(target.value));
    };
    const oninput = ({ target }) => {
      if (this.#content.file || !target.value) this.#options = {};
      this.#content = { text: target.value, file: null, name: null };
      this.reading.clear();
      redraw();
    };
    return h("textarea", {
      id: "pasted",
      rows: 3,
      spellcheck: "false",
      value: this.#content.text,
      placeholder: this.#view.placeholder,
      "aria-label": "A table as text",
      oninput,
      onpaste,
    });
  }

  /** What the reader remarked, for as long as its table is shown. */
  notes() {
    return h(
      "div.notes",
      this.#shown === this.#lastShown && this.#notes.map((note) => h("p.notice", sentence(note))),
    );
  }

  card() {
    const { name } = this.#content;
    const error = this.reading.problem?.error;
    const read = name ? "Read the file again" : "Read the text";
    const options = Object.entries({ ...this.#view.choices, ...CHOICES });
    const isEdited = this.#lastShown !== null && this.#shown !== this.#lastShown;
    return card(
      "Paste or open",
      this.#box(),
      h(
        "div.buttons",
        button(read, () => this.#read(), { disabled: this.#isEmpty }),
        fileInput("Open a file…", this.#takeFile),
        h("span.quiet", name ?? this.#view.kinds),
      ),
      problem(error, "source-problem"),
      !this.#isEmpty &&
        h(
          "details",
          { open: Object.keys(this.#options).length > 0 || error?.includes("the option") },
          h("summary", "Options for reading"),
          h(
            "div.options",
            options.map((option) => this.#option(option)),
          ),
          isEdited &&
            h("p.quiet", `The table has changed since, and stays until you choose “${read}”.`),
        ),
    );
  }
}
