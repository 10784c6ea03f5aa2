// A reading and its grades, as the cells of a table.
import { el, group } from "./dom.js";
import { briefly, cellIn, outputFields, rounded, titleFor, titleOf } from "./model.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Columns} Columns */

/** From best to worst. @type {Record<import("./model.js").Grade, string>} */
export const MARKS = { skipped: "⏭️", unchanged: "✅", exact: "✅", lenient: "☑️", failed: "❌", error: "💥" };

/** In words, since a sign after a number reads as arithmetic. @param {import("./model.js").Mark} mark @returns {string} */
export function offBy([grade, , difference, percent]) {
  if (!difference) return grade === "unchanged" ? "unchanged" : "";
  return `too ${difference > 0 ? "high" : "low"} by ${rounded(Math.abs(difference))}${percent ? ` (${rounded(Math.abs(percent), 2)}%)` : ""}`;
}

/** The formula's own words, with the titles of the inputs that they name. @param {Columns} columns @param {string} message @returns {string} */
export const inPlayersWords = (columns, message) => message.replace(/`([^`]*)`/g, (_, name) => titleFor(columns, name));

/** A reading's values under one version, a line each. @param {Columns} columns @param {import("./model.js").Marks | null} marks @returns {Child} */
export const markLines = (columns, marks) =>
  marks && group(
    ...marks.values.map((mark) => mark && el("div", { class: `mark ${mark[0]}` },
      el("span", { role: "img", "aria-label": mark[0], title: mark[0] }, MARKS[mark[0]]), `\u00a0${briefly(mark[1]) || mark[0]}`, offBy(mark) && el("span", { class: "quiet" }, `, ${offBy(mark)}`))),
    ...marks.notes.map((note) => el("div", { class: "quiet" }, inPlayersWords(columns, note))));

/** @param {Columns} columns @param {Cells} cells @returns {Child} */
export const seenLines = (columns, cells) =>
  group(...outputFields(columns).map((field) => cellIn(cells, field.name) && el("div", {}, columns.outputs.length > 1 && `${titleOf(field)} `, el("b", {}, cells[field.name]))));

/** Those that say something. @param {Columns} columns @param {Cells} cells @returns {string[]} */
export const inputPhrases = ({ inputs }, cells) =>
  inputs.flatMap((field) => {
    const text = cellIn(cells, field.name);
    if (text === "false") return field.default === false && !field.lookup ? [] : [`${titleOf(field)}: no`];
    return text === "" ? [] : [text === "true" ? titleOf(field) : `${titleOf(field)} ${text}`];
  });

/** @param {Columns} columns @param {import("./model.js").Complaint} complaint @returns {string} */
export const complaintText = (columns, { field, text }) => (field ? `${titleFor(columns, field)}: ${text}` : text);

/** A cell for each version, or one for what is wrong. @param {Columns} columns @param {import("./model.js").Graded} graded @returns {Child[]} */
export const gradeCells = (columns, { complaints, marks }) =>
  complaints.length > 0 ? [group(...complaints.map((own) => el("div", { class: "failed" }, complaintText(columns, own))))] : marks.map((own) => markLines(columns, own));
