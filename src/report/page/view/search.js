// Searching the readings: by any words, and by `column value` or `column > number`.
import { outputFields } from "./model.js";

/** @typedef {import("./model.js").Field} Field */
/** @typedef {import("./model.js").Reading} Reading */
/** @typedef {(reading: Reading) => boolean} ReadingTest */

/**
 * A column that can be searched. `names` are the ways to write its name, in plain words.
 * @typedef {{names: string[], type: string, textOf: (reading: Reading) => string}} Searchable
 */

/** @type {Record<string, (value: number, wanted: number) => boolean>} */
const ORDERINGS = {
  ">": (value, wanted) => value > wanted,
  ">=": (value, wanted) => value >= wanted,
  "<": (value, wanted) => value < wanted,
  "<=": (value, wanted) => value <= wanted,
};

// Each pattern takes one term off the start of a query. The last two match what follows the name of a column.
const FREE_WORD = /^(?:"(?<quoted>[^"]*)"?|(?<bare>\S+))/;
const FLAG_VALUE = /^\s*(?<sign>!=|==|[:=]?)\s*(?:(?<bare>yes|no|true|false)\b)?/;
const COLUMN_VALUE = /^\s*(?<sign>[<>]=?|!=|==|[:=]?)\s*(?:"(?<quoted>[^"]*)"?|(?<bare>\S*))/;

/** @param {string} text @returns {string} */
const plainWords = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", " ").trim();

/** @param {import("./model.js").Suite} suite @returns {Searchable[]} */
function searchableColumns(suite) {
  /** @param {Field} field @param {Searchable["textOf"]} textOf @returns {Searchable} */
  const ofField = ({ name, label = name, aliases = [], type }, textOf) => ({ names: [name, label, ...aliases].map(plainWords), type, textOf });
  /** @param {string} name @returns {Searchable} */
  const ofOtherColumn = (name) => ({
    names: [plainWords(name)],
    type: "text",
    textOf: ({ others }) => others.find(([column]) => column === name)?.[1] ?? "",
  });
  const otherColumns = new Set(suite.readings.flatMap(({ others }) => others.map(([column]) => column)));
  return [
    ...suite.inputs.map((field, index) => ofField(field, ({ inputs }) => inputs[index] || String(field.default ?? ""))),
    ...outputFields(suite).map((field, index) => ofField(field, ({ seen }) => seen[index])),
    ...[...otherColumns].map(ofOtherColumn),
  ];
}

/** @param {string} type @param {string} text @param {string} wanted @returns {boolean} */
function cellEquals(type, text, wanted) {
  if (text === "") return false;
  if (type === "bool") return ["true", "1"].includes(text) === ["true", "yes"].includes(wanted);
  const wantsNumber = Number.isFinite(Number(wanted));
  if (type === "choice") return wantsNumber ? text === wanted : text.startsWith(wanted);
  if (wantsNumber && Number.isFinite(Number(text))) return Number(text) === Number(wanted);
  return text.includes(wanted);
}

/**
 * A column's name with no value after it finds the readings that have that column filled in.
 * @param {Searchable} column @param {string} sign @param {string} wanted @returns {ReadingTest}
 */
function columnTest({ type, textOf }, sign, wanted) {
  if (wanted === "") return (reading) => textOf(reading) !== "";
  return (reading) => {
    const text = plainWords(textOf(reading));
    if (sign === "!=") return !cellEquals(type, text, wanted);
    if (sign in ORDERINGS) return text !== "" && ORDERINGS[sign](Number(text), Number(wanted));
    return cellEquals(type, text, wanted);
  };
}

/** @param {Searchable[]} columns @param {string} wanted @returns {ReadingTest} */
function anywhereTest(columns, wanted) {
  return (reading) => {
    const texts = [reading.place, reading.id, ...columns.map(({ textOf }) => textOf(reading)), ...reading.notes];
    return plainWords(texts.join("\n")).includes(wanted);
  };
}

/**
 * The column whose name the text starts with. The longest such name wins.
 * @param {Searchable[]} columns @param {string} text @returns {{name: string, column: Searchable} | undefined}
 */
function columnAtStart(columns, text) {
  const named = columns.flatMap((column) => column.names.map((name) => ({ name, column })));
  named.sort((a, b) => b.name.length - a.name.length);
  return named.find(({ name }) => text.startsWith(name) && /^($|[\s:=<>!])/.test(text.slice(name.length)));
}

/** @param {RegExp} pattern @param {string} text @returns {{sign: string, value: string, rest: string}} */
function takeTerm(pattern, text) {
  const match = /** @type {RegExpExecArray} */ (pattern.exec(text));
  const { sign = "", quoted, bare } = match.groups ?? {};
  return { sign, value: quoted || bare || "", rest: text.slice(match[0].length).trim() };
}

/**
 * A reading must meet every term of the query.
 * @param {import("./model.js").Suite} suite @param {string} query @returns {ReadingTest}
 */
export function searchFor(suite, query) {
  const columns = searchableColumns(suite);
  const tests = /** @type {ReadingTest[]} */ ([]);
  let rest = plainWords(query);
  while (rest !== "") {
    const named = columnAtStart(columns, rest);
    if (named) {
      const isFlag = named.column.type === "bool";
      const term = takeTerm(isFlag ? FLAG_VALUE : COLUMN_VALUE, rest.slice(named.name.length));
      tests.push(columnTest(named.column, term.sign, term.value || (isFlag ? "yes" : "")));
      rest = term.rest;
    } else {
      const term = takeTerm(FREE_WORD, rest);
      tests.push(anywhereTest(columns, term.value));
      rest = term.rest;
    }
  }
  return (reading) => tests.every((test) => test(reading));
}
