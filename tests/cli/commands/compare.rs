//! `compare`: ranking versions.

use crate::helpers::made_up_sets::{ROLLED, fair_roll, rolled_hits};
use crate::helpers::unknowns_project::two_targets_and_a_typo;
use crate::helpers::*;
use serde_json::json;

#[test]
fn compare_ranks_and_names_versions_that_agree() {
    let folder = hits("STR,crit,damage\n10,no,52\n20,yes,184\n30,no,130\n");
    let versions = "-s hits -e 'damage = 4 * STR + 10' -f v1 -e 'damage = if crit then 8 * STR + 24 else 4 * STR + 12' --by crit";
    insta::assert_snapshot!(folder.run(&format!("compare {versions}")).exits(0).out);
    let results = folder.run(&format!("compare {versions} --format json")).results();
    assert_eq!(["version", "rank"].map(|key| results[0][key].to_string()), ["\"v1\"", "1"]);
    assert_eq!(["fixed", "broken"].map(|key| results[0]["against"][key].clone()), [2, 1]);
    folder.run(&format!("compare {versions} --format csv")).says("hits,1,v1,true,1,0,0,0,0,0");
    for format in ["markdown", "html"] {
        folder
            .run(&format!("compare {versions} --format {format}"))
            .exits(0)
            .says("v1 fixes 2 values and breaks 1");
    }
}

#[test]
fn versions_of_a_suite_that_agree_come_with_a_command_that_runs() {
    let folder = hits("STR,crit,damage\n10,no,52\n");
    folder.write("formulas/hits/v2.formula", "damage = 5 * STR + 2");
    folder.run("compare").exits(0).says("run `theorycheck suggest -s hits -f v1 -f v2`.");
    folder.run("suggest -s hits -f v1 -f v2").exits(0).says("tell v1 and v2 apart");
}

#[test]
fn where_and_by_take_steps_and_expressions() {
    let folder = Folder::with(&[("a.csv", "x,Kind,y\n1,a,2\n2,b,4\n3,a,7\n")]);
    let formula = "a.csv -e 'double = 2 * x; y = double'";
    assert_eq!(folder.run(&format!("{formula} --where 'double < y' --format json")).scores(), [[0, 1, 0]]);
    for (by, groups) in [("double", 3), ("'double > 3'", 2), ("kind", 2), ("'y - double'", 2)] {
        let results = folder.run(&format!("compare {formula} --by {by} --format json")).exits(0).results();
        assert_eq!(results[0]["by"]["groups"].as_array().unwrap().len(), groups, "{by}");
    }
}

#[test]
fn a_vague_formula_loses_to_a_precise_one_despite_a_few_typos() {
    let folder = Folder::with(&[("a.csv", &(rolled_hits(200, 3, fair_roll) + "100,9\n100,950\n"))]);
    let results = folder
        .run(&format!("compare a.csv -e 'damage = any(0..9999)' -e '{ROLLED}' --format json"))
        .results();
    assert_eq!(
        results.iter().map(|result| (result["version"].clone(), result["rank"].clone())).collect::<Vec<_>>(),
        [(json!("e2"), json!(1)), (json!("e1"), json!(2))]
    );
    assert_eq!(results[0]["agrees_with"], json!([]));
}

#[test]
fn a_known_value_ranks_above_an_unknown_that_could_be_it() {
    let known_def = "-e 'DEF = if target == \"Rat\" then 31 else 70; damage = (ATK - DEF) // 3'";
    let run = two_targets_and_a_typo().run(&format!("compare -f v1 {known_def} --format json")).exits(0);
    assert_eq!(run.results()[0]["version"], "e1");
}

#[test]
fn versions_with_an_unknown_tie_on_a_set_with_no_readings() {
    let folder = Folder::with(&[("a.csv", "a,y\n")]);
    let run = folder.run("compare a.csv -e 'unknown m in 1..3; y = a * m' -e 'y = a' --format json");
    assert_eq!(run.results().iter().map(|result| &result["rank"]).collect::<Vec<_>>(), [1, 1]);
}
