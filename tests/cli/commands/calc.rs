//! `calc`: predictions for inputs that are typed on the command line.

use crate::helpers::formulas::{CRITICAL, HIT};
use crate::helpers::*;
use serde_json::json;

#[test]
fn calc_makes_tables_that_check_reads_back() {
    let folder = hits("");
    folder.run("calc STR=1..2 crit=? --format csv -o table.csv").exits(0);
    assert_eq!(
        folder.read("table.csv"),
        "skill,STR,crit,bonus,damage\nScratch,1,false,0,16\nScratch,1,true,0,32\nScratch,2,false,0,20\nScratch,2,true,0,40\n"
    );
    folder.run("check table.csv").exits(0).says("4 values exact");
    folder.run("calc STR=1 bonus=0..1 step 0.5").exits(0).says("0.5 16.08 1 16.16");
    folder.run("calc crit=yes").refuses("a value is needed for `STR`");
    folder.run("calc SRT=1").refuses("did you mean `STR`");
}

#[test]
fn a_grid_has_the_first_range_down_and_the_second_across() {
    let calc = |options: &str| Folder::with(&[]).run(&format!("calc -e y=a-b a=1..2 b=[5,7] {options}"));
    assert_eq!(
        calc("--grid --format markdown").out,
        "**y**\n\n| a \\\\ b | 5 | 7 |\n| ---: | ---: | ---: |\n| 1 | -4 | -6 |\n| 2 | -3 | -5 |\n"
    );
    assert_eq!(
        calc("--grid --format wikitext --where y>-6").out,
        "{| class=\"wikitable\"\n|+ y\n! a \\ b !! 5 !! 7\n|-\n| 1 || -4 || \n|-\n| 2 || -3 || -5\n|}\n"
    );
    calc("--grid --format csv").says("a \\ b,5,7 1,-4,-6 2,-3,-5");
    Folder::with(&[])
        .run("calc -e y=a/b a=1..2 b=3..4 --grid --format csv")
        .says("2,0.66666666666666667,0.5");
    calc("--grid").says("1 -4 -6 2 -3 -5");
    calc("--grid --format json").refuses("cannot be used with --format json");
    Folder::with(&[]).run("calc -e y=a a=1..2 --grid").refuses("exactly two inputs that have a range");
}

#[test]
fn a_table_for_a_wiki_escapes_markup() {
    let calc = |format: &str| {
        Folder::with(&[("f.formula", "y = if t == \"a\" then 1 else 2")])
            .run(&format!("calc -f f.formula t={{{{x|*y*}}}} --format {format}"))
    };
    calc("wikitext").says("| &#123;&#123;x&#124;*y*&#125;&#125; || 2");
    calc("markdown").says("| {{x\\|\\*y\\*}} | 2 |");
}

#[test]
fn a_comma_in_an_input_is_read_as_a_decimal_mark_thousands_or_a_list() {
    let folder = hits("STR,damage\n10,52\n");
    folder.run("calc -e y=x x=0,15").says("y = 0.15").says("x=[0,15]");
    folder.run("calc -e y=x x=100,200,300").refuses("x=100200300").says("x=[100,200,300]");
    folder.run("calc -e y=x x=1,000,000").exits(0).says("y = 1000000");
    for (line, count) in [("-e y=x x=[0,15]", 2), ("-e y=x x=0,15,20", 3), ("STR=10,20", 2)] {
        assert_eq!(
            folder.run(&format!("calc {line} --format json")).exits(0).results().len(),
            count,
            "{line}"
        );
    }
}

#[test]
fn calc_charts_a_random_output() {
    calc_formula("y = min(3, random(1..4))", "")
        .exits(0)
        .says("y = 1..3 (3 possible values, mean 2.25) 1 25% ████████████████████ 2 25%");
    let result = &calc_formula("y = min(2, random(1..4))", "--format json").results()[0];
    assert_eq!(result["outputs"], json!({"y": [1, 2]}));
    assert_eq!(result["chances"], json!({"y": [{"value": 1, "chance": 0.25}, {"value": 2, "chance": 0.75}]}));
    assert!(calc_formula("y = sum(random(1..20) for i in 1..30)", "").exits(0).out.lines().count() <= 26);
    assert!(
        calc_formula("y = any(1..4) + random(1..4)", "--format json").results()[0].get("chances").is_none()
    );
}

#[test]
fn any_step_or_expression_is_shown_as_a_column() {
    let formula =
        format!("{HIT}; kind = if base > 100 then \"=big\" else \"small\"; y = hit + count([kind])");
    let shown = calc_formula(
        &formula,
        "base=100..101 roll=90 --show hit --show kind --show 'hit >= hp' hp=90 --show y --format csv",
    );
    assert_eq!(
        shown.exits(0).out,
        "base,hp,roll,y,hit,kind,hit >= hp\n100,90,90,91,90,small,1\n101,90,90,91,90,'=big,1\n"
    );
    calc_formula(HIT, "base=1 --show '[1, 2]'").refuses("a list of numbers");
    run_in(root(), "calc -s dragon-shield -f client hp=1 max_hp=2 level=1 --show 'level + 1'")
        .refuses("needs a .formula version");
}

#[test]
fn a_step_takes_a_value_as_an_input_does() {
    let formula = format!("{HIT}; {CRITICAL}; y = critical(roll = 100) - hit(roll = 85)");
    assert_eq!(value_of_y(&formula, "base=200"), "30, 130 (2 possible values, mean 34.1667)");
    calc_formula(HIT, "base=200 roll=85..86").exits(0).says("85 170 86 172");
    assert_eq!(value_of_y(&format!("{HIT}; y = hit + 1"), "hit=5"), "6");
    calc_formula(HIT, "base=200 hit=5").refuses("to ask about an output");
    let folder = Folder::with(&[
        ("f.formula", "table t = \"t.csv\" by k; power = t[k].p; y = 2 * power"),
        ("t.csv", "k,p\n1,5\n"),
    ]);
    folder.run("calc -f f.formula power=7").exits(0).says("y = 14");
}

#[test]
fn a_question_mark_stands_for_the_values_that_an_unknown_is_declared_with() {
    for values in ["[1, 5, 9]", "1..9 step 4"] {
        let folder = Folder::with(&[("f.formula", &format!("unknown D in {values}\ndamage = 100 - D"))]);
        let run = folder.run("calc -f f.formula 'D=?' --format csv").exits(0);
        assert_eq!(run.out.lines().skip(1).collect::<Vec<_>>(), ["1,99", "5,95", "9,91"]);
    }
}

#[test]
fn a_condition_that_only_sometimes_holds_leads_to_its_chance() {
    let calc = |draw: &str, option: &str| {
        Folder::with(&[]).run(&format!("calc -e 'damage=STR+{draw}(1..2)' STR=1 {option}")).exits(0)
    };
    let show = format!("--show {0}chance(damage==2){0}", if cfg!(windows) { '"' } else { '\'' });
    calc("random", "--where 'damage==2'").says(&format!("{show} in place of --where"));
    calc("random", &show).says("0.5");
    assert!(!calc("any", "--where 'damage==2'").err.contains("chance"));
}
