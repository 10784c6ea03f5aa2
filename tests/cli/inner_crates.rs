//! The inner crates must work with no disk and give the same results everywhere, so that they can run in a browser.

use crate::helpers::spreadsheets::xlsx_bytes;
use crate::helpers::*;
use engine::base::seeded::{Seeded, fingerprint};
use engine::files::{Files, MemoryFiles};
use std::sync::Arc;

/// A project with a CSV set, an xlsx set, a formula with a table, and an input that is looked up.
fn project_with_every_kind_of_file() -> Folder {
    let config = r#"[suites.hits]
        outputs = { damage = {} }
        [suites.hits.inputs]
        skill = { type = "text" }
        STR = { type = "int" }
        foe = { type = "text" }
        DEF = { type = "int", lookup = { table = "foes.csv", by = "foe" } }"#;
    let folder = Folder::with(&[
        ("validate.toml", config),
        ("foes.csv", "foe,DEF\nRat,2\nOgre,30\n"),
        (V1, "table skills = \"skills.csv\" by skill\ndamage = skills[skill].power * STR - DEF"),
        ("formulas/hits/skills.csv", "skill,power\nScratch,4\nBite,6\n"),
        (SET, "skill,STR,foe,damage\nScratch,10,Rat,38\nBite,10,Ogre,31\n"),
    ]);
    folder.write(
        "fixtures/hits/b.xlsx",
        xlsx_bytes("skill,STR,foe,damage\nBite,20,Rat,118\nScratch,20,Ogre,99\n"),
    );
    folder
}

fn copy_into_memory(folder: &Folder) -> Files {
    let top = folder.path("");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&top) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            files.push((path.strip_prefix(&top).unwrap().to_owned(), std::fs::read(&path).unwrap()));
        }
    }
    Arc::new(MemoryFiles::from_iter(files))
}

/// What `theorycheck check --format json` does.
fn json_report(files: &Files) -> String {
    let plan = project::plan::Plan::new(files, &Default::default());
    let results = project::check::check(&plan, &Default::default(), &Default::default());
    let mut json = Vec::new();
    report::check::write_json(&results, &Default::default(), &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

#[test]
fn a_project_in_memory_gets_the_report_that_it_gets_on_disk() {
    let folder = project_with_every_kind_of_file();
    folder.run("accept").exits(0).says("2 snapshots changed");
    // This changes one grade in each set, which only the snapshots can show.
    folder.edit("formulas/hits/skills.csv", "Bite,6", "Bite,6.1");
    let on_disk = folder.run("check --format json").exits(1);
    assert_eq!(on_disk.scores(), [[2, 1, 1]]);
    assert_eq!(changes(&on_disk), "regressed 1, improved 1");

    let files = copy_into_memory(&folder);
    // This deletes the files, so that nothing can be read from the disk.
    drop(folder);
    assert_eq!(json_report(&files), on_disk.out);
}

/// These values must be the same on every machine, whether `usize` has 32 bits or 64, since `fit`, `discover` and
/// `suggest` must give the same answer everywhere. If they differ on some machine, fix the code and not this test.
#[test]
fn seeded_choices_are_the_same_on_every_machine() {
    let mut random = Seeded::new(1);
    assert_eq!(
        [1, 2, 10, 1000, 4_000_000_000].map(|length| random.index(length)),
        [0, 1, 2, 778, 38_719_532]
    );

    let mut random = Seeded::new(2);
    let letters: Option<String> = (0..8).map(|_| random.choice(['a', 'b', 'c', 'd', 'e'])).collect();
    assert_eq!(letters.unwrap(), "bedbdbbe");
    assert_eq!(random.choice(0..0), None);

    let mut digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    Seeded::new(3).shuffle(&mut digits);
    assert_eq!(digits, [2, 3, 8, 1, 9, 6, 4, 7, 0, 5]);
}

/// These values too must be the same on every machine, since a fingerprint stands for the values that it was made from.
#[test]
fn fingerprints_are_the_same_on_every_machine() {
    assert_eq!(fingerprint([]), 0);
    assert_eq!(fingerprint([0]), 0xc77b_3abb_6f87_acd9);
    assert_eq!(fingerprint([1, 2, 3]), 0xf19a_dcde_a435_2d99);
    assert_eq!(fingerprint([3, 2, 1]), 0x0e17_660f_9413_57b0);
    assert_eq!(fingerprint([1 << 32, u64::MAX]), 0x1f75_eb80_cd27_23b1);
}
