// Shows one game at a time, as the address says.
import { inAddress } from "./address.js";
import { Background } from "./background.js";
import { calculatorSection } from "./calculator.js";
import { el, group, labelled, menu } from "./dom.js";
import { findingsSection, formulaSection } from "./formula.js";
import { cellsOf } from "./model.js";
import { plotsSection } from "./plots.js";
import { readingsSection } from "./readings.js";

/** @typedef {import("./model.js").Suite} Suite */

/** @param {string} id @returns {HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Suite} suite @returns {void} */
function showSuite(suite) {
  Background.started.forEach((background) => background.stop());
  const calculator = calculatorSection(suite);
  const load = (/** @type {import("./model.js").Reading} */ reading) => calculator.load(cellsOf(suite, reading), `the reading ${reading.id ?? reading.place}`);
  document.title = part("game").textContent = suite.title ?? suite.name;
  part("suite").replaceChildren(group(calculator.element, formulaSection(suite), findingsSection(suite), readingsSection(suite, load), plotsSection(suite, load)));
}

export function start() {
  const suites = /** @type {Suite[]} */ (JSON.parse(part("suites").textContent ?? "[]"));
  const chooser = menu("suite-menu", suites.map((suite) => [suite.name, suite.title ?? suite.name]), "");
  const follow = () => {
    chooser.selectedIndex = Math.max(0, suites.findIndex(({ name }) => name === inAddress("suite")));
    const isUnknown = !["", chooser.value].includes(inAddress("suite"));
    // The inputs of another game would give a result that was never shared.
    if (isUnknown) history.replaceState(null, "", "?");
    showSuite(suites[chooser.selectedIndex]);
    if (isUnknown) part("suite").prepend(el("p", { class: "verdict lenient" }, "The link was to a game that this page does not have."));
  };
  chooser.addEventListener("change", () => {
    history.pushState(null, "", `?${new URLSearchParams({ suite: chooser.value })}`);
    follow();
  });
  // A link to a section only scrolls, so that going back always means another game or result.
  document.querySelectorAll("nav a, .verdict a").forEach((link) => link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href") ?? "")?.scrollIntoView();
  }));
  addEventListener("popstate", follow);
  if (suites.length > 1) part("chooser").append(labelled("Game", chooser));
  if (suites.length > 0) follow();
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}
