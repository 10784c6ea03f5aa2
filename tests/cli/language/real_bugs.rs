//! Kinds of bug that real calculators had, with figures from their public bug reports.

use crate::helpers::*;

/// weirdgloop/osrs-dps-calc, pull 362
#[test]
fn the_order_of_steps_changes_the_result() {
    let stages = "a(x) = floor(x * 1.25); b(x) = floor(x * 1.3)";
    assert_eq!(value_of_y(&format!("{stages}; y = hit |> a |> b"), "hit=24"), "39");
    assert_eq!(value_of_y(&format!("{stages}; y = hit |> b |> a"), "hit=24"), "38");
}

/// Openarl/PathOfBuilding, issue 1211
#[test]
fn rounding_at_an_inner_step_changes_the_result() {
    let cost = |inner| value_of_y(&format!("y = ceil({inner}(cost * 0.9) * 0.94)"), "cost=46");
    assert_eq!(["ceil", "floor", "keep"].map(cost), ["40", "39", "39"]);
}

/// konkers/irminsul, issue 20
#[test]
fn single_precision_changes_the_result() {
    let total =
        |model| value_of_y(&format!("numbers {model}; y = round((a + 0.0272 + 0.0311) * 1000)"), "a=0.0272");
    assert_eq!(["f32", "f64"].map(total), ["86", "85"]);
}

/// DestinyItemManager/DIM, issue 2305
#[test]
fn doubles_can_fall_just_short_of_a_whole_number() {
    let sum = "a = p * (3/21); b = p * (5/42); y = floor(a + a + a + b + b + b + b + p * (2/21))";
    assert_eq!(
        ["exact", "f64"].map(|model| value_of_y(&format!("numbers {model}; {sum}"), "p=305")),
        ["305", "304"]
    );
}

/// KQM-git/SRL, shielding page
#[test]
fn rounded_inputs_change_a_shield() {
    let shield = |inputs| value_of_y("y = floor((share * 1568 + flat) * 1.2)", inputs);
    assert_eq!(["share=42.75% flat=389.5", "share=42% flat=389"].map(shield), ["1271", "1257"]);
}

/// Bulbapedia's worked damage example
#[test]
fn a_roll_allows_only_some_values_in_its_range() {
    let formula = |ties| format!("y = {ties}(floor(base * any(85..100) / 100) * 1.5) * 4");
    assert_eq!(
        value_of_y(&formula("round_half_down"), "base=33"),
        "168, 172, 180, 184, 192, 196 (6 possible values)"
    );
    let folder = Folder::with(&[("a.csv", "base,y\n33,176\n33,170\n33,184\n33,200\n")]);
    let grades = |ties| {
        folder
            .run(&format!("a.csv -e '{}' --all --format json", formula(ties)))
            .readings()
            .iter()
            .map(|reading| reading["grade"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(grades("round_half_down"), ["failed", "lenient", "exact", "failed"]);
    assert_eq!(grades("round"), ["exact", "lenient", "failed", "exact"]);
}

/// Decryptu/pokerecomp, pull 539
#[test]
fn a_killing_blow_heals_only_for_the_hp_that_was_left() {
    let folder = Folder::with(&[("a.csv", "power,hp,hit,heal\n50,3,>=3,1\n")]);
    let run = folder.run(
        "a.csv -e 'hit = power; heal = min(hit, hp) // 2' -e 'hit = power; heal = hit // 2' --format json",
    );
    assert_eq!(run.scores(), [[2, 0, 0], [1, 0, 1]]);
    assert_eq!(run.results()[1]["readings"][0]["outputs"]["heal"]["predicted"], 25);
}

/// genshinsim/gcsim, pull 2275
#[test]
fn each_game_patch_is_graded_by_its_own_version() {
    let config = r#"[suites.s]
current = ["old", "new"]
inputs = { x = { type = "int" }, patch = { type = "text" } }
outputs = { y = {} }
versions = { old = { applies = 'patch in ["5.0", "5.1"]' }, new = { applies = 'patch == "5.2"' } }
sets = [{ files = "fixtures/s/old.csv", inputs = { patch = "5.1" } }]
"#;
    let files = [
        ("validate.toml", config),
        ("formulas/s/old.formula", "y = 2 * x"),
        ("formulas/s/new.formula", "y = 2.75 * x"),
    ];
    let folder = Folder::with(
        &[
            &files[..],
            &[("fixtures/s/old.csv", "x,y\n100,200\n"), ("fixtures/s/new.csv", "x,y,patch\n100,275,5.2\n")],
        ]
        .concat(),
    );
    let results = folder.run("--format json").exits(0).results();
    assert_eq!(results.len(), 2);
    for result in results {
        assert_eq!([&result["counts"]["exact"], &result["counts"]["skipped"]], [1, 1]);
    }
    folder.run("-s s -e 'y = 2.75 * x'").exits(1).says("+75 (+37.5%)");
    folder.edit("fixtures/s/new.csv", "5.2", "6.0");
    folder.run("").refuses("no current version applies");
}
