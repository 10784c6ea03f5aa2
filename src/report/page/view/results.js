// What the formulas predict for the calculator's inputs.
import { Background } from "./background.js";
import { ChancePanel, meanOf } from "./chances.js";
import { el, fillWhenDone, fragment, grid, quietParagraph } from "./dom.js";
import { withTitles } from "./marks.js";
import { briefly, outputFields, rounded, runnableVersions, titleOf, versionLabel } from "./model.js";

/** @typedef {import("./model.js").Prediction} Prediction */
/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./dom.js").Child} Child */

/**
 * For each version, a prediction of each output, or undefined if the version does not apply.
 * @typedef {(Prediction[] | undefined)[]} PredictionsByVersion
 */

const MOST_NUMBERS_LISTED = 3;

/**
 * `4, 5 or 6`, or `85 to 100`.
 * @param {Prediction} prediction @returns {string}
 */
function valuesText({ texts, numbers }) {
  if (numbers && texts.length > MOST_NUMBERS_LISTED) return `${briefly(texts[0])} to ${briefly(texts[texts.length - 1])}`;
  return new Intl.ListFormat("en-GB", { type: "disjunction" }).format(texts.map(briefly));
}

/** @param {Prediction} prediction @returns {string} */
function meanText(prediction) {
  const mean = meanOf(prediction);
  return mean === undefined ? "" : `, mean ${rounded(mean)}`;
}

/**
 * One output in the headline. An output with no answer gets no tile.
 * @param {import("./model.js").Field} field @param {Prediction} prediction @returns {Child}
 */
function headlineTile(field, prediction) {
  if (prediction.texts.length === 0) return null;
  const unit = prediction.numbers && field.unit && `\u202f${field.unit}`;
  return el("div", { class: "tile" }, el("span", {}, titleOf(field), meanText(prediction)), el("b", {}, valuesText(prediction), unit));
}

export class Results {
  /** @param {import("./model.js").Suite} suite */
  constructor(suite) {
    this.suite = suite;
    this.versions = runnableVersions(suite);
    this.background = new Background(suite);
    this.panels = suite.outputs.map((_, output) => new ChancePanel(suite, output));
    /** It stays in view while the boxes scroll. */
    this.headline = el("div", { id: "headline", "aria-live": "polite" });
    this.details = el("div");
    this.element = el("div", { id: "results" }, this.details, ...this.panels.map(({ element }) => element));
    /** The index of the version that the headline shows. */
    this.shownVersion = 0;
  }

  /**
   * Shows a message in place of any results.
   * @param {Child} message @returns {void}
   */
  showInstead(message) {
    this.background.cancel();
    this.#clearDetails();
    fillWhenDone(this.headline, Promise.resolve([message]));
  }

  /** @param {Cells} cells @returns {Promise<void>} */
  calculate(cells) {
    const predictions = this.background.ask("predict", cells).finally(() => this.#clearDetails());
    return fillWhenDone(this.headline, predictions.then((byVersion) => this.#show(byVersion, cells)));
  }

  #clearDetails() {
    this.details.replaceChildren();
    for (const panel of this.panels) panel.hide();
  }

  /**
   * Shows the details and the chances, and returns what goes into the headline.
   * @param {PredictionsByVersion} byVersion @param {Cells} cells @returns {Child[]}
   */
  #show(byVersion, cells) {
    // The headline is that of the first current version that applies. If none is current, any will do.
    const hasCurrent = this.versions[0].current;
    const candidates = this.versions.filter(({ current }) => current || !hasCurrent);
    const version = byVersion.findIndex((outputs, index) => outputs && candidates.includes(this.versions[index]));
    const predictions = byVersion[version] ?? [];
    this.shownVersion = Math.max(version, 0);
    if (byVersion.length > 1 || predictions.some(({ error }) => error)) this.details.append(this.#table(byVersion));
    if (version < 0) {
      const conditions = candidates.map(({ applies }) => applies).join(", or where ");
      return [quietParagraph(`The formula does not cover these inputs. It applies only where ${conditions}.`)];
    }
    predictions.forEach((prediction, output) => this.panels[output].show(prediction, { cells, version }));

    const fields = outputFields(this.suite);
    const tiles = predictions.map((prediction, output) => headlineTile(fields[output], prediction));
    if (!tiles.some(Boolean)) return [quietParagraph(`No result yet: ${withTitles(this.suite, predictions[0].error ?? "")}.`)];
    return [...tiles, byVersion.length > 1 && el("span", { class: "quiet source" }, `under ${this.versions[version].name}`)];
  }

  /** @param {PredictionsByVersion} byVersion @returns {HTMLElement} */
  #table(byVersion) {
    const rows = outputFields(this.suite).map((field, output) => [titleOf(field), ...byVersion.map((outputs) => this.#cell(outputs?.[output]))]);
    return grid(["", ...this.versions.map(versionLabel)], rows);
  }

  /** @param {Prediction | undefined} prediction @returns {Child} */
  #cell(prediction) {
    if (!prediction) return el("span", { class: "quiet" }, "does not apply");
    const cause = prediction.error && withTitles(this.suite, prediction.error);
    const onlySomeDraws = prediction.texts.length > 0 && "The formula has no answer for some random results, so those are left out: ";
    return fragment(el("b", {}, valuesText(prediction)), meanText(prediction), cause && el("div", { class: "quiet" }, onlySomeDraws, cause));
  }
}
