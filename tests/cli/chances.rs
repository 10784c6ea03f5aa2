//! `random`, `chance` and their kin, as `calc` and `solve` show them.

use crate::helpers::*;
use serde_json::json;

const HIT: &str = "roll = random(85..100); hit = floor(base * roll / 100)";
const CRITICAL: &str = "critical = floor(hit * (if happens(1/24) then 1.5 else 1))";

fn calc(formula: &str, rest: &str) -> Run {
    Folder::with(&[("f.formula", formula)]).run(&format!("calc -f f.formula {rest}"))
}

#[test]
fn chances_and_means_are_exact() {
    assert_eq!(
        value(&format!("{HIT}; y = chance(sum(again(hit) for i in 1..3) >= 271)"), "base=103"),
        "0.9462890625 (969/1024)"
    );
    assert_eq!(value(&format!("{HIT}; {CRITICAL}; y = mean(critical)"), "base=103"), "96.5208… (4633/48)");
    for (formula, fraction) in [
        ("y = chance(random(1..6) + random(1..6) == 7)", "1/6"),
        ("d = random(1..6); y = chance(d + d == 2)", "1/6"),
        ("d = random(1..6); y = chance(d + again(d) == 2)", "1/36"),
        ("d() = random(1..6); y = chance(d() == d())", "1/6"),
        ("y = mean(random([1, 2, 10], [1, 1, 2]))", "23/4"),
        ("y = chance(successes(4, 1/3) >= 3)", "1/9"),
        ("y = mean(max(random(1..20) for i in 1..2))", "553/40"),
        ("y = mean(count(happens(i / 4) for i in 1..3))", "3/2"),
        ("y = mean(sum(i for i in 1..4 if happens(1/3)))", "10/3"),
        ("y = mean(sum(random(1..2) for i in 1..random(1..2)))", "9/4"),
        ("y = mean(if happens(1/2) then random(1..2) else 0)", "3/4"),
        ("d = random(1..6); beats(x) = chance(d > x); y = mean(beats(random(1..6)))", "5/12"),
        ("d = random(1..4); twice = 2 * d; y = mean(twice(d = 1) + d)", "9/2"),
        ("step(left, turn) = max(0, left - random(0..2)); y = chance(fold(3, step, 1..2) == 0)", "1/3"),
    ] {
        assert!(value(formula, "").ends_with(&format!("({fraction})")), "{formula}: {}", value(formula, ""));
    }
}

#[test]
fn work_goes_by_states_and_not_by_paths() {
    assert_eq!(value("y = mean(sum(random(1..6) for i in 1..100))", ""), "350");
    assert_eq!(
        value(
            "d = random(1..20); y = mean(again(d) + again(d) + again(d) + again(d) + again(d) + again(d))",
            ""
        ),
        "63"
    );
    assert_eq!(
        value("y = round(chance(successes(10^9, 1e-9) == 0), 8)", ""),
        value("y = round(0.3678794410, 8) + 0 * mean(random(1..2))", "")
    );
    let apart = "a = random(1..2000); b = random(1..2000); c = random(1..2000)";
    Folder::with(&[("a.csv", "a,b,c\n1,2,3\n")])
        .run(&format!("check a.csv -e '{apart}'"))
        .exits(0)
        .says("32.9 bits");
    calc("y = sum(random(1..1000) * 1000 ^ i for i in 1..4)", "").refuses("past the limit");
}

#[test]
fn any_stays_as_it_is_inside_a_chance() {
    assert_eq!(
        value("armour = any([1, 3]); y = chance(random(1..4) > armour)", ""),
        "0.25, 0.75 (2 possible values)"
    );
    assert_eq!(value("d = any([0, 10]) + random(0..1); y = d - again(d)", ""), "-1..1 (3 possible values)");
    calc("y = chance(any(1..6) > 3)", "")
        .refuses("nothing in `chance(any(1..6) > 3)` is random")
        .says("write `random` in its place");
    calc("y = again(x)", "x=1").refuses("is random");
    calc("y = mean(any(1..random(1..3)))", "").refuses("depends on a value that is drawn afresh");
}

#[test]
fn bad_odds_are_refused_with_their_cause() {
    for (draw, x, cause) in [
        ("happens(x)", "1.5", "above 1"),
        ("happens(x)", "-0.1", "below 0"),
        ("successes(x, 0.5)", "2.5", "whole"),
        ("random([1, 2], [1, x])", "-1", "negative"),
        ("random([1, 2], [0, x])", "0", "weight"),
        ("random([1, 2], [1, 2, x])", "1", "3 weights"),
    ] {
        calc(&format!("y = {draw}"), &format!("x={x}")).refuses(cause).says("f.formula:1");
        calc(&format!("y = {}", draw.replace('x', x)), "").refuses(cause);
    }
}

#[test]
fn the_new_built_ins_take_no_name_away() {
    for name in ["random", "happens", "successes", "again", "chance", "mean"] {
        let config =
            format!("[suites.s.inputs]\n{name} = {{ type = \"int\" }}\n[suites.s.outputs]\ny = {{}}\n");
        for (formula, y) in [
            (format!("y = {name}"), 3),
            (format!("y = 2 * {name} + 1"), 7),
            (format!("y = max({name}, 1)"), 3),
        ] {
            let set = format!("{name},y\n3,{y}\n");
            let folder = Folder::with(&[
                ("validate.toml", &config),
                ("formulas/s/v.formula", &formula),
                ("fixtures/s/a.csv", &set),
            ]);
            assert_eq!(folder.run("check --format json").scores(), [[1, 0, 0]]);
            assert_eq!(
                folder.run(&format!("check fixtures/s/a.csv -e '{formula}' --format json")).scores(),
                [[1, 0, 0]]
            );
        }
        assert_eq!(value(&format!("{name} = 2; y = {name} + 1"), ""), "3");
        assert_eq!(value(&format!("{name}(x) = 2 * x; y = {name}(4)"), ""), "8");
    }
}

#[test]
fn calc_charts_a_random_output() {
    calc("y = min(3, random(1..4))", "")
        .exits(0)
        .says("y = 1..3 (3 possible values, mean 2.25) 1 25% ████████████████████ 2 25%");
    let result = &calc("y = min(2, random(1..4))", "--format json").results()[0];
    assert_eq!(result["outputs"], json!({"y": [1, 2]}));
    assert_eq!(result["chances"], json!({"y": [{"value": 1, "chance": 0.25}, {"value": 2, "chance": 0.75}]}));
    assert!(calc("y = sum(random(1..20) for i in 1..30)", "").out.lines().count() <= 26);
    assert!(calc("y = any(1..4) + random(1..4)", "--format json").results()[0].get("chances").is_none());
}

#[test]
fn any_step_or_expression_is_shown_as_a_column() {
    let formula =
        format!("{HIT}; kind = if base > 100 then \"=big\" else \"small\"; y = hit + count([kind])");
    let shown = calc(
        &formula,
        "base=100..101 roll=90 --show hit --show kind --show 'hit >= hp' hp=90 --show y --format csv",
    );
    assert_eq!(
        shown.exits(0).out,
        "base,hp,roll,y,hit,kind,hit >= hp\n100,90,90,91,90,small,1\n101,90,90,91,90,'=big,1\n"
    );
    calc(HIT, "base=1 --show '[1, 2]'").refuses("a list of numbers");
    run_in(root(), "calc -s dragon-shield -f client hp=1 max_hp=2 level=1 --show 'level + 1'")
        .refuses("needs a .formula version");
}

#[test]
fn a_step_takes_a_value_as_an_input_does() {
    let formula = format!("{HIT}; {CRITICAL}; y = critical(roll = 100) - hit(roll = 85)");
    assert_eq!(value(&formula, "base=200"), "30, 130 (2 possible values, mean 34.1667)");
    calc(HIT, "base=200 roll=85..86").exits(0).says("85 170 86 172");
    assert_eq!(value(&format!("{HIT}; y = hit + 1"), "hit=5"), "6");
    calc(HIT, "base=200 hit=5").refuses("to ask about an output");
    let folder = Folder::with(&[
        ("f.formula", "table t = \"t.csv\" by k; power = t[k].p; y = 2 * power"),
        ("t.csv", "k,p\n1,5\n"),
    ]);
    folder.run("calc -f f.formula power=7").exits(0).says("y = 14");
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
