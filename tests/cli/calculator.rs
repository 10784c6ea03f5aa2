//! `calc`, `solve` and `explain`.

use crate::helpers::*;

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
fn explain_shows_each_step_and_where_versions_part() {
    let folder = hits("name,STR,damage\nfirst,10,40\n");
    folder.write("formulas/hits/t.csv", "skill,power\nScratch,1.3\n");
    folder.write(V1, "table t = \"t.csv\" by skill\nhalf(x) = floor(x / 2)\nbase = half(STR + 1) * any(5..6)\ndamage = round(base * t[skill].power)");
    folder.write("formulas/hits/v2.formula", "extends \"v1.formula\"\nhalf(x) = ceil(x / 2)");
    insta::assert_snapshot!(folder.run("explain first -f v1 -f v2").exits(0).out);
    assert_eq!(folder.run("explain fixtures/hits/a.csv:2").out, folder.run("explain first").out);
    folder.run("explain fixtures/hits/a.csv:1").refuses("no reading on line 1");
    folder.run("explain frist").refuses("did you mean `first`");
    folder.run("calc STR=10 --explain").exits(0).says("floor: 5.5 -> 5");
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
    calc("--grid --format json").refuses("every format but JSON");
    Folder::with(&[]).run("calc -e y=a a=1..2 --grid").refuses("two ranged inputs");
}

#[test]
fn a_table_for_a_wiki_keeps_text_as_text() {
    let calc = |format: &str| {
        Folder::with(&[("f.formula", "y = if t == \"a\" then 1 else 2")])
            .run(&format!("calc -f f.formula t={{{{x|*y*}}}} --format {format}"))
    };
    calc("wikitext").says("| &#123;&#123;x&#124;*y*&#125;&#125; || 2");
    calc("markdown").says("| {{x\\|\\*y\\*}} | 2 |");
}
