// What the page asks of its worker. Formulas run only here, so that typing never waits.
import { appliesTo, chancesOf, possibleValues, prepare } from "../../../export/runtime/predict.js";
import { toFloat } from "../../../export/runtime/ratio.js";
import { gradeRow } from "./grading.js";
import { readFigure, showValue } from "./numerals.js";
import { gapsOf, lookupsOf, readPasted, readRow } from "./rows.js";
import { plainSteps, stepsText } from "./steps.js";
import { chanceOfAtLeast } from "./totals.js";

/** @typedef {import("../view/model.js").Columns} Columns */
/** @typedef {import("../view/model.js").Cells} Cells */
/** @typedef {import("../view/model.js").Prediction} Prediction */
/** @typedef {import("../../../export/runtime/predict.js").Conditional} Conditional */
/** A version's code, and the inputs with its own lookups for the unknowns. @typedef {Conditional & {fields: Columns["inputs"]}} Code */
/** A suite's columns, and the code of each version that has any. @typedef {Columns & {codes: Code[]}} Subject */

/** @param {Code} code @returns {import("../../../export/runtime/predict.js").Version} */
const versionOf = ({ version, fields }) => ({ ...version, inputs: fields });

/** @param {import("../../../export/runtime/predict.js").Version} version @param {object} inputs @param {import("../view/model.js").Field} output @returns {Prediction} */
function predictionOf(version, inputs, { name, type }) {
  const { values, error } = possibleValues(prepare(version, inputs), name);
  const chances = values.length > 1 ? chancesOf(version, inputs, name)?.map(({ chance }) => chance) : undefined;
  const texts = values.map((value) => (type === "bool" ? (showValue(value) === "0" ? "no" : "yes") : showValue(value)));
  const numbers = ["int", "number"].includes(type) ? values.map((value) => (typeof value === "string" ? NaN : toFloat(value))) : undefined;
  return { texts, numbers, chances, error };
}

/** @param {Subject} subject @param {import("./rows.js").Row} row @returns {import("../view/model.js").Graded} */
function graded(subject, row) {
  const complaints = [...row.complaints, ...row.missing.map((field) => ({ field, text: "a value is needed" }))];
  try {
    return { complaints, marks: complaints.length > 0 ? [] : subject.codes.map((code) => gradeRow(subject, code, row)) };
  } catch (error) {
    return { complaints: [{ field: "", text: /** @type {Error} */ (error).message }], marks: [] };
  }
}

export const JOBS = {
  /** Runs no formula. @param {Subject} subject @param {Cells} cells */
  read(subject, cells) {
    const { inputs, missing, complaints } = readRow(subject, cells);
    return { missing, complaints, lookups: lookupsOf(subject.inputs, inputs), gaps: gapsOf(subject.inputs, inputs) };
  },

  /** For each version that applies, its outputs. @param {Subject} subject @param {Cells} cells @returns {(Prediction[] | undefined)[]} */
  predict(subject, cells) {
    const { inputs } = readRow(subject, cells);
    const outputsOf = (/** @type {Code} */ code) => subject.outputs.map(({ field }) => predictionOf(versionOf(code), inputs, field));
    return subject.codes.map((code) => {
      const applies = appliesTo(code, code.fields, inputs);
      if (typeof applies !== "boolean") return subject.outputs.map(() => ({ texts: [], error: applies.message }));
      return applies ? outputsOf(code) : undefined;
    });
  },

  /** @param {Subject} subject @param {Cells[]} readings */
  grade: (subject, readings) => readings.map((cells) => graded(subject, readRow(subject, cells))),

  /** @param {Subject} subject @param {string} text */
  gradePasted(subject, text) {
    const { separator, rows, ignored } = readPasted(subject, text);
    const grade = (/** @type {typeof rows[0]} */ { cells, problem }) =>
      problem ? { complaints: [{ field: "", text: problem }], marks: [] } : graded(subject, readRow(subject, cells, separator));
    return { ignored, rows: rows.map((row) => ({ ...row, ...grade(row) })) };
  },

  /** Under the draw that suits what was seen. @param {Subject} subject @param {{cells: Cells, version: number}} question */
  steps(subject, { cells, version }) {
    const [row, code] = [readRow(subject, cells), subject.codes[version]];
    return stepsText(versionOf(code), row.inputs, gradeRow(subject, code, row).trail);
  },

  /** @param {Subject} subject @param {{readings: Cells[], version: number}} question */
  plainSteps: (subject, { readings, version }) => readings.map((cells) => plainSteps(versionOf(subject.codes[version]), cells)),

  /** @param {Subject} subject @param {{cells: Cells, version: number, output: number, least: string, hits: number}} question */
  total(subject, { cells, version, output, least, hits }) {
    const { name, unit } = subject.outputs[output].field;
    const outcomes = chancesOf(versionOf(subject.codes[version]), readRow(subject, cells).inputs, name);
    return chanceOfAtLeast(/** @type {Parameters<typeof chanceOfAtLeast>[0]} */ (outcomes), readFigure({ name: "At least", type: "number", unit }, least, ",").value, hits);
  },
};

/** One version may have no group for a key that another has. @param {Columns["inputs"]} fields @param {import("../view/model.js").PageVersion["lookups"]} lookups @returns {Columns["inputs"]} */
const withLookups = (fields, lookups) =>
  fields.map((field) => {
    const lookup = lookups[field.name];
    return Object.hasOwn(lookups, field.name) ? { ...field, lookup: lookup ? { ...lookup, mayLackRow: true } : undefined } : field;
  });

/** @param {Conditional[]} calculators @returns {void} */
export function serve(calculators) {
  self.onmessage = ({ data: { job, versions, question, ...columns } }) => {
    try {
      const codeOf = (/** @type {import("../view/model.js").PageVersion} */ { calculator, lookups }) =>
        ({ ...calculators[Number(calculator)], fields: withLookups(columns.inputs, lookups) });
      const subject = { ...columns, codes: versions.map(codeOf) };
      self.postMessage({ answer: JOBS[/** @type {keyof JOBS} */ (job)](subject, question) });
    } catch (error) {
      self.postMessage({ error: /** @type {Error} */ (error).message });
    }
  };
}
