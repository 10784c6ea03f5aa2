// The data that the page is made from, and what its parts share.

/** @typedef {import("../../../export/runtime/inputs.js").Field} Field */
/** @typedef {"exact" | "unchanged" | "lenient" | "failed" | "error" | "skipped"} Grade */
/** Its grade, the prediction, and predicted less seen as a number and as a percentage. @typedef {[Grade, string, number | null, number | null]} Mark */
/** @typedef {{values: (Mark | null)[], notes: string[], unknowns?: Cells}} Marks */
/** What was typed, by column. @typedef {Record<string, string>} Cells */
/** @typedef {{field: string, text: string}} Complaint */
/** With marks for each version that runs here, unless there is a complaint. @typedef {{complaints: Complaint[], marks: Marks[]}} Graded */
/** An output's possible values. An `error` beside some is that of other draws. @typedef {{texts: string[], numbers?: number[], chances?: number[], error?: string}} Prediction */
/** @typedef {{field: Field, tolerance: string, baseline: string | null}} Output */
/** `times` is the column of a tally. @typedef {{inputs: Field[], outputs: Output[], times: string | null}} Columns */
/** @typedef {{verdict: string, sentence: string, shares: [number, number] | null}} Odds */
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
 * @property {number} precedence lower for one that the calculator prefers
 * @property {number | null} calculator its index among the worker's
 * @property {string | null} why it has no calculator
 * @property {string | null} applies
 * @property {[string, string][]} files each with its text
 * @property {Record<string, Field["lookup"] | null>} lookups what it solved for each unknown
 * @property {Odds[]} odds
 * @property {string[]} unknowns
 */
/** @typedef {Columns & {name: string, title: string | null, inProject: boolean, firstSet: string, versions: PageVersion[], readings: Reading[], sample: string | null}} Suite */

/** @param {Field} field @returns {string} */
export const titleOf = (field) => field.label ?? field.name;

/** @param {Columns} columns @returns {Field[]} */
export const outputFields = ({ outputs }) => outputs.map(({ field }) => field);

/** @param {Columns} columns @param {string} name @returns {string} */
export const titleFor = (columns, name) => [...columns.inputs, ...outputFields(columns)].find((field) => field.name === name)?.label ?? name;

/** @param {PageVersion} version @returns {string} */
export const versionLabel = (version) => version.name + (version.current ? " (current)" : "");

/** Those that have a calculator, the current ones first. @param {Suite} suite @returns {PageVersion[]} */
export const runnable = (suite) => suite.versions.filter(({ calculator }) => calculator !== null).sort((a, b) => Number(b.current) - Number(a.current) || a.precedence - b.precedence);

/** @param {Suite} suite @param {Reading} reading @returns {Cells} */
export const cellsOf = (suite, reading) =>
  Object.fromEntries([...suite.inputs.map(({ name }, at) => [name, reading.inputs[at]]), ...reading.matched, ...outputFields(suite).map(({ name }, at) => [name, reading.seen[at]])]);

/** @param {Cells} cells @param {string} name @returns {string} */
export const cellIn = (cells, name) => (Object.hasOwn(cells, name) ? cells[name] : "");

/** @param {number} value @param {number} [digits] @returns {string} */
export const rounded = (value, digits = 6) => String(Number.isInteger(value) ? value : Number(value.toPrecision(digits)));

/** Never 0% or 100% for what is only nearly so. @param {number} share @returns {string} */
export const percentText = (share) => (share > 0.99995 && share < 1 ? "over 99.99%" : `${rounded(100 * share, 4)}%`);

/** Cuts a fraction that fills a double. @param {string} text @returns {string} */
export const briefly = (text) => (/^-?\d+\.\d+$/.test(text) && text.length > 16 ? `${text.slice(0, Math.max(text.search(/[1-9]/) + 8, text.indexOf(".") + 3))}…` : text);
