//! Logs that are read through templates.

use crate::helpers::*;
use crate::support::command;
use serde_json::{Value, json};

fn check_log(log: &str, template: &str, formula: &str) -> Run {
    let folder = Folder::with(&[("a.log", log)]);
    Run::of(command(&folder.path(""), "a.log --all --format json").args(["--line", template, "-e", formula]))
}

fn damages(run: Run) -> Vec<Value> {
    run.readings().iter().map(|reading| reading["outputs"]["damage"]["observed"].clone()).collect()
}

fn hits_from_log(log: &str, keys: &str) -> Folder {
    let folder = hits_with_file("a.log", log.into());
    folder.edit("validate.toml", "id = \"name\"", keys);
    folder
}

#[test]
fn a_number_is_taken_whole() {
    for (line, template, seen) in [
        ("hit for 1,234,567.", "for {damage}.", json!(1_234_567)),
        ("hit for -12.5.", "for {damage}.", json!(-12.5)),
        ("hit for 1 234 damage", "for {damage} damage", json!(1234)),
        ("12:00:15 120 damage", "{damage} damage", json!(120)),
        ("Player1 deals 12k damage", "{damage} damage", json!(12_000)),
        ("Rat-5 damage", "{damage} damage", json!(5)),
        ("hit,10,520,7", "hit,{},{damage},", json!(520)),
        ("{a} hit {7}", "{{a}} hit {{{damage}}}", json!(7)),
    ] {
        assert_eq!(damages(check_log(line, template, "damage = 1")), [seen], "{line}");
    }
    assert_eq!(damages(check_log("for 12.5 mana\nfor 3.\n", "for {damage}.", "damage = 1")), [json!(3)]);
    check_log("1 234 damage", "{damage} damage", "damage = 1").refuses("one number or two");
    check_log("for 15 100 HP left", "for {damage}", "damage = 1").refuses("one number or two");
    for seen in ["1.2.3", "10-20", "3/4"] {
        check_log(&format!("for 5\nfor {seen}\n"), "for {damage}", "damage = 1").refuses("is not a number");
    }
    assert_eq!(damages(check_log("for 930\nfor 1,230\n", "for {damage}", "damage = 1")), [930, 1230]);
    assert_eq!(damages(check_log("for 9.5\nfor 1.125\n", "for {damage}", "damage = 1")), [9.5, 1.125]);
    check_log("for 120\nfor 99.875\n", "for {damage}", "damage = 1").refuses("--decimal");
    check_log("at 1,2 for 1,230\n", "at {place} for {damage}", "damage = 1").refuses("--decimal");
}

#[test]
fn text_is_as_short_as_it_can_be_and_reaches_the_ends_of_the_line() {
    let run = check_log(
        "[1:00] Old Tom's Fire Ball deals 5 to Snow Owl Critical!",
        "[{}] {who}'s {skill} deals {damage} to {target}{crit? Critical!}",
        r#"damage = if who == "a" or skill == "b" or target == "c" or crit then 1 else 2"#,
    );
    let inputs = json!({"who": "Old Tom", "skill": "Fire Ball", "target": "Snow Owl", "crit": true});
    assert_eq!(run.readings()[0]["inputs"], inputs);
}

#[test]
fn a_flag_is_true_whenever_its_text_is_there() {
    for (template, crit, plain) in [
        ("for {damage}.{crit? Critical!}", "for 2. (blocked) Critical!", "for 1. (blocked)"),
        ("for {damage}{}{crit?Critical}", "for 2 (Critical)", "for 1 (blocked)"),
        ("{}{crit?Critical! }{who} for {damage}", "[1] Critical! Ann for 2", "[1] Ann for 1"),
        ("for {damage}.{crit? Critical!}", "for 2. Critical!", "for 1. Not Critical!"),
        ("for {damage}.{crit? Critical!}", "for 2. Overkill - Critical!", "for 1. Non-Critical!"),
        ("for {damage}{crit? CRIT}{b? BLOCKED}", "for 2 BLOCKED CRIT", "for 1 BLOCKED"),
        ("for {damage}.{crit? Critical}", "for 2. Critical", "Critical Mass for 1."),
        ("{who} for {damage}{crit? Critical}", "Ann for 2 Critical", "Critical Mass for 1"),
    ] {
        for formula in ["damage = 1 + crit", "damage = if crit then 2 else 1"] {
            assert_eq!(
                check_log(&format!("{crit}\n{plain}\n"), template, formula).scores(),
                [[2, 0, 0]],
                "{template}"
            );
        }
    }
}

#[test]
fn a_bad_template_says_what_is_wrong_or_what_is_there() {
    let log = "Ann hits for 5 damage\nBob hits for 7 damage\n";
    for (template, message) in [
        ("for {damage", "never closed"),
        ("for damage}", "closes nothing"),
        ("{a}{damage}", "nothing shows where"),
        ("{damage} and {damage}", "twice"),
        ("heals for {damage}", "--line '{actor} hits for {damage} damage'"),
    ] {
        check_log(log, template, "damage = 1").refuses(message);
    }
    check_file("a.log", log, "").refuses("looks like a log").says("--line '{actor} hits");
    hits_from_log(log, "lines = ['heals for {damage}']").run("").refuses("--line '{actor} hits");
    hits_from_log(log, "lines = ['for {damage}{critical?!}']").run("").refuses("did you mean `crit`");
    hits_from_log(log, "lines = ['for {STR}']").run("").refuses("takes no output");
}

#[test]
fn templates_set_context_and_name_lines_to_ignore() {
    let log = "Old Tom has 10 STR\nAnn has 20 STR\nOld Tom hits for 52\nAnn hits for 184 Critical!\n\
               Bob says: Ann hits for 9999\nAnn hits a wall for nothing, 3 times\n";
    let keys = "lines = ['{who} hits for {damage}{crit? Critical!}']\n\
                context = [{ by = 'who', line = '{who} has {STR} STR' }]\nignore = ['{} says: {}', 'a wall']";
    let run = hits_from_log(log, keys).run("--format json");
    assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 0]], ""));
}

#[test]
fn a_table_among_logs_is_read_as_a_table() {
    let folder = hits_from_log("10 STR: 52\n", "lines = ['{STR} STR: {damage}']");
    folder.write("fixtures/hits/b.txt", "STR   damage\n11    56\n");
    folder.write("fixtures/hits/c.log", "{\"STR\": 12, \"damage\": 60}\n");
    assert_eq!(folder.run("--format json").exits(0).scores(), [[3, 0, 0]]);
}

#[test]
fn a_line_made_to_backtrack_is_simply_not_matched() {
    let log = format!("{}\nx a x a x a x a x b 5\n", "a ".repeat(20_000));
    assert_eq!(damages(check_log(&log, "{p} a {q} a {r} a {s} a {t} b {damage}", "damage = 1")), [json!(5)]);
}

#[test]
fn a_second_hit_on_a_line_or_an_odd_line_of_context_is_not_lost_in_silence() {
    let log = "[1] Ann hits for 5 damage. Bo hits for 6 damage.\n";
    check_log(log, "[{}] {who} hits for {damage} damage.", "damage = 5").says("looks like another reading");
    assert_eq!(damages(check_log(log, "hits for {damage} damage.", "damage = 5")), [5, 6]);

    let keys = "lines = ['hit for {damage}']\ncontext = [{ line = 'STR is now {STR}.' }]";
    hits_from_log("STR is now 10.\nhit for 52\nSTR is now 11!\nhit for 56\n", keys)
        .run("")
        .says("looks like context");
}
