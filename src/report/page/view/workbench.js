// Hands the suite that is shown to the workbench, which opens in a window of its own.
import { button, el } from "./dom.js";

/** @typedef {import("./model.js").Suite} Suite */

/** @param {Window} workbench @param {Suite} suite @returns {void} */
function sendWhenReady(workbench, suite) {
  // A file on disk has no origin that a message could be addressed to.
  const origin = location.protocol === "file:" ? "*" : location.origin;
  addEventListener("message", (event) => {
    if (event.source !== workbench || event.data !== "theorycheck:ready") return;
    workbench.postMessage({ kind: "theorycheck:suite", suite: JSON.stringify(suite) }, origin);
  });
}

/** @param {Suite} suite @param {string} address the workbench's path from the page @returns {HTMLElement} */
export function workbenchSection(suite, address) {
  const complaint = el("p", { class: "failed", role: "alert", hidden: "" },
    "Your browser blocked the new window. Allow pop-ups for this page, and try again.");
  const openWorkbench = () => {
    const workbench = window.open(`${address}#from-page`);
    complaint.hidden = workbench !== null;
    if (workbench) sendWhenReady(workbench, suite);
  };
  return el("section", { id: "workbench" },
    el("h2", {}, "Try your own formula"),
    el("p", {}, "The workbench lets you change a copy of these formulas and readings in your browser, and see how the grades change."),
    button("Open in the workbench", openWorkbench),
    complaint);
}
