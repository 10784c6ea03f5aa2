// Rows pasted from a spreadsheet, graded as they arrive.
import { Background } from "./background.js";
import { PHONE_COLUMNS, el, errorParagraph, fillWhenDone, grid, labelled, quietParagraph } from "./dom.js";
import { gradeCells, inputPhrases, seenLines } from "./marks.js";
import { allFields, runnableVersions, versionLabel } from "./model.js";

/** @typedef {import("./model.js").Suite} Suite */
/** @typedef {ReturnType<typeof import("../worker/jobs.js").JOBS.gradePasted>} GradedPaste */

/**
 * `3 exact, 0 lenient, 1 failed`. Errors and skipped values are named only if there are any.
 * @param {GradedPaste["rows"]} rows @param {number} version @returns {string}
 */
function pastedScore(rows, version) {
  const counts = { exact: 0, lenient: 0, failed: 0, error: 0, skipped: 0 };
  for (const mark of rows.flatMap(({ marks }) => marks[version]?.values ?? [])) {
    if (!mark) continue;
    const [grade] = mark;
    counts[grade === "unchanged" ? "exact" : grade] += 1;
  }
  const shown = Object.entries(counts).filter(([grade, count]) => count > 0 || !["error", "skipped"].includes(grade));
  return shown.map(([grade, count]) => `${count} ${grade}`).join(", ");
}

/** @param {Suite} suite @param {GradedPaste} pasted @returns {import("./dom.js").Child[]} */
function pastedReport(suite, { rows, ignored }) {
  const labels = runnableVersions(suite).map(versionLabel);
  const ungraded = rows.filter(({ complaints }) => complaints.length > 0).length;
  const tableRows = rows.map((row) => [
    el("span", { class: "quiet" }, el("b", {}, `${row.line} `), inputPhrases(suite, row.cells).join(" · ")),
    seenLines(suite, row.cells),
    ...gradeCells(suite, row),
  ]);
  return [
    ...labels.map((label, version) => el("p", { class: "score" }, `${label}: ${pastedScore(rows, version)}`)),
    ungraded > 0 && errorParagraph(`${ungraded} of ${rows.length} could not be graded.`),
    ignored.length > 0 && el("p", { class: "lenient" }, `These columns are ignored: ${ignored.join(", ")}.`),
    grid(["row", "seen", ...labels], tableRows, PHONE_COLUMNS),
  ];
}

/** @param {Suite} suite @returns {HTMLElement} */
export function pastedSection(suite) {
  const background = new Background(suite);
  const report = el("div", { id: "pasted" });
  const box = el("textarea", { id: "paste", rows: 3, wrap: "off", spellcheck: "false" });
  const grade = async () => {
    background.cancel();
    if (box.value.trim() === "") return [];
    return pastedReport(suite, await background.ask("gradePasted", box.value));
  };
  box.addEventListener("input", () => fillWhenDone(report, grade()));
  const names = allFields(suite).map(({ name }) => name).join(", ");
  return el("div", {},
    el("h3", {}, "Try many readings"),
    labelled("Paste rows from a spreadsheet, including the header row", box),
    quietParagraph(`The columns are ${names}. What you paste is not sent anywhere.`),
    report);
}
