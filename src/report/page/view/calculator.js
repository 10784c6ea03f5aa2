// The calculator, where a player can also try a reading of their own.
import { inputsInAddress, putInputsInAddress } from "./address.js";
import { Background } from "./background.js";
import { Boxes } from "./boxes.js";
import { button, el, errorParagraph, fillWhenDone, grid, messageOf, quietParagraph } from "./dom.js";
import { KeptList } from "./kept.js";
import { complaintText, gradeCells, seenLines } from "./marks.js";
import { allFields, outputFields, runnableVersions, titleFor, versionLabel } from "./model.js";
import { pastedSection } from "./pasted.js";
import { Results } from "./results.js";
import { insertKept, replaceKept, storageKey } from "./storage.js";

/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Suite} Suite */

/**
 * What the worker found wrong, missing or looked up in the boxes.
 * @typedef {ReturnType<typeof import("../worker/jobs.js").JOBS.read>} Checked
 */

/**
 * `Strength and Defence`
 * @param {Suite} suite @param {string[]} names @returns {string}
 */
const listOfTitles = (suite, names) => new Intl.ListFormat("en-GB").format(names.map((name) => titleFor(suite, name)));

/**
 * A box for each output, and one for a note unless the suite has a column of that name.
 * @param {Suite} suite @returns {import("./model.js").Field[]}
 */
function seenFields(suite) {
  const fields = outputFields(suite).map((field) => ({ ...field, help: undefined, default: undefined }));
  const hasNote = allFields(suite).some(({ name }) => name === "note");
  return hasNote ? fields : [...fields, { name: "note", label: "Note", type: "text" }];
}

class Calculator {
  /** What was last calculated and last graded, as JSON, so that typing a note repeats neither. */
  #lastCalculated = "";
  #lastGraded = "";
  /** The names of the boxes that still hold what a loaded reading put there. @type {Set<string>} */
  #loadedBoxes = new Set();

  /** @param {Suite} suite */
  constructor(suite) {
    this.suite = suite;
    this.inputs = new Boxes(suite.inputs);
    this.seen = new Boxes(seenFields(suite));
    this.checker = new Background(suite);
    this.grader = new Background(suite);
    this.tracer = new Background(suite);
    this.results = new Results(suite);
    this.grades = el("div", { id: "grades", "aria-live": "polite" });
    this.steps = el("pre", { id: "steps", tabindex: 0 });
    this.stepsPanel = el("details", { hidden: "", toggle: () => this.#updateSteps() }, el("summary", {}, "Show the steps"), this.steps);
    this.origin = el("p", { id: "origin", class: "quiet" });
    this.notice = el("p", { id: "notice", role: "status", class: "quiet" });
    this.keepButton = el("button", { id: "keep", type: "submit", class: "main", disabled: "" }, "Keep this reading");
    this.kept = new KeptList(suite, (cells) => this.load(cells, "one of your readings"), () => this.#onChange());
    this.heading = el("h2", { tabindex: -1 }, "Calculator");
    const halves = el("div", { class: "halves" }, this.#inputsHalf(), el("div", {}, this.results.element, this.stepsPanel, this.#readingForm()));
    this.element = el("section", { id: "calculator" },
      this.heading, el("div", {}, this.results.headline, halves), this.kept.element, pastedSection(suite));
    this.inputs.fill(inputsInAddress(suite));
    this.#update();
  }

  /** @returns {HTMLElement} */
  #inputsHalf() {
    const fullKeyboard = el("input", { type: "checkbox" });
    fullKeyboard.addEventListener("change", () => {
      this.inputs.useFullKeyboard(fullKeyboard.checked);
      this.seen.useFullKeyboard(fullKeyboard.checked);
    });
    return el("div", { input: (/** @type {Event} */ event) => this.#onInputTyped(event) },
      this.origin,
      this.inputs.element,
      el("div", { class: "row" },
        button("Clear", () => this.load({})),
        el("label", { class: "flag touch" }, fullKeyboard, "Use the full keyboard, to type − or >=")));
  }

  /** @returns {HTMLElement} */
  #readingForm() {
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (!this.keepButton.disabled) this.#keepReading();
    };
    return el("form", { input: () => this.#onChange(), submit },
      el("h3", {}, "Try my reading"),
      quietParagraph("Type what the game showed. If you know only a minimum, as with a killing blow, write it like >=212."),
      this.seen.element,
      this.grades,
      el("div", { class: "row" }, this.keepButton, this.notice));
  }

  /** @returns {Cells} */
  #typedCells() {
    return { ...this.inputs.typed(), ...this.seen.typed() };
  }

  /** @param {Cells} cells @param {string} [origin] says where they came from @returns {void} */
  load(cells, origin) {
    this.inputs.fill(cells);
    this.seen.fill(cells);
    this.kept.editing = undefined;
    this.#loadedBoxes = new Set(Object.keys(cells));
    this.origin.textContent = origin ? `Filled in from ${origin}.` : "";
    this.#onChange();
    if (origin) this.heading.focus();
  }

  /**
   * When a key such as the monster changes, the values that a loaded reading had for it are cleared, so that the new
   * monster's are looked up.
   * @param {Event} event @returns {void}
   */
  #onInputTyped({ target }) {
    const typedName = [...this.inputs.byName.values()].find((box) => box.control === target)?.field.name ?? "";
    this.#loadedBoxes.delete(typedName);
    for (const [name, box] of this.inputs.byName) {
      if (box.field.lookup?.by.includes(typedName) && this.#loadedBoxes.has(name)) {
        this.#loadedBoxes.delete(name);
        box.text = "";
      }
    }
    this.#onChange();
  }

  #onChange() {
    this.notice.textContent = "";
    putInputsInAddress(this.suite, this.inputs.typed());
    this.#update();
  }

  /** Has the boxes checked, and then brings the remarks, results and grades up to date. */
  async #update() {
    const cells = this.#typedCells();
    this.keepButton.ariaBusy = "true";
    try {
      const checked = await this.checker.ask("read", cells);
      this.#showRemarks(checked);
      this.#showResults(checked, cells);
    } catch (error) {
      this.results.showInstead(errorParagraph(messageOf(error)));
    }
    this.keepButton.ariaBusy = "false";
  }

  /** @param {Checked} checked @returns {void} */
  #showRemarks({ complaints, gaps, lookups }) {
    for (const [name, box] of [...this.inputs.byName, ...this.seen.byName]) {
      const isAboutBox = (/** @type {{field: string}} */ { field }) => field === name;
      const lookup = lookups.find(isAboutBox);
      let warning = gaps.find(isAboutBox)?.text;
      if (lookup?.isOverruled) {
        const keys = listOfTitles(this.suite, box.field.lookup?.by ?? []);
        warning = `Your value is used instead of the ${lookup.text} looked up from ${keys}. Clear this box to use ${lookup.text}.`;
      }
      box.showRemark({ error: complaints.find(isAboutBox)?.text, warning, lookedUp: lookup?.text });
    }
  }

  /** @param {Checked} checked @param {Cells} cells @returns {void} */
  #showResults({ complaints, missing }, cells) {
    const { suite, results } = this;
    const seen = outputFields(suite).map(({ name }) => this.seen.byName.get(name)?.text);
    const inputComplaint = complaints.find(({ field }) => !this.seen.byName.has(field));
    const hasAllInputs = !inputComplaint && missing.length === 0;
    this.keepButton.disabled = !hasAllInputs || complaints.length > 0 || !seen.some(Boolean);
    this.keepButton.textContent = this.kept.editing ? "Save the change" : "Keep this reading";
    this.stepsPanel.hidden = !hasAllInputs;

    const toCalculate = JSON.stringify(this.inputs.typed());
    if (inputComplaint) {
      results.showInstead(errorParagraph(complaintText(suite, inputComplaint)));
    } else if (!hasAllInputs) {
      results.showInstead(quietParagraph(`Fill in ${listOfTitles(suite, missing)}.`));
    } else if (toCalculate !== this.#lastCalculated) {
      results.calculate(cells).then(() => this.#updateSteps());
    }
    const toGrade = JSON.stringify([this.inputs.typed(), seen]);
    if (toGrade !== this.#lastGraded) {
      fillWhenDone(this.grades, this.#gradeTable(cells));
      this.#updateSteps();
    }
    this.#lastCalculated = toCalculate;
    this.#lastGraded = toGrade;
  }

  /** @param {Cells} cells @returns {Promise<import("./dom.js").Child[]>} */
  async #gradeTable(cells) {
    this.grader.cancel();
    // The button is enabled just when there is a whole reading to grade.
    if (this.keepButton.disabled) return [];
    const [graded] = await this.grader.ask("grade", [cells]);
    const headers = ["seen", ...runnableVersions(this.suite).map(versionLabel)];
    return [grid(headers, [[seenLines(this.suite, cells), ...gradeCells(this.suite, graded)]])];
  }

  #updateSteps() {
    if (!this.stepsPanel.open || this.stepsPanel.hidden) {
      this.tracer.cancel();
      return;
    }
    const steps = this.tracer.ask("steps", { cells: this.#typedCells(), version: this.results.shownVersion });
    fillWhenDone(this.steps, steps.then((text) => [text]));
  }

  async #keepReading() {
    await this.#update();
    if (this.keepButton.disabled) return;
    try {
      this.#store();
    } catch (error) {
      this.notice.textContent = `This browser could not save the reading: ${messageOf(error)}`;
      return;
    }
    // The values seen are cleared, so that pressing the button again keeps nothing twice.
    this.seen.fill({});
    this.kept.editing = undefined;
    this.origin.textContent = "";
    this.notice.textContent = "Kept. You can find it below, under “My readings”.";
    this.keepButton.disabled = true;
    const [firstSeenBox] = this.seen.byName.values();
    firstSeenBox.control.focus();
    this.kept.reload();
    this.#update();
  }

  #store() {
    const { editing } = this.kept;
    if (!editing) {
      insertKept({ key: storageKey(this.suite), cells: this.#typedCells() });
      return;
    }
    // Columns that the suite no longer has stay with the reading.
    const hasBox = (/** @type {string} */ name) => this.inputs.byName.has(name) || this.seen.byName.has(name);
    const formerColumns = Object.entries(editing.cells).filter(([name]) => !hasBox(name));
    replaceKept(editing, { ...Object.fromEntries(formerColumns), ...this.#typedCells() });
  }
}

/** @param {Suite} suite @returns {{element: HTMLElement, load: (cells: Cells, origin: string) => void}} */
export function calculatorSection(suite) {
  const reasons = suite.versions.filter(({ why }) => why).map(({ name, why }) => quietParagraph(`There is no calculator for ${name}: ${why}.`));
  if (runnableVersions(suite).length === 0) {
    const element = el("section", { id: "calculator" }, el("h2", {}, "Calculator"), ...reasons);
    return { element, load: () => element.scrollIntoView() };
  }
  const calculator = new Calculator(suite);
  calculator.element.append(...reasons);
  return { element: calculator.element, load: (cells, origin) => calculator.load(cells, origin) };
}
