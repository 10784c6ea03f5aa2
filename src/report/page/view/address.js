// The page's address, which holds the game and the calculator's inputs, so that a result can be shared.

/** @typedef {import("./model.js").Cells} Cells */
/** @typedef {import("./model.js").Suite} Suite */

const PAGE_PARAMETERS = ["suite", "under"];

/**
 * An input that has the name of one of the page's own parameters gets a dot after it.
 * @param {string} input @returns {string}
 */
const parameterFor = (input) => (PAGE_PARAMETERS.includes(input) ? `${input}.` : input);

/** @param {string} name @returns {string} */
export const addressParameter = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** @param {Suite} suite @returns {Cells} */
export function inputsInAddress(suite) {
  return Object.fromEntries(suite.inputs.map(({ name }) => [name, addressParameter(parameterFor(name))]));
}

/** @param {Suite} suite @param {Cells} cells @returns {void} */
export function putInputsInAddress(suite, cells) {
  const parameters = new URLSearchParams({ suite: suite.name });
  for (const { name } of suite.inputs) {
    if (Object.hasOwn(cells, name)) parameters.append(parameterFor(name), cells[name]);
  }
  try {
    history.replaceState(null, "", `?${parameters}`);
  } catch {
    // A sandboxed frame has no address to change, and the calculator works without one.
  }
}
