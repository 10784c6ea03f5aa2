// The calculator, and trying a reading of one's own.
import { addressedInputs, recordInputs } from "./address.js";
import { Background, fillWhenDone } from "./background.js";
import { Boxes } from "./boxes.js";
import { aside, button, el, grid } from "./dom.js";
import { KeptList } from "./kept.js";
import { complaintText, gradeCells, seenLines } from "./marks.js";
import { outputFields, runnable, titleFor, versionLabel } from "./model.js";
import { pastedSection } from "./pasted.js";
import { Results } from "./results.js";
import { insertKept, replaceKept, storageKey } from "./storage.js";

/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Suite} Suite */
/** @typedef {ReturnType<typeof import("../worker/jobs.js").JOBS.read>} Reading */

/** @param {string[]} words @returns {string} */
const withAnd = (words) => new Intl.ListFormat("en-GB").format(words);

class Calculator {
  /** What was last calculated and graded, so that typing a note starts nothing anew. */
  #asked = { inputs: "", seen: "" };
  /** The boxes that still hold what a recorded reading put there. @type {Set<string>} */
  #loaded = new Set();

  /** @param {Suite} suite */
  constructor(suite) {
    const fields = outputFields(suite).map((field) => ({ ...field, help: undefined, default: undefined }));
    const hasNote = [...suite.inputs, ...fields].some(({ name }) => name === "note");
    this.suite = suite;
    this.inputs = new Boxes(suite.inputs);
    this.seen = new Boxes(hasNote ? fields : [...fields, { name: "note", label: "Note", type: "text" }]);
    this.reader = new Background(suite);
    this.grader = new Background(suite);
    this.tracer = new Background(suite);
    this.results = new Results(suite);
    this.grades = el("div", { id: "grades", "aria-live": "polite" });
    this.steps = el("pre", { id: "steps", tabindex: 0 });
    this.stepsPanel = el("details", { hidden: "", toggle: () => this.#trace() }, el("summary", {}, "Show the steps"), this.steps);
    this.origin = el("p", { id: "origin", class: "quiet" });
    this.notice = el("p", { id: "notice", role: "status", class: "quiet" });
    this.keep = el("button", { id: "keep", type: "submit", class: "main", disabled: "" }, "Keep this reading");
    this.kept = new KeptList(suite, (cells) => this.load(cells, "one of your readings"), () => this.#changed());
    this.heading = el("h2", { tabindex: -1 }, "Calculator");
    this.element = this.#layout();
    this.inputs.fill(addressedInputs(suite));
    this.#read();
  }

  /** @returns {HTMLElement} */
  #layout() {
    const useKeyboard = () => [this.inputs, this.seen].forEach((boxes) => boxes.useKeyboard(keyboard.checked));
    const keyboard = el("input", { type: "checkbox", change: useKeyboard });
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (!this.keep.disabled) this.#store();
    };
    return el("section", { id: "calculator" }, this.heading,
      el("div", {}, this.results.headline, el("div", { class: "halves" },
        el("div", { input: (/** @type {Event} */ event) => this.#typedInput(event) }, this.origin, this.inputs.element,
          el("div", { class: "row" }, button("Clear", () => this.load({})), el("label", { class: "flag touch" }, keyboard, "Full keyboard, for − and >="))),
        el("div", {}, this.results.element, this.stepsPanel,
          el("form", { input: () => this.#changed(), submit }, el("h3", {}, "Try my reading"), aside("Type what the game showed. For a killing blow, write >=212."),
            this.seen.element, this.grades, el("div", { class: "row" }, this.keep, this.notice))))),
      this.kept.element, pastedSection(this.suite));
  }

  /** @returns {Cells} */
  #cells() {
    return { ...this.inputs.typed(), ...this.seen.typed() };
  }

  /** @param {Cells} cells @param {string} [origin] @returns {void} */
  load(cells, origin) {
    [this.inputs, this.seen].forEach((boxes) => boxes.fill(cells));
    this.kept.editing = undefined;
    this.#loaded = new Set(Object.keys(cells));
    this.origin.textContent = origin ? `Filled in from ${origin}.` : "";
    this.#changed();
    if (origin) this.heading.focus();
  }

  /** A value that came with a loaded reading gives way when its key is changed. @param {Event} event @returns {void} */
  #typedInput({ target }) {
    const [typed] = [...this.inputs.all].find(([, box]) => box.control === target) ?? [""];
    this.#loaded.delete(typed);
    for (const [name, box] of this.inputs.all) {
      if (box.field.lookup?.by.includes(typed) && this.#loaded.delete(name)) box.text = "";
    }
    this.#changed();
  }

  #changed() {
    this.notice.textContent = "";
    recordInputs(this.suite, this.inputs.typed());
    this.#read();
  }

  async #read() {
    const cells = this.#cells();
    this.keep.ariaBusy = "true";
    try {
      this.#respond(await this.reader.ask("read", cells), cells);
    } catch (error) {
      this.results.wait(el("p", { class: "failed" }, /** @type {Error} */ (error).message));
    }
    this.keep.ariaBusy = "false";
  }

  /** @param {Reading} reading @returns {void} */
  #remark({ complaints, gaps, lookups }) {
    for (const [name, box] of [...this.inputs.all, ...this.seen.all]) {
      const [fault, gap] = [complaints, gaps].map((all) => all.find(({ field }) => field === name)?.text);
      const lookup = lookups.find(({ field }) => field === name);
      const keys = withAnd(box.field.lookup?.by.map((key) => titleFor(this.suite, key)) ?? []);
      box.say({ fault, warning: lookup?.isOverruled ? `This is used, and not the ${lookup.text} that ${keys} gives. Clear it to use that.` : gap, lookedUp: lookup?.text });
    }
  }

  /** @param {Reading} reading @param {Cells} cells @returns {void} */
  #respond(reading, cells) {
    const { suite, results } = this;
    const seen = outputFields(suite).map(({ name }) => this.seen.all.get(name)?.text);
    const asked = { inputs: JSON.stringify(this.inputs.typed()), seen: JSON.stringify([this.inputs.typed(), seen]) };
    const fault = reading.complaints.find(({ field }) => !this.seen.all.has(field));
    const isComplete = !fault && reading.missing.length === 0;
    this.#remark(reading);
    this.keep.disabled = !isComplete || reading.complaints.length > 0 || !seen.some(Boolean);
    this.keep.textContent = this.kept.editing ? "Save the change" : "Keep this reading";
    this.stepsPanel.hidden = !isComplete;
    if (fault) results.wait(el("p", { class: "failed" }, complaintText(suite, fault)));
    else if (!isComplete) results.wait(aside(`Fill in ${withAnd(reading.missing.map((name) => titleFor(suite, name)))}.`));
    else if (asked.inputs !== this.#asked.inputs) results.calculate(cells).then(() => this.#trace());
    if (asked.seen !== this.#asked.seen) {
      fillWhenDone(this.grades, this.#grade(cells));
      this.#trace();
    }
    this.#asked = asked;
  }

  /** @param {Cells} cells @returns {Promise<import("./dom.js").Child[]>} */
  async #grade(cells) {
    this.grader.cancel();
    if (this.keep.disabled) return [];
    const [graded] = await this.grader.ask("grade", [cells]);
    return [grid(["seen", ...runnable(this.suite).map(versionLabel)], [[seenLines(this.suite, cells), ...gradeCells(this.suite, graded)]])];
  }

  #trace() {
    if (!this.stepsPanel.open || this.stepsPanel.hidden) return this.tracer.cancel();
    fillWhenDone(this.steps, this.tracer.ask("steps", { cells: this.#cells(), version: this.results.version }).then((text) => [text]));
  }

  /** What was seen is then cleared, so that pressing again keeps nothing twice. */
  async #store() {
    await this.#read();
    if (this.keep.disabled) return;
    const { editing } = this.kept;
    // Columns that this suite no longer has stay with the reading.
    const others = Object.entries(editing?.cells ?? {}).filter(([name]) => !this.inputs.all.has(name) && !this.seen.all.has(name));
    try {
      if (editing) replaceKept(editing, { ...Object.fromEntries(others), ...this.#cells() });
      else insertKept({ key: storageKey(this.suite), cells: this.#cells() });
    } catch (error) {
      this.notice.textContent = `This browser could not keep it: ${/** @type {Error} */ (error).message}`;
      return;
    }
    this.seen.fill({});
    this.kept.editing = undefined;
    this.origin.textContent = "";
    this.notice.textContent = "Kept under My readings.";
    this.keep.disabled = true;
    [...this.seen.all.values()][0].control.focus();
    this.kept.reload();
    this.#read();
  }
}

/** @param {Suite} suite @returns {{element: HTMLElement, load: (cells: Cells, origin: string) => void}} */
export function calculatorSection(suite) {
  const calculator = runnable(suite).length > 0 ? new Calculator(suite) : undefined;
  const element = calculator?.element ?? el("section", { id: "calculator" }, el("h2", {}, "Calculator"));
  element.append(...suite.versions.filter(({ why }) => why).map(({ name, why }) => aside(`There is no calculator for ${name}: ${why}.`)));
  return { element, load: (cells, origin) => (calculator ? calculator.load(cells, origin) : element.scrollIntoView()) };
}
