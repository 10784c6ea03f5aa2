//! JSON and JSON Lines.

use super::{check_set, same_as_clean};
use crate::helpers::*;

#[test]
fn json_reads_the_same() {
    let objects = [
        r#"{"skill": "scratch", "strength": "10", "crit": true, "bonus": "50%", "damage": 1.56e2}"#,
        r#"{"skill": "Éclair", "STR": 1200.0, "crit": null, "bonus": 2.500, "damage": 4932.3, "x": {}}"#,
    ];
    same_as_clean(check_set("a.json", format!("\u{feff}[\r\n{}\r\n]", objects.join(",\r\n")), ""));
    same_as_clean(check_set("a.jsonl", objects.join("\n\n"), ""));
    let folder = Folder::with(&[("a.json", "[{\"x\": 9007199254740993, \"y\": 9007199254740992}]")]);
    assert_eq!(folder.run("a.json -e y=x --format json").scores(), [[0, 1, 0]]);
    check_set("a.json", "[{\"STR\": 1,\n\"STR\": 2, \"damage\": 20}]", "").refuses("a.json:2").says("twice");
    assert_eq!(
        check_set("a.jsonl", "{\"STR\": 1,\n{\"STR\": 2, \"damage\": 20}", "")
            .refuses("not valid JSON")
            .scores(),
        [[1, 0, 0]]
    );
}

#[test]
fn wrapped_json_is_read_and_added_to() {
    let hits_json = r#"[{"STR": 10, "damage": 52, "tags": [{"a": 1}]}]"#;
    assert_eq!(
        check_file("a.json", &format!(r#"{{"version": [1], "data": {{"heroes": {hits_json}}}}}"#), "")
            .scores(),
        [[1, 0, 0]]
    );
    let two = format!("{{\"foes\": [{{}}],\n\"pages\": [{{\"heroes\": {hits_json}}}]}}");
    assert_eq!(check_file("a.json", &two, "").scores(), [[1, 0, 0]]);
    check_file("a.json", &two, "--rows /heroes").refuses("no array at `/heroes`");
    let folder = hits_with_file("a.json", two.into());
    folder.write(
        "validate.toml",
        format!("{CONFIG}[[suites.hits.sets]]\nfiles = \"fixtures/hits/*\"\nrows = \"/pages/0/heroes\"\n"),
    );
    folder.run("add STR=1 damage=16").exits(0);
    assert_eq!(folder.run("--format json").scores(), [[2, 0, 0]]);
}

#[test]
fn a_long_json_array_keeps_its_line_numbers() {
    let items = "{\"STR\": 10, \"damage\": 52},\r\n".repeat(40_000);
    let run = check_file("a.json", &format!("{{\"rows\": [\r\n{items}{{\"STR\": 1, \"damage\": 99}}]}}"), "");
    assert_eq!((run.scores(), &run.readings()[0]["line"]), (vec![[40_000, 0, 1]], &40_002.into()));
    check_file("a.json", &format!("[\r\n{items}{{\"STR\" 1}}]"), "").refuses("a.json:40002");
}

#[test]
fn json_lines_may_have_any_extension_and_other_events() {
    let lines = "{\"event\": \"start\", \"at\": {\"x\": 1}}\n{\"STR\": 10, \"damage\": 52}\n\
                 {\"event\": \"equip\", \"STR\": \"lots\"}\n{\"STR\": 11, \"damage\": 56, \"at\": {\"x\": 1}}\n";
    for name in ["a.log", "a.json", "a.csv", "a.ndjson", "a"] {
        let run = check_file(name, lines, "");
        assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 0]], ""), "{name}");
        let folder = Folder::with(&[(name, lines)]);
        folder.run(&format!("init ./{name} --outputs damage")).exits(0);
        folder.run("add STR=12 damage=60").exits(0);
        assert_eq!(
            folder.run("-s a -e 'damage = 4 * STR + 12' --format json").exits(0).scores(),
            [[3, 0, 0]]
        );
    }
    check_file("a.jsonl", &format!("{lines}{{\"STR\": 1, \"damge\": 16}}"), "").says("did you mean `damage`");
}

#[test]
fn nested_rows_get_the_keys_of_their_parents() {
    let rows = r#""stats": [{"damage": 52}, {"STR": 20, "damage": 92}]"#;
    for (text, flags) in [
        (format!(r#"[{{"STR": 10, {rows}}}, {{"stats": [{{"damage": 56}}], "STR": 11}}]"#), ""),
        (
            format!(r#"{{"STR": 11, "heroes": [{{{rows}, "STR": 10}}, {{"stats": [{{"damage": 56}}]}}]}}"#),
            "--rows /heroes/*/stats",
        ),
        (
            format!(r#"{{"STR": {{"10": {{{rows}}}, "11": {{"stats": [{{"damage": 56}}]}}}}}}"#),
            "--rows /STR/*/stats",
        ),
    ] {
        assert_eq!(check_file("a.json", &text, flags).scores(), [[3, 0, 0]], "{text}");
        check_file("a.json", &text, "--rows /*/stat").refuses("did you mean --rows");
    }
    let two = r#"{"a": {"hits": [{"STR": 1, "damage": 16}]}, "b": {"hits": [{"STR": 2, "damage": 20}]}}"#;
    check_file("a.json", two, "").refuses("--rows '/*/hits', --rows /a/hits or --rows /b/hits");
}

#[test]
fn nested_rows_are_all_found_and_never_take_a_parents_output() {
    let heroes = r#"{"heroes": [{"STR": 10, "stats": [{"damage": 52}]}, {"STR": 11, "Stats": [{"damage": 56}]},
        {"STR": 12, "stats": {"damage": 60}}, {"damage": 999, "stats": [{"STR": 13}]}]}"#;
    assert_eq!(
        check_file("a.json", heroes, "--rows /heroes/*/stats").says("cannot be graded").scores(),
        [[3, 0, 0]]
    );
    let by_name = r#"{"Ann": {"STR": 10, "damage": 52}, "Bo": {"STR": 11, "damage": 56}}"#;
    check_file("a.json", by_name, "").refuses("--rows '/*'");
    assert_eq!(check_file("a.json", by_name, "--rows /*").scores(), [[2, 0, 0]]);
}
