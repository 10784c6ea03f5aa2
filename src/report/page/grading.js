// Grades a typed reading by the same rules as `theorycheck check`.
import { Fault, arithmeticOf } from "../../export/runtime/arithmetic.js";
import { readInputs, readNumber, refuse } from "../../export/runtime/inputs.js";
import { foldText } from "../../export/runtime/language.js";
import { prepare } from "../../export/runtime/predict.js";
import { compareRatios, exactly, parseRatio, ratio, ratioAbs, toFloat } from "../../export/runtime/ratio.js";

/** @typedef {import("../../export/runtime/ratio.js").Ratio} Ratio */
/** @typedef {import("./dom.js").Suite} Suite */
/** @typedef {import("./dom.js").Output} Output */
/** @typedef {import("./dom.js").Mark} Mark */
/** What was typed for each input, output and `note`. @typedef {Record<string, string>} Cells */
/** The least and the most that was seen; a bound has only one. @typedef {(Ratio | undefined)[] | string} Seen */

/** @param {Ratio | string} value @returns {string} */
export const showValue = (value) => (typeof value === "string" ? value : value.d === 1n ? String(value.n) : String(toFloat(value)));

/** @param {Output} output @param {string} [typed] @returns {Seen | undefined} */
export function readSeen({ field }, typed = "") {
  const text = typed.trim().replace("≥", ">=").replace("≤", "<=");
  if (text === "") return undefined;
  if (field.type === "text" || field.type === "choice") return readInputs([field], { [field.name]: typed }).get(field.name);
  if (field.type === "bool") return Array(2).fill(ratio(BigInt(readInputs([field], { [field.name]: text }).get(field.name))));
  if (text.startsWith(">=")) return [readNumber(field, text.slice(2)), undefined];
  if (text.startsWith("<=")) return [undefined, readNumber(field, text.slice(2))];
  const ends = text.split("..").map((end) => readNumber(field, end));
  const [low, high] = [ends[0], ends[ends.length - 1]];
  return ends.length <= 2 && compareRatios(low, high) <= 0 ? [low, high] : refuse(field, "write a range as 210..214");
}

/** @param {Output} output @param {Ratio} seen @returns {Ratio} */
export function toleranceAround({ tolerance }, seen) {
  const amount = /** @type {Ratio} */ (parseRatio(tolerance.replace("%", "")));
  return tolerance.endsWith("%") ? exactly.div(exactly.mul(amount, ratioAbs(seen)), ratio(100n)) : amount;
}

/** @param {Output} output @param {Seen} seen @param {Ratio | string} predicted @param {Ratio | undefined} baseline @returns {{mark: Mark, distance: Ratio}} */
function judge(output, seen, predicted, baseline) {
  if (typeof seen === "string" || typeof predicted === "string") {
    const isSame = foldText(String(seen)) === foldText(String(predicted));
    return { mark: [isSame ? "exact" : "failed", String(predicted), "", null, null], distance: ratio(BigInt(!isSame)) };
  }
  const [low, high] = seen;
  const nearest = low && compareRatios(predicted, low) < 0 ? low : high && compareRatios(predicted, high) > 0 ? high : predicted;
  const difference = exactly.sub(predicted, nearest);
  const [distance, size] = [ratioAbs(difference), toFloat(difference)];
  if (distance.n === 0n) {
    return { mark: [baseline && compareRatios(baseline, predicted) === 0 ? "unchanged" : "exact", showValue(predicted), "", 0, 0], distance };
  }
  const percent = nearest.n === 0n ? null : (100 * size) / Math.abs(toFloat(nearest));
  const signed = (/** @type {number} */ value, /** @type {number} */ digits) => (value > 0 ? "+" : "") + Number(value.toPrecision(digits));
  const grade = compareRatios(distance, toleranceAround(output, nearest)) <= 0 ? "lenient" : "failed";
  return { mark: [grade, showValue(predicted), signed(size, 12) + (percent === null ? "" : ` (${signed(percent, 2)}%)`), size, percent], distance };
}

/** The draw that best serves every value seen. @param {Suite} suite @param {NonNullable<import("./dom.js").PageVersion["code"]>} code @param {Cells} cells @returns {import("./dom.js").Marks & {trail: import("../../export/runtime/odds.js").Trail}} */
export function gradeCells(suite, code, cells) {
  const math = arithmeticOf(code.version.numbers);
  const perceived = (/** @type {Ratio | null | undefined} */ value) => (value ? math.decimal(math.from(value)) : undefined);
  const seen = suite.outputs.map((output) => readSeen(output, cells[output.field.name])).map((own) => (Array.isArray(own) ? own.map(perceived) : own));
  const all = (/** @type {"skipped" | "error"} */ grade, /** @type {string} */ note) =>
    ({ values: seen.map((own) => (own ? /** @type {Mark} */ ([grade, "", "", null, null]) : null)), notes: [note], trail: [] });
  const [applies] = code.applies ? [...prepare({ ...code.applies, inputs: suite.inputs }, cells)(code.applies.outputs)][0].values : [ratio(1n)];
  if (applies instanceof Fault) return all("error", applies.message);
  if (typeof applies !== "string" && applies.n === 0n) return all("skipped", "this version does not apply");

  const inputs = readInputs(suite.inputs, cells);
  const indexes = seen.flatMap((own, at) => (own ? [at] : []));
  let best;
  for (const draw of prepare({ ...code.version, inputs: suite.inputs }, cells)(indexes.map((at) => suite.outputs[at].field.name))) {
    const judged = draw.values.map((value, at) => {
      const output = suite.outputs[indexes[at]];
      return value instanceof Fault ? undefined : judge(output, seen[indexes[at]] ?? [], value, perceived(inputs.get(output.baseline ?? "")));
    });
    const counts = [undefined, "failed", "lenient"].map((grade) => ratio(BigInt(judged.filter((own) => own?.mark[0] === grade).length)));
    const total = judged.reduce((sum, own) => exactly.add(sum, own?.distance ?? ratio(0n)), ratio(0n));
    const merit = [...counts, total, ...draw.values.map((value) => (value instanceof Fault || typeof value === "string" ? ratio(0n) : value))];
    const rival = /** @type {Ratio[] | undefined} */ (best?.merit);
    if (!rival || (merit.map((own, at) => compareRatios(own, rival[at])).find((order) => order !== 0) ?? 0) < 0) best = { merit, judged, draw };
  }
  const { judged, draw } = /** @type {NonNullable<typeof best>} */ (best);
  if (draw.isCut && judged.some((own) => own?.distance.n !== 0n)) return all("error", "this needs values of `successes` that are too unlikely to be tried here");
  return {
    values: seen.map((own, at) => (own ? judged[indexes.indexOf(at)]?.mark ?? ["error", "", "", null, null] : null)),
    notes: [...new Set(draw.values.flatMap((value) => (value instanceof Fault ? [value.message] : [])))],
    trail: draw.trail,
  };
}

/** The plain steps of a recorded reading that come before any draw. @param {Suite} suite @param {import("./dom.js").PageVersion} version @param {import("./dom.js").Reading} reading @returns {Map<string, string>} */
export function stepsOf(suite, { code }, reading) {
  const steps = new Map();
  if (!code) return steps;
  const cells = Object.fromEntries([...suite.inputs.map((field, at) => [field.name, reading.inputs[at]]), ...reading.matched]);
  try {
    const run = prepare({ ...code.version, inputs: suite.inputs }, cells);
    for (const { depth, name, args, before, value: traced } of run(code.version.outputs, []).next().value.steps) {
      const isPlain = typeof traced !== "object" ? typeof traced !== "function" : "d" in traced;
      if (!isPlain || depth > 0 || args || before !== undefined || code.version.outputs.includes(name)) continue;
      const { values: [value], hasDrawn } = run([name]).next().value;
      if (!hasDrawn && !(value instanceof Fault)) steps.set(name, showValue(value));
    }
  } catch {
    // A reading that the calculator cannot take has no steps to plot.
  }
  return steps;
}
