// A formula's steps, for showing and for plotting.
import { Fault, arithmeticOf } from "../../../export/runtime/arithmetic.js";
import { prepare } from "../../../export/runtime/predict.js";
import { showValue } from "./numerals.js";

/** @typedef {import("../../../export/runtime/predict.js").Version} Version */

const MOST_LINES = 2000;

/** @param {Version} version @param {object} inputs @param {import("../../../export/runtime/odds.js").Trail} trail @returns {string} */
export function stepsText(version, inputs, trail) {
  /** @param {import("../../../export/runtime/language.js").Value} value @returns {string} */
  const show = (value) => {
    if (value instanceof Fault) return `no answer (${value.message})`;
    if (Array.isArray(value)) return `[${value.map(show).join("; ")}]`;
    if (value instanceof Map) return [...value.values()].filter((own) => !(own instanceof Fault)).map(show).join(" ");
    if (typeof value === "number" || value.d !== undefined) return showValue(arithmeticOf(version.numbers).decimal(value));
    return typeof value === "object" || typeof value === "function" ? value.label ?? "…" : String(value);
  };
  return [...prepare(version, inputs)(version.outputs, trail)][0].steps.slice(0, MOST_LINES).map(({ depth, name, args, before, value }) =>
    "  ".repeat(depth) + (before === undefined ? `${name}${args ? `(${args.map(show).join(", ")})` : ""} = ` : `${name}: ${show(before)} → `) + show(value)).join("\n");
}

/** The plain steps of a recorded reading that come before any draw. @param {Version} version @param {object} inputs @returns {Map<string, string>} */
export function plainSteps(version, inputs) {
  const steps = new Map();
  try {
    const run = prepare(version, inputs);
    for (const { depth, name, args, before, value: traced } of run(version.outputs, []).next().value.steps) {
      const isPlain = typeof traced !== "object" ? typeof traced !== "function" : "d" in traced;
      if (!isPlain || depth > 0 || args || before !== undefined || version.outputs.includes(name)) continue;
      const { values: [value], hasDrawn } = run([name], []).next().value;
      if (!hasDrawn && !(value instanceof Fault)) steps.set(name, showValue(value));
    }
  } catch {
    // A reading that the calculator cannot take has no steps to plot.
  }
  return steps;
}
