// A random output: the chance of each value, and of reaching a total in several hits.
import { Background, fillWhenDone } from "./background.js";
import { aside, el, labelled } from "./dom.js";
import { barChart } from "./figure.js";
import { percentText, rounded, titleOf } from "./model.js";

/** @typedef {import("./model.js").Prediction} Prediction */

const [MOST_BARS, MOST_HITS] = [48, 1000];

/** @param {Prediction} prediction @returns {number | undefined} */
export const meanOf = ({ numbers, chances }) => chances && numbers?.reduce((sum, value, at) => sum + value * chances[at], 0);

/** Numbers get bars of equal width, so that a gap between them shows. @param {Prediction} prediction @param {number[]} chances @returns {[string, number][]} */
function barsOf({ texts, numbers }, chances) {
  if (!numbers || numbers.length <= 6) return texts.map((text, at) => [text, chances[at]]);
  const [low, span, areWhole] = [numbers[0], numbers[numbers.length - 1] - numbers[0], numbers.every(Number.isInteger)];
  const width = areWhole ? Math.ceil((span + 1) / MOST_BARS) : span / (MOST_BARS - 0.5);
  const sums = Array(Math.floor(span / width) + 1).fill(0);
  numbers.forEach((value, at) => (sums[Math.floor((value - low) / width)] += chances[at]));
  const label = (/** @type {number} */ from) => (areWhole && width === 1 ? String(from) : `${rounded(from, 4)} to ${rounded(from + width - Number(areWhole), 4)}`);
  return sums.map((sum, at) => [label(low + at * width), sum]);
}

export class ChancePanel {
  /** @type {{cells: import("./model.js").Cells, version: number} | undefined} */
  #reading;

  /** @param {import("./model.js").Suite} suite @param {number} output */
  constructor(suite, output) {
    this.field = suite.outputs[output].field;
    this.output = output;
    this.background = new Background(suite);
    this.least = el("input", { class: "least", inputmode: "decimal", autocomplete: "off" });
    this.hits = el("input", { class: "hits", inputmode: "numeric", autocomplete: "off", value: "1" });
    this.chart = el("div");
    this.answer = el("output", { class: "total" });
    this.question = el("div", { input: () => this.#askTotal() }, el("div", { class: "fields" }, labelled("Chance of at least", this.least), labelled("in this many hits", this.hits)), this.answer);
    this.element = el("div", { class: "chances", hidden: "" }, this.chart, this.question);
  }

  hide() {
    this.background.cancel();
    this.element.hidden = true;
  }

  /** @param {Prediction} prediction @param {{cells: import("./model.js").Cells, version: number}} reading @returns {void} */
  show(prediction, reading) {
    if (!prediction.chances) return this.hide();
    const [mean, title] = [meanOf(prediction), titleOf(this.field)];
    const bars = barsOf(prediction, prediction.chances).map(([label, chance]) => ({ label, parts: /** @type {[string, number][]} */ ([["chance", 100 * chance]]), about: `${label}: ${percentText(chance)}` }));
    this.chart.replaceChildren(barChart({ caption: mean === undefined ? title : `${title}: mean ${rounded(mean)}`, title, unit: "%" }, bars));
    if (bars.length <= 6) this.chart.append(aside(bars.map(({ about }) => about).join(" · ")));
    this.element.hidden = false;
    this.question.hidden = mean === undefined;
    this.#reading = reading;
    if (mean !== undefined) this.#askTotal();
  }

  #askTotal() {
    const [least, hits] = [this.least.value.trim(), Number(this.hits.value)];
    const work = async () => {
      this.background.cancel();
      if (least === "" || !this.#reading) return [];
      if (!Number.isInteger(hits) || hits < 1 || hits > MOST_HITS) throw new Error(`The number of hits is a whole number from 1 to ${MOST_HITS}.`);
      const chance = await this.background.ask("total", { ...this.#reading, output: this.output, least, hits });
      return [el("b", {}, percentText(chance)), ` of the time, ${hits === 1 ? "one hit is" : `${hits} hits add up to`} ${least} or more.`];
    };
    fillWhenDone(this.answer, work());
  }
}
