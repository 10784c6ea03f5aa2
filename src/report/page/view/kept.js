// The list of a player's own readings.
import { Background } from "./background.js";
import { PHONE_COLUMNS, button, el, errorParagraph, fillWhenDone, fragment, grid, messageOf, quietParagraph } from "./dom.js";
import { gradeCells, inputPhrases, seenLines } from "./marks.js";
import { cellIn, runnableVersions, versionLabel } from "./model.js";
import { deleteKept, insertKept, keptAsCsv, keptReadings } from "./storage.js";

/** @typedef {import("./storage.js").Kept} Kept */

/**
 * A deleted reading stays in the list, so that it can be restored and so that no other slides under the pointer.
 * @typedef {Kept & {isDeleted?: boolean}} Entry
 */

export class KeptList {
  /** @type {Entry[]} */
  #entries = [];
  /** The key is the reading as JSON. @type {Map<string, import("./model.js").Graded>} */
  #grades = new Map();
  /** The reading that is being changed in the calculator. @type {Kept | undefined} */
  editing;

  /**
   * @param {import("./model.js").Suite} suite
   * @param {(cells: import("./model.js").Cells) => void} load puts a reading into the calculator
   * @param {() => void} onDeleteOrRestore
   */
  constructor(suite, load, onDeleteOrRestore) {
    this.suite = suite;
    this.load = load;
    this.onDeleteOrRestore = onDeleteOrRestore;
    this.background = new Background(suite);
    this.table = el("div");
    this.errors = el("div");
    this.element = el("div", { id: "kept" }, this.table, this.errors);
    this.reload();
  }

  reload() {
    const errors = this.#readAndGrade().then(
      () => [],
      (error) => [errorParagraph(`Your readings cannot be opened here: ${messageOf(error)}`)]);
    fillWhenDone(this.errors, errors);
  }

  /** Draws the list at once, and again when the grades have come. */
  async #readAndGrade() {
    this.#entries = keptReadings(this.suite);
    this.#draw();
    const ungraded = this.#entries.map(({ cells }) => cells).filter((cells) => !this.#grades.has(JSON.stringify(cells)));
    if (ungraded.length === 0) return;
    const grades = await this.background.ask("grade", ungraded);
    ungraded.forEach((cells, index) => this.#grades.set(JSON.stringify(cells), grades[index]));
    this.#draw();
  }

  /** @param {Entry} entry @param {number} index @returns {void} */
  #deleteOrRestore(entry, index) {
    try {
      if (entry.isDeleted) {
        const storedBefore = this.#entries.slice(0, index).filter(({ key, isDeleted }) => key === entry.key && !isDeleted);
        insertKept(entry, storedBefore.length);
      } else {
        deleteKept(entry);
      }
    } catch (error) {
      this.errors.replaceChildren(errorParagraph(`This browser could not save the change: ${messageOf(error)}`));
      return;
    }
    entry.isDeleted = !entry.isDeleted;
    if (this.editing === entry) this.editing = undefined;
    this.#draw(`kept-${index}`);
    this.onDeleteOrRestore();
  }

  /** @param {Entry} entry @param {number} index @returns {HTMLElement} */
  #actions(entry, index) {
    const edit = () => {
      this.load(entry.cells);
      this.editing = entry;
    };
    const toggle = () => this.#deleteOrRestore(entry, index);
    const actions = entry.isDeleted
      ? [button("Undo", toggle, { id: `kept-${index}`, class: "link" }), el("span", { class: "quiet" }, "Deleted.")]
      : [button("Edit", edit, { id: `kept-${index}`, class: "link" }), button("Delete", toggle, { id: `delete-${index}`, class: "link" })];
    return el("div", { class: "actions" }, ...actions);
  }

  /** @param {Entry} entry @param {number} index @returns {import("./dom.js").Child[]} */
  #row(entry, index) {
    const { cells, isDeleted } = entry;
    const note = cellIn(cells, "note") && el("i", {}, ` ${cells.note}`);
    const inputs = el(isDeleted ? "s" : "span", { class: "quiet" }, inputPhrases(this.suite, cells).join(" · "), note);
    const graded = this.#grades.get(JSON.stringify(cells));
    const grades = graded ? gradeCells(this.suite, graded) : ["…"];
    return [fragment(inputs, this.#actions(entry, index)), seenLines(this.suite, cells), ...grades];
  }

  #download() {
    const csv = keptAsCsv(this.suite, keptReadings(this.suite).map(({ cells }) => cells));
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    el("a", { href, download: `${this.suite.name}-my-readings.csv` }).click();
  }

  /** @returns {string | undefined} */
  #focusedButton() {
    return this.table.contains(document.activeElement) ? document.activeElement?.id : undefined;
  }

  /** @param {string} [focusedId] the button that is to have the focus afterwards @returns {void} */
  #draw(focusedId = this.#focusedButton()) {
    if (this.#entries.length === 0) {
      this.table.replaceChildren();
      return;
    }
    const headers = ["reading", "seen", ...runnableVersions(this.suite).map(versionLabel)];
    const sharing = this.suite.inProject ? ` To share them, download the file and add it to the project's folder fixtures/${this.suite.name}.` : "";
    this.table.replaceChildren(
      el("h3", {}, "My readings"),
      grid(headers, this.#entries.map((entry, index) => this.#row(entry, index)), PHONE_COLUMNS),
      el("div", { class: "row" },
        button("Download as CSV", () => this.#download(), { id: "download" }),
        quietParagraph(`Your readings are saved only in this browser.${sharing}`)));
    if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
  }
}
