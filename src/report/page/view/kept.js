// The list of a player's own readings.
import { Background, fillWhenDone } from "./background.js";
import { aside, button, el, grid, group } from "./dom.js";
import { gradeCells, inputPhrases, seenLines } from "./marks.js";
import { cellIn, runnable, versionLabel } from "./model.js";
import { insertKept, keptAsCsv, keptReadings, replaceKept } from "./storage.js";

/** @typedef {import("./storage.js").Kept} Kept */
/** A deleted one stays in its place, so that it can be restored and so that no other slides under the pointer. @typedef {Kept & {isDeleted?: boolean}} Entry */

export class KeptList {
  /** @type {Entry[]} */
  #entries = [];
  /** By the reading as JSON. @type {Map<string, import("./model.js").Graded>} */
  #grades = new Map();
  /** The one that is in the calculator. @type {Kept | undefined} */
  editing;

  /** @param {import("./model.js").Suite} suite @param {(cells: import("./model.js").Cells) => void} load @param {() => void} onDelete */
  constructor(suite, load, onDelete) {
    this.suite = suite;
    this.load = load;
    this.onDelete = onDelete;
    this.background = new Background(suite);
    this.table = el("div");
    this.trouble = el("div");
    this.element = el("div", { id: "kept" }, this.table, this.trouble);
    this.reload();
  }

  reload() {
    const work = async () => {
      this.#entries = keptReadings(this.suite);
      this.#draw();
      const waiting = this.#entries.map(({ cells }) => cells).filter((cells) => !this.#grades.has(JSON.stringify(cells)));
      if (waiting.length === 0) return [];
      (await this.background.ask("grade", waiting)).forEach((graded, at) => this.#grades.set(JSON.stringify(waiting[at]), graded));
      this.#draw();
      return [];
    };
    fillWhenDone(this.trouble, work().catch((error) => [el("p", { class: "failed" }, `Your readings cannot be opened here: ${error.message}`)]));
  }

  /** @param {Entry} entry @param {number} at @returns {void} */
  #deleteOrRestore(entry, at) {
    try {
      if (entry.isDeleted) insertKept(entry, this.#entries.slice(0, at).filter((own) => own.key === entry.key && !own.isDeleted).length);
      else replaceKept(entry);
    } catch (error) {
      return this.trouble.replaceChildren(el("p", { class: "failed" }, `This browser could not keep the change: ${/** @type {Error} */ (error).message}`));
    }
    entry.isDeleted = !entry.isDeleted;
    if (this.editing === entry) this.editing = undefined;
    this.#draw(`kept-${at}`);
    this.onDelete();
  }

  /** @param {Entry} entry @param {number} at @returns {import("./dom.js").Child[]} */
  #row(entry, at) {
    const { cells, isDeleted } = entry;
    const edit = () => {
      this.load(cells);
      this.editing = entry;
    };
    const toggle = () => this.#deleteOrRestore(entry, at);
    const actions = isDeleted
      ? [button("Undo", toggle, { id: `kept-${at}`, class: "link" }), el("span", { class: "quiet" }, "Deleted.")]
      : [button("Edit", edit, { id: `kept-${at}`, class: "link" }), button("Delete", toggle, { id: `delete-${at}`, class: "link" })];
    const graded = this.#grades.get(JSON.stringify(cells));
    const about = el(isDeleted ? "s" : "span", { class: "quiet" }, inputPhrases(this.suite, cells).join(" · "), cellIn(cells, "note") && el("i", {}, ` ${cells.note}`));
    return [group(about, el("div", { class: "actions" }, ...actions)), seenLines(this.suite, cells), ...(graded ? gradeCells(this.suite, graded) : ["…"])];
  }

  #download() {
    const csv = keptAsCsv(this.suite, keptReadings(this.suite).map(({ cells }) => cells));
    el("a", { href: URL.createObjectURL(new Blob([csv], { type: "text/csv" })), download: `${this.suite.name}-my-readings.csv` }).click();
  }

  /** @param {string} [focused] the id of the button that is to have the focus @returns {void} */
  #draw(focused = this.table.contains(document.activeElement) ? document.activeElement?.id : undefined) {
    if (this.#entries.length === 0) return this.table.replaceChildren();
    const sharing = this.suite.inProject ? ` To share them, add the file to fixtures/${this.suite.name}.` : "";
    this.table.replaceChildren(
      el("h3", {}, "My readings"), grid(["reading", "seen", ...runnable(this.suite).map(versionLabel)], this.#entries.map((entry, at) => this.#row(entry, at)), 3),
      el("div", { class: "row" }, button("Download as CSV", () => this.#download(), { id: "download" }), aside(`They stay in this browser.${sharing}`)));
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
}
