// The shape of the data that the page is made from, and small helpers that its parts share.
import { cellIn, outputFields } from "../shared/columns.js";

/** @typedef {import("../../../export/runtime/inputs.js").Field} Field */

/**
 * How `previous` or `since` fills an input. It has neither part if the page cannot work it out.
 * @typedef {object} LookBack
 * @property {string | null} previous the column that it recalls
 * @property {{calculator: number, reads: string[]}} [condition] the index of its code, and the columns that it reads
 */

/**
 * @typedef {object} InputDetails
 * @property {"read" | "key" | "none"} [use] whether a calculator reads it, only finds other inputs by it, or ignores it
 * @property {boolean} [needsColumn] a table must have its column, even if the cells are blank
 * @property {boolean} [isDated] `check` fills it in from a column of dates
 * @property {string[]} [unknownBy] only an unknown has this; it lists the keys of its groups
 * @property {LookBack} [lookBack]
 */
/** @typedef {Field & InputDetails} PageInput */

/** @typedef {"exact" | "unchanged" | "lenient" | "failed" | "error" | "skipped"} Grade */

/**
 * How one value was graded. The difference is predicted less seen, and `percent` is that as a percentage of seen.
 * @typedef {[grade: Grade, predicted: string, difference: number | null, percent: number | null]} Mark
 */

/**
 * A reading under one version. An output that was not seen has no mark. If the page cannot be sure which grades `check`
 * would give, then none has, and `refusal` says why. `warning` says what adding the reading would do to the recorded ones.
 * @typedef {{values: (Mark | null)[], notes: string[], unknowns?: Cells, refusal?: string, warning?: string}} Marks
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
 * @typedef {object} Prediction
 * @property {string[]} texts an output's possible values
 * @property {number[]} [numbers] the same, if they are numbers
 * @property {number[]} [chances] one for each value; they add up to less than 1 if some draws have no answer
 * @property {string} [error] why some draws, or all of them, have no answer
 * @property {string[]} [boxesToFill] the inputs that it waits for; it has no values until then
 * @property {boolean} [variesWithUnknowns] whether the values that the readings allow give different predictions
 */

/** @typedef {{field: Field, tolerance: string, baseline: string | null}} Output */

/**
 * How `check` would read a file that a player downloads and adds to the project.
 * @typedef {object} NewFile
 * @property {string} stem its name, without `.csv`
 * @property {boolean} hasDecimalComma
 * @property {string[]} inputsGiven those that a `sets` entry of the config fills in where they are blank
 * @property {boolean} needsOtherInputs whether each row must have some input that the page does not publish
 */

/**
 * @typedef {object} Columns
 * @property {PageInput[]} inputs
 * @property {Output[]} outputs
 * @property {string | null} times the column that counts how often a row was seen
 * @property {string[]} idColumns
 * @property {{all: string[], inFormulas: string[]}} summaryWords words such as Total, which may label a row
 * @property {NewFile} newFile
 */

/** @typedef {{verdict: string, sentence: string, shares: [seen: number, predicted: number] | null}} Odds */

/**
 * @typedef {object} Reading
 * @property {string} place
 * @property {string | null} id
 * @property {string} evidence
 * @property {string[]} inputs
 * @property {[string, string][]} matched the values that hidden inputs were graded with
 * @property {[string, string][]} others its cells in columns that the suite does not read
 * @property {string[]} seen
 * @property {string[]} notes
 * @property {(Marks | null)[]} versions
 * @property {number} class its index in the sample's `weights`
 */

/**
 * A set that has some of the listed readings. The first `size` of them are the first set's, and so on.
 * @typedef {{name: string, credit: string | null, size: number}} ListedSet
 */

/**
 * Each class of readings is sampled apart. Its weight is how many of its readings each listed one stands for.
 * @typedef {{sentence: string, weights: number[]}} Sample
 */

/**
 * An unknown as a formula declares it.
 * @typedef {{name: string, by: string[], values: string[] | {low: string, step: string, count: number}}} Declaration
 */

/**
 * `rowCount` is more than the length of `rows` if the page had no room for them all.
 * @typedef {{name: string, columns: string[], rows: string[][], rowCount: number}} FormulaTable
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
 * @property {number[]} tables indexes into the suite's tables
 * @property {Declaration[]} declarations
 * @property {import("../../../export/runtime/unknowns.js").AllowedTable[] | null} allowed what the readings allow for its
 *   unknowns, or null if the page does not have that
 * @property {number} readingsInGroups how many readings its unknowns were solved from, counted once for each group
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
 * @property {FormulaTable[]} tables
 * @property {Reading[]} readings
 * @property {ListedSet[]} sets
 * @property {Sample | null} sample null if all the readings are listed
 */
/** @typedef {Columns & SuiteDetails} Suite */

/** A decimal longer than this has used up a double's digits, so it probably never ends. */
const LONGEST_DECIMAL = 16;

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
 * What a reading has for an input. A blank gives the default, and an unknown the value that the version graded it with.
 * @param {Suite} suite @param {Reading} reading @param {number} input its index @param {number} version its index
 * @returns {string}
 */
export function inputTextOf(suite, reading, input, version) {
  const field = suite.inputs[input];
  return reading.inputs[input] || cellIn(reading.versions[version]?.unknowns ?? {}, field.name) || String(field.default ?? "");
}

/** @param {number} count @param {string} noun @returns {string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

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
