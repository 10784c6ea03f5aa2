//! The responses to an online form: timestamps, checkboxes, and names as people type them.

use crate::helpers::*;

const CONFIG_OF_FORM: &str = r#"[suites.hits]
current = ["old", "new"]
[suites.hits.inputs]
enemy = { type = "choice", values = ["Snow Owl", "Yeti"], spellings = { "Snow Olw" = "Snow Owl" } }
buffs = { type = "list", of = "text" }
patch = { type = "choice", values = ["1.0", "1.1"], dated = { column = "Timestamp", starts = { "1.1" = 2026-04-01 } } }
[suites.hits.outputs]
damage = {}
[suites.hits.versions]
old = { applies = 'patch == "1.0"' }
new = { applies = 'patch == "1.1"' }
[[suites.hits.sets]]
files = "fixtures/hits/a.csv"
"#;

fn form(rows: &str, set_keys: &str) -> Folder {
    let bonus = r#"(if "Rage" in buffs then 5 else 0) + (if enemy == "Yeti" then 1 else 0)"#;
    Folder::with(&[
        ("validate.toml", &format!("{CONFIG_OF_FORM}{set_keys}")),
        ("formulas/hits/old.formula", &format!("damage = 100 + {bonus}")),
        ("formulas/hits/new.formula", &format!("damage = 200 + {bonus}")),
        (SET, &format!("Timestamp,enemy,buffs,patch,damage\n{rows}")),
    ])
}

#[test]
fn responses_are_split_at_a_patch_by_their_timestamps() {
    let rows = "3/31/2026 23:59:59,snow olw,\"Rage, Well Fed\",,105\n2026/04/01 12:00:00 AM GMT+2,Yeti,Rage,,206\n\
                4/13/2026 8:00:00,Yeti,Well Fed,,201\nnot a date,Snow Owl,,1.1,200\n";
    let run = form(rows, "").run("--all --format json").exits(0);
    let mut scores = run.scores();
    scores.sort_unstable();
    assert_eq!(scores, [[1, 0, 0], [3, 0, 0]]);
    assert!(!run.out.contains("2026"));
}

#[test]
fn a_date_that_reads_two_ways_needs_the_order() {
    let rows = "3/4/2026 10:00:00,Snow Owl,,,200\n";
    form(rows, "").run("").refuses("could be 3 April or 4 March").says("day-first");
    form(rows, "dates = 'day-first'").run("").exits(0);
    form(rows, "dates = 'month-first'").run("").exits(1);
    form(",Yeti,,,201\n", "").run("").refuses("a date under `Timestamp`");
}

#[test]
fn mistakes_in_dated_and_spellings_are_refused() {
    for (from, to, message) in [
        ("\"1.1\" = 2026", "1.1 = 2026", "in quotes"),
        ("\"1.1\" = 2026", "\"1.2\" = 2026", "not one of the choices"),
        ("= \"Snow Owl\" }", "= \"Snowy\" }", "not one of the choices"),
        ("\"Snow Olw\" =", "\"Yeti\" =", "cannot also mean"),
    ] {
        let folder = form("2026-01-01,Yeti,,,101\n", "");
        folder.edit("validate.toml", from, to);
        folder.run("").refuses(message);
    }
}

#[test]
fn a_date_needs_a_time_on_the_day_that_a_patch_starts_at_some_hour() {
    let folder = form("2026-04-01,Snow Owl,,,200\n", "");
    folder.run("").exits(0);
    folder.edit("validate.toml", "2026-04-01 }", "2026-04-01T10:00:00 }");
    folder.run("").refuses("starts at 10:00 that day");
}
