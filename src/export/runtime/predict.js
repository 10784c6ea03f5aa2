// Runs a formula over every draw of a reading.
import { Fault, arithmeticOf } from "./arithmetic.js";
import { readInputs } from "./inputs.js";
import { language } from "./language.js";
import { compareRatios, ratio, toFloat } from "./ratio.js";

/** @typedef {import("./ratio.js").Ratio} Ratio */
/** @typedef {import("./language.js").Value} Value */
/** @typedef {import("./language.js").Run} Run */
/**
 * @typedef {object} Version
 * @property {string} numbers exact, f64 or f32
 * @property {import("./inputs.js").Field[]} inputs
 * @property {string[]} outputs
 * @property {($: ReturnType<typeof language>) => (input: Record<string, Value>) => Record<string, () => Value>} formula
 */
/** @typedef {{values: (Ratio | Fault)[], tape: number[], hasDrawn: boolean, steps: import("./language.js").TraceLine[]}} Draw */

const DRAW_LIMIT = 1e6;

/** @param {Version} version @param {object} inputs @returns {(outputs: string[], tape: number[], traced?: boolean) => Draw & {counts: number[]}} */
export function prepare(version, inputs) {
  const math = arithmeticOf(version.numbers);
  /** @type {Run} */
  const run = { tape: [], counts: [], depth: 0, steps: [] };
  const $ = language(math, run);
  /** @param {import("./inputs.js").Input} input @param {string} name @returns {Value} */
  const toValue = (input, name) => {
    if (input === null) return new Fault(`\`${name}\` is blank`, true);
    if (Array.isArray(input)) return input.map((item) => toValue(item, name));
    if (input instanceof Map) return new Map([...input].map(([field, own]) => [field, toValue(own, field)]));
    return typeof input === "object" ? $.n(`${input.n}/${input.d}`) : input;
  };
  const [input, formula] = [Object.fromEntries(toValue(readInputs(version.inputs, inputs), "")), version.formula($)];
  const toRatio = (/** @type {Value} */ value) => (value instanceof Fault ? value : typeof value === "boolean" ? ratio(BigInt(value)) : math.decimal(value));
  return (outputs, tape, traced = false) => {
    Object.assign(run, { tape, counts: [], depth: 0, steps: [], trace: traced ? [] : undefined });
    const steps = formula(input);
    const values = outputs.map((name) => {
      // An output that is a bare table cell has an entry of its own, which reads the cell.
      const key = [`output ${name}`, name].find((own) => Object.hasOwn(steps, own));
      return toRatio(key === undefined ? new Fault(`this formula does not define \`${name}\``) : steps[key]());
    });
    return { values, tape, counts: run.counts, hasDrawn: run.counts.length > 0, steps: run.steps };
  };
}

/** Each draw in turn, counting through the choices like an odometer. @param {ReturnType<typeof prepare>} run @param {string[]} outputs @returns {Generator<Draw>} */
export function* drawsOf(run, outputs) {
  /** @type {number[]} */
  let tape = [];
  for (let count = 1; count <= DRAW_LIMIT; count++) {
    const draw = run(outputs, tape);
    yield draw;
    const made = draw.counts.map((_, at) => tape[at] ?? 0);
    while (made.length > 0 && made[made.length - 1] + 1 >= draw.counts[made.length - 1]) made.pop();
    if (made.length === 0) return;
    made[made.length - 1]++;
    tape = made;
  }
  throw new RangeError("past the limit of 1,000,000 draws for one reading");
}

/** An output's values in order. A draw that errs counts only if all do. @param {ReturnType<typeof prepare>} run @param {string} output @returns {{values: Ratio[], hasDrawn: boolean, error?: string}} */
export function possibleValues(run, output) {
  const found = new Map();
  let [hasDrawn, error] = [false, ""];
  for (const draw of drawsOf(run, [output])) {
    const [value] = draw.values;
    hasDrawn ||= draw.hasDrawn;
    if (value instanceof Fault) error ||= value.message;
    else found.set(`${value.n}/${value.d}`, value);
  }
  return { values: [...found.values()].sort(compareRatios), hasDrawn, error: found.size === 0 ? error : undefined };
}

/** @param {Version} version @param {object} inputs @returns {Record<string, number | number[] | null>} */
export function predictWith(version, inputs) {
  const run = prepare(version, inputs);
  return Object.fromEntries(version.outputs.map((output) => {
    const { values, hasDrawn } = possibleValues(run, output);
    const numbers = values.map((value) => toFloat(value));
    return [output, numbers.length === 0 ? null : hasDrawn ? numbers : numbers[0]];
  }));
}
