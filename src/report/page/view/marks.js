// A reading and its grades, as the cells of a table.
import { el, fragment } from "./dom.js";
import { briefly, cellIn, outputFields, rounded, titleFor, titleOf } from "./model.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Columns} Columns */
/** @typedef {import("./model.js").Mark} Mark */

/** From best to worst. @type {Record<import("./model.js").Grade, string>} */
export const GRADE_SYMBOLS = { skipped: "⏭️", unchanged: "✅", exact: "✅", lenient: "☑️", failed: "❌", error: "💥" };

/**
 * `too low by 1 (0.22%)`. This is in words, since a sign after a number would read as arithmetic.
 * @param {Mark} mark @returns {string}
 */
export function offBy([grade, , difference, percent]) {
  if (!difference) return grade === "unchanged" ? "unchanged" : "";
  const size = `too ${difference > 0 ? "high" : "low"} by ${rounded(Math.abs(difference))}`;
  return percent ? `${size} (${rounded(Math.abs(percent), 2)}%)` : size;
}

/**
 * Replaces each name in backticks with the title that the page shows for it.
 * @param {Columns} columns @param {string} message @returns {string}
 */
export const withTitles = (columns, message) => message.replace(/`([^`]*)`/g, (_, name) => titleFor(columns, name));

/** @param {Mark} mark @returns {HTMLElement} */
function markLine(mark) {
  const [grade, predicted] = mark;
  const distance = offBy(mark);
  return el("div", { class: `mark ${grade}` },
    el("span", { role: "img", "aria-label": grade, title: grade }, GRADE_SYMBOLS[grade]),
    `\u00a0${briefly(predicted) || grade}`,
    distance && el("span", { class: "quiet" }, `, ${distance}`));
}

/**
 * A reading's values under one version, a line each, and then its notes.
 * @param {Columns} columns @param {import("./model.js").Marks | null} marks @returns {Child}
 */
export function markLines(columns, marks) {
  if (!marks) return null;
  const notes = marks.notes.map((note) => el("div", { class: "quiet" }, withTitles(columns, note)));
  return fragment(...marks.values.map((mark) => mark && markLine(mark)), ...notes);
}

/**
 * The values seen, a line each. They are named only if the suite has several outputs.
 * @param {Columns} columns @param {Cells} cells @returns {Child}
 */
export function seenLines(columns, cells) {
  const seen = outputFields(columns).filter(({ name }) => cellIn(cells, name));
  const needsNames = columns.outputs.length > 1;
  return fragment(...seen.map((field) => el("div", {}, needsNames && `${titleOf(field)} `, el("b", {}, cells[field.name]))));
}

/**
 * A phrase for each input, such as `Strength 120`. A blank is left out, and so is a no that is the default.
 * @param {Columns} columns @param {Cells} cells @returns {string[]}
 */
export function inputPhrases({ inputs }, cells) {
  return inputs.flatMap((field) => {
    const text = cellIn(cells, field.name);
    if (text === "") return [];
    if (text === "true") return [titleOf(field)];
    if (text === "false") return field.default === false && !field.lookup ? [] : [`${titleOf(field)}: no`];
    return [`${titleOf(field)} ${text}`];
  });
}

/** @param {Columns} columns @param {import("./model.js").Complaint} complaint @returns {string} */
export const complaintText = (columns, { field, text }) => (field ? `${titleFor(columns, field)}: ${text}` : text);

/**
 * A cell for each version, or a single cell that says what is wrong with the reading.
 * @param {Columns} columns @param {import("./model.js").Graded} graded @returns {Child[]}
 */
export function gradeCells(columns, { complaints, marks }) {
  if (complaints.length === 0) return marks.map((underVersion) => markLines(columns, underVersion));
  return [fragment(...complaints.map((complaint) => el("div", { class: "failed" }, complaintText(columns, complaint))))];
}
