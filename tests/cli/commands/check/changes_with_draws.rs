//! Changes where the formula has `random` or `any` in it.

use crate::helpers::made_up_sets::{ROLLED, fair_roll, rolled_hits};
use crate::helpers::*;

fn accepted_project(formula: &str, set: &str) -> Folder {
    let config = "[suites.hits]\ncurrent = \"v1\"\ntimes = \"n\"\ninputs = { base = { type = \"int\" } }\noutputs = { damage = {} }\n";
    let folder = Folder::with(&[("validate.toml", config), (V1, formula), (SET, set)]);
    folder.run("accept").exits(0);
    folder
}

/// Rewrites the snapshot as format 1 has it, which does not record draws.
fn downgrade_to_format_1(folder: &Folder) {
    let line = |line: &str| {
        let is_reading = line.contains(" | ");
        format!("{}\n", if is_reading { line.split(" of ").next().unwrap() } else { line })
    };
    folder.write(
        SNAPSHOT,
        folder.read(SNAPSHOT).replace("format: 3", "format: 1").lines().map(line).collect::<String>(),
    );
}

#[test]
fn only_a_set_with_draws_is_in_the_latest_format() {
    assert!(
        accepted_project("damage = base", "base,damage\n100,100\n").read(SNAPSHOT).contains("format: 1\n")
    );
    let snapshot = accepted_project(ROLLED, "base,damage,n\n100,90,3\n100,80,1\n").read(SNAPSHOT);
    insta::assert_snapshot!(snapshot);
}

#[test]
fn widening_a_roll_is_a_regression_and_narrowing_it_is_not() {
    for draw in ["random", "any"] {
        let folder = accepted_project(
            &ROLLED.replace("random", draw),
            &rolled_hits(30, 1, |random| random.i64(86..=100)),
        );
        folder.edit(V1, "85..100", "83..120");
        let run = folder
            .run("check --fail-on regression")
            .exits(1)
            .says("30 shifted")
            .says("less likely under the formula");
        run.says("values from");
        folder.edit(V1, "83..120", "86..100");
        folder.run("check --fail-on regression").exits(0);
        folder.run("check").exits(1).says("shifted");
    }
}

#[test]
fn other_chances_or_other_values_are_a_shift() {
    let folder = accepted_project("damage = random([1, 2, 4, 9], [1, 1, 1, 1])", "base,damage\n1,1\n");
    folder.edit(V1, "2, 4", "3, 4");
    folder.run("check").exits(1).says("the possible values changed");
    folder.write(V1, "damage = random([1, 2, 4, 9], [3, 1, 1, 1])");
    folder.run("check").exits(1).says("chance 25% -> 50%");
    folder.write(V1, "damage = random([9, 4, 2, 1])");
    folder.run("check").exits(0);
}

#[test]
fn replacing_a_precise_version_with_a_vague_one_is_a_regression() {
    let base = accepted_project("damage = base", "base,damage\n100,100\n");
    let branch = base.copy();
    branch.write(V1, "damage = any(0..9999)");
    branch.run("check --fail-on regression").exits(1).says("less likely under the formula");
    for older in [&base, &branch] {
        older.edit(SNAPSHOT, ", with no draws or unknowns", "");
    }
    base.run("accept").says("nothing to accept");
    check_against(&base, &branch, "--fail-on regression").exits(1).says("less likely under the formula");
    branch.write(V1, "damage = base");
    branch.write("formulas/hits/v2.formula", "damage = any(0..9999)");
    branch.edit("validate.toml", "\"v1\"", "\"v2\"");
    branch.run("check --fail-on regression").exits(1).says("less likely under the formula");
}

#[test]
fn an_older_snapshot_shows_no_change_until_a_prediction_moves() {
    let base = accepted_project(&ROLLED.replace("random", "any"), &rolled_hits(30, 2, fair_roll));
    let latest = base.read(SNAPSHOT);
    downgrade_to_format_1(&base);
    base.run("check").exits(0).says("lack some details");
    let branch = base.copy();
    check_against(&base, &branch, "").exits(0);
    branch.edit(V1, "85..100", "80..100");
    branch.run("check").exits(0);
    check_against(&base, &branch, "").exits(1).says("30 shifted");
    branch.edit(V1, "80..100", "95..100");
    branch.run("check").exits(1).says("regressed");
    base.run("accept --where 'base > 200'").exits(0);
    base.run("check").exits(0);
    base.run("accept").exits(0);
    assert_eq!(base.read(SNAPSHOT), latest);
}

#[test]
fn rejected_odds_fail_until_they_are_accepted() {
    let base = accepted_project("damage = random(1..2)", "base,damage,n\n1,1,50\n1,2,50\n");
    let branch = base.copy();
    branch.write("fixtures/hits/b.csv", "base,damage,n\n1,1,40\n");
    branch.run("check --fail-on lenient").exits(0).says("Warning: the odds of damage are doubtful");
    branch.write("fixtures/hits/b.csv", "base,damage,n\n1,1,400\n");
    for level in ["change", "regression", "failed", "lenient"] {
        branch.run(&format!("check --fail-on {level}")).exits(1).says("the odds of damage are rejected");
    }
    branch.run("check --format github").says("::error title=odds of damage rejected");
    branch.run("check --fail-on never").exits(0);
    check_against(&base, &branch, "").exits(0).says("did not break it");
    branch.run("accept").exits(0);
    branch.run("accept fixtures/hits/a.csv").exits(0).says("nothing to accept");
    branch.run("check").exits(0).says("rejected when the snapshots were accepted");
    branch.run("check --fail-on failed").exits(1);
}

#[test]
fn a_formula_that_spoils_the_odds_fails_against_the_base() {
    let base = accepted_project("damage = random(1..2)", "base,damage,n\n1,1,5\n1,2,5\n");
    let branch = base.copy();
    branch.write("fixtures/hits/b.csv", "base,damage,n\n2,1,500\n2,2,500\n");
    branch.write(V1, "damage = random([1, 2], [1, base])");
    check_against(&base, &branch, "--fail-on regression").exits(1).says("the odds of damage are rejected");
}

#[test]
fn a_changed_tally_is_an_edit() {
    let folder = accepted_project("damage = random(1..2)", "base,damage,n\n1,1,1\n1,2,5\n");
    folder.write(SET, "base,damage,n\n1,2,5\n1,1,7\n");
    folder.run("check --fail-on regression").exits(1).says("1 edited").says("tally 1 -> 7");
}

#[test]
fn accepting_one_set_cannot_excuse_the_odds_of_all() {
    let folder = accepted_project("damage = random(1..2)", "base,damage,n\n1,1,100\n");
    folder.write("fixtures/hits/b.csv", "base,damage,n\n1,2,100\n");
    folder.run("accept").exits(0);
    folder.run("accept fixtures/hits/b.csv").exits(0).says("nothing to accept");
    folder.write("fixtures/hits/c.csv", "base,damage,n\n1,1,4000\n");
    folder.run("check --fail-on regression").exits(1).says("are rejected");
}

#[test]
fn turning_random_into_any_is_a_regression_whatever_the_verdict() {
    for (ones, twos, verdict) in
        [(50, 50, "fits"), (1, 1, "untested"), (70, 30, "doubtful"), (900, 9, "rejected")]
    {
        let folder =
            accepted_project("damage = random(1..2)", &format!("base,damage,n\n1,1,{ones}\n1,2,{twos}\n"));
        assert_eq!(folder.run("--format json").results()[0]["odds"][0]["verdict"], verdict);
        folder.edit(V1, "random", "any");
        let run = folder.run("--fail-on regression").exits(1).says("2 readings regressed");
        run.says("the formula no longer gives the chance of each value");
    }
}

#[test]
fn one_random_made_any_is_a_regression_and_the_reverse_is_a_shift() {
    let set = "base,damage\n1,11\n2,22\n";
    let whole = "damage = 10 * random(1..2) + random(1..2) + 0 * random(1..2)";
    let claims = [whole.to_owned(), whole.replacen("random", "any", 1), whole.replacen("random", "any", 2)];
    for (stronger, weaker) in [(&claims[0], &claims[1]), (&claims[1], &claims[2])] {
        let folder = accepted_project(stronger, set);
        folder.write(V1, weaker);
        assert_eq!(changes(&folder.run("--fail-on regression --format json").exits(1)), "regressed 2");
        folder.run("accept").exits(0);
        folder.write(V1, stronger);
        assert_eq!(changes(&folder.run("--fail-on regression --format json").exits(0)), "shifted 2");
    }
    let folder = accepted_project("damage = 11 * random(1..2)", set);
    folder.write(V1, "damage = 11 * (if base == 1 then any(1..2) else random(1..2))");
    assert_eq!(changes(&folder.run("--format json").exits(1)), "regressed 1");
}

#[test]
fn a_new_current_version_with_any_for_random_is_a_regression() {
    let folder = accepted_project("damage = random(1..2)", "base,damage\n1,1\n");
    folder.write("formulas/hits/v2.formula", "damage = any(1..2)");
    folder.edit("validate.toml", "\"v1\"", "\"v2\"");
    folder.run("--fail-on regression").exits(1).says("1 reading regressed");
}

#[test]
fn a_wider_roll_that_was_accepted_is_still_listed_against_the_base() {
    let base = accepted_project("damage = random(1..2)", "base,damage\n1,1\n1,2\n");
    for formula in ["damage = random(1..3)", "damage = any(1..2)"] {
        let branch = base.copy();
        branch.write(V1, formula);
        branch.run("accept").exits(0);
        check_against(&base, &branch, "").exits(0).says("2 readings are worse than on the base branch");
    }
}
