//! `explain`: the steps behind one prediction.

use crate::helpers::*;

#[test]
fn explain_shows_each_step_and_where_versions_differ() {
    let folder = hits("name,STR,damage\nfirst,10,40\n");
    folder.write("formulas/hits/t.csv", "skill,power\nScratch,1.3\n");
    folder.write(V1, "table t = \"t.csv\" by skill\nhalf(x) = floor(x / 2)\nbase = half(STR + 1) * any(5..6)\ndamage = round(base * t[skill].power)");
    folder.write("formulas/hits/v2.formula", "extends \"v1.formula\"\nhalf(x) = ceil(x / 2)");
    insta::assert_snapshot!(folder.run("explain first -f v1 -f v2").exits(0).out);
    assert_eq!(folder.run("explain fixtures/hits/a.csv:2").out, folder.run("explain first").exits(0).out);
    folder.run("explain fixtures/hits/a.csv:1").refuses("no reading on line 1");
    folder.run("explain frist").refuses("did you mean `first`");
    folder.run("calc STR=10 --explain").exits(0).says("floor: 5.5 -> 5");
}

#[test]
fn a_line_with_no_reading_leads_to_the_lines_that_have_one() {
    for line in [1, 99] {
        hits(THREE_HITS)
            .run(&format!("explain {SET}:{line}"))
            .refuses("the readings that could be read are on lines 2 to 4");
    }
}
