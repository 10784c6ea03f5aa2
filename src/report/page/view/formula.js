// Each version's formula, and what the readings say of its odds and unknowns.
import { aside, el } from "./dom.js";
import { percentText, versionLabel } from "./model.js";

/** @typedef {import("./model.js").Suite} Suite */
/** @typedef {import("./model.js").PageVersion} PageVersion */

/** @param {Suite} suite @returns {HTMLElement} */
export function formulaSection({ versions }) {
  const hasCurrent = versions.some(({ current }) => current);
  const panel = (/** @type {PageVersion} */ version) =>
    el("details", { open: (version.current || !hasCurrent) && "" }, el("summary", {}, versionLabel(version)),
      version.applies && aside(`It applies where ${version.applies}.`),
      version.files.length === 0 && aside(`It is not shown, since ${version.why}.`),
      ...version.files.flatMap(([name, text], at) => [at > 0 && aside(`It builds on ${name}:`), el("pre", { tabindex: 0 }, text)]));
  return el("section", { id: "formula" }, el("h2", {}, "Formula"), ...versions.map(panel));
}

/** @param {import("./model.js").Odds} odds @returns {HTMLElement} */
function oddsPanel({ verdict, sentence, shares }) {
  const bar = (/** @type {number} */ share, /** @type {number} */ at) =>
    el("div", { class: "share" }, el("span", {}, ["seen", "predicted"][at]), el("progress", { value: share, max: Math.max(...(shares ?? [])) }), el("span", {}, percentText(share)));
  return el("div", { class: "odds" }, el("p", {}, el("b", { class: `odds-${verdict}` }, verdict), ` ${sentence}`), ...(shares ?? []).map(bar));
}

/** @param {Suite} suite @returns {HTMLElement | false} */
export function findingsSection({ versions }) {
  const parts = [...versions].sort((a, b) => Number(b.current) - Number(a.current)).flatMap((version) => [
    version.odds.length > 0 && el("div", {}, el("h3", {}, `Odds under ${versionLabel(version)}`), ...version.odds.map(oddsPanel)),
    version.unknowns.length > 0 && el("div", {}, el("h3", {}, `Unknowns under ${versionLabel(version)}`), el("ul", {}, ...version.unknowns.map((line) => el("li", {}, line)))),
  ]);
  return parts.some(Boolean) && el("section", { id: "findings" }, el("h2", {}, "What the readings say"), ...parts);
}
