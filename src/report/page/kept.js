// A player's own readings, kept in the browser as {"format": 1, "readings": [{column: text}]}.

/** @typedef {import("./grading.js").Cells} Cells */
/** @typedef {import("./dom.js").Suite} Suite */

const KEPT_FORMAT = 1;

/** @param {Suite} suite @returns {string} */
const storageKey = (suite) => `theorycheck:readings:${suite.name}`;

/** Throws where what is stored cannot be read, so that it is never written over. @param {Suite} suite @returns {Cells[]} */
export function keptReadings(suite) {
  const stored = JSON.parse(localStorage.getItem(storageKey(suite)) ?? "null") ?? { format: KEPT_FORMAT, readings: [] };
  if (stored.format !== KEPT_FORMAT || !Array.isArray(stored.readings)) throw new Error("they were kept by a newer page");
  return stored.readings;
}

/** Reads afresh first, since another tab may have added some. @param {Suite} suite @param {Cells | undefined} old @param {Cells | undefined} replacement @returns {void} */
export function replaceKept(suite, old, replacement) {
  const readings = keptReadings(suite);
  const at = readings.findIndex((own) => JSON.stringify(own) === JSON.stringify(old));
  readings.splice(at < 0 ? readings.length : at, 1, ...(replacement ? [replacement] : []));
  localStorage.setItem(storageKey(suite), JSON.stringify({ format: KEPT_FORMAT, readings }));
}

/** @param {Suite} suite @param {Cells[]} readings @returns {string} */
export function keptAsCsv(suite, readings) {
  const columns = [...new Set([...[...suite.inputs, ...suite.outputs.map((output) => output.field)].map((field) => field.name), "note", ...readings.flatMap(Object.keys)])];
  const cell = (/** @type {string} */ typed) => {
    // The space keeps a spreadsheet from taking text for a formula, and `check` trims it.
    const text = /^[=+\-@]/.test(typed) && !/^[+-][\d.]+%?$/.test(typed) ? ` ${typed}` : typed;
    return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const rows = [columns, ...readings.map((reading) => columns.map((column) => (Object.hasOwn(reading, column) ? reading[column] : "")))];
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}
