//! What a command may replace, and what a failed write leaves.

mod interruptions;
mod overwriting;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use crate::helpers::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

const READINGS: &str = "STR,damage\n10,52\n11,56\n12,60\n13,64\n";
const REFUSED: &str = "will not be overwritten";
const CHECK: &str = "check b.csv -e 'damage = 4 * STR + 12'";
const FIT: &str = "fit b.csv -e 'param c = 0 in 0..99; damage = 4 * STR + c'";
const DISCOVER: &str = "discover b.csv --outputs damage --budget 50";
const FIT_TABLE: &str = "fit b.csv -f start.formula --vary 'rules.bonus in 0..20' --save best.formula";

fn folder_with_readings() -> Folder {
    Folder::with(&[("b.csv", READINGS)])
}

fn folder_with_a_table() -> Folder {
    let folder = folder_with_readings();
    folder.write(
        "start.formula",
        "table rules = \"rules.csv\" by name\ndamage = 4 * STR + rules[\"all\"].bonus\n",
    );
    folder.write("rules.csv", "name,bonus\nall,1\n");
    folder
}

/// Every file and folder, hidden ones too, with each file's contents.
fn all_files(folder: &Folder) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = walkdir::WalkDir::new(folder.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

#[track_caller]
fn refuses_and_changes_nothing(folder: &Folder, line: &str, message: &str) -> Run {
    let before = all_files(folder);
    let run = folder.run(line).refuses(message);
    assert!(all_files(folder) == before, "`{line}` changed a file");
    run
}
