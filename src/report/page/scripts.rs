//! The page's two scripts. Each is its modules joined in this order, so no two of them may share a top-level name.

use export::{bundle_modules, runtime_script};

const VIEW_MODULES: [&str; 20] = [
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
    include_str!("view/formula.js"),
    include_str!("view/search.js"),
    include_str!("view/readings.js"),
    include_str!("view/scatter.js"),
    include_str!("view/errors.js"),
    include_str!("view/plots.js"),
    include_str!("view/main.js"),
];
const WORKER_MODULES: [&str; 7] = [
    include_str!("worker/numerals.js"),
    include_str!("worker/cells.js"),
    include_str!("worker/rows.js"),
    include_str!("worker/grading.js"),
    include_str!("worker/steps.js"),
    include_str!("worker/totals.js"),
    include_str!("worker/jobs.js"),
];

/// The script that draws the page.
pub fn view() -> String {
    format!("{}start();", bundle_modules(&VIEW_MODULES))
}

/// The script of the web workers, which read cells and run the formulas. It has the code of each calculator.
pub fn worker(calculators: &[String]) -> String {
    format!("{}{}serve([{}]);", runtime_script(), bundle_modules(&WORKER_MODULES), calculators.join(",\n"))
}
