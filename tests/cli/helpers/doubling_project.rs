//! A tiny project for tests of versions and branches: the suite `s`, where y is 2 * x.

use super::Folder;

pub const FIELDS: &str = "inputs = { x = { type = \"int\" } }\noutputs = { y = {} }\n";
pub const DOUBLING_SET: &str = "fixtures/s/a.csv";

/// It has two exact readings, and one version, `v1`.
pub fn doubling_project() -> Folder {
    let folder = Folder::with(&[(DOUBLING_SET, "x,y\n10,20\n60,120\n")]);
    configure(&folder, "", "current = \"v1\"");
    write_formula(&folder, "v1", "y = 2 * x");
    folder
}

/// Writes the config, with these settings at its top and these in the suite.
pub fn configure(folder: &Folder, top: &str, suite: &str) {
    folder.write("validate.toml", format!("{top}\n[suites.s]\n{FIELDS}{suite}\n"));
}

pub fn write_formula(folder: &Folder, version: &str, text: &str) {
    folder.write(&format!("formulas/s/{version}.formula"), text);
}
