// The frame that every chart shares, and the bar chart. Lengths are in the units of the SVG's view box.
import { el, svg } from "./dom.js";

/**
 * A label on an axis. `share` is how far along the axis it stands, from 0 to 1.
 * @typedef {{share: number, text: string}} Tick
 */

/**
 * A bar is a stack of parts. `about` is its tooltip.
 * @typedef {{label: string, parts: {className: string, size: number}[], about: string}} Bar
 */

const FIGURE_WIDTH = 400;
const PLOT_HEIGHT = 190;
const TOP_MARGIN = 18;
const BOTTOM_MARGIN = 44;
const LEAST_RIGHT_MARGIN = 8;
/** An estimate of the width of one letter of a label. */
const LETTER_WIDTH = 7;
const LONGEST_LABEL = 28;
/** Labels that would overlap are slanted by this many degrees. They then take these shares of their length across and down. */
const SLANT = { degrees: 55, across: 0.6, down: 0.85 };
const MOST_STEPS_ON_AXIS = 5;

const MOST_BAR_LABELS = 16;
const WIDEST_BAR = 48;
/** The share of its place that a bar fills. */
const BAR_FILL = 0.84;
/** Even the smallest part of a bar should be visible. */
const LOWEST_PART = 1.5;
const HEADROOM = 1.05;

/** @param {number} value @returns {string} */
export function shortNumber(value) {
  const isExtreme = value !== 0 && (Math.abs(value) >= 1e9 || Math.abs(value) < 1e-4);
  return isExtreme ? Number(value.toPrecision(4)).toExponential() : String(Number(value.toPrecision(9)));
}

/**
 * Makes a function that gives 0 for `low` and 1 for `high`.
 * @param {number} low @param {number} high @returns {(value: number) => number}
 */
export const shareBetween = (low, high) => (value) => (high === low ? 0.5 : (value - low) / (high - low));

/**
 * Values to label an axis with. Their step is 1, 2 or 5 times a power of ten.
 * @param {number} low @param {number} high @returns {number[]}
 */
export function roundValues(low, high) {
  const leastStep = (high - low) / MOST_STEPS_ON_AXIS;
  if (!(leastStep > 0)) return [low];
  const power = 10 ** Math.floor(Math.log10(leastStep));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= leastStep) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: MOST_STEPS_ON_AXIS + 2 }, (_, index) => (first + index) * step).filter((value) => value <= high);
}

/** @param {Tick[]} ticks @returns {number} */
const widestLabel = (ticks) => LETTER_WIDTH * Math.min(LONGEST_LABEL, Math.max(0, ...ticks.map(({ text }) => text.length)));

/** The axes of a chart, with margins that grow to fit their labels. */
export class Frame {
  /** @param {Tick[]} xTicks @param {Tick[]} yTicks */
  constructor(xTicks, yTicks) {
    const xLabel = widestLabel(xTicks);
    const yLabel = widestLabel(yTicks);
    const smallestGap = Math.min(1, ...xTicks.slice(1).map(({ share }, previous) => share - xTicks[previous].share));
    const roughPlotWidth = FIGURE_WIDTH - yLabel - 40;
    this.xTicks = xTicks;
    this.yTicks = yTicks;
    this.isSlanted = xLabel + 4 > smallestGap * roughPlotWidth;
    this.left = Math.max(yLabel + 16, this.isSlanted ? SLANT.across * xLabel : xLabel / 2);
    this.right = FIGURE_WIDTH - Math.max(LEAST_RIGHT_MARGIN, this.isSlanted ? 0 : xLabel / 2);
    this.bottom = TOP_MARGIN + PLOT_HEIGHT;
    this.height = this.bottom + BOTTOM_MARGIN + (this.isSlanted ? SLANT.down * xLabel : 0);
  }

  /** @param {number} share @returns {number} */
  x(share) {
    return this.left + share * (this.right - this.left);
  }

  /** @param {number} share @returns {number} */
  y(share) {
    return this.bottom - share * PLOT_HEIGHT;
  }

  /** @param {Tick} tick @returns {SVGElement} */
  #xLabel({ share, text }) {
    const x = this.x(share);
    const y = this.bottom + 16;
    const shown = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
    if (!this.isSlanted) return svg("text", { x, y, "text-anchor": "middle" }, shown);
    return svg("text", { x, y, "text-anchor": "end", transform: `rotate(-${SLANT.degrees} ${x} ${y})` }, shown);
  }

  /** @param {Tick} tick @returns {SVGElement[]} */
  #ruleAndLabel({ share, text }) {
    const y = this.y(share);
    return [
      svg("line", { class: "rule", x1: this.left, x2: this.right, y1: y, y2: y }),
      svg("text", { x: this.left - 6, y: y + 4, "text-anchor": "end" }, text),
    ];
  }

  /** @param {string} caption @param {string} xTitle @param {SVGElement[]} shapes @returns {HTMLElement} */
  draw(caption, xTitle, shapes) {
    const chart = svg("svg", { viewBox: `0 0 ${FIGURE_WIDTH} ${this.height}`, role: "group", "aria-label": caption },
      ...this.yTicks.flatMap((tick) => this.#ruleAndLabel(tick)),
      ...this.xTicks.map((tick) => this.#xLabel(tick)),
      svg("text", { x: FIGURE_WIDTH / 2, y: this.height - 6, "text-anchor": "middle" }, xTitle),
      svg("g", {}, ...shapes));
    return el("figure", {}, el("figcaption", {}, caption), chart);
  }
}

/**
 * With no unit the sizes are counts, so only whole numbers are labelled.
 * @param {{caption: string, xTitle: string, unit: string}} words @param {Bar[]} bars @returns {HTMLElement}
 */
export function barChart({ caption, xTitle, unit }, bars) {
  const tallest = Math.max(...bars.map(({ parts }) => parts.reduce((sum, { size }) => sum + size, 0)));
  const shareOfHeight = shareBetween(0, tallest * HEADROOM);
  const middleOf = (/** @type {number} */ index) => (index + 0.5) / bars.length;
  const labelEvery = Math.ceil(bars.length / MOST_BAR_LABELS);
  const xTicks = bars.map(({ label }, index) => ({ share: middleOf(index), text: label })).filter((_, index) => index % labelEvery === 0);
  const yValues = roundValues(0, tallest).filter((value) => unit || Number.isInteger(value));
  const frame = new Frame(xTicks, yValues.map((value) => ({ share: shareOfHeight(value), text: shortNumber(value) + unit })));

  const width = Math.min(WIDEST_BAR, (BAR_FILL * (frame.right - frame.left)) / bars.length);
  const rectangles = [];
  for (const [index, { parts, about }] of bars.entries()) {
    const x = frame.x(middleOf(index)) - width / 2;
    let top = frame.bottom;
    for (const { className, size } of parts.filter((part) => part.size > 0)) {
      const height = Math.max(LOWEST_PART, frame.bottom - frame.y(shareOfHeight(size)));
      top -= height;
      rectangles.push(svg("rect", { class: `bar ${className}`, x, y: top, width, height }, svg("title", {}, about)));
    }
  }
  return frame.draw(caption, xTitle, rectangles);
}
