// A scatter plot whose points can be tapped, or gone through with the arrow keys. Shapes tell grades apart.
import { svg } from "./dom.js";
import { Frame, roundValues, shareBetween, shortNumber } from "./figure.js";

/** @typedef {import("./figure.js").Tick} Tick */

/**
 * @typedef {object} Point
 * @property {string} x a number or a name
 * @property {number} y
 * @property {number} tolerance how far from a perfect `y` is still lenient
 * @property {string} shape a key of `SHAPES`
 * @property {string} colour a class
 * @property {string} about
 * @property {import("./model.js").Reading} reading
 */

/**
 * `shareOf` says how far along the axis a value lies, from 0 to 1.
 * @typedef {{ticks: Tick[], shareOf: (text: string) => number}} Axis
 */

/** The SVG paths of a circle, a triangle and a cross. @type {Record<string, (x: number, y: number) => string>} */
const SHAPES = {
  exact: (x, y) => `M${x - 3},${y}a3,3 0 1,0 6,0a3,3 0 1,0 -6,0`,
  lenient: (x, y) => `M${x},${y - 4.5}l4.5,8h-9z`,
  failed: (x, y) => `M${x - 4},${y - 4}l8,8m0,-8l-8,8`,
};

const MOST_NAMES_LABELLED = 20;
/** Shares of the way along an axis of numbers. Values that are not numbers stand in a strip at its start. */
const NUMBER_AXIS = { strip: 0.05, start: 0.04, startAfterStrip: 0.22, end: 0.96 };
/** The room above and below the points, as a share of their range. */
const VERTICAL_MARGIN = 0.06;
/** @type {Record<string, number | undefined>} */
const ARROW_STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

// There may be more values than `Math.min` and `Math.max` can take as arguments.
const leastOf = (/** @type {number[]} */ values) => values.reduce((a, b) => Math.min(a, b));
const mostOf = (/** @type {number[]} */ values) => values.reduce((a, b) => Math.max(a, b));

/** @param {string[]} names in order @returns {Axis} */
function axisOfNames(names) {
  const shareOf = (/** @type {string} */ name) => (names.indexOf(name) + 0.5) / names.length;
  const labelEvery = Math.ceil(names.length / MOST_NAMES_LABELLED);
  const labelledNames = names.filter((_, index) => index % labelEvery === 0);
  return { shareOf, ticks: labelledNames.map((name) => ({ share: shareOf(name), text: name || "blank" })) };
}

/** @param {string} text @returns {boolean} */
const isNumberText = (text) => text !== "" && Number.isFinite(Number(text));

/** @param {number[]} numbers @param {string[]} nonNumbers @returns {Axis} */
function axisOfNumbers(numbers, nonNumbers) {
  const low = leastOf(numbers);
  const high = mostOf(numbers);
  const hasStrip = nonNumbers.length > 0;
  const start = hasStrip ? NUMBER_AXIS.startAfterStrip : NUMBER_AXIS.start;
  const shareOfNumber = (/** @type {number} */ value) => start + (NUMBER_AXIS.end - start) * shareBetween(low, high)(value);
  const areWhole = numbers.every(Number.isInteger);
  const labelledValues = roundValues(low, high).filter((value) => Number.isInteger(value) || !areWhole);
  const ticks = labelledValues.map((value) => ({ share: shareOfNumber(value), text: shortNumber(value) }));
  if (hasStrip) ticks.unshift({ share: NUMBER_AXIS.strip, text: nonNumbers.every((text) => text === "") ? "blank" : "other" });
  return { ticks, shareOf: (text) => (isNumberText(text) ? shareOfNumber(Number(text)) : NUMBER_AXIS.strip) };
}

/** @param {string[]} texts @param {boolean} areNames whether even a text such as `3` is only a name @returns {Axis} */
function horizontalAxis(texts, areNames) {
  const distinct = [...new Set(texts)].sort(new Intl.Collator("en", { numeric: true }).compare);
  const numbers = distinct.filter(isNumberText).map(Number);
  const nonNumbers = distinct.filter((text) => !isNumberText(text));
  return areNames || numbers.length < nonNumbers.length ? axisOfNames(distinct) : axisOfNumbers(numbers, nonNumbers);
}

/**
 * Where the points at one place have different tolerances, the band shows the narrowest.
 * @param {{left: number, tolerance: number}[]} points from left to right
 * @param {(offset: number) => number} yOf the height of a value that is this far from perfect
 * @param {Frame} frame
 * @returns {SVGElement}
 */
function toleranceBand(points, yOf, frame) {
  const narrowest = new Map();
  for (const { left, tolerance } of points) narrowest.set(left, Math.min(narrowest.get(left) ?? Infinity, tolerance));
  const tolerances = [...narrowest.values()];
  const edge = [[frame.left, tolerances[0]], ...narrowest, [frame.right, tolerances[tolerances.length - 1]]];
  const upper = edge.map(([x, tolerance]) => `${x},${yOf(tolerance)}`);
  const lower = edge.map(([x, tolerance]) => `${x},${yOf(-tolerance)}`).reverse();
  return svg("polygon", { class: "band", points: [...upper, ...lower].join(" ") });
}

/**
 * A click puts the focus on the nearest shape, and the arrow keys move it on.
 * @param {HTMLElement} figure @param {SVGElement[]} shapes @returns {void}
 */
function makeNavigable(figure, shapes) {
  figure.addEventListener("click", ({ clientX, clientY }) => {
    const distances = shapes.map((shape) => {
      const { x, y, width, height } = shape.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    shapes[distances.indexOf(leastOf(distances))].focus({ preventScroll: true });
  });
  figure.addEventListener("keydown", (event) => {
    const step = ARROW_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    shapes[shapes.indexOf(/** @type {SVGElement} */ (event.target)) + step]?.focus();
  });
}

/**
 * The vertical axis covers every point, and the band of the median tolerance.
 * @param {Point[]} points @param {number | undefined} perfect @returns {{low: number, high: number}}
 */
function verticalRange(points, perfect) {
  const heights = points.map(({ y }) => y);
  if (perfect !== undefined) {
    const median = points.map(({ tolerance }) => tolerance).sort((a, b) => a - b)[Math.floor(points.length / 2)];
    heights.push(perfect - median, perfect + median);
  }
  const least = leastOf(heights);
  const most = mostOf(heights);
  const margin = VERTICAL_MARGIN * (most - least) || 1;
  return { low: least - margin, high: most + margin };
}

/**
 * @param {Point[]} points
 * @param {{caption: string, xTitle: string, unit: string, areNames: boolean, perfect?: number}} options
 *   `perfect` is the `y` of an exact value; without it there is no band of tolerance
 * @param {(point: Point) => void} onChoose
 * @returns {HTMLElement}
 */
export function scatter(points, { caption, xTitle, unit, areNames, perfect }, onChoose) {
  const xAxis = horizontalAxis(points.map(({ x }) => x), areNames);
  const { low, high } = verticalRange(points, perfect);
  const shareOfHeight = shareBetween(low, high);
  const yTicks = roundValues(low, high).map((value) => ({ share: shareOfHeight(value), text: shortNumber(value) + unit }));
  const frame = new Frame(xAxis.ticks, yTicks);

  const placed = points.map((point) => ({ ...point, left: frame.x(xAxis.shareOf(point.x)) })).sort((a, b) => a.left - b.left);
  const shapes = placed.map((point, index) => svg("path", {
    class: `point ${point.colour}`,
    d: SHAPES[point.shape](point.left, frame.y(shareOfHeight(point.y))),
    // The Tab key stops only at the first point.
    tabindex: index === 0 ? 0 : -1,
    role: "img",
    "aria-label": point.about,
    focus: () => onChoose(point),
  }));
  const background = [];
  if (perfect !== undefined) {
    const yWithinFrame = (/** @type {number} */ offset) => frame.y(Math.min(1, Math.max(0, shareOfHeight(perfect + offset))));
    background.push(toleranceBand(placed, yWithinFrame, frame));
  }
  const figure = frame.draw(caption, xTitle, [...background, ...shapes]);
  makeNavigable(figure, shapes);
  return figure;
}
