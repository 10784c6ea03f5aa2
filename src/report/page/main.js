// Shows one suite at a time.
import { calculatorSection } from "./calculator.js";
import { labelled, menu } from "./dom.js";
import { plotsSection } from "./plots.js";
import { readingsSection } from "./readings.js";

/** @param {import("./dom.js").Suite[]} suites @param {import("./dom.js").PageVersion["code"][]} calculators @returns {void} */
export function start(suites, calculators) {
  suites.flatMap((suite) => suite.versions).forEach((version) => (version.code = calculators[version.calculator ?? -1]));
  const chooser = menu("suite-menu", suites.map((suite) => [suite.name, suite.title ?? suite.name]), new URLSearchParams(location.search).get("suite") ?? "");
  const show = () => {
    const suite = suites[chooser.selectedIndex];
    const { section, load } = calculatorSection(suite);
    document.getElementById("suite")?.replaceChildren(section, readingsSection(suite, load), plotsSection(suite));
  };
  chooser.addEventListener("change", () => {
    show();
    history.replaceState(null, "", `?suite=${encodeURIComponent(chooser.value)}`);
  });
  if (suites.length > 1) document.getElementById("chooser")?.append(labelled("Suite", chooser));
  if (suites.length > 0) show();
}
