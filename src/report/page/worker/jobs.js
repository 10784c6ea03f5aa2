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
/** A suite's columns, and the code of each version that has any. @typedef {Columns & {codes: Conditional[]}} Subject */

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
    const outputsOf = (/** @type {Conditional} */ { version }) => subject.outputs.map(({ field }) => predictionOf({ ...version, inputs: subject.inputs }, inputs, field));
    return subject.codes.map((code) => {
      const applies = appliesTo(code, subject.inputs, inputs);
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
    return stepsText({ ...code.version, inputs: subject.inputs }, row.inputs, gradeRow(subject, code, row).trail);
  },

  /** @param {Subject} subject @param {{readings: Cells[], version: number}} question */
  plainSteps: (subject, { readings, version }) => readings.map((cells) => plainSteps({ ...subject.codes[version].version, inputs: subject.inputs }, cells)),

  /** @param {Subject} subject @param {{cells: Cells, version: number, output: number, least: string, hits: number}} question */
  total(subject, { cells, version, output, least, hits }) {
    const { name, unit } = subject.outputs[output].field;
    const outcomes = chancesOf({ ...subject.codes[version].version, inputs: subject.inputs }, readRow(subject, cells).inputs, name);
    return chanceOfAtLeast(/** @type {Parameters<typeof chanceOfAtLeast>[0]} */ (outcomes), readFigure({ name: "At least", type: "number", unit }, least, ",").value, hits);
  },
};

/** @param {Conditional[]} calculators @returns {void} */
export function serve(calculators) {
  self.onmessage = ({ data: { job, indexes, question, ...columns } }) => {
    try {
      const subject = { ...columns, codes: indexes.map((/** @type {number} */ index) => calculators[index]) };
      self.postMessage({ answer: JOBS[/** @type {keyof JOBS} */ (job)](subject, question) });
    } catch (error) {
      self.postMessage({ error: /** @type {Error} */ (error).message });
    }
  };
}
