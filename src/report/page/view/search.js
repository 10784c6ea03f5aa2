// Searching the readings: by any words, and by `column value` or `column > number`.
import { outputFields } from "./model.js";

/** @typedef {import("./model.js").Reading} Reading */
/** @typedef {{names: string[], type: string, textOf: (reading: Reading) => string}} Searchable */

/** @param {string} text @returns {string} */
const plainWords = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", " ").trim();

/** @type {Record<string, (own: number, wanted: number) => boolean>} */
const ORDERINGS = { ">": (own, wanted) => own > wanted, ">=": (own, wanted) => own >= wanted, "<": (own, wanted) => own < wanted, "<=": (own, wanted) => own <= wanted };

/** @param {import("./model.js").Suite} suite @returns {Searchable[]} */
function searchables(suite) {
  const namesOf = (/** @type {import("./model.js").Field} */ { name, label = name, aliases = [] }) => [name, label, ...aliases].map(plainWords);
  const others = [...new Set(suite.readings.flatMap((reading) => reading.others.map(([name]) => name)))];
  return [
    ...suite.inputs.map((field, at) => ({ names: namesOf(field), type: field.type, textOf: (/** @type {Reading} */ { inputs }) => inputs[at] || String(field.default ?? "") })),
    ...outputFields(suite).map((field, at) => ({ names: namesOf(field), type: field.type, textOf: (/** @type {Reading} */ { seen }) => seen[at] })),
    ...others.map((name) => ({ names: [plainWords(name)], type: "text", textOf: (/** @type {Reading} */ reading) => reading.others.find(([own]) => own === name)?.[1] ?? "" })),
  ];
}

/** @param {Searchable} column @param {string} sign @param {string} wanted @returns {(reading: Reading) => boolean} */
const cellTest = ({ type, textOf }, sign, wanted) => (reading) => {
  const text = plainWords(textOf(reading));
  if (sign === "!=") return !cellTest({ type, textOf, names: [] }, "=", wanted)(reading);
  if (text === "") return false;
  if (sign in ORDERINGS) return ORDERINGS[sign](Number(text), Number(wanted));
  if (type === "bool") return ["true", "1"].includes(text) === ["true", "yes"].includes(wanted);
  if (type === "choice") return Number.isFinite(Number(wanted)) ? text === wanted : text.startsWith(wanted);
  if (Number.isFinite(Number(wanted)) && Number.isFinite(Number(text))) return Number(text) === Number(wanted);
  return text.includes(wanted);
};

/** @param {import("./model.js").Suite} suite @param {string} query @returns {(reading: Reading) => boolean} */
export function searchFor(suite, query) {
  const columns = searchables(suite);
  const named = columns.flatMap((column) => column.names.map((name) => ({ name, column }))).sort((a, b) => b.name.length - a.name.length);
  const allText = (/** @type {Reading} */ reading) => plainWords([reading.place, reading.id, ...columns.map(({ textOf }) => textOf(reading)), ...reading.notes].join("\n"));
  const tests = /** @type {((reading: Reading) => boolean)[]} */ ([]);
  for (let rest = plainWords(query); rest !== ""; ) {
    const { name = "", column } = named.find((own) => rest.startsWith(own.name) && /^($|[\s:=<>!])/.test(rest.slice(own.name.length))) ?? {};
    const pattern = !column ? /^()(?:"([^"]*)"?|(\S+))/ : column.type === "bool" ? /^\s*(!=|==|[:=]?)\s*()(?:(yes|no|true|false)\b)?/ : /^\s*([<>]=?|!=|==|[:=]?)\s*(?:"([^"]*)"?|(\S*))/;
    const [whole, sign, quoted, bare] = /** @type {RegExpExecArray} */ (pattern.exec(rest.slice(name.length)));
    const wanted = quoted || bare || (column?.type === "bool" ? "yes" : "");
    if (!column) tests.push((reading) => allText(reading).includes(wanted));
    else tests.push(wanted === "" ? (reading) => column.textOf(reading) !== "" : cellTest(column, sign, wanted));
    rest = rest.slice(name.length + whole.length).trim();
  }
  return (reading) => tests.every((test) => test(reading));
}
