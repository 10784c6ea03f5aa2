//! Projects as each release stored them, in `tests/released`. Their files are never updated.

use crate::helpers::*;

#[test]
fn a_project_of_format_1_passes_unchanged() {
    let stored = root().join("tests/released/format-1");
    let folder = Folder::copy_of(&stored);
    for options in [String::new(), format!("--base '{}'", stored.display())] {
        let run = folder.run(&format!("--format json {options}")).exits(0);
        assert_eq!((changes(&run), run.err.as_str()), (String::new(), ""));
        assert_eq!(run.scores(), [[7, 2, 1], [1, 0, 0]]);
    }
    folder.run("accept").exits(0).says("wrote snapshots/hits/new.csv@after.snap");
    assert!(folder.read("snapshots/hits/new.csv@after.snap").contains("format: 3"));
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}

fn format_2() -> (Folder, String) {
    let stored = root().join("tests/released/format-2");
    (Folder::copy_of(&stored), format!("--base '{}'", stored.display()))
}

#[test]
fn a_project_of_format_2_passes_unchanged() {
    let (folder, base) = format_2();
    let passes_unchanged = || {
        for options in ["", &base] {
            let run = folder.run(&format!("--format json {options}")).exits(0);
            assert_eq!((changes(&run), run.err.as_str()), (String::new(), ""));
            assert_eq!(run.scores(), [[13, 1, 1], [5, 0, 0], [5, 0, 0], [11, 1, 0], [2, 1, 0]]);
        }
    };
    passes_unchanged();
    folder.run("").says("lack some details of draws and unknowns");
    let plain = "snapshots/stats/sheet.csv@linear.snap";
    let stored = folder.read(plain);
    folder.run("accept").exits(0).says("5 snapshots changed");
    assert_eq!(folder.read(plain), stored);
    assert!(!folder.run("").out.contains("lack some details"));
    passes_unchanged();
}

#[test]
fn a_project_of_format_2_shows_what_really_moves() {
    for (formula, from, to, expected) in [
        ("hits/rolled", "85..100", "85..101", "improved 1, shifted 4"),
        ("hits/rolled", "any(0..3)", "any(0..2)", "regressed 1, shifted 4"),
        ("drops/table", "[6, 3, 1]", "[5, 4, 1]", "shifted 3"),
        ("foes/armour", "1..200", "1..57", "regressed 1"),
        ("pulls/pity", "pity / 4", "pity / 5", "shifted 6"),
        ("pulls/pity", "1000", "1001", "regressed 1"),
        ("stats/linear", "40", "41", "regressed 2, improved 1"),
    ] {
        let (folder, base) = format_2();
        folder.edit(&format!("formulas/{formula}.formula"), from, to);
        assert_eq!(changes(&folder.run("--format json").exits(1)), expected, "{to}");
        folder.run(&base).exits(1);
    }
}

#[test]
fn a_change_that_format_2_does_not_record_is_caught_with_a_base_or_after_accept() {
    for (formula, from, to) in [
        ("drops/table", "random([1, 2, 5], [6, 3, 1])", "any([1, 2, 5])"),
        ("hits/rolled", "random(85..100)", "any(85..100)"),
        ("foes/armour", "by target\ndamage = (ATK - DEF) // 3", "by target, ATK\ndamage = DEF"),
    ] {
        let (folder, base) = format_2();
        let accepted = folder.copy();
        accepted.run("accept").exits(0);
        for (folder, options) in [(&folder, base.as_str()), (&accepted, "")] {
            folder.edit(&format!("formulas/{formula}.formula"), from, to);
            folder.run(&format!("--fail-on regression {options}")).exits(1);
        }
    }
}

#[test]
fn accepting_part_of_an_older_set_invents_no_change_in_the_rest() {
    let (folder, _) = format_2();
    folder.write("fixtures/hits/log.csv", folder.read("fixtures/hits/log.csv") + "400,400,,\n");
    folder.run("accept -s hits --where 'base == 400'").exits(0).says("1 snapshot changed");
    folder.run("accept -s foes --where 'ATK == 122'").exits(0);
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}
