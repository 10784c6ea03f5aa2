// Error against an input, and the spread of errors. Shapes, and not only colours, tell grades apart.
import { stepsOf } from "./grading.js";
import { el, labelled, menu, svg, versionMenu } from "./dom.js";

/** @typedef {import("./dom.js").Suite} Suite */
/** @typedef {{x: string, y: number, band: number, grade: string, title: string}} Point */

const PLOT = { width: 420, height: 260, left: 52, right: 408, top: 12, bottom: 218 };

/** @type {Record<string, (x: number, y: number) => string>} */
const SHAPES = {
  exact: (x, y) => `M${x - 3},${y}a3,3 0 1,0 6,0a3,3 0 1,0 -6,0`,
  lenient: (x, y) => `M${x},${y - 4.5}l4.5,8h-9z`,
  failed: (x, y) => `M${x - 4},${y - 4}l8,8m0,-8l-8,8`,
};

/** @param {number} low @param {number} high @returns {number[]} */
function ticks(low, high) {
  const rough = (high - low || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return Array.from({ length: 8 }, (_, at) => Number(((Math.ceil(low / step) + at) * step).toPrecision(12))).filter((tick) => tick <= high);
}

/** @param {number} low @param {number} high @param {number} from @param {number} to @returns {(value: number) => number} */
const scaleOf = (low, high, from, to) => (value) => (high === low ? (from + to) / 2 : from + ((value - low) / (high - low)) * (to - from));

/** @param {string} caption @param {string} xTitle @param {[number, string][]} xTicks @param {[number, string][]} yTicks @param {SVGElement[]} marks @returns {HTMLElement} */
const figure = (caption, xTitle, xTicks, yTicks, marks) =>
  el("figure", {}, el("figcaption", {}, caption), svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": caption },
    ...yTicks.flatMap(([y, text]) => [svg("line", { class: "rule", x1: PLOT.left, x2: PLOT.right, y1: y, y2: y }), svg("text", { x: PLOT.left - 6, y: y + 4, "text-anchor": "end" }, text)]),
    ...xTicks.map(([x, text]) => svg("text", { x, y: PLOT.bottom + 18, "text-anchor": "middle" }, text)),
    svg("text", { x: (PLOT.left + PLOT.right) / 2, y: PLOT.height - 4, "text-anchor": "middle" }, xTitle),
    ...marks));

/** @param {Point[]} points @param {string} input @param {string} unit @returns {HTMLElement} */
function scatter(points, input, unit) {
  const names = [...new Set(points.map((point) => point.x))].sort();
  const isNumeric = names.every((name) => name !== "" && Number.isFinite(Number(name)));
  const along = (/** @type {Point} */ point) => (isNumeric ? Number(point.x) : names.indexOf(point.x));
  const sorted = [...points].sort((a, b) => along(a) - along(b));
  const [low, high] = [along(sorted[0]), along(sorted[sorted.length - 1])];
  const bands = points.map((point) => point.band).sort((a, b) => a - b);
  const reach = 1.15 * (points.reduce((most, point) => Math.max(most, Math.abs(point.y)), bands[bands.length >> 1]) || 1);
  const [x, y] = [scaleOf(low, high, PLOT.left + 24, PLOT.right - 24), scaleOf(-reach, reach, PLOT.bottom, PLOT.top)];
  // Where the tolerance differs between readings at one place, the band shows the narrowest.
  const narrowest = new Map();
  sorted.forEach((point) => narrowest.set(x(along(point)), Math.min(narrowest.get(x(along(point))) ?? reach, point.band)));
  const edge = [[PLOT.left, [...narrowest.values()][0]], ...narrowest, [PLOT.right, [...narrowest.values()].pop()]];
  const band = [...edge.map(([at, size]) => `${at},${y(size)}`), ...edge.reverse().map(([at, size]) => `${at},${y(-size)}`)];
  const every = Math.ceil(names.length / 8);
  /** @type {[number, string][]} */
  const xTicks = isNumeric ? ticks(low, high).map((tick) => [x(tick), String(tick)]) : names.flatMap((name, at) => (at % every ? [] : [[x(at), (name || "blank").slice(0, names.length > 4 ? 6 : 13)]]));
  return figure(`Error against ${input}`, input, xTicks, ticks(-reach, reach).map((tick) => [y(tick), tick + unit]), [
    svg("polygon", { class: "band", points: band.join(" "), opacity: 0.8 }),
    ...sorted.map((point) => svg("path", { class: `point ${point.grade}`, d: SHAPES[point.grade](x(along(point)), y(point.y)) }, svg("title", {}, point.title))),
  ]);
}

/** @param {Point[]} points @param {string} unit @returns {HTMLElement} */
function histogram(points, unit) {
  const side = 7;
  const largest = points.reduce((most, point) => Math.max(most, Math.abs(point.y)), 0);
  const width = (points.every((point) => Number.isInteger(point.y)) ? Math.ceil(largest / side) : largest / side) || 1;
  const counts = Array(2 * side + 1).fill(0);
  // The middle bar holds only what is exact, so that a small miss cannot hide in it.
  points.forEach((point) => counts[side + Math.sign(point.y) * Math.min(side, Math.ceil(Math.abs(point.y) / width))]++);
  const most = Math.max(...counts);
  const [x, y] = [scaleOf(-side, side, PLOT.left + 14, PLOT.right - 14), scaleOf(0, most * 1.12, PLOT.bottom, PLOT.top)];
  const bars = counts.flatMap((count, at) => (count === 0 ? [] : [
    svg("rect", { class: `bar ${at === side ? "exact" : "lenient"}`, x: x(at - side) - 10, width: 20, y: Math.min(y(count), PLOT.bottom - 2), height: Math.max(PLOT.bottom - y(count), 2) }),
    svg("text", { x: x(at - side), y: y(count) - 5, "text-anchor": "middle" }, String(count)),
  ]));
  return figure("The spread of errors", "predicted less seen", [-6, -3, 0, 3, 6].map((at) => [x(at), Number((at * width).toPrecision(2)) + unit]),
    ticks(0, most).filter(Number.isInteger).map((tick) => [y(tick), String(tick)]), bars);
}

/** The steps that the first readings reach, as options. @param {Suite} suite @returns {[string, string][]} */
function stepNames(suite) {
  const names = suite.versions.flatMap((version) => suite.readings.slice(0, 20).flatMap((reading) => [...stepsOf(suite, version, reading).keys()]));
  return [...new Set(names)].map((name) => [`step ${name}`, name]);
}

/** @param {Suite} suite @returns {HTMLElement} */
export function plotsSection(suite) {
  const inputs = suite.inputs.flatMap((field, at) => (field.type === "list" ? [] : [/** @type {[string, string]} */ ([String(at), field.name])]));
  const variety = (/** @type {number} */ at) => new Set(suite.readings.map((reading) => reading.inputs[at])).size;
  const against = menu("plot-input", [...inputs, ["seen", "the value seen"], ...stepNames(suite)], inputs.map(([at]) => at).sort((a, b) => variety(Number(b)) - variety(Number(a)))[0]);
  const output = menu("plot-output", [["all", "all"], ...suite.outputs.map(({ field }, at) => /** @type {[string, string]} */ ([String(at), field.name]))], "all");
  const [version, terms, area] = [versionMenu(suite, "plot-version"), menu("plot-terms", [["", "absolute"], ["%", "percent"]], ""), el("div", { class: "halves" })];
  const draw = () => {
    const points = suite.readings.flatMap((reading) => (reading.versions[Number(version.value)]?.values ?? []).flatMap((mark, at) => {
      const y = mark?.[terms.value ? 4 : 3] ?? null;
      if (!mark || y === null || !["all", String(at)].includes(output.value)) return [];
      const { field, tolerance } = suite.outputs[at];
      const [seen, amount] = [parseFloat(reading.seen[at].replace(/^[<>]=/, "")), parseFloat(tolerance)];
      const absolute = tolerance.endsWith("%") ? (amount * Math.abs(seen)) / 100 : amount;
      const step = against.value.startsWith("step ") ? stepsOf(suite, suite.versions[Number(version.value)], reading).get(against.value.slice(5)) ?? "" : undefined;
      const x = against.value === "seen" ? String(seen) : step ?? (reading.inputs[Number(against.value)] || String(suite.inputs[Number(against.value)].default ?? ""));
      const title = `${reading.place}: ${field.name} seen ${reading.seen[at]}, predicted ${mark[1]}, ${mark[0]}`;
      return [{ x, y, band: terms.value ? (100 * absolute) / (Math.abs(seen) || 1) : absolute, grade: mark[0] in SHAPES ? mark[0] : "exact", title }];
    }));
    const numeric = points.filter((point) => point.x !== "" && Number.isFinite(Number(point.x)));
    const placed = ["int", "number"].includes(suite.inputs[Number(against.value)]?.type ?? "number") && numeric.length > 0 ? numeric : points;
    area.replaceChildren(...(points.length === 0 ? ["Nothing here has a prediction to plot."] : [scatter(placed, against.selectedOptions[0].text, terms.value), histogram(points, terms.value)]));
  };
  draw();
  return el("section", { id: "plots" }, el("h2", {}, "Plots"),
    el("div", { class: "fields", change: draw }, labelled("Version", version), labelled("Output", output), labelled("Against", against), labelled("Error in", terms)),
    area, el("p", { class: "quiet" }, "○ exact   △ lenient   × failed. The shaded band is the tolerance."));
}
