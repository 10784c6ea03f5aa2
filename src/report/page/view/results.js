// What the formulas make of the calculator's inputs.
import { Background, fillWhenDone } from "./background.js";
import { ChancePanel, meanOf } from "./chances.js";
import { aside, el, grid, group } from "./dom.js";
import { inPlayersWords } from "./marks.js";
import { briefly, outputFields, rounded, runnable, titleOf, versionLabel } from "./model.js";

/** @typedef {import("./model.js").Prediction} Prediction */
/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./dom.js").Child} Child */

/** @param {Prediction} prediction @returns {string} */
const valuesText = ({ texts, numbers }) => (numbers && texts.length > 3 ? `${briefly(texts[0])} to ${briefly(texts[texts.length - 1])}` : new Intl.ListFormat("en-GB", { type: "disjunction" }).format(texts.map(briefly)));

export class Results {
  /** @param {import("./model.js").Suite} suite */
  constructor(suite) {
    this.suite = suite;
    this.versions = runnable(suite);
    this.background = new Background(suite);
    this.panels = suite.outputs.map((_, output) => new ChancePanel(suite, output));
    /** Stays in view while the boxes scroll. */
    this.headline = el("div", { id: "headline", "aria-live": "polite" });
    this.details = el("div");
    this.element = el("div", { id: "results" }, this.details, ...this.panels.map(({ element }) => element));
    /** The version in the headline. */
    this.version = 0;
  }

  /** @param {Child} message @returns {void} */
  wait(message) {
    this.background.cancel();
    this.#empty();
    fillWhenDone(this.headline, Promise.resolve([message]));
  }

  #empty() {
    this.details.replaceChildren();
    this.panels.forEach((panel) => panel.hide());
  }

  /** @param {Cells} cells @returns {Promise<void>} */
  calculate(cells) {
    const work = this.background.ask("predict", cells).finally(() => this.#empty());
    return fillWhenDone(this.headline, work.then((all) => this.#show(all, cells)));
  }

  /** @param {Prediction} prediction @returns {Child} */
  #inFull(prediction) {
    const cause = prediction.error && inPlayersWords(this.suite, prediction.error);
    const mean = meanOf(prediction);
    const partly = prediction.texts.length > 0 && "Some draws have no answer, and are left out: ";
    return group(el("b", {}, valuesText(prediction)), mean !== undefined && `, mean ${rounded(mean)}`, cause && el("div", { class: "quiet" }, partly, cause));
  }

  /** Returns the headline. @param {(Prediction[] | undefined)[]} all @param {Cells} cells @returns {Child[]} */
  #show(all, cells) {
    const hasCurrent = this.versions[0].current;
    const version = all.findIndex((own, at) => own && (this.versions[at].current || !hasCurrent));
    const [fields, predictions] = [outputFields(this.suite), all[version] ?? []];
    this.version = Math.max(version, 0);
    if (all.length > 1 || predictions.some(({ error }) => error)) {
      const cell = (/** @type {Prediction | undefined} */ own) => (own ? this.#inFull(own) : el("span", { class: "quiet" }, "does not apply"));
      this.details.append(grid(["", ...this.versions.map(versionLabel)], fields.map((field, at) => [titleOf(field), ...all.map((own) => cell(own?.[at]))])));
    }
    predictions.forEach((prediction, at) => this.panels[at].show(prediction, { cells, version }));
    const conditions = this.versions.filter(({ current }) => current || !hasCurrent).map(({ applies }) => applies);
    if (version < 0) return [aside(`The formula does not cover these inputs. It applies where ${conditions.join(", or where ")}.`)];
    const tiles = predictions.map((prediction, at) => {
      const mean = meanOf(prediction);
      return prediction.texts.length > 0 && el("div", { class: "tile" }, el("span", {}, titleOf(fields[at]), mean !== undefined && `, mean ${rounded(mean)}`),
        el("b", {}, valuesText(prediction), prediction.numbers && fields[at].unit && `\u202f${fields[at].unit}`));
    });
    const source = all.length > 1 && el("span", { class: "quiet source" }, `under ${this.versions[version].name}`);
    return tiles.some(Boolean) ? [...tiles, source] : [aside(`No result yet: ${inPlayersWords(this.suite, predictions[0].error ?? "")}.`)];
  }
}
