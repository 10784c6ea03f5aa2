//! `any`, `random`, and the functions that work on their odds, such as `chance` and `mean`.

use crate::helpers::formulas::{CRITICAL, HIT};
use crate::helpers::*;

#[test]
fn chances_and_means_are_exact() {
    assert_eq!(
        value_of_y(&format!("{HIT}; y = chance(sum(again(hit) for i in 1..3) >= 271)"), "base=103"),
        "0.9462890625 (969/1024)"
    );
    assert_eq!(
        value_of_y(&format!("{HIT}; {CRITICAL}; y = mean(critical)"), "base=103"),
        "96.5208… (4633/48)"
    );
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
        assert!(
            value_of_y(formula, "").ends_with(&format!("({fraction})")),
            "{formula}: {}",
            value_of_y(formula, "")
        );
    }
}

#[test]
fn many_dice_are_summed_without_trying_every_way_they_can_fall() {
    assert_eq!(value_of_y("y = mean(sum(random(1..6) for i in 1..100))", ""), "350");
    assert_eq!(
        value_of_y(
            "d = random(1..20); y = mean(again(d) + again(d) + again(d) + again(d) + again(d) + again(d))",
            ""
        ),
        "63"
    );
    assert_eq!(
        value_of_y("y = round(chance(successes(10^9, 1e-9) == 0), 8)", ""),
        value_of_y("y = round(0.3678794410, 8) + 0 * mean(random(1..2))", "")
    );
    let apart = "a = random(1..2000); b = random(1..2000); c = random(1..2000)";
    Folder::with(&[("a.csv", "a,b,c\n1,2,3\n")])
        .run(&format!("check a.csv -e '{apart}' --all"))
        .exits(0)
        .says("32.9 bits");
    calc_formula("y = sum(random(1..1000) * 1000 ^ i for i in 1..4)", "").refuses("over the limit");
}

#[test]
fn a_chance_has_one_value_for_each_value_of_an_any() {
    assert_eq!(
        value_of_y("armour = any([1, 3]); y = chance(random(1..4) > armour)", ""),
        "0.25, 0.75 (2 possible values)"
    );
    assert_eq!(
        value_of_y("d = any([0, 10]) + random(0..1); y = d - again(d)", ""),
        "-1..1 (3 possible values)"
    );
    calc_formula("y = chance(any(1..6) > 3)", "")
        .refuses("nothing in `chance(any(1..6) > 3)` is random")
        .says("write `random` in its place");
    calc_formula("y = again(x)", "x=1").refuses("is random");
    calc_formula("y = mean(any(1..random(1..3)))", "").refuses("depends on a value that is drawn again");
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
        calc_formula(&format!("y = {draw}"), &format!("x={x}")).refuses(cause).says("f.formula:1");
        calc_formula(&format!("y = {}", draw.replace('x', x)), "").refuses(cause);
    }
}

#[test]
fn inputs_and_steps_may_have_the_names_of_the_random_builtins() {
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
        assert_eq!(value_of_y(&format!("{name} = 2; y = {name} + 1"), ""), "3");
        assert_eq!(value_of_y(&format!("{name}(x) = 2 * x; y = {name}(4)"), ""), "8");
    }
}

#[test]
fn replaced_inputs_draw_afresh() {
    assert_eq!(
        value_of_y("hit = power * any(1..2); y = hit(power = 10) + hit(power = 10) + power", "power=1"),
        "21, 31, 41 (3 possible values)"
    );
}

#[test]
fn an_untaken_branch_draws_nothing() {
    let formula = "a = any(1..2000); b = any(1..2000); y = if x > 0 then a // 2000 else b // 1000";
    assert_eq!(value_of_y(formula, "x=1"), "0, 1 (2 possible values)");
}

#[test]
fn a_draw_from_a_range_of_one_value_is_pointed_out() {
    for draw in ["random", "any"] {
        Folder::with(&[]).run(&format!("calc -e 'y = x * {draw}(0.85..1)' x=100")).says("holds only 0.85");
    }
}
