//! Versions that apply only to some readings.

use crate::helpers::*;

#[test]
fn applies_filters_the_draws_of_a_hidden_input() {
    let config = "[suites.s]\ninputs.level.type = 'int'\noutputs.y = {}\nversions.low.applies = 'level < 50'";
    let folder = Folder::with(&[
        ("validate.toml", config),
        ("formulas/s/low.formula", "y = 2 * level"),
        ("fixtures/s/a.csv", "level,y\n45..55,106\n45..55,98\n"),
    ]);
    assert_eq!(folder.run("--format json").exits(1).scores(), [[1, 0, 1]]);
}

#[test]
fn a_version_says_where_it_does_not_apply() {
    let config = "[suites.s]\ncurrent = ['gen5', 'gen6']\ninputs.gen.type = 'int'\noutputs.y = {}\nversions.gen5.applies = 'gen == 5'\nversions.gen6.applies = 'gen == 6'";
    let folder = Folder::with(&[
        ("validate.toml", config),
        ("formulas/s/gen5.formula", "y = 50"),
        ("formulas/s/gen6.formula", "y = 60"),
        ("fixtures/s/a.csv", "gen,y\n5,50\n6,60\n6,60\n"),
        ("other.formula", "y = 10 * gen"),
    ]);
    folder.run("calc gen=5").exits(0).says("gen6 does not apply");
    assert!(
        !folder.run("solve gen=5..5 --where 'y > 1'").says("gen6 does not apply").out.contains("No solution")
    );
    let compared = folder.run("compare --format json").results();
    assert!(compared.len() == 2 && compared.iter().all(|result| result["rank"].is_null()));
    assert_eq!(
        folder.run("-f gen5 -f other.formula --format json").exits(0).scores(),
        [[1, 0, 0], [3, 0, 0]]
    );
}
