// The boxes that a player types in, each with its help and a place for what is wrong with it.
import { el, menu } from "./dom.js";
import { cellIn, titleOf } from "./model.js";

/** @typedef {import("./model.js").Field} Field */
/** @typedef {import("./model.js").Cells} Cells */

/** The keys of the tables that are looked up by this input. @param {Field} key @param {Field[]} fields @returns {string[]} */
const keysOf = (key, fields) =>
  [...new Set(fields.flatMap(({ lookup }) => (lookup?.by.includes(key.name) ? lookup.rows.map((row) => String(row[lookup.by.indexOf(key.name)])) : [])))];

/** A phone's keypad has no minus sign or colon. @param {Field} field @returns {string | undefined} */
function keypadFor({ type, min, unit }) {
  if (!["int", "number"].includes(type) || Number(min) < 0 || unit === "s") return undefined;
  return type === "int" ? "numeric" : "decimal";
}

/** @param {Field} field @returns {string} */
function placeholderFor({ item, default: fallback }) {
  if (item) return `${item.fields?.map(({ name }) => name).join(" ") ?? "first; second"}; …`;
  return String(fallback ?? "");
}

class Box {
  /** @param {Field} field @param {Field[]} fields */
  constructor(field, fields) {
    const [id, keys] = [`field-${field.name}`, keysOf(field, fields)];
    const values = field.type === "bool" ? [["true", "yes"], ["false", "no"]] : field.values?.map((value) => [value, value]);
    this.field = field;
    this.isTick = field.type === "bool" && field.default === false && !field.lookup;
    this.remark = el("span", { id: `about-${field.name}`, class: "remark" });
    /** @type {HTMLInputElement | HTMLSelectElement} */
    this.control = el("input", { id, type: this.isTick && "checkbox", autocomplete: "off", inputmode: keypadFor(field), list: keys.length > 0 && `keys-${field.name}` });
    if (values && !this.isTick) this.control = menu(id, /** @type {[string, string][]} */ ([["", field.default === undefined ? "" : `(${field.default})`], ...values]), "");
    this.control.setAttribute("aria-describedby", this.remark.id);
    const title = titleOf(field) + (field.unit ? ` (${field.unit})` : "");
    this.element = el("div", { class: field.type === "list" ? "box wide" : "box" },
      this.isTick ? el("label", { class: "flag" }, this.control, title) : el("label", {}, title, this.control),
      keys.length > 0 && el("datalist", { id: `keys-${field.name}` }, ...keys.map((value) => el("option", { value }))), this.remark);
    this.say();
  }

  /** @returns {string} */
  get text() {
    const { checked, indeterminate, value } = /** @type {HTMLInputElement} */ (this.control);
    if (!this.isTick || indeterminate) return value.trim();
    return checked ? "true" : "";
  }

  /** @param {string} text */
  set text(text) {
    const { control } = this;
    // A link or a kept reading may have what a tick or a menu cannot show, which must be read and not dropped.
    if (this.isTick) Object.assign(control, { checked: text === "true", indeterminate: !["", "true", "false"].includes(text) });
    if (control instanceof HTMLSelectElement && ![...control.options].some(({ value }) => value === text)) control.add(new Option(text));
    control.value = text;
  }

  /** With nothing to say, it shows its help. @param {{fault?: string, warning?: string, lookedUp?: string}} [about] @returns {void} */
  say({ fault, warning, lookedUp } = {}) {
    this.remark.textContent = fault ?? warning ?? this.field.help ?? "";
    this.remark.className = `remark ${fault ? "failed" : warning ? "lenient" : ""}`;
    this.control.ariaInvalid = String(!!fault);
    this.control.setAttribute("placeholder", lookedUp ?? placeholderFor(this.field));
  }
}

export class Boxes {
  /** @param {Field[]} fields */
  constructor(fields) {
    this.all = new Map(fields.map((field) => [field.name, new Box(field, fields)]));
    const part = (/** @type {boolean} */ isTick) => [...this.all.values()].filter((box) => box.isTick === isTick).map(({ element }) => element);
    this.element = el("div", {}, el("div", { class: "fields" }, ...part(false)), el("div", { class: "fields ticks" }, ...part(true)));
  }

  /** @returns {Cells} */
  typed() {
    return Object.fromEntries([...this.all].map(([name, box]) => [name, box.text]).filter(([, text]) => text !== ""));
  }

  /** @param {Cells} cells @returns {void} */
  fill(cells) {
    this.all.forEach((box, name) => (box.text = cellIn(cells, name)));
  }

  /** @param {boolean} isFull @returns {void} */
  useKeyboard(isFull) {
    this.all.forEach(({ control, field }) => (control.inputMode = (isFull ? undefined : keypadFor(field)) ?? "text"));
  }
}
