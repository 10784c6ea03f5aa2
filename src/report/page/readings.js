// The list of readings, to filter, search and sort.
import { MARKS, el, grid, group, labelled, markLines, menu, pairsOf, versionLabel, versionMenu } from "./dom.js";

/** @typedef {import("./dom.js").Suite} Suite */
/** @typedef {import("./dom.js").Reading} Reading */

const ROWS_AT_ONCE = 25;
const BY_BADNESS = Object.keys(MARKS);

/** @param {Reading} reading @param {number} version @returns {string} */
const worstGrade = (reading, version) => BY_BADNESS[Math.max(0, ...(reading.versions[version]?.values ?? []).map((mark) => BY_BADNESS.indexOf(mark?.[0] ?? "")))];

/** @param {Suite} suite @param {(reading: Reading) => void} load @returns {HTMLElement} */
export function readingsSection(suite, load) {
  const [inputNames, outputNames] = [suite.inputs.map((field) => field.name), suite.outputs.map((output) => output.field.name)];
  const search = el("input", { id: "search", type: "search", placeholder: "any words" });
  const version = versionMenu(suite, "filter-version");
  /** @type {Record<string, (grade: string, reading: Reading) => boolean>} */
  const filters = {
    all: () => true,
    misses: (grade) => ["lenient", "failed", "error"].includes(grade),
    exact: (grade) => ["exact", "unchanged"].includes(grade),
    ...Object.fromEntries(["lenient", "failed", "error", "skipped"].map((name) => [name, (/** @type {string} */ grade) => grade === name])),
    "versions differ": (_, reading) => new Set(reading.versions.filter(Boolean).map((marks) => marks?.values.map((mark) => mark?.[1]).join())).size > 1,
  };
  const filter = menu("filter", Object.keys(filters).map((name) => [name, name]), "all");
  const kinds = [...new Set(suite.readings.map((reading) => reading.evidence))];
  const evidence = menu("evidence", ["any", ...kinds].map((kind) => [kind, kind]), "any");
  const largest = (/** @type {Reading} */ reading, /** @type {3 | 4} */ size) =>
    Math.max(0, ...(reading.versions[Number(version.value)]?.values ?? []).map((mark) => (mark?.[0] === "error" ? Number.MAX_VALUE : Math.abs(mark?.[size] ?? 0))));
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  /** @typedef {[string, (a: Reading, b: Reading) => number]} Order */
  /** @type {Order[]} */
  const orders = [
    ["file order", () => 0],
    ["largest error", (a, b) => largest(b, 3) - largest(a, 3)],
    ["largest error in %", (a, b) => largest(b, 4) - largest(a, 4)],
    ...inputNames.map((name, at) => /** @type {Order} */ ([name, (a, b) => Number(a.inputs[at]) - Number(b.inputs[at]) || byText(a.inputs[at], b.inputs[at])])),
    ...outputNames.map((name, at) => /** @type {Order} */ ([`${name} seen`, (a, b) => Number(a.seen[at]) - Number(b.seen[at]) || byText(a.seen[at], b.seen[at])])),
  ];
  const order = menu("sort", orders.map(([name], at) => [String(at), name]), "0");
  const [status, list] = [el("p", { id: "shown", class: "quiet", role: "status" }), el("div", { id: "list" })];
  let shown = ROWS_AT_ONCE;
  const more = el("button", { type: "button", click: () => show(shown * 2) }, "Show more");

  const row = (/** @type {Reading} */ reading) => [
    group(
      el("button", { type: "button", class: "link", title: "Load into the calculator", click: () => load(reading) }, reading.id ?? reading.place),
      el("div", { class: "quiet" }, [...(reading.id ? [reading.place] : []), reading.evidence, ...pairsOf(inputNames, reading.inputs)].join(" · ")),
      ...reading.notes.map((note) => el("div", { class: "quiet" }, el("i", {}, note)))),
    group(...outputNames.map((name, at) => reading.seen[at] && el("div", {}, `${name} `, el("b", {}, reading.seen[at])))),
    ...reading.versions.map(markLines),
  ];
  /** @param {number} count @returns {void} */
  function show(count) {
    shown = count;
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const text = (/** @type {Reading} */ reading) => [reading.place, reading.id, ...pairsOf(inputNames, reading.inputs), ...reading.seen, ...reading.notes].join(" ").toLowerCase();
    const found = suite.readings
      .filter((reading) => filters[filter.value](worstGrade(reading, Number(version.value)), reading) && ["any", reading.evidence].includes(evidence.value))
      .filter((reading) => words.every((word) => text(reading).includes(word)))
      .sort(orders[Number(order.value)][1]);
    status.textContent = `${found.length} of ${suite.readings.length} readings. Choose one to load it into the calculator.`;
    list.replaceChildren(grid(["reading", "seen", ...suite.versions.map(versionLabel)], found.slice(0, shown).map(row)));
    more.hidden = found.length <= shown;
  }
  show(shown);
  return el("section", { id: "readings" }, el("h2", {}, "Readings"), suite.sample && el("p", {}, suite.sample),
    el("div", { class: "fields", input: () => show(ROWS_AT_ONCE) },
      labelled("Search", search), labelled("Show", filter), labelled("Under", version), kinds.length > 1 && labelled("Evidence", evidence), labelled("Sort by", order)),
    status, list, el("div", { class: "row" }, more),
    el("p", { class: "quiet" }, Object.entries(MARKS).map(([name, mark]) => `${mark}\u00a0${name}`).join("   ")));
}
