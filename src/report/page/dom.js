// Building the page. Text only ever goes in as text nodes, never as markup.

/** @typedef {import("../../export/runtime/inputs.js").Field} Field */
/** @typedef {"exact" | "unchanged" | "lenient" | "failed" | "error" | "skipped"} Grade */
/** Its grade, the prediction, how far off in words, and that as a number and a percentage. @typedef {[Grade, string, string, number | null, number | null]} Mark */
/** @typedef {{values: (Mark | null)[], notes: string[]}} Marks */
/** @typedef {{place: string, id: string | null, evidence: string, inputs: string[], matched: [string, string][], seen: string[], notes: string[], versions: (Marks | null)[]}} Reading */
/** @typedef {{field: Field, tolerance: string, baseline: string | null}} Output */
/** @typedef {Omit<import("../../export/runtime/predict.js").Version, "inputs">} Code */
/** @typedef {{name: string, current: boolean, calculator: number | null, why: string | null, code?: {version: Code, applies?: Code}}} PageVersion */
/** @typedef {{name: string, title: string | null, inputs: Field[], outputs: Output[], versions: PageVersion[], readings: Reading[], sample: string | null}} Suite */
/** @typedef {Node | string | false | null | undefined} Child */

/** From best to worst. @type {Record<Grade, string>} */
export const MARKS = { skipped: "⏭️", unchanged: "➖", exact: "✅", lenient: "☑️", failed: "❌", error: "💥" };

/** @param {Element} node @param {Record<string, unknown>} attributes @param {Child[]} children @returns {any} */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) node.setAttribute(name, String(value));
  }
  children.forEach((child) => child && node.append(child));
  return node;
}

/** An attribute that is a function listens for the event of its name. @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Record<string, unknown>} [attributes] @param {Child[]} children @returns {HTMLElementTagNameMap[Tag]} */
export const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, unknown>} [attributes] @param {Child[]} children @returns {SVGElement} */
export const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id @param {[string, string][]} options each a value and its label @param {string} chosen @returns {HTMLSelectElement} */
export const menu = (id, options, chosen) => el("select", { id }, ...options.map(([value, label]) => el("option", { value, selected: value === chosen }, label)));

/** @param {string} text @param {HTMLElement} control @returns {HTMLLabelElement} */
export const labelled = (text, control) => el("label", {}, text, control);

/** @param {Child[]} headers @param {Child[][]} rows @returns {HTMLElement} */
export const grid = (headers, rows) =>
  el("div", { class: "scroll", tabindex: 0 }, el("table", {},
    el("thead", {}, el("tr", {}, ...headers.map((header) => el("th", { scope: "col" }, header)))),
    el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell)))))));

/** @param {Child[]} children @returns {DocumentFragment} */
export function group(...children) {
  const fragment = new DocumentFragment();
  children.forEach((child) => child && fragment.append(child));
  return fragment;
}

/** @param {PageVersion} version @returns {string} */
export const versionLabel = (version) => version.name + (version.current ? " (current)" : "");

/** @param {Suite} suite @returns {HTMLSelectElement} @param {string} id */
export const versionMenu = (suite, id) =>
  menu(id, suite.versions.map((version, index) => [String(index), versionLabel(version)]), String(suite.versions.findIndex((version) => version.current)));

/** A reading's values under one version, a line each. @param {Marks | null} marks @returns {Child} */
export const markLines = (marks) =>
  marks && group(
    ...marks.values.map((mark) => mark && el("div", { class: mark[0] },
      el("span", { role: "img", "aria-label": mark[0], title: mark[0] }, MARKS[mark[0]]), ` ${mark[1] || mark[0]}`, mark[2] && el("span", { class: "quiet" }, ` ${mark[2]}`))),
    ...marks.notes.map((note) => el("div", { class: "quiet" }, note)));

/** @param {string[]} names @param {string[]} texts @returns {string[]} */
export const pairsOf = (names, texts) => names.flatMap((name, at) => (texts[at] && texts[at] !== "false" ? [texts[at] === "true" ? name : `${name} ${texts[at]}`] : []));
