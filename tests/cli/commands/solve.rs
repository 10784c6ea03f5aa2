//! `solve`: the inputs that give a wanted result.

use crate::helpers::formulas::HIT;
use crate::helpers::*;

#[test]
fn solve_answers_in_ranges() {
    let folder = hits("");
    assert_eq!(
        folder.run("solve STR=1..200 --where 'damage >= 512 or STR == 3'").exits(0).out,
        "STR 3, 125..200\n"
    );
    assert_eq!(
        folder.run("solve crit=? STR=1..9 --where 'damage >= 44'").out,
        "crit false  with  STR 8..9\ncrit true  with  STR 3..9\n"
    );
    folder.run("solve STR=1..9 --where 'damage > 999'").exits(0).says("No solution");
    let rolled = "solve -e 'y = x + any(0..5)' x=1..20 --where 'y >= 10'";
    assert_eq!(
        [folder.run(rolled).out, folder.run(&format!("{rolled} --possible")).out],
        ["x 10..20\n", "x 5..20\n"]
    );
    run_in(
        root(),
        "solve -s dragon-shield -f client hp=1000 max_hp=1000 level=1..10 --where 'shield >= 2000'",
    )
    .says("level 8..10");
}

#[test]
fn solve_finds_likely_kills_and_the_inputs_behind_several_hits() {
    let folder = Folder::with(&[("f.formula", HIT)]);
    let kill = "chance(sum(again(hit) for i in 1..3) >= 271)";
    folder
        .run(&format!("solve -f f.formula base=1..200 --where '{kill} >= 0.9' --show '{kill}'"))
        .exits(0)
        .says("base 103..200")
        .says("0.9462890625");
    let allowed: Vec<i64> = (1..=200)
        .filter(|base| [134, 144].iter().all(|seen| (85..=100).any(|roll| base * roll / 100 == *seen)))
        .collect();
    let found =
        folder.run("solve -f f.formula base=1..200 --seen hit=134 --seen hit=144 --format csv").exits(0).out;
    assert_eq!(
        found
            .lines()
            .skip(1)
            .map(|line| line.split(',').next().unwrap().parse().unwrap())
            .collect::<Vec<i64>>(),
        allowed
    );
    folder
        .run("solve -f f.formula base=1..200 --seen 'hit>=199' --where 'base < 200'")
        .exits(0)
        .says("base 199");
    folder
        .run("solve -e 'crit = happens(x / 2); y = if crit then 2 else 1' x=0..2 --seen crit=yes")
        .says("x 1..2");
    folder.run("solve -f f.formula base=1..200 --seen hit=lots").refuses("--seen hit");
}

#[test]
fn the_example_of_a_range_names_an_input_of_the_suite() {
    let folder = Folder::with(&[]);
    folder.run("solve -e 'y = 2 * level' --where 'y > 9'").refuses("as in level=1..200");
    folder
        .run("solve -e 'unknown DEF in 0..60; y = ATK - DEF' ATK=20 --where 'y > 9'")
        .refuses("as in DEF=0..60");
}
