// The list of readings, to filter, search and sort.
import { inAddress } from "./address.js";
import { aside, button, el, grid, group, labelled, menu } from "./dom.js";
import { MARKS, inputPhrases, markLines, seenLines } from "./marks.js";
import { cellsOf, outputFields, titleOf, versionLabel } from "./model.js";
import { searchFor } from "./search.js";

/** @typedef {import("./model.js").Suite} Suite */
/** @typedef {import("./model.js").Reading} Reading */
/** @typedef {[string, (a: Reading, b: Reading) => number]} Order */

const ROWS_AT_ONCE = 10;
const BY_BADNESS = Object.keys(MARKS);

/** Each takes a reading's worst grade. @type {Record<string, (grade: string, reading: Reading) => boolean>} */
const FILTERS = {
  all: () => true,
  misses: (grade) => ["lenient", "failed", "error"].includes(grade),
  exact: (grade) => ["exact", "unchanged"].includes(grade),
  ...Object.fromEntries(["lenient", "failed", "error", "skipped"].map((name) => [name, (/** @type {string} */ grade) => grade === name])),
  "versions differ": (_, reading) => new Set(reading.versions.filter(Boolean).map((marks) => marks?.values.map((mark) => mark?.[1]).join())).size > 1,
};

/** It starts at the version in the address, or else the current one. @param {Suite} suite @param {string} id @returns {HTMLSelectElement} */
export function versionMenu({ versions }, id) {
  const chosen = versions.find(({ name }) => name === inAddress("under")) ?? versions.find(({ current }) => current) ?? versions[0];
  return menu(id, versions.map((version, index) => [String(index), versionLabel(version)]), String(versions.indexOf(chosen)));
}

/** @param {Suite} suite @param {(reading: Reading) => (import("./model.js").Mark | null)[]} marksOf @returns {Order[]} */
function ordersOf(suite, marksOf) {
  const largest = (/** @type {Reading} */ reading, /** @type {2 | 3} */ size) => Math.max(0, ...marksOf(reading).map((mark) => (mark?.[0] === "error" ? Number.MAX_VALUE : Math.abs(mark?.[size] ?? 0))));
  const byText = new Intl.Collator(undefined, { numeric: true }).compare;
  const byValue = (/** @type {string} */ a, /** @type {string} */ b) => Number(a) - Number(b) || byText(a, b);
  return [
    ["file order", () => 0],
    ["largest error", (a, b) => largest(b, 2) - largest(a, 2)],
    ["largest error in %", (a, b) => largest(b, 3) - largest(a, 3)],
    ...suite.inputs.map((field, at) => /** @type {Order} */ ([titleOf(field), (a, b) => byValue(a.inputs[at], b.inputs[at])])),
    ...outputFields(suite).map((field, at) => /** @type {Order} */ ([`${titleOf(field)} seen`, (a, b) => byValue(a.seen[at], b.seen[at])])),
  ];
}

/** @param {Suite} suite @param {Reading} reading @param {(reading: Reading) => void} load @returns {import("./dom.js").Child} */
function readingCell(suite, reading, load) {
  const inputs = inputPhrases(suite, cellsOf(suite, { ...reading, matched: [] }));
  return group(
    button(reading.id ?? reading.place, () => load(reading), { class: "link", title: "Load into the calculator" }),
    el("div", { class: "quiet" }, [...(reading.id ? [reading.place] : []), reading.evidence, ...inputs, ...reading.others.map((pair) => pair.join(" "))].join(" · ")),
    ...reading.notes.map((note) => el("div", { class: "quiet" }, el("i", {}, note))));
}

/** @param {Suite} suite @param {(reading: Reading) => void} load @returns {HTMLElement} */
export function readingsSection(suite, load) {
  const [search, version] = [el("input", { id: "search", type: "search", placeholder: "words, or column value" }), versionMenu(suite, "filter-version")];
  const marksOf = (/** @type {Reading} */ reading) => reading.versions[version.selectedIndex]?.values ?? [];
  const worstGrade = (/** @type {Reading} */ reading) => BY_BADNESS[Math.max(0, ...marksOf(reading).map((mark) => BY_BADNESS.indexOf(mark?.[0] ?? "")))];
  const [kinds, orders] = [[...new Set(suite.readings.map((reading) => reading.evidence))], ordersOf(suite, marksOf)];
  const filter = menu("filter", Object.keys(FILTERS).map((name) => [name, name]), "all");
  const evidence = menu("evidence", ["any", ...kinds].map((kind) => [kind, kind]), "any");
  const order = menu("sort", orders.map(([name], at) => [String(at), name]), "0");
  const [status, list] = [el("p", { id: "shown", class: "quiet", role: "status" }), el("div", { id: "list" })];
  const more = button("Show more", () => show(4 * list.querySelectorAll("tbody tr").length));

  /** @param {number} count @returns {void} */
  function show(count) {
    const found = suite.readings
      .filter((reading) => FILTERS[filter.value](worstGrade(reading), reading) && ["any", reading.evidence].includes(evidence.value))
      .filter(searchFor(suite, search.value))
      .sort(orders[order.selectedIndex][1]);
    const versions = [...new Set([version.selectedIndex, ...suite.versions.keys()])];
    const row = (/** @type {Reading} */ reading) => [readingCell(suite, reading, load), seenLines(suite, cellsOf(suite, reading)), ...versions.map((at) => markLines(suite, reading.versions[at]))];
    const advice = found.length > 0 ? "Choose one to load it into the calculator." : "The search takes words, or an input or output with a value, perhaps after >, < or !=.";
    status.textContent = `${found.length} of ${suite.readings.length} readings. ${advice}`;
    list.replaceChildren(grid(["reading", "seen", ...versions.map((at) => versionLabel(suite.versions[at]))], found.slice(0, count).map(row), 3));
    more.hidden = found.length <= count;
  }
  show(ROWS_AT_ONCE);
  return el("section", { id: "readings" }, el("h2", {}, "Readings"), suite.sample && el("p", {}, suite.sample),
    el("div", { class: "fields", input: () => show(ROWS_AT_ONCE) }, el("div", { class: "wide" }, labelled("Search", search)),
      labelled("Show", filter), labelled("Under", version), kinds.length > 1 && labelled("Evidence", evidence), labelled("Sort by", order)),
    status, list, el("div", { class: "row" }, more),
    aside("✅\u00a0exact · ☑️\u00a0lenient, a miss within the tolerance · ❌\u00a0failed · 💥\u00a0no answer · ⏭️\u00a0skipped. An unchanged value is exact, but proves little."));
}
