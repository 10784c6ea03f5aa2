// A scatter plot whose points can be tapped, or gone through with the arrow keys. Shapes tell grades apart.
import { svg } from "./dom.js";
import { Frame, roundValues, shareBetween, shortNumber } from "./figure.js";

/** `band` is how far from a perfect `y` is still lenient. @typedef {{x: string, y: number, band: number, grade: string, colour: string, about: string, reading: import("./model.js").Reading}} Point */
/** @typedef {import("./figure.js").Tick} Tick */

/** @type {Record<string, (x: number, y: number) => string>} */
const SHAPES = {
  exact: (x, y) => `M${x - 3},${y}a3,3 0 1,0 6,0a3,3 0 1,0 -6,0`,
  lenient: (x, y) => `M${x},${y - 4.5}l4.5,8h-9z`,
  failed: (x, y) => `M${x - 4},${y - 4}l8,8m0,-8l-8,8`,
};

/** @param {number[]} values @returns {[number, number]} */
const endsOf = (values) => [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];

/** Among numbers, whatever is none gets a lane of its own. @param {string[]} texts @param {boolean} areNames @returns {{ticks: Tick[], shareOf: (text: string) => number}} */
function acrossAxis(texts, areNames) {
  const isNumber = (/** @type {string} */ text) => !areNames && text !== "" && Number.isFinite(Number(text));
  const names = [...new Set(texts)].sort(new Intl.Collator("en", { numeric: true }).compare);
  const [numbers, others] = [names.filter(isNumber).map(Number), names.filter((name) => !isNumber(name))];
  if (numbers.length < others.length) {
    const shareOf = (/** @type {string} */ text) => (names.indexOf(text) + 0.5) / names.length;
    return { shareOf, ticks: names.filter((_, at) => at % Math.ceil(names.length / 20) === 0).map((name) => [shareOf(name), name || "blank"]) };
  }
  const [[low, high], start] = [endsOf(numbers), others.length > 0 ? 0.22 : 0.04];
  const place = (/** @type {number} */ value) => start + (0.96 - start) * shareBetween(low, high)(value);
  const lane = /** @type {Tick[]} */ (others.length > 0 ? [[0.05, others.join() === "" ? "blank" : "other"]] : []);
  const values = roundValues(low, high).filter((value) => Number.isInteger(value) || !numbers.every(Number.isInteger));
  return { shareOf: (text) => (isNumber(text) ? place(Number(text)) : 0.05), ticks: [...lane, ...values.map((value) => /** @type {Tick} */ ([place(value), shortNumber(value)]))] };
}

/** Where the tolerance differs between readings at one place, the band shows the narrowest. @param {{at: number, band: number}[]} places in order @param {(offset: number) => number} y @param {Frame} frame @returns {SVGElement} */
function toleranceBand(places, y, frame) {
  const narrowest = new Map();
  places.forEach(({ at, band }) => narrowest.set(at, Math.min(narrowest.get(at) ?? Infinity, band)));
  const sizes = [...narrowest.values()];
  const edge = [[frame.left, sizes[0]], ...narrowest, [frame.right, sizes[sizes.length - 1]]];
  return svg("polygon", { class: "band", points: [...edge.map(([at, size]) => `${at},${y(size)}`), ...edge.reverse().map(([at, size]) => `${at},${y(-size)}`)].join(" ") });
}

/** @param {HTMLElement} figure @param {SVGElement[]} marks @returns {void} */
function makeNavigable(figure, marks) {
  figure.addEventListener("click", ({ clientX, clientY }) => {
    const distances = marks.map((mark) => mark.getBoundingClientRect()).map(({ x, y, width, height }) => Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY));
    marks[distances.indexOf(endsOf(distances)[0])].focus({ preventScroll: true });
  });
  figure.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    marks[marks.indexOf(/** @type {SVGElement} */ (event.target)) + step]?.focus();
  });
}

/** @param {Point[]} points @param {{caption: string, title: string, unit: string, areNames: boolean, perfect?: number}} about `perfect` is the height of an exact value @param {(point: Point) => void} choose @returns {HTMLElement} */
export function scatter(points, { caption, title, unit, areNames, perfect }, choose) {
  const { ticks, shareOf } = acrossAxis(points.map(({ x }) => x), areNames);
  const band = points.map((point) => point.band).sort((a, b) => a - b)[points.length >> 1];
  const [least, most] = endsOf([...points.map(({ y }) => y), ...(perfect === undefined ? [] : [perfect - band, perfect + band])]);
  const room = 0.06 * (most - least) || 1;
  const height = shareBetween(least - room, most + room);
  const frame = new Frame(ticks, roundValues(least - room, most + room).map((value) => [height(value), shortNumber(value) + unit]));
  const placed = points.map((point) => ({ ...point, at: frame.x(shareOf(point.x)) })).sort((a, b) => a.at - b.at);
  const marks = placed.map((point, index) => svg("path", {
    class: `point ${point.colour}`, d: SHAPES[point.grade](point.at, frame.y(height(point.y))), tabindex: index === 0 ? 0 : -1, role: "img", "aria-label": point.about, focus: () => choose(point),
  }));
  const bandHeight = (/** @type {number} */ offset) => frame.y(Math.min(1, Math.max(0, height((perfect ?? 0) + offset))));
  const figure = frame.draw(caption, title, [...(perfect === undefined ? [] : [toleranceBand(placed, bandHeight, frame)]), ...marks]);
  makeNavigable(figure, marks);
  return figure;
}
