//! Each file in `tests/messages` holds mistakes, and its snapshot is what the user is told.

use crate::helpers::*;

#[test]
fn mistakes_are_shown_with_their_place_and_cause() {
    insta::glob!("../messages", "*.{formula,toml,csv}", |path| {
        let folder = hits("STR,damage\n10,52\n");
        let target = match path.extension().unwrap().to_str().unwrap() {
            "formula" => V1,
            "toml" => "validate.toml",
            _ => SET,
        };
        folder.write(target, std::fs::read(path).unwrap());
        insta::assert_snapshot!(folder.run("check").exits(2).err);
    });
}

const HITS: &str = "skill,STR,Enemy DEF,crit,damage\nSlash,10,5,no,52\n";

#[test]
fn a_habit_from_elsewhere_gets_its_own_help() {
    let folder = Folder::with(&[("hits.csv", HITS)]);
    for (formula, help) in [
        ("4 x STR", "write * in place of x"),
        ("4 STR", "write * between the two values"),
        ("floor(4(STR + 3))", "write * between the two values"),
        ("STR - Enemy DEF", "write Enemy_DEF"),
        ("STR - Enemy_DFE", "did you mean `Enemy_DEF`?"),
        ("STR * 1,5", "write 1.5"),
        ("if crit then 1,5 else 1", "write 1.5"),
        ("STR * 1,000", "with no commas"),
        ("STR * 4 // base hit", "a comment starts with #"),
        ("STR * 4 -- base hit", "a comment starts with #"),
        ("STR * 4 // base", "start it with #"),
        ("Math.floor(STR)", "name alone, as in floor(x)"),
        ("IF crit THEN 2 ELSE 1", "write `if` in small letters"),
        ("IF(crit, 2, 1)", "`if crit then 2 else 1`"),
        ("if(crit, 2, 1)", "`if crit then 2 else 1`"),
        ("log(STR)", "log10 for base 10"),
        ("ROUNDDOWN(STR, 0)", "write trunc"),
        ("if skill == Slash then 1 else 2", "put it in quotes: \"Slash\""),
        ("STR * crit", "write (if crit then 1 else 0)"),
        ("2 ^ 5000", "does not help if the number is simply huge"),
        ("random(1..2000000)", "1,000,000 possible values for one draw"),
        ("apply(random); apply(g) = g(1..3)", "`random` cannot be passed"),
        ("round(STR, 1, 2)", "-2.5 becomes -2"),
        ("fold(STR)", "`f(f(s, a), b)`"),
        ("since()", "counted from 1"),
    ] {
        folder.run(&format!("check hits.csv -e 'damage = {formula}'")).refuses(help);
    }
}

#[test]
fn a_project_gives_the_same_help_for_names() {
    let folder = hits(FOUR_READINGS);
    folder.write(V1, "damage = if skill == Scratch then 1 else 2");
    folder.run("check").refuses("put it in quotes: \"Scratch\"");
    folder.write(V1, "damage = apply(random); apply(g) = g(1..3)");
    folder.run("check").refuses("`random` can only be called directly");
}

#[test]
fn a_slip_in_the_config_is_named() {
    for (from, to, help) in [
        ("format = 1", "tolerance = 1%", "in quotes: \"1%\""),
        ("format = 1", "tolerance = 1.5% # close", "in quotes: \"1.5%\""),
        ("\"Éclair\"]", "Éclair]", "in quotes: \"Éclair\""),
        ("default = false", "default = False", "write true or false"),
        ("default = false", "default = no", "a word with no quotes must be true or false"),
        ("\"v1\"", "\"v1.formula\"", "leave off `.formula`"),
        ("\"v1\"", "“v1”", "use straight quotes"),
        ("\"v1\"", "“my v1”", "use straight quotes"),
        ("\"v1\"", "\"v1”", "use straight quotes"),
        ("damage = {}", "[[suites.hits.sets]]\nfiles = \"fixtures\\my-hits\\a.csv\"", "in a path, write /"),
        ("damage = {}", "[[suites.hits.sets]]\nfiles = \"fixtures\\units\\a.csv\"", "in a path, write /"),
        ("bonus =", "Attack Power =", "a name cannot have spaces"),
        ("damage = {}", "damage = {}\ntolerance = 0", "move it to the top of the file"),
        ("damage = {}", "damage = {}\n[[suites.hits.sets]]\ntolerance = 0", "move it to the top of the file"),
        ("format = 1", "current = \"v1\"", "just below that suite's [suites.NAME]"),
        ("[suites.hits.inputs]", "[suites.hit.inputs]", "should `hit` and `hits` be one suite"),
    ] {
        let folder = hits(FOUR_READINGS);
        folder.edit("validate.toml", from, to);
        folder.run("check").refuses(help);
    }
}

#[test]
fn an_entry_for_a_missing_file_names_one_that_is_there() {
    let folder = hits(FOUR_READINGS);
    folder.write("validate.toml", format!("{CONFIG}[[suites.hits.sets]]\nfiles = \"fixtures/hits/b.csv\"\n"));
    folder.run("check").says("such as \"fixtures/hits/a.csv\"");
}

#[test]
fn having_no_readings_is_put_down_to_its_real_cause() {
    let folder = hits(FOUR_READINGS);
    folder.run("check -e 'damage = STR'").refuses("add -s hits, or name a file");
    folder.write(SET, "10,52\n");
    folder.run("check").refuses("add a row of column names");
    folder.remove(SET);
    folder.run("check").refuses("put a file of readings in fixtures/SUITE");

    let check = |text: &str| Folder::with(&[("a.csv", text)]).run("check a.csv -e 'damage = STR'");
    check("STR,damage\n").refuses("--> a.csv").says("a row below the column names");
    check("10,52\n20,92\n").refuses("add a row of column names");
    check("STR,Damage dealt\n10,52\n").refuses("be called `Damage_dealt`?");

    let folder = Folder::with(&[("hits.csv", HITS), ("empty.csv", "STR,damage\n")]);
    folder.run("init hits.csv --outputs dmg").refuses("there is no column `dmg`").says("crit, damage");
    folder.run("init empty.csv --outputs damage").refuses("there are no readings");
}

#[test]
fn calc_asks_for_an_input_that_only_some_branches_need() {
    calc_formula("y = if x > 1 then DEF else 0", "x=1..2").exits(0).says("add DEF=...");
}

#[test]
fn a_formula_given_in_the_wrong_way_is_not_put_down_to_the_missing_project() {
    let formula = "damage = 4 * STR + 12";
    let folder = Folder::with(&[("hits.csv", HITS), ("mine.txt", formula), ("mine.formula", formula)]);
    folder.run("check hits.csv -f mine.txt").refuses("as in -f ./mine.txt");
    folder.run("check hits.csv -f ./mine.txt").exits(0);
    folder.run("check hits.csv -f mine").refuses("`mine` was taken as the name of a version");
    folder.run("check hits.csv -f 'damage = STR'").refuses("use -e in place of -f");
    folder.run("check hits.csv mine.formula").refuses("put -f before it");
    folder.run("check -s hits -f v2").refuses("start a project");
}

#[test]
fn dice_and_percentages_get_help_that_keeps_their_meaning() {
    calc_formula("y = x + 2d6", "x=1").refuses("sum(random(1..6) for i in 1..2) to roll 2d6");
    calc_formula("y = x + sum(random(1..6) for i in 1..2)", "x=1").exits(0);
    calc_formula("y = x + 15%", "x=100").refuses("to add 15% to a value, multiply the value by 1.15");
}

#[test]
fn a_flag_is_tested_by_its_name_alone() {
    let folder = hits(FOUR_READINGS);
    for condition in ["crit == yes", "crit != No", "crit == \"yes\"", "\"yes\" == crit", "crit == 1"] {
        folder.run(&format!("check --where '{condition}'")).refuses("`crit` or `not crit`");
    }
}

#[test]
fn punctuation_in_a_column_name_gets_help() {
    let folder = Folder::with(&[("a.csv", "Sp. Atk,crit?,y\n5,yes,5\n")]);
    folder.run("check a.csv -e 'y = Sp. Atk'").refuses("`Sp. Atk` is written `Sp_Atk`");
    folder.run("check a.csv -e 'y = if crit? then 5 else 1'").refuses("part of a name, leave it out");
    folder.run("check a.csv -e 'y = if crit then Sp_Atk else 1'").exits(0);
}

#[test]
fn init_names_the_cell_that_is_not_a_number() {
    let folder = Folder::with(&[("m.csv", "STR,damage\n10,52\n20,miss\n")]);
    folder.run("init m.csv --outputs damage").refuses("`miss` is not a number");
}

#[test]
fn a_negative_tolerance_is_named() {
    for tolerance in ["-1", "-0.5"] {
        hits(FOUR_READINGS).run(&format!("check --tolerance {tolerance}")).refuses("cannot be negative");
    }
}
