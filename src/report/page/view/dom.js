// Building the page. Text only ever goes in as text nodes, never as markup.

/** @typedef {Node | string | false | null | undefined} Child */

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

/** @param {Child[]} children @returns {DocumentFragment} */
export function group(...children) {
  const fragment = new DocumentFragment();
  children.forEach((child) => child && fragment.append(child));
  return fragment;
}

/** @param {Child[]} children @returns {HTMLElement} */
export const aside = (...children) => el("p", { class: "quiet" }, ...children);

/** The second click of a double click does nothing. @param {string} text @param {() => void} act @param {Record<string, unknown>} [attributes] @returns {HTMLButtonElement} */
export const button = (text, act, attributes = {}) => el("button", { type: "button", click: (/** @type {MouseEvent} */ { detail }) => detail > 1 || act(), ...attributes }, text);

/** A phone shows only the first `essential` columns. @param {Child[]} headers @param {Child[][]} rows @param {number} [essential] @returns {HTMLElement} */
export function grid(headers, rows, essential = Infinity) {
  const cells = (/** @type {"th" | "td"} */ tag, /** @type {Child[]} */ row) => el("tr", {}, ...row.map((cell, at) => el(tag, { class: at >= essential && "roomy" }, cell)));
  return el("div", { class: "scroll", tabindex: 0 }, el("table", {}, el("thead", {}, cells("th", headers)), el("tbody", {}, ...rows.map((row) => cells("td", row)))));
}
