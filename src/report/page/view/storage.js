// A player's own readings, kept in the browser as {"format": 1, "readings": [{column: text}]}.
import { allFields, cellIn, outputFields } from "./model.js";

/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Suite} Suite */

/**
 * A reading, and the key that it is stored under.
 * @typedef {{key: string, cells: Cells}} Kept
 */

const KEPT_FORMAT = 1;
/** With this at its start, Excel reads a CSV file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** @param {Suite} suite @returns {string} */
const keyOfName = (suite) => `theorycheck:readings:${suite.name}`;

/**
 * Outside a project, a suite is named only after its outputs. Other pages may have the same ones, so the key says more.
 * @param {Suite} suite @returns {string}
 */
export const storageKey = (suite) => (suite.inProject ? keyOfName(suite) : `${keyOfName(suite)}:${suite.firstSet}:${location.pathname}`);

/**
 * Throws if what is stored cannot be read, so that it is never written over.
 * @param {string} key @returns {Cells[]}
 */
function storedReadings(key) {
  const stored = JSON.parse(localStorage.getItem(key) ?? "null");
  if (stored === null) return [];
  if (stored.format !== KEPT_FORMAT || !Array.isArray(stored.readings)) throw new Error("they were saved by a newer version of this page");
  return stored.readings;
}

/** @param {string} key @returns {Kept[]} */
const keptUnder = (key) => storedReadings(key).map((cells) => ({ key, cells }));

/**
 * Whether a reading has one of the suite's inputs, or nothing but its outputs and a note.
 * @param {Suite} suite @param {Cells} cells @returns {boolean}
 */
function belongsTo(suite, cells) {
  const outputs = outputFields(suite).map(({ name }) => name);
  return suite.inputs.some(({ name }) => cellIn(cells, name)) || Object.keys(cells).every((name) => name === "note" || outputs.includes(name));
}

/** @param {Suite} suite @returns {Kept[]} */
export function keptReadings(suite) {
  // Older pages with no project kept their readings under the name alone, mixed with those of other pages.
  const fromOlderPages = suite.inProject ? [] : keptUnder(keyOfName(suite)).filter(({ cells }) => belongsTo(suite, cells));
  return [...fromOlderPages, ...keptUnder(storageKey(suite))];
}

/**
 * Reads the list afresh before changing it, since another tab may have added to it.
 * @param {string} key @param {(readings: Cells[]) => void} change @returns {void}
 */
function changeStored(key, change) {
  const readings = storedReadings(key);
  change(readings);
  localStorage.setItem(key, JSON.stringify({ format: KEPT_FORMAT, readings }));
}

/** @param {Cells[]} readings @param {Cells} cells @returns {number} */
const positionIn = (readings, cells) => readings.findIndex((reading) => JSON.stringify(reading) === JSON.stringify(cells));

/** @param {Kept} kept @param {number} [position] the end, if none is given @returns {void} */
export function insertKept({ key, cells }, position = Infinity) {
  changeStored(key, (readings) => readings.splice(position, 0, cells));
}

/**
 * If the old reading is no longer there, the new one is added at the end.
 * @param {Kept} old @param {Cells} replacement @returns {void}
 */
export function replaceKept({ key, cells }, replacement) {
  changeStored(key, (readings) => {
    const position = positionIn(readings, cells);
    readings[position < 0 ? readings.length : position] = replacement;
  });
}

/** @param {Kept} kept @returns {void} */
export function deleteKept({ key, cells }) {
  changeStored(key, (readings) => {
    const position = positionIn(readings, cells);
    if (position >= 0) readings.splice(position, 1);
  });
}

/** @param {string} typed @returns {string} */
function csvCell(typed) {
  // A space in front keeps a spreadsheet from running the text as a formula, and `check` trims it off again.
  const looksLikeFormula = /^[=+\-@]/.test(typed) && !/^[+-][\d.]+%?$/.test(typed);
  const text = looksLikeFormula ? ` ${typed}` : typed;
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Suite} suite @param {Cells[]} readings @returns {string} */
export function keptAsCsv(suite, readings) {
  const columns = [...new Set([...allFields(suite).map(({ name }) => name), "note", ...readings.flatMap(Object.keys)])];
  const rows = [columns, ...readings.map((reading) => columns.map((column) => cellIn(reading, column)))];
  return BYTE_ORDER_MARK + rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
}
