//! The page's three scripts. Each is its modules joined in this order, so no two of them may share a top-level name.

use export::{bundle_modules, runtime_script};

const SHARED_MODULES: [&str; 5] = [
    include_str!("shared/columns.js"),
    include_str!("shared/numerals.js"),
    include_str!("shared/cells.js"),
    include_str!("shared/rows.js"),
    include_str!("shared/rewriting.js"),
];
const VIEW_MODULES: [&str; 24] = [
    include_str!("view/model.js"),
    include_str!("view/dom.js"),
    include_str!("view/marks.js"),
    include_str!("view/background.js"),
    include_str!("view/address.js"),
    include_str!("view/boxes.js"),
    include_str!("view/figure.js"),
    include_str!("view/chances.js"),
    include_str!("view/results.js"),
    include_str!("view/storage.js"),
    include_str!("view/kept.js"),
    include_str!("view/pasted.js"),
    include_str!("view/calculator.js"),
    include_str!("view/tables.js"),
    include_str!("view/formula.js"),
    include_str!("view/version.js"),
    include_str!("view/conditions.js"),
    include_str!("view/search.js"),
    include_str!("view/readings.js"),
    include_str!("view/scatter.js"),
    include_str!("view/errors.js"),
    include_str!("view/plots.js"),
    include_str!("view/workbench.js"),
    include_str!("view/main.js"),
];
const WORKER_MODULES: [&str; 9] = [
    include_str!("worker/paste.js"),
    include_str!("worker/earlier.js"),
    include_str!("worker/grading.js"),
    include_str!("worker/allowed.js"),
    include_str!("worker/solving.js"),
    include_str!("worker/predictions.js"),
    include_str!("worker/steps.js"),
    include_str!("worker/totals.js"),
    include_str!("worker/jobs.js"),
];

/// The runtime and the reader of cells. Both of the other scripts run after this one, and use its names.
pub fn shared() -> String {
    format!("{}{}", runtime_script(), bundle_modules(&SHARED_MODULES))
}

/// The script that draws the page.
pub fn view() -> String {
    format!("{}start();", bundle_modules(&VIEW_MODULES))
}

/// The script of the web workers, which run the formulas. It has the code of each calculator.
pub fn worker(calculators: &[String]) -> String {
    format!("{}serve([{}]);", bundle_modules(&WORKER_MODULES), calculators.join(",\n"))
}
