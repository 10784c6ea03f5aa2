// The shape of the data that the page is made from, and small helpers that its parts share.

/** @typedef {import("../../../export/runtime/inputs.js").Field} Field */

/** @typedef {"exact" | "unchanged" | "lenient" | "failed" | "error" | "skipped"} Grade */

/**
 * How one value was graded. The difference is predicted less seen, and `percent` is that as a percentage of seen.
 * @typedef {[grade: Grade, predicted: string, difference: number | null, percent: number | null]} Mark
 */

/**
 * A reading under one version. An output that was not seen has no mark.
 * @typedef {{values: (Mark | null)[], notes: string[], unknowns?: Cells}} Marks
 */

/**
 * What was typed, by the name of its column.
 * @typedef {Record<string, string>} Cells
 */

/**
 * What is wrong with a typed value. `field` is "" where no single one is at fault.
 * @typedef {{field: string, text: string}} Complaint
 */

/**
 * A typed reading has marks under each version that has a calculator, unless there is a complaint.
 * @typedef {{complaints: Complaint[], marks: Marks[]}} Graded
 */

/**
 * An output's possible values. If it has both values and an `error`, then only some draws have no answer.
 * @typedef {{texts: string[], numbers?: number[], chances?: number[], error?: string}} Prediction
 */

/** @typedef {{field: Field, tolerance: string, baseline: string | null}} Output */

/**
 * `times` names the column that counts how often a row was seen.
 * @typedef {{inputs: Field[], outputs: Output[], times: string | null}} Columns
 */

/** @typedef {{verdict: string, sentence: string, shares: [seen: number, predicted: number] | null}} Odds */

/**
 * @typedef {object} Reading
 * @property {string} place
 * @property {string | null} id
 * @property {string} evidence
 * @property {string[]} inputs
 * @property {[string, string][]} matched the values that hidden inputs were graded with, and the unknowns that all versions agree on
 * @property {[string, string][]} others its cells in columns that the suite does not read
 * @property {string[]} seen
 * @property {string[]} notes
 * @property {(Marks | null)[]} versions
 */

/**
 * @typedef {object} PageVersion
 * @property {string} name
 * @property {boolean} current
 * @property {number} precedence lower for a version that the calculator prefers
 * @property {number | null} calculator the index of its code in the worker's script
 * @property {string | null} why it has no calculator
 * @property {string | null} applies
 * @property {[name: string, text: string][]} files
 * @property {Record<string, Field["lookup"] | null>} lookups what it solved for each unknown
 * @property {Odds[]} odds
 * @property {string[]} unknowns
 */

/**
 * @typedef {object} SuiteDetails
 * @property {string} name
 * @property {string | null} title
 * @property {boolean} inProject
 * @property {string} firstSet the name of its first file of readings
 * @property {PageVersion[]} versions
 * @property {Reading[]} readings
 * @property {string | null} sample says which readings are listed, if not all are
 */
/** @typedef {Columns & SuiteDetails} Suite */

/** A decimal longer than this has used up a double's digits, so it probably never ends. */
const LONGEST_DECIMAL = 16;

/** @param {Field} field @returns {string} */
export const titleOf = (field) => field.label ?? field.name;

/** @param {Field} field @returns {boolean} */
export const isNumeric = ({ type }) => type === "int" || type === "number";

/** @param {Columns} columns @returns {Field[]} */
export const outputFields = ({ outputs }) => outputs.map(({ field }) => field);

/** @param {Columns} columns @returns {Field[]} */
export const allFields = (columns) => [...columns.inputs, ...outputFields(columns)];

/** @param {Columns} columns @param {string} name @returns {string} */
export const titleFor = (columns, name) => allFields(columns).find((field) => field.name === name)?.label ?? name;

/** @param {PageVersion} version @returns {string} */
export const versionLabel = (version) => version.name + (version.current ? " (current)" : "");

/** For `sort`. @param {PageVersion} a @param {PageVersion} b @returns {number} */
export const currentFirst = (a, b) => Number(b.current) - Number(a.current);

/**
 * The versions that have a calculator, the current ones first. The worker numbers them in this order.
 * @param {Suite} suite @returns {PageVersion[]}
 */
export function runnableVersions(suite) {
  const versions = suite.versions.filter(({ calculator }) => calculator !== null);
  return versions.sort((a, b) => currentFirst(a, b) || a.precedence - b.precedence);
}

/** @param {Suite} suite @param {Reading} reading @returns {Cells} */
export function cellsOf(suite, reading) {
  const inputs = suite.inputs.map(({ name }, index) => [name, reading.inputs[index]]);
  const outputs = outputFields(suite).map(({ name }, index) => [name, reading.seen[index]]);
  return Object.fromEntries([...inputs, ...reading.matched, ...outputs]);
}

/**
 * A column may have a name such as `constructor`, which every object inherits.
 * @param {Cells} cells @param {string} name @returns {string}
 */
export const cellIn = (cells, name) => (Object.hasOwn(cells, name) ? cells[name] : "");

/** @param {number} value @param {number} [digits] @returns {string} */
export const rounded = (value, digits = 6) => String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));

/**
 * Never says 100% of a share that only rounds to it.
 * @param {number} share @returns {string}
 */
export const percentText = (share) => (share > 0.99995 && share < 1 ? "over 99.99%" : `${rounded(100 * share, 4)}%`);

/**
 * Cuts an endless decimal to 8 characters from its first significant digit, but keeps at least two places.
 * @param {string} text @returns {string}
 */
export function briefly(text) {
  if (!/^-?\d+\.\d+$/.test(text) || text.length <= LONGEST_DECIMAL) return text;
  const end = Math.max(text.search(/[1-9]/) + 8, text.indexOf(".") + 3);
  return `${text.slice(0, end)}…`;
}
