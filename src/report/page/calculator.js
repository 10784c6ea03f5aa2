// The calculator, and "try my reading".
import { Fault, arithmeticOf } from "../../export/runtime/arithmetic.js";
import { possibleValues, prepare } from "../../export/runtime/predict.js";
import { el, grid, group, labelled, markLines, menu, pairsOf, versionLabel, versionMenu } from "./dom.js";
import { gradeCells, showValue } from "./grading.js";
import { keptAsCsv, keptReadings, replaceKept } from "./kept.js";

/** @typedef {import("./dom.js").Suite} Suite */
/** @typedef {import("./dom.js").Field} Field */
/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./grading.js").Cells} Cells */

/** @param {unknown} error @returns {string} */
const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Field} field @returns {HTMLInputElement | HTMLSelectElement} */
function controlFor(field) {
  const id = `field-${field.name}`;
  if (field.type === "bool" && field.default === false) return el("input", { id, type: "checkbox" });
  const values = field.type === "bool" ? ["true", "false"] : field.values;
  if (values) return menu(id, [["", field.default === undefined ? "" : `(${field.default})`], ...values.map((value) => /** @type {[string, string]} */ ([value, value]))], "");
  const item = field.item && (field.item.fields?.map((own) => own.name).join(" ") ?? "item");
  return el("input", { id, autocomplete: "off", placeholder: item ? `${item}; …` : field.default ?? (field.optional ? "optional" : undefined) });
}

/** @param {import("./dom.js").Code} code @param {import("../../export/runtime/language.js").TraceLine[]} lines @returns {string} */
function stepsText(code, lines) {
  /** @param {import("../../export/runtime/language.js").Value} value @returns {string} */
  const show = (value) => {
    if (value instanceof Fault) return `no answer (${value.message})`;
    if (Array.isArray(value)) return `[${value.map(show).join("; ")}]`;
    if (value instanceof Map) return [...value.values()].filter((own) => !(own instanceof Fault)).map(show).join(" ");
    if (typeof value === "number" || value.d !== undefined) return showValue(arithmeticOf(code.numbers).decimal(value));
    return typeof value === "object" || typeof value === "function" ? value.label ?? "…" : String(value);
  };
  return lines.slice(0, 2000).map(({ depth, name, args, before, value }) =>
    "  ".repeat(depth) + (before === undefined ? `${name}${args ? `(${args.map(show).join(", ")})` : ""} = ` : `${name}: ${show(before)} → `) + show(value)).join("\n");
}

/** @param {{values: (import("./grading.js").Ratio | string)[], error?: string}} possible @returns {Child} */
function possibleText({ values, error }) {
  if (error !== undefined) return el("span", { class: "quiet" }, error);
  const texts = values.map(showValue);
  return el("b", {}, texts.length > 12 && typeof values[0] !== "string" ? `${texts.length} values from ${texts[0]} to ${texts[texts.length - 1]}` : texts.join(", "));
}

/** @param {Suite} suite @returns {{section: HTMLElement, load: (reading: import("./dom.js").Reading) => void}} */
export function calculatorSection(suite) {
  const runnable = suite.versions.flatMap((version) => (version.code ? [{ ...version, code: version.code }] : []));
  const excuses = suite.versions.map((version) => version.why && el("p", { class: "quiet" }, `There is no calculator for ${version.name}: ${version.why}.`));
  const heading = el("h2", { tabindex: -1 }, "Calculator");
  if (runnable.length === 0) return { section: el("section", { id: "calculator" }, heading, ...excuses), load: () => heading.focus() };

  /** @type {Field[]} */
  const seenFields = [...suite.outputs.map((output) => ({ ...output.field, optional: false })), { name: "note", type: "text", optional: true }];
  const controls = new Map([...suite.inputs, ...seenFields].map((field) => [field.name, controlFor(field)]));
  const isBox = (/** @type {HTMLElement | undefined} */ control) => control instanceof HTMLInputElement && control.type === "checkbox";
  const fieldsOf = (/** @type {Field[]} */ fields) => el("div", { class: "fields" }, ...fields.map(({ name, unit, type }) => {
    const control = /** @type {HTMLElement} */ (controls.get(name));
    return isBox(control) ? el("label", { class: "flag" }, control, name) : el("label", { class: type === "list" && "wide" }, unit ? `${name} (${unit})` : name, control);
  }));
  /** @returns {Cells} */
  const typed = () => Object.fromEntries([...controls]
    .map(([name, control]) => [name, isBox(control) ? (/** @type {HTMLInputElement} */ (control).checked ? "true" : "") : control.value.trim()]).filter(([, text]) => text !== ""));

  const stepsVersion = versionMenu({ ...suite, versions: runnable }, "steps-version");
  const [results, grades, steps] = [el("div", { id: "results", "aria-live": "polite" }), el("div", { id: "grades", "aria-live": "polite" }), el("pre", { id: "steps", tabindex: 0 })];
  const [kept, notice] = [el("div", { id: "kept" }), el("p", { role: "status", class: "quiet" })];
  /** @type {Cells | undefined} */
  let editing;
  const keep = el("button", { id: "keep", type: "submit", class: "main" }, "Keep this reading");
  const [inputNames, outputNames] = [suite.inputs.map((field) => field.name), suite.outputs.map((output) => output.field.name)];
  const seenLines = (/** @type {Cells} */ cells) => group(...outputNames.map((name) => cells[name] && el("div", {}, `${name} `, el("b", {}, cells[name]))));

  function calculate() {
    const cells = typed();
    [keep.disabled, keep.textContent, steps.textContent] = [true, editing ? "Save the change" : "Keep this reading", ""];
    grades.replaceChildren();
    let place = results;
    try {
      const runs = runnable.map(({ code }) => prepare({ ...code.version, inputs: suite.inputs }, cells));
      results.replaceChildren(grid(["output", ...runnable.map(versionLabel)], outputNames.map((name) => [name, ...runs.map((run) => possibleText(possibleValues(run, name)))])));
      place = grades;
      const marks = runnable.map(({ code }) => gradeCells(suite, code, cells));
      const at = Number(stepsVersion.value);
      const seen = outputNames.filter((name) => cells[name]);
      steps.textContent = stepsText(runnable[at].code.version, [...runs[at]([...seen, ...outputNames], marks[at].trail)][0].steps);
      keep.disabled = seen.length === 0;
      if (seen.length > 0) grades.append(grid(["seen", ...runnable.map(versionLabel)], [[seenLines(cells), ...marks.map(markLines)]]));
    } catch (error) {
      place.replaceChildren(el("p", { class: Object.keys(cells).length > 0 ? "failed" : "quiet" }, causeOf(error)));
    }
  }

  /** @param {Cells} cells @param {Cells} [old] @returns {void} */
  function fill(cells, old) {
    editing = old;
    controls.forEach((control, name) => Object.assign(control, isBox(control) ? { checked: cells[name] === "true" } : { value: Object.hasOwn(cells, name) ? cells[name] : "" }));
    calculate();
  }

  /** @param {Cells | undefined} old @param {Cells | undefined} replacement @param {string} done @returns {void} */
  function change(old, replacement, done) {
    try {
      replaceKept(suite, old, replacement);
      [editing, notice.textContent] = [undefined, done];
    } catch (error) {
      notice.textContent = `This browser could not keep the change: ${causeOf(error)}`;
    }
    calculate();
    showKept();
  }

  function download() {
    const url = URL.createObjectURL(new Blob([keptAsCsv(suite, keptReadings(suite))], { type: "text/csv" }));
    el("a", { href: url, download: `${suite.name}-my-readings.csv` }).click();
  }

  function showKept() {
    const marksOf = (/** @type {Cells} */ cells) => runnable.map(({ code }) => {
      try {
        return markLines(gradeCells(suite, code, cells));
      } catch (error) {
        return causeOf(error);
      }
    });
    const row = (/** @type {Cells} */ cells) => [
      group(el("div", { class: "quiet" }, pairsOf(inputNames, inputNames.map((name) => cells[name])).join(" · ")), cells.note && el("div", { class: "quiet" }, el("i", {}, cells.note)),
        el("button", { type: "button", class: "link", click: () => (fill(cells, cells), heading.focus()) }, "Edit"), " · ",
        el("button", { type: "button", class: "link", click: () => change(cells, undefined, "Deleted.") }, "Delete")),
      seenLines(cells), ...marksOf(cells)];
    try {
      const readings = keptReadings(suite);
      kept.replaceChildren(...(readings.length === 0 ? [] : [
        el("h3", {}, "My readings"), grid(["reading", "seen", ...runnable.map(versionLabel)], readings.map(row)),
        el("div", { class: "row" }, el("button", { id: "download", type: "button", click: download }, "Download as CSV"),
          el("span", { class: "quiet" }, `They stay in this browser. To share them, add the file to fixtures/${suite.name}.`))]));
    } catch (error) {
      kept.replaceChildren(el("p", { class: "failed" }, `Your readings cannot be opened here: ${causeOf(error)}`));
    }
  }

  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    // Columns that this suite no longer has stay with the reading.
    const others = Object.entries(editing ?? {}).filter(([name]) => !controls.has(name));
    if (!keep.disabled) change(editing, { ...Object.fromEntries(others), ...typed() }, "Kept in this browser.");
  };
  const cellsOf = (/** @type {import("./dom.js").Reading} */ reading, /** @type {boolean} */ withSeen) => Object.fromEntries([
    ...inputNames.map((name, at) => [name, reading.inputs[at]]), ...reading.matched, ...(withSeen ? outputNames.map((name, at) => [name, reading.seen[at]]) : [])]);
  const section = el("section", { id: "calculator" }, heading, el("form", { class: "halves", input: calculate, submit },
    el("div", {}, fieldsOf(suite.inputs), el("button", { type: "button", click: () => fill({}) }, "Clear")),
    el("div", {}, results, ...excuses, el("details", {}, el("summary", {}, "Show the steps"), runnable.length > 1 && labelled("Version", stepsVersion), steps),
      el("h3", {}, "Try my reading"), el("p", { class: "quiet" }, "Type what the game showed. For a killing blow, write >=212."),
      fieldsOf(seenFields), grades, el("div", { class: "row" }, keep, notice))), kept);
  fill(suite.readings.length > 0 ? cellsOf(suite.readings[0], false) : {});
  showKept();
  return { section, load: (reading) => (fill(cellsOf(reading, true)), heading.focus()) };
}
