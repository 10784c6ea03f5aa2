// A player's own readings, kept in the browser as {"format": 1, "readings": [{column: text}]}.
import { cellIn, outputFields } from "./model.js";

/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Suite} Suite */
/** A reading, and the key that it is stored under. @typedef {{key: string, cells: Cells}} Kept */

const KEPT_FORMAT = 1;

/** @param {Suite} suite @returns {string} */
const nameKey = (suite) => `theorycheck:readings:${suite.name}`;

/** With no project, a suite is named only by its outputs, which other pages may have too. @param {Suite} suite @returns {string} */
export const storageKey = (suite) => (suite.inProject ? nameKey(suite) : `${nameKey(suite)}:${suite.firstSet}:${location.pathname}`);

/** Throws where what is stored cannot be read, so that it is never written over. @param {string} key @returns {Cells[]} */
function stored(key) {
  const all = JSON.parse(localStorage.getItem(key) ?? "null") ?? { format: KEPT_FORMAT, readings: [] };
  if (all.format !== KEPT_FORMAT || !Array.isArray(all.readings)) throw new Error("they were kept by a newer page");
  return all.readings;
}

/** Older pages with no project kept theirs under the name alone; those that have one of this page's inputs are its own. @param {Suite} suite @returns {Kept[]} */
export function keptReadings(suite) {
  const under = (/** @type {string} */ key) => stored(key).map((cells) => ({ key, cells }));
  const isOwn = (/** @type {Kept} */ { cells }) =>
    suite.inputs.some(({ name }) => cellIn(cells, name)) || Object.keys(cells).every((name) => name === "note" || outputFields(suite).some((field) => field.name === name));
  return [...(suite.inProject ? [] : under(nameKey(suite)).filter(isOwn)), ...under(storageKey(suite))];
}

/** Reads afresh first, since another tab may have added some. @param {string} key @param {(readings: Cells[]) => void} change @returns {void} */
function update(key, change) {
  const readings = stored(key);
  change(readings);
  localStorage.setItem(key, JSON.stringify({ format: KEPT_FORMAT, readings }));
}

/** @param {Kept} kept @param {number} [position] @returns {void} */
export const insertKept = ({ key, cells }, position = Infinity) => update(key, (readings) => readings.splice(position, 0, cells));

/** With no replacement it is deleted. @param {Kept} old @param {Cells[]} replacement @returns {void} */
export const replaceKept = ({ key, cells }, ...replacement) =>
  update(key, (readings) => {
    const at = readings.findIndex((own) => JSON.stringify(own) === JSON.stringify(cells));
    readings.splice(at < 0 ? readings.length : at, 1, ...replacement);
  });

/** @param {Suite} suite @param {Cells[]} readings @returns {string} */
export function keptAsCsv(suite, readings) {
  const columns = [...new Set([...[...suite.inputs, ...outputFields(suite)].map((field) => field.name), "note", ...readings.flatMap(Object.keys)])];
  const cell = (/** @type {string} */ typed) => {
    // The space keeps a spreadsheet from taking text for a formula, and `check` trims it.
    const text = /^[=+\-@]/.test(typed) && !/^[+-][\d.]+%?$/.test(typed) ? ` ${typed}` : typed;
    return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const rows = [columns, ...readings.map((reading) => columns.map((column) => cellIn(reading, column)))];
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
