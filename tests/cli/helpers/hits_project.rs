//! The project that most tests start from: one suite, `hits`, where damage is 4 * STR + 12.

use super::Folder;

pub const CONFIG: &str = r#"format = 1
[suites.hits]
current = "v1"
id = "name"
[suites.hits.inputs]
skill = { type = "choice", values = ["Scratch", "Éclair"], default = "Scratch" }
STR = { type = "int", min = 1, max = 9999, aliases = ["strength"] }
crit = { type = "bool", default = false }
bonus = { type = "number", unit = "%", default = 0 }
[suites.hits.outputs]
damage = {}
"#;

pub const FORMULA: &str = "damage = (4 * STR + 12) * (if crit then 2 else 1) * (1 + bonus / 100)\n";
pub const SET: &str = "fixtures/hits/a.csv";
pub const V1: &str = "formulas/hits/v1.formula";
pub const SNAPSHOT: &str = "snapshots/hits/a.csv@v1.snap";

/// The project, with this text as its one set.
pub fn hits(set: &str) -> Folder {
    Folder::with(&[("validate.toml", CONFIG), (V1, FORMULA), (SET, set)])
}

/// The project, with this file as its one set.
pub fn hits_with_file(name: &str, bytes: Vec<u8>) -> Folder {
    let folder = hits("");
    folder.remove(SET);
    folder.write(&format!("fixtures/hits/{name}"), bytes);
    folder
}

/// All are exact.
pub const THREE_HITS: &str = "STR,damage\n10,52\n20,92\n30,132\n";

/// Three are exact, and `b` is lenient.
pub const FOUR_READINGS: &str = "name,STR,damage,disputed\na,10,52,\nb,20,94,\n,30,132,\n,30,132,\n";

/// The project, with `FOUR_READINGS` and their snapshot.
pub fn accepted_hits() -> Folder {
    let folder = hits(FOUR_READINGS);
    folder.run("accept").exits(0);
    folder
}

pub fn append_to_set(folder: &Folder, row: &str) {
    folder.write(SET, folder.read(SET) + row);
}

/// The project, with this many exact readings and a second version, `other`, that the config declares like this.
pub fn hits_with_version(declaration: &str, rows: usize) -> Folder {
    let folder = hits(&(0..rows).fold("STR,damage\n".to_owned(), |text, n| {
        text + &format!("{},{}\n", n % 99 + 1, 4 * (n % 99) + 16)
    }));
    folder.write("validate.toml", format!("{CONFIG}[suites.hits.versions]\nother = {declaration}\n"));
    folder
}
