// What the page asks of its workers. Formulas run only here, so that typing never waits for one.
import { appliesTo, chancesOf, possibleValues, prepare } from "../../../export/runtime/predict.js";
import { toFloat } from "../../../export/runtime/ratio.js";
import { gradeRow } from "./grading.js";
import { readFigure, showValue } from "./numerals.js";
import { gapsOf, lookupsOf, readPasted, readRow } from "./rows.js";
import { plainSteps, stepsText } from "./steps.js";
import { chanceOfAtLeast } from "./totals.js";

/** @typedef {import("../view/model.js").Columns} Columns */
/** @typedef {import("../view/model.js").Cells} Cells */
/** @typedef {import("../view/model.js").Field} Field */
/** @typedef {import("../view/model.js").Graded} Graded */
/** @typedef {import("../view/model.js").PageVersion} PageVersion */
/** @typedef {import("../view/model.js").Prediction} Prediction */
/** @typedef {import("../../../export/runtime/predict.js").Conditional} Conditional */
/** @typedef {import("../../../export/runtime/predict.js").Version} Version */

/**
 * A version's code, and the suite's inputs with this version's lookups for the unknowns.
 * @typedef {Conditional & {fields: Field[]}} Code
 */

/**
 * A suite's columns, and the code of each version that has a calculator. A job names a version by its index here.
 * @typedef {Columns & {codes: Code[]}} Subject
 */

/** @param {Code} code @returns {Version} */
const runtimeVersionOf = ({ version, fields }) => ({ ...version, inputs: fields });

/** @param {Version} version @param {object} inputs @param {Field} output @returns {Prediction} */
function predictionOf(version, inputs, { name, type }) {
  const { values, error } = possibleValues(prepare(version, inputs), name);
  const chances = values.length > 1 ? chancesOf(version, inputs, name)?.map(({ chance }) => chance) : undefined;
  const texts = values.map(showValue);
  if (type === "bool") return { texts: texts.map((text) => (text === "0" ? "no" : "yes")), chances, error };
  if (type !== "int" && type !== "number") return { texts, chances, error };
  return { texts, numbers: values.map((value) => (typeof value === "string" ? NaN : toFloat(value))), chances, error };
}

/** @param {string} reason @returns {Graded} */
const notGraded = (reason) => ({ complaints: [{ field: "", text: reason }], marks: [] });

/** @param {Subject} subject @param {import("./rows.js").Row} row @returns {Graded} */
function gradeUnderEachVersion(subject, row) {
  const complaints = [...row.complaints, ...row.missing.map((field) => ({ field, text: "a value is needed" }))];
  if (complaints.length > 0) return { complaints, marks: [] };
  try {
    return { complaints: [], marks: subject.codes.map((code) => gradeRow(subject, code, row)) };
  } catch (error) {
    return notGraded(/** @type {Error} */ (error).message);
  }
}

export const JOBS = {
  /**
   * Checks what was typed, without running a formula.
   * @param {Subject} subject @param {Cells} cells
   */
  read(subject, cells) {
    const { inputs, missing, complaints } = readRow(subject, cells);
    return { missing, complaints, lookups: lookupsOf(subject.inputs, inputs), gaps: gapsOf(subject.inputs, inputs) };
  },

  /**
   * For each version, a prediction of each output, or undefined if the version does not apply.
   * @param {Subject} subject @param {Cells} cells @returns {(Prediction[] | undefined)[]}
   */
  predict(subject, cells) {
    const { inputs } = readRow(subject, cells);
    return subject.codes.map((code) => {
      const applies = appliesTo(code, code.fields, inputs);
      if (typeof applies !== "boolean") return subject.outputs.map(() => ({ texts: [], error: applies.message }));
      if (!applies) return undefined;
      return subject.outputs.map(({ field }) => predictionOf(runtimeVersionOf(code), inputs, field));
    });
  },

  /** @param {Subject} subject @param {Cells[]} readings */
  grade(subject, readings) {
    return readings.map((cells) => gradeUnderEachVersion(subject, readRow(subject, cells)));
  },

  /** @param {Subject} subject @param {string} text */
  gradePasted(subject, text) {
    const { separator, rows, ignored } = readPasted(subject, text);
    const gradedRows = rows.map((row) => {
      const grades = row.problem ? notGraded(row.problem) : gradeUnderEachVersion(subject, readRow(subject, row.cells, separator));
      return { ...row, ...grades };
    });
    return { ignored, rows: gradedRows };
  },

  /**
   * The steps of the draw that fits what was seen best.
   * @param {Subject} subject @param {{cells: Cells, version: number}} question
   */
  steps(subject, { cells, version }) {
    const row = readRow(subject, cells);
    const code = subject.codes[version];
    return stepsText(runtimeVersionOf(code), row.inputs, gradeRow(subject, code, row).trail);
  },

  /** @param {Subject} subject @param {{readings: Cells[], version: number}} question */
  plainSteps(subject, { readings, version }) {
    return readings.map((cells) => plainSteps(runtimeVersionOf(subject.codes[version]), cells));
  },

  /**
   * The chance that an output adds up to `least` or more in so many hits.
   * @param {Subject} subject @param {{cells: Cells, version: number, output: number, least: string, hits: number}} question
   */
  total(subject, { cells, version, output, least, hits }) {
    const { name, unit } = subject.outputs[output].field;
    const outcomes = chancesOf(runtimeVersionOf(subject.codes[version]), readRow(subject, cells).inputs, name);
    const goal = readFigure({ name: "At least", type: "number", unit }, least, ",").value;
    return chanceOfAtLeast(/** @type {Parameters<typeof chanceOfAtLeast>[0]} */ (outcomes), goal, hits);
  },
};

/**
 * Gives an unknown the lookup that one version solved for it. That version may lack a key that another one has.
 * @param {Field} field @param {PageVersion["lookups"]} lookups @returns {Field}
 */
function withSolvedLookup(field, lookups) {
  if (!Object.hasOwn(lookups, field.name)) return field;
  const lookup = lookups[field.name];
  return { ...field, lookup: lookup ? { ...lookup, mayLackRow: true } : undefined };
}

/**
 * Answers the messages of `view/background.js`.
 * @param {Conditional[]} calculators @returns {void}
 */
export function serve(calculators) {
  self.onmessage = ({ data: { job, versions, question, ...columns } }) => {
    /** @param {PageVersion} version @returns {Code} */
    const codeOf = ({ calculator, lookups }) => ({
      ...calculators[Number(calculator)],
      fields: columns.inputs.map((/** @type {Field} */ field) => withSolvedLookup(field, lookups)),
    });
    try {
      const subject = { ...columns, codes: versions.map(codeOf) };
      self.postMessage({ answer: JOBS[/** @type {keyof JOBS} */ (job)](subject, question) });
    } catch (error) {
      self.postMessage({ error: /** @type {Error} */ (error).message });
    }
  };
}
