// Starts the page. It shows one game at a time, which is the one that the address names.
import { addressParameter } from "./address.js";
import { Background } from "./background.js";
import { calculatorSection } from "./calculator.js";
import { el, fragment, labelled, menu } from "./dom.js";
import { findingsSection, formulaSection } from "./formula.js";
import { cellsOf } from "./model.js";
import { plotsSection } from "./plots.js";
import { readingsSection } from "./readings.js";
import { VersionChoice } from "./version.js";
import { workbenchSection } from "./workbench.js";

/** @typedef {import("./model.js").Suite} Suite */

/** @param {string} id @returns {HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Suite} suite @returns {string} */
const gameTitle = (suite) => suite.title ?? suite.name;

/** @param {Suite} suite @returns {void} */
function showSuite(suite) {
  Background.stopAll();
  const calculator = calculatorSection(suite);
  const load = (/** @type {import("./model.js").Reading} */ reading) =>
    calculator.load(cellsOf(suite, reading), `the reading ${reading.id ?? reading.place}`);
  document.title = gameTitle(suite);
  byId("game").textContent = gameTitle(suite);
  const version = new VersionChoice(suite);
  const { workbench } = byId("suite").dataset;
  byId("suite").replaceChildren(fragment(
    calculator.element,
    formulaSection(suite),
    findingsSection(suite),
    readingsSection(suite, version, load),
    plotsSection(suite, version, load),
    workbench && workbenchSection(suite, workbench)));
}

/** @param {Suite[]} suites @param {HTMLSelectElement} chooser @returns {void} */
function showSuiteInAddress(suites, chooser) {
  const wanted = addressParameter("suite");
  const index = suites.findIndex(({ name }) => name === wanted);
  const isUnknown = index < 0 && wanted !== "";
  chooser.selectedIndex = Math.max(0, index);
  // The link's inputs are dropped, since in another game they would give a result that nobody shared.
  if (isUnknown) history.replaceState(null, "", "?");
  showSuite(suites[chooser.selectedIndex]);
  if (isUnknown) byId("suite").prepend(el("p", { class: "verdict lenient" }, "The link was to a game that this page does not have."));
}

/**
 * Scrolls to a section and puts the focus on its heading, so that the Tab key and screen readers go on from there.
 * @param {string} id @returns {void}
 */
function goToSection(id) {
  const section = document.getElementById(id);
  const heading = section?.querySelector("h2");
  if (!section || !heading) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  section.scrollIntoView();
}

/** A link to a section adds nothing to the history, so that going back always leads to another game or result. */
function makeSectionLinksScroll() {
  for (const link of document.querySelectorAll("nav a, .verdict a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      goToSection(link.getAttribute("href")?.slice(1) ?? "");
    });
  }
}

export function start() {
  const suites = /** @type {Suite[]} */ (JSON.parse(byId("suites").textContent ?? "[]"));
  const chooser = menu("suite-menu", suites.map((suite) => [suite.name, gameTitle(suite)]), "");
  chooser.addEventListener("change", () => {
    history.pushState(null, "", `?${new URLSearchParams({ suite: chooser.value })}`);
    showSuiteInAddress(suites, chooser);
  });
  makeSectionLinksScroll();
  addEventListener("popstate", () => showSuiteInAddress(suites, chooser));
  if (suites.length > 1) byId("chooser").append(labelled("Game", chooser));
  if (suites.length > 0) showSuiteInAddress(suites, chooser);
  goToSection(location.hash.slice(1));
}
