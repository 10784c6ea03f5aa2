// Rows pasted from a spreadsheet, graded as they arrive.
import { Background, fillWhenDone } from "./background.js";
import { aside, el, grid, labelled } from "./dom.js";
import { gradeCells, inputPhrases, seenLines } from "./marks.js";
import { outputFields, runnable, versionLabel } from "./model.js";

/** @typedef {import("./model.js").Suite} Suite */

/** @param {Suite} suite @param {ReturnType<typeof import("../worker/jobs.js").JOBS.gradePasted>} pasted @returns {import("./dom.js").Child[]} */
function pastedReport(suite, { rows, ignored }) {
  const unread = rows.filter(({ complaints }) => complaints.length > 0).length;
  const score = (/** @type {import("./model.js").PageVersion} */ version, /** @type {number} */ at) => {
    const grades = rows.flatMap(({ marks }) => marks[at]?.values ?? []).map((mark) => mark?.[0].replace("unchanged", "exact"));
    const counts = ["exact", "lenient", "failed", "error", "skipped"].map((grade) => [grades.filter((own) => own === grade).length, grade]);
    return el("p", { class: "score" }, `${versionLabel(version)}: ${counts.filter(([count], index) => index < 3 || count).map((pair) => pair.join(" ")).join(", ")}`);
  };
  return [
    ...runnable(suite).map(score),
    unread > 0 && el("p", { class: "failed" }, `${unread} of ${rows.length} could not be graded.`),
    ignored.length > 0 && el("p", { class: "lenient" }, `These columns are ignored: ${ignored.join(", ")}.`),
    grid(["row", "seen", ...runnable(suite).map(versionLabel)], rows.map((row) =>
      [el("span", { class: "quiet" }, el("b", {}, `${row.line} `), inputPhrases(suite, row.cells).join(" · ")), seenLines(suite, row.cells), ...gradeCells(suite, row)]), 3),
  ];
}

/** @param {Suite} suite @returns {HTMLElement} */
export function pastedSection(suite) {
  const [background, report] = [new Background(suite), el("div", { id: "pasted" })];
  const grade = async () => {
    background.cancel();
    return box.value.trim() === "" ? [] : pastedReport(suite, await background.ask("gradePasted", box.value));
  };
  const box = el("textarea", { id: "paste", rows: 3, wrap: "off", spellcheck: "false", input: () => fillWhenDone(report, grade()) });
  return el("div", {}, el("h3", {}, "Try many readings"), labelled("Paste rows from a spreadsheet, with the row that names the columns", box), aside(`Their names are ${[...suite.inputs, ...outputFields(suite)].map(({ name }) => name).join(", ")}. Nothing leaves this page.`), report);
}
