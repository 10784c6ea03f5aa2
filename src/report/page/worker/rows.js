// Reads a whole reading as it was typed, and rows that were pasted from a spreadsheet.
import { readInputs } from "../../../export/runtime/inputs.js";
import { foldName } from "../../../export/runtime/language.js";
import { flagOf, readCell, readSeen, trimmed } from "./cells.js";
import { hasDecimalComma, showValue } from "./numerals.js";

/** @typedef {import("../view/model.js").Columns} Columns */
/** @typedef {import("../view/model.js").Cells} Cells */
/** @typedef {import("../view/model.js").Field} Field */
/** @typedef {import("../view/model.js").Complaint} Complaint */

/**
 * @typedef {object} Row
 * @property {Record<string, unknown>} inputs as the runtime takes them
 * @property {(import("./cells.js").Seen | undefined)[]} seen for each output
 * @property {string[]} missing the inputs that still need a value
 * @property {Complaint[]} complaints
 * @property {boolean} isDisputed
 */

/**
 * One try of a pasted row, or the reason why the row is not graded.
 * @typedef {{line: number, cells: Cells, problem?: string}} PastedRow
 */

/**
 * The row of a paste that names its columns.
 * @typedef {object} PastedHeader
 * @property {string} separator
 * @property {string[]} titles
 * @property {number} index among the rows
 * @property {(string | undefined)[]} names the input, output or remark that each title stands for
 * @property {number} tallyColumn -1 if there is none
 */

const MOST_PASTED = 2000;
const ROWS_SEARCHED_FOR_HEADER = 10;
const TOTALS_LABEL = /^((grand |sub)?totals?|sum|average|avg|mean|median):?$/i;

/** @param {unknown} error @returns {Complaint} */
function complaintOf(error) {
  const { cause, message } = /** @type {Error & {cause?: Complaint}} */ (error);
  return cause ?? { field: "", text: message };
}

/**
 * Fills in defaults and lookups. An input that still has no value becomes null, and is no error.
 * @param {Field[]} fields @param {Record<string, unknown>} inputs @returns {Map<string, any>}
 */
const fillInInputs = (fields, inputs) => readInputs(fields.map((field) => ({ ...field, optional: true })), inputs);

/** @param {Columns} columns @param {Cells} cells @param {string} [separator] @returns {Row} */
export function readRow(columns, cells, separator = ",") {
  const complaints = /** @type {Complaint[]} */ ([]);
  /** @template T @param {() => T} read @returns {T | undefined} */
  const orComplain = (read) => {
    try {
      return read();
    } catch (error) {
      complaints.push(complaintOf(error));
      return undefined;
    }
  };
  const textOf = (/** @type {string} */ name) => (Object.hasOwn(cells, name) ? String(cells[name]) : "");

  const readInput = (/** @type {Field} */ field) => orComplain(() => readCell(field, textOf(field.name), separator));
  const inputs = Object.fromEntries(columns.inputs.map((field) => [field.name, readInput(field)]));
  const filledIn = complaints.length === 0 ? orComplain(() => fillInInputs(columns.inputs, inputs)) : undefined;
  const missing = columns.inputs.filter(({ name, optional }) => !optional && filledIn?.get(name) === null).map(({ name }) => name);
  const seen = columns.outputs.map(({ field }) => orComplain(() => readSeen(field, textOf(field.name), separator)));

  // A suite may have an input of its own that is called `disputed`.
  const dispute = columns.inputs.some(({ name }) => name === "disputed") ? "" : textOf("disputed");
  const isDisputed = !["", "-"].includes(dispute) && flagOf(dispute) !== false;
  return { inputs, seen, missing, complaints, isDisputed };
}

/**
 * An input's value as a player would type it.
 * @param {import("../../../export/runtime/inputs.js").Input} input @returns {string}
 */
function inputAsTyped(input) {
  if (input === null) return "";
  if (Array.isArray(input)) return input.map(inputAsTyped).join("; ");
  if (input instanceof Map) return [...input.values()].map(inputAsTyped).join(" ").trim();
  return typeof input === "boolean" ? String(input) : showValue(input);
}

/**
 * For each input with a lookup whose keys are given: what its table gives, and whether something else was typed.
 * @param {Field[]} fields @param {Row["inputs"]} inputs
 * @returns {{field: string, text: string, isOverruled: boolean}[]}
 */
export function lookupsOf(fields, inputs) {
  const lookups = [];
  for (const { name, lookup } of fields) {
    if (!lookup?.by.every((key) => inputs[key] !== undefined)) continue;
    try {
      const lookedUp = inputAsTyped(fillInInputs(fields, { ...inputs, [name]: undefined }).get(name));
      const used = inputAsTyped(fillInInputs(fields, inputs).get(name));
      if (lookedUp !== "") lookups.push({ field: name, text: lookedUp, isOverruled: lookedUp !== used });
    } catch {
      // The table has no such row. `readRow` complains of that where it matters.
    }
  }
  return lookups;
}

/**
 * A warning for each list in which some item leaves a part to its default.
 * @param {Field[]} fields @param {Row["inputs"]} inputs @returns {Complaint[]}
 */
export function gapsOf(fields, inputs) {
  const warnings = [];
  for (const list of fields) {
    const items = /** @type {Record<string, unknown>[]} */ (inputs[list.name] ?? []);
    const isLeftOut = (/** @type {Field} */ part) => items.some((item) => item[part.name] === undefined);
    const gap = list.item?.fields?.find((part) => part.default !== undefined && isLeftOut(part));
    if (gap) warnings.push({ field: list.name, text: `an item has no ${gap.name}, so ${gap.default} is used` });
  }
  return warnings;
}

/** @param {string} text @param {string} separator @returns {string[][]} */
function splitTable(text, separator) {
  // A cell is either in quotes or plain, and a separator or a line break ends it.
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\n]*))([${separator}\n])`, "gy");
  const rows = /** @type {string[][]} */ ([[]]);
  for (const [, quoted, plain, end] of `${text}\n`.matchAll(cell)) {
    rows[rows.length - 1].push(trimmed(quoted?.replaceAll('""', '"') ?? plain));
    if (end === "\n") rows.push([]);
  }
  return rows;
}

/** @param {Field[]} fields @param {string} title @returns {string | undefined} */
function fieldTitled(fields, title) {
  const isTitle = (/** @type {string} */ name) => foldName(name) === foldName(title);
  return fields.find(({ name, aliases = [] }) => [name, ...aliases].some(isTitle))?.name;
}

/**
 * The input, output or remark that a column's title stands for. `damage 2` is a further try of `damage`.
 * @param {Columns} columns @param {string} title @returns {string | undefined}
 */
function columnNameFor({ inputs, outputs }, title) {
  const outputFields = outputs.map(({ field }) => field);
  const withoutTryNumber = title.replace(/[ #(]*\d\)?$/, "");
  return (
    fieldTitled([...inputs, ...outputFields], title) ??
    fieldTitled(outputFields, withoutTryNumber) ??
    ["note", "disputed"].find((remark) => remark === foldName(title))
  );
}

/**
 * Picks the separator, and the row near the top, that give the most known titles. Throws if they will not do.
 * @param {Columns} columns @param {string} text @returns {PastedHeader}
 */
function findPastedHeader(columns, text) {
  const candidates = ["\t", ",", ";"].flatMap((separator) =>
    splitTable(text, separator).slice(0, ROWS_SEARCHED_FOR_HEADER).map((titles, index) => {
      const names = titles.map((title) => columnNameFor(columns, title));
      return { separator, titles, index, names, known: names.filter(Boolean).length };
    }));
  const { separator, titles, index, names } = candidates.reduce((best, candidate) => (candidate.known > best.known ? candidate : best));

  const outputNames = columns.outputs.map(({ field }) => field.name);
  if (!outputNames.some((name) => names.includes(name))) {
    const wanted = [...columns.inputs.map(({ name }) => name), ...outputNames];
    throw new Error(`Start with a row that names the columns: ${wanted.join(", ")}.`);
  }
  // The tries of one output share its name, so they are told apart by their titles.
  const keys = titles.map((title, column) => (outputNames.includes(names[column] ?? "") ? foldName(title) : names[column]));
  const repeated = titles.find((_, column) => keys[column] && keys.indexOf(keys[column]) < column);
  if (repeated) throw new Error(`There are two columns for ${repeated}. Remove or rename one.`);

  const tallyColumn = titles.findIndex((title) => columns.times && foldName(title) === foldName(columns.times));
  return { separator, titles, index, names, tallyColumn };
}

/**
 * Why a pasted row cannot be graded, if there is a reason.
 * @param {PastedHeader} header @param {string[]} texts @returns {string | undefined}
 */
function pastedRowProblem({ separator, titles, tallyColumn }, texts) {
  if (TOTALS_LABEL.test(texts.find(Boolean) ?? "")) return "this row looks like totals, so it is not graded";
  if (texts[tallyColumn] === "0") return "this row has a count of 0, so it is not graded";
  const isTooLong = texts.slice(titles.length).some(Boolean);
  const isTooShort = separator !== "\t" && texts.length < titles.length;
  if (isTooLong || isTooShort) return `this row has ${texts.length} cells, but the header has ${titles.length}`;
  return undefined;
}

/**
 * A reading for each try of a row. Tries are in columns of their own, or in one cell with `;` between them.
 * @param {Columns} columns @param {PastedHeader} header @param {string[]} texts @returns {Cells[]}
 */
function triesOfRow({ outputs }, { names }, texts) {
  const shared = Object.fromEntries(names.flatMap((name, column) => (name && texts[column] ? [[name, texts[column]]] : [])));
  const triesByOutput = outputs.map(({ field }) => {
    const cells = texts.filter((_, column) => names[column] === field.name);
    return field.type === "text" ? cells : cells.flatMap((cell) => cell.split(";"));
  });
  const count = Math.max(...triesByOutput.map((tries) => tries.length));
  const readings = [];
  for (let number = 0; number < count; number++) {
    const seen = outputs.map(({ field }, output) => [field.name, trimmed(triesByOutput[output][number] ?? "")]);
    if (seen.some(([, text]) => text)) readings.push({ ...shared, ...Object.fromEntries(seen) });
  }
  return readings;
}

/** @param {Columns} columns @param {PastedHeader} header @param {string[]} texts @param {number} line @returns {PastedRow[]} */
function readPastedRow(columns, header, texts, line) {
  const problem = pastedRowProblem(header, texts);
  if (problem) return [{ line, cells: {}, problem }];
  const tries = triesOfRow(columns, header, texts);
  if (tries.length === 0) return [{ line, cells: {}, problem: "this row does not say what was seen" }];
  return tries.map((cells) => ({ line, cells }));
}

/**
 * The result has the separator to give `readRow`, and the titles of the columns that are ignored.
 * @param {Columns} columns @param {string} pasted
 * @returns {{separator: string, rows: PastedRow[], ignored: string[]}}
 */
export function readPasted(columns, pasted) {
  const text = pasted.replace(/\r\n?/g, "\n");
  const header = findPastedHeader(columns, text);
  const table = splitTable(text, header.separator);
  const rows = table.flatMap((texts, index) => (index > header.index && texts.some(Boolean) ? readPastedRow(columns, header, texts, index + 1) : []));
  if (rows.length > MOST_PASTED) {
    throw new Error(`This page grades up to ${MOST_PASTED} readings at a time. Paste fewer rows, or use the theorycheck program.`);
  }
  // A decimal comma anywhere puts the meaning of a point in doubt, just as semicolons between the cells do.
  const separator = table.flat().some(hasDecimalComma) ? ";" : header.separator;
  const ignored = header.titles.filter((title, column) => title && !header.names[column] && column !== header.tallyColumn);
  return { separator, rows, ignored };
}
