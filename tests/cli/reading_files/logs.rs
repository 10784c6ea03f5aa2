//! Game logs, which are read with patterns.

use crate::helpers::*;

#[test]
fn a_log_carries_context_and_reports_what_it_missed() {
    let folder = Folder::copy_of(root());
    let log = "fixtures/flight-rising-damage/synthetic-battle.log";
    folder
        .run(&format!("{log} -f guide --all"))
        .exits(0)
        .says("8 of 10 lines matched")
        .says("skill=Eliminate STR=50");
    folder.edit(log, "Frost meditates.", "Frost uses Bolt at Stone Dummy for 12 damage.");
    folder.run(log).exits(0).says("looks like a reading").says("battle.log:8");
    folder.edit("validate.toml", r"(?<damage>[\d,]+) damage\.", r"(?<damage>\d+)");
    folder.run(log).refuses("only part of this number");
}

#[test]
fn a_record_of_a_log_may_span_lines() {
    let record = "[event] attack STR 10\r\n  type: damage\r\n  value: 52\r\n  type: threat\r\n  value: 7\r\n";
    for gap in [r"\n", r"\n\s+"] {
        let folder = hits_with_file("a.log", record.repeat(9000).into());
        let pattern =
            format!(r"patterns = ['attack STR (?<STR>\d+){gap}type: damage{gap}value: (?<damage>\d+)$']");
        folder.edit("validate.toml", "id = \"name\"", &pattern);
        let run = folder.run("--format json");
        assert_eq!((run.scores(), run.err.as_str()), (vec![[9000, 0, 0]], ""));
    }
}

#[test]
fn a_log_pattern_takes_no_more_and_no_less_than_one_record() {
    let log = |pattern: &str, text: &str| {
        let folder = hits_with_file("a.log", text.into());
        folder.edit("validate.toml", "id = \"name\"", &format!("patterns = ['{pattern}']"));
        folder.run("--format json")
    };
    assert_eq!(log(r"(?<STR>\d+):[ \n]+(?<damage>\d+)", "10: 52, 11: 56\n").scores(), [[2, 0, 0]]);
    log(r"(?<STR>\d+): (?<damage>\d+)", "997: 4k\n").refuses("only part of this number");
    log(r"STR (?<STR>\d+)\n(?:.*\n)*?hit (?<damage>\d+)", "STR 10\nmiss\nSTR 11\nhit 56\n")
        .refuses("a.log:3");
}

#[test]
fn a_flag_that_a_line_lacks_is_false() {
    let log = |fields: &str, formula: &str| {
        let config =
            format!("[suites.hits]\npatterns = ['hits for (?<damage>\\d+)(?<crit> Critical!)?']\n{fields}\n");
        let folder =
            hits_with_file("a.log", "hits for 10\nhits for 20 Critical!\nhits for 10\nhits for 10\n".into());
        folder.write("validate.toml", config);
        folder.write(V1, formula);
        folder.run("--format json").scores()
    };
    let doubled = "damage = if crit then 20 else 10";
    assert_eq!(log("inputs.crit.type = 'bool'\noutputs.damage = {}", doubled), [[4, 0, 0]]);
    assert_eq!(
        log("inputs.crit = { type = 'bool', optional = true }\noutputs.damage = {}", doubled),
        [[4, 0, 0]]
    );
    assert_eq!(
        log("inputs.damage.type = 'int'\noutputs.crit.type = 'bool'", "crit = damage > 10"),
        [[4, 0, 0]]
    );
}
