// The boxes that a player types in, each with its help and a place for what is wrong with it.
import { el, menu } from "./dom.js";
import { cellIn, isNumeric, titleOf } from "./model.js";

/** @typedef {import("./model.js").Field} Field */
/** @typedef {import("./model.js").Cells} Cells */

/**
 * The values that an input has as a key in the lookup tables of other inputs.
 * @param {Field} key @param {Field[]} fields @returns {string[]}
 */
function lookupKeysOf(key, fields) {
  const values = new Set();
  for (const { lookup } of fields) {
    if (!lookup?.by.includes(key.name)) continue;
    const column = lookup.by.indexOf(key.name);
    for (const row of lookup.rows) values.add(String(row[column]));
  }
  return [...values];
}

/**
 * A phone's keypad has no minus sign or colon, so negative numbers and times need the full keyboard.
 * @param {Field} field @returns {string | undefined}
 */
function keypadFor(field) {
  if (!isNumeric(field) || Number(field.min) < 0 || field.unit === "s") return undefined;
  return field.type === "int" ? "numeric" : "decimal";
}

/**
 * A list shows the shape of an item, and any other field shows its default.
 * @param {Field} field @returns {string}
 */
function placeholderFor(field) {
  if (!field.item) return String(field.default ?? "");
  const example = field.item.fields?.map(({ name }) => name).join(" ") ?? "first; second";
  return `${example}; …`;
}

/**
 * The options of a field that has a fixed set of values. The first option is a blank.
 * @param {Field} field @returns {string[][] | undefined}
 */
function menuOptionsFor(field) {
  const blank = ["", field.default === undefined ? "" : `(${field.default})`];
  if (field.type === "bool") return [blank, ["true", "yes"], ["false", "no"]];
  return field.values && [blank, ...field.values.map((value) => [value, value])];
}

class Box {
  /** @param {Field} field @param {Field[]} fields all that are shown together with it */
  constructor(field, fields) {
    const suggestions = lookupKeysOf(field, fields);
    const suggestionsId = suggestions.length > 0 && `keys-${field.name}`;
    this.field = field;
    /** A checkbox has no blank, so it serves only where a blank means no. */
    this.isCheckbox = field.type === "bool" && field.default === false && !field.lookup;
    this.remark = el("span", { id: `about-${field.name}`, class: "remark" });
    this.control = this.#makeControl(suggestionsId);
    this.control.setAttribute("aria-describedby", this.remark.id);
    const title = titleOf(field) + (field.unit ? ` (${field.unit})` : "");
    this.element = el("div", { class: field.type === "list" ? "box wide" : "box" },
      this.isCheckbox ? el("label", { class: "flag" }, this.control, title) : el("label", {}, title, this.control),
      suggestionsId && el("datalist", { id: suggestionsId }, ...suggestions.map((value) => el("option", { value }))),
      this.remark);
    this.showRemark();
  }

  /** @param {string | false} suggestionsId @returns {HTMLInputElement | HTMLSelectElement} */
  #makeControl(suggestionsId) {
    const id = `field-${this.field.name}`;
    const options = menuOptionsFor(this.field);
    if (options && !this.isCheckbox) return menu(id, options, "");
    return el("input", { id, type: this.isCheckbox && "checkbox", autocomplete: "off", inputmode: keypadFor(this.field), list: suggestionsId });
  }

  /** @returns {string} */
  get text() {
    const { checked, indeterminate, value } = /** @type {HTMLInputElement} */ (this.control);
    if (!this.isCheckbox || indeterminate) return value.trim();
    return checked ? "true" : "";
  }

  /**
   * A link or a kept reading may hold a text that a checkbox or a menu cannot show. The box keeps such a text, so
   * that it gets read and is not dropped in silence.
   * @param {string} text
   */
  set text(text) {
    const { control } = this;
    if (control instanceof HTMLSelectElement) {
      if (![...control.options].some(({ value }) => value === text)) control.add(new Option(text));
    } else if (this.isCheckbox) {
      control.checked = text === "true";
      control.indeterminate = !["", "true", "false"].includes(text);
    }
    control.value = text;
  }

  /**
   * With no error and no warning, the box shows its help.
   * @param {{error?: string, warning?: string, lookedUp?: string}} [about] @returns {void}
   */
  showRemark({ error, warning, lookedUp } = {}) {
    this.remark.textContent = error ?? warning ?? this.field.help ?? "";
    this.remark.className = `remark ${error ? "failed" : warning ? "lenient" : ""}`;
    this.control.ariaInvalid = String(Boolean(error));
    this.control.setAttribute("placeholder", lookedUp ?? placeholderFor(this.field));
  }
}

export class Boxes {
  /** @param {Field[]} fields */
  constructor(fields) {
    const boxes = fields.map((field) => new Box(field, fields));
    const checkboxes = boxes.filter((box) => box.isCheckbox).map(({ element }) => element);
    const typedBoxes = boxes.filter((box) => !box.isCheckbox).map(({ element }) => element);
    this.byName = new Map(boxes.map((box) => [box.field.name, box]));
    this.element = el("div", {}, el("div", { class: "fields" }, ...typedBoxes), el("div", { class: "fields ticks" }, ...checkboxes));
  }

  /**
   * The boxes that are not blank.
   * @returns {Cells}
   */
  typed() {
    return Object.fromEntries([...this.byName].map(([name, box]) => [name, box.text]).filter(([, text]) => text !== ""));
  }

  /** @param {Cells} cells @returns {void} */
  fill(cells) {
    for (const [name, box] of this.byName) box.text = cellIn(cells, name);
  }

  /** @param {boolean} isWanted @returns {void} */
  useFullKeyboard(isWanted) {
    for (const { control, field } of this.byName.values()) {
      control.inputMode = isWanted ? "text" : keypadFor(field) ?? "text";
    }
  }
}
