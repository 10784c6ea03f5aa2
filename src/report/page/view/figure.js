// The frame that every chart shares. Its margins grow to fit its labels.
import { el, svg } from "./dom.js";

/** A label, and where it stands along its axis, from 0 to 1. @typedef {[number, string]} Tick */

const [WIDTH, PLOT_HEIGHT, TOP, LETTER_WIDTH, LONGEST_LABEL] = [400, 190, 18, 7, 28];

/** @param {number} value @returns {string} */
export function shortNumber(value) {
  const isExtreme = value !== 0 && (Math.abs(value) >= 1e9 || Math.abs(value) < 1e-4);
  return isExtreme ? Number(value.toPrecision(4)).toExponential() : String(Number(value.toPrecision(9)));
}

/** @param {number} low @param {number} high @returns {(value: number) => number} */
export const shareBetween = (low, high) => (value) => (high === low ? 0.5 : (value - low) / (high - low));

/** @param {number} low @param {number} high @returns {number[]} */
export function roundValues(low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return rough > 0 ? Array.from({ length: 7 }, (_, at) => (Math.ceil(low / step) + at) * step).filter((value) => value <= high) : [low];
}

export class Frame {
  /** @param {Tick[]} across @param {Tick[]} up */
  constructor(across, up) {
    const widest = (/** @type {Tick[]} */ ticks) => LETTER_WIDTH * Math.min(LONGEST_LABEL, Math.max(0, ...ticks.map(([, text]) => text.length)));
    const gap = Math.min(1, ...across.slice(1).map(([share], at) => share - across[at][0]));
    this.across = across;
    this.up = up;
    this.isSlanted = widest(across) + 4 > gap * (WIDTH - widest(up) - 40);
    this.left = Math.max(widest(up) + 16, this.isSlanted ? 0.6 * widest(across) : widest(across) / 2);
    this.right = WIDTH - (this.isSlanted ? 8 : Math.max(8, widest(across) / 2));
    this.bottom = TOP + PLOT_HEIGHT;
    this.height = this.bottom + 44 + (this.isSlanted ? 0.85 * widest(across) : 0);
  }

  x = (/** @type {number} */ share) => this.left + share * (this.right - this.left);
  y = (/** @type {number} */ share) => this.bottom - share * PLOT_HEIGHT;

  /** @param {Tick} tick @returns {SVGElement} */
  #label([share, text]) {
    const [x, y] = [this.x(share), this.bottom + 16];
    const shown = text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text;
    return svg("text", this.isSlanted ? { x, y, "text-anchor": "end", transform: `rotate(-55 ${x} ${y})` } : { x, y, "text-anchor": "middle" }, shown);
  }

  /** @param {string} caption @param {string} title of the axis across @param {SVGElement[]} marks @returns {HTMLElement} */
  draw(caption, title, marks) {
    const rule = (/** @type {Tick} */ [share, text]) => [
      svg("line", { class: "rule", x1: this.left, x2: this.right, y1: this.y(share), y2: this.y(share) }),
      svg("text", { x: this.left - 6, y: this.y(share) + 4, "text-anchor": "end" }, text)];
    return el("figure", {}, el("figcaption", {}, caption), svg("svg", { viewBox: `0 0 ${WIDTH} ${this.height}`, role: "group", "aria-label": caption },
      ...this.up.flatMap(rule), ...this.across.map((tick) => this.#label(tick)),
      svg("text", { x: WIDTH / 2, y: this.height - 6, "text-anchor": "middle" }, title), svg("g", {}, ...marks)));
  }
}

/** Each bar is a stack of parts, each with its class and size. @param {{caption: string, title: string, unit: string}} words @param {{label: string, parts: [string, number][], about: string}[]} bars @returns {HTMLElement} */
export function barChart({ caption, title, unit }, bars) {
  const most = Math.max(...bars.map(({ parts }) => parts.reduce((sum, [, size]) => sum + size, 0)));
  const [share, every] = [shareBetween(0, most * 1.05), Math.ceil(bars.length / 16)];
  const frame = new Frame(
    bars.flatMap(({ label }, at) => (at % every ? [] : [/** @type {Tick} */ ([(at + 0.5) / bars.length, label])])),
    roundValues(0, most).filter((value) => unit || Number.isInteger(value)).map((value) => [share(value), shortNumber(value) + unit]));
  const width = Math.min(48, (0.84 * (frame.right - frame.left)) / bars.length);
  const stack = (/** @type {typeof bars[0]} */ { parts, about }, /** @type {number} */ at) => {
    let top = frame.bottom;
    return parts.filter(([, size]) => size > 0).map(([kind, size]) => {
      const height = Math.max(1.5, frame.bottom - frame.y(share(size)));
      top -= height;
      return svg("rect", { class: `bar ${kind}`, x: frame.x((at + 0.5) / bars.length) - width / 2, y: top, width, height }, svg("title", {}, about));
    });
  };
  return frame.draw(caption, title, bars.flatMap(stack));
}
