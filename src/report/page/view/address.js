// The page's address, which holds the game and the calculator's inputs, so that a result can be shared.

/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Suite} Suite */

/** An input that is called `suite` or `under` must not be taken for the page's own. @param {string} name @returns {string} */
const parameterFor = (name) => (["suite", "under"].includes(name) ? `${name}.` : name);

/** @param {string} name @returns {string} */
export const inAddress = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** @param {Suite} suite @returns {Cells} */
export const addressedInputs = (suite) => Object.fromEntries(suite.inputs.map(({ name }) => [name, inAddress(parameterFor(name))]));

/** @param {Suite} suite @param {Cells} cells @returns {void} */
export function recordInputs(suite, cells) {
  const typed = suite.inputs.filter(({ name }) => Object.hasOwn(cells, name)).map(({ name }) => [parameterFor(name), cells[name]]);
  try {
    history.replaceState(null, "", `?${new URLSearchParams([["suite", suite.name], ...typed])}`);
  } catch {
    // A sandboxed frame has no address to change, and the calculator works without one.
  }
}
