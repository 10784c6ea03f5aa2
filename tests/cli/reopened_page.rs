//! The project that the workbench makes from a page must grade the readings as the page's own project did.

use crate::helpers::spreadsheets::xlsx_bytes;
use crate::helpers::*;
use report::page::{PageProject, project_of_page};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn suites_on_page(folder: &Folder, options: &str) -> Vec<Value> {
    let run = folder.run(&format!("check {options} --format html"));
    assert_ne!(run.code, 2, "{}", run.err);
    let (_, rest) = run.out.split_once(r#"id="suites">"#).unwrap_or_else(|| panic!("{}", run.err));
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

struct Reopened {
    project: PageProject,
    folder: Folder,
}

impl Reopened {
    /// Asserts that `check` reads the project with no problem.
    #[track_caller]
    fn of_suite(suite: &Value) -> Self {
        let project = project_of_page(&suite.to_string()).unwrap_or_else(|problems| panic!("{problems}"));
        let folder = Folder::with(&[]);
        for (path, text) in &project.files {
            assert!(
                path.split('/').all(|name| !["", ".", ".."].contains(&name)) && !path.contains(['\\', ':']),
                "{path}"
            );
            folder.write(path, text);
        }
        folder.run("check --fail-on never").exits(0);
        Self { project, folder }
    }

    #[track_caller]
    fn of(original: &Folder, options: &str) -> Self {
        Self::of_suite(&suites_on_page(original, options)[0])
    }

    /// Asserts that there is one note for each of these texts.
    #[track_caller]
    fn notes(self, texts: &[&str]) -> Self {
        let notes = &self.project.notes;
        let all_match = notes.iter().zip(texts).all(|(note, text)| note.contains(text));
        assert!(all_match && notes.len() == texts.len(), "{notes:#?}");
        self
    }

    /// Asserts that each version that is left gives what it gave in the original.
    #[track_caller]
    fn grades_like(self, original: &Folder, options: &str) -> Self {
        let before = grades(original, options);
        for (version, after) in grades(&self.folder, "") {
            assert!(!after["readings"].as_array().unwrap().is_empty());
            assert_eq!(after, before[&version], "under {version}");
        }
        self
    }

    fn paths(&self) -> Vec<&str> {
        self.project.files.iter().map(|(path, _)| path.as_str()).collect()
    }
}

/// All that the JSON report says of each version's grades, but for the places and the inputs of the readings.
fn grades(folder: &Folder, options: &str) -> BTreeMap<String, Value> {
    let mut by_version = BTreeMap::new();
    for result in folder.run(&format!("check {options} --all --format json")).results() {
        let essentials = |reading: &Value| {
            let keys = ["id", "evidence", "outputs", "times", "disputed", "note", "by", "link"];
            json!(keys.map(|key| &reading[key])).to_string()
        };
        let mut readings: Vec<String> =
            result["readings"].as_array().unwrap().iter().map(essentials).collect();
        readings.sort();
        let verdicts: Vec<&Value> =
            result["odds"].as_array().into_iter().flatten().map(|odds| &odds["verdict"]).collect();
        let grades = json!({ "counts": result["counts"], "odds": verdicts, "readings": readings });
        by_version.insert(result["version"].as_str().unwrap().to_owned(), grades);
    }
    by_version
}

#[track_caller]
fn reopens_the_same(original: &Folder, options: &str) -> Reopened {
    Reopened::of(original, options).notes(&[]).grades_like(original, options)
}

/// `config` is what follows `[suites.hits]`.
fn suite_with(config: &str, formula: &str, set: &str) -> Folder {
    Folder::with(&[("validate.toml", &format!("[suites.hits]\n{config}")), (V1, formula), (SET, set)])
}

const X_AND_Y: &str = "inputs.x.type = 'int'\noutputs.y = {}\n";

#[test]
fn every_bundled_suite_keeps_its_grades() {
    let original = Folder::copy_of(root());
    let suites = suites_on_page(&original, "");
    assert!(suites.len() >= 9);
    for suite in suites {
        let name = suite["name"].as_str().unwrap();
        let notes: &[&str] = if name == "dragon-shield" {
            &["`client` is left out, because it is written in Lua"]
        } else {
            &[]
        };
        let reopened = Reopened::of_suite(&suite).notes(notes).grades_like(&original, &format!("-s {name}"));
        assert_eq!(reopened.project.suite, name);
        let again = &suites_on_page(&reopened.folder, "")[0];
        for key in ["title", "outputs", "sets"] {
            assert_eq!(again[key], suite[key], "{name}");
        }
    }
}

#[test]
fn every_kind_of_input_keeps_its_declaration() {
    let config = r#"outputs.y = {}
        [suites.hits.inputs]
        STR = { type = "int", min = 1, max = 5, aliases = ["strength"], label = 'The "real" STR', help = "a\nb" }
        rate = { type = "number", unit = "%", default = 12.5 }
        third = { type = "number", default = "1/3" }
        time = { type = "number", unit = "s", optional = true }
        skill = { type = "choice", values = ["Éclair", "-1", "Total"], default = "Total", spellings = { Eclare = "Éclair" } }
        crit = { type = "bool", default = false }
        buffs = { type = "list", values = ["Rage", "Fed, well"], default = ["Rage"] }
        hits = { type = "list", of = "number", min = 0, unit = "m" }
        gems = { type = "list", fields = [{ name = "kind", type = "text", optional = true }, { name = "size", type = "int", default = 1 }] }"#;
    let formula = "y = STR + rate + 3 * third + time + sum(hits) + sum([gem.size for gem in gems]) +
        (if crit then 1 else 0) + (if skill == \"Éclair\" then 10 else 0) + (if \"Rage\" in buffs then 100 else 0)";
    let set = "strength,rate,time,skill,crit,buffs,hits,gems,y
1,30%,1:30,Eclare,yes,\"Fed, well\",1.125m; 2,Holy Light 10; 4,150.125
2..4,,1.125,-1,,,,,117.625
?,,0,,,Rage,,Ruby,>=200
5,,,,,,,,1..3
";
    let original = suite_with(config, formula, set);
    let reopened = reopens_the_same(&original, "");
    assert_eq!(suites_on_page(&reopened.folder, "")[0]["inputs"], suites_on_page(&original, "")[0]["inputs"]);
}

#[test]
fn outputs_keep_their_tolerance_their_baseline_and_their_digits() {
    let config = r#"inputs.x.type = "number"
        [suites.hits.outputs]
        plain = { baseline = "x" }
        near = { tolerance = "1%" }
        tight = { tolerance = 0.01 }
        big = { shown = true }
        flag = { type = "bool" }
        word = { type = "choice", values = ["low", "high"] }"#;
    let formula = "plain = x; near = x; tight = x; big = x * 1000000; flag = x > 1; word = if flag then \"high\" else \"low\"";
    let set = "x,plain,near,tight,big,flag,word
0.6,0.5,0.605,0.61,0.6M,no,low
0.6,0.50,0.7,0.62,600000,yes,high
8.54,8.54,,,8.5M,,
8.54,,,,8.50M,,
";
    reopens_the_same(&suite_with(config, formula, set), "");
}

#[test]
fn ids_tallies_remarks_and_evidence_are_kept() {
    let config = format!(
        "id = ['run', 'x']\ntimes = 'count'\npublish = ['map']\n{X_AND_Y}
        [[suites.hits.sets]]\nfiles = 'fixtures/hits/made/a.csv'\nevidence = 'synthetic'\ncredit = 'Cleo'\ndecimal = ','
        [[suites.hits.sets]]\nfiles = 'fixtures/hits/guide.csv'\nevidence = 'documented'"
    );
    let set = "run,x,y,count,disputed,note,by,link,map
a,1,1,1200,,\"=1,5 \"\"two\"\"\nlines\",Ann,https://example.com/a,Hill
a,2,2,0,,seen 3 times,,,
b,2,9,1,a typo,,,,
";
    let original = suite_with(&config, "y = random([x, x + 1])", set);
    original.write("fixtures/hits/made/a.csv", "run;x;y\nc;3;3,125\n");
    original.write("fixtures/hits/guide.csv", "run,x,y 1,y 2\nd,4,4,7\n");
    let reopened = reopens_the_same(&original, "");
    assert!(reopened.folder.read(SET).contains("Hill") && reopened.folder.read(SET).contains(" =1,5"));
    assert!(reopened.folder.read("validate.toml").contains("evidence = \"synthetic\"\ncredit = \"Cleo\""));
}

#[test]
fn inputs_that_the_config_fills_in_keep_their_values() {
    let config = r#"outputs.y = {}
        inputs.foe = { type = "text", default = "Rat" }
        inputs.DEF = { type = "number", lookup = { table = "foes.csv", by = "foe" } }
        inputs.rate = { type = "number" }
        inputs.patch = { type = "int", default = 1, dated = { column = "day", starts = { 2 = 2026-04-01 } } }
        sets = [{ files = "fixtures/hits/a.csv", inputs = { rate = "4/3" } }]"#;
    let set = "foe,DEF,rate,day,y\n,,,2026-01-01,6\nbig ogre,,2,2026-05-01,98\nRat,7,,,26\nImp,1,,,8\n";
    let original = suite_with(config, "y = 3 * DEF + 3 * rate + patch", set);
    original.write("foes.csv", "foe,DEF\nRat,1/3\nBig Ogre,30\n");
    let reopened = reopens_the_same(&original, "");
    reopened.folder.edit("formulas/hits/lookups/DEF.csv", "30", "300");
    assert_eq!(reopened.folder.run("--format json").scores(), [[3, 0, 1]]);
}

#[test]
fn formulas_keep_their_bases_and_tables() {
    let config = "current = 'v2'\ninputs = { x.type = 'int', foe.type = 'text' }\noutputs.y = {}";
    let original =
        suite_with(config, "extends \"../shared/v1.formula\"\nbonus = 1", "x,foe,y\n1,Fire,4\n15,Ice,9\n");
    let base = "# The base.\ntable chart = '../../chart.csv' by attacker\ntable bands = \"bands.csv\" by from
        bonus = 0\ny = chart[foe][foe] * bracket(bands, x).rate + bonus";
    original.write("formulas/shared/v1.formula", base);
    original.write("chart.csv", ",Fire,Ice\nFire,1/2,2\nIce,1,1\n");
    original.write("formulas/shared/bands.csv", "from;rate;extra\n0;1,5;1\n10;8;2\n");
    original.write("formulas/hits/v2.formula", "extends \"v1.formula\"\nbonus = 2");
    original.write("formulas/hits/v3.formula", "extends \"v1.formula\"\nbonus = bracket(bands, x).extra");
    let reopened = reopens_the_same(&original, "");
    assert_eq!(reopened.folder.read("formulas/hits/v2.formula"), "extends \"v1.formula\"\nbonus = 2\n");
    assert!(reopened.folder.read("formulas/hits/bases/v1.formula").starts_with("# The base."));
    assert_eq!(grades(&reopened.folder, "").len(), 3);
}

#[test]
fn several_current_versions_keep_their_conditions_and_their_order() {
    let config = format!(
        "current = ['v2', 'v1']\n{X_AND_Y}versions = {{ v1.applies = 'x < 3', v2.applies = 'x > 1' }}"
    );
    let original = suite_with(&config, "y = x", "x,y\n1,1\n2,2\n3,6\n0..4,8\n");
    original.write("formulas/hits/v2.formula", "y = 2 * x");
    assert!(
        reopens_the_same(&original, "").folder.read("validate.toml").contains(r#"current = ["v2", "v1"]"#)
    );
}

#[test]
fn unknowns_are_solved_again() {
    let config = "inputs = { x.type = 'int', foe.type = 'text' }\noutputs.y = {}";
    let set = "foe,x,y\nRat,122,30\nRat,152,40\nBat,100,28\nBat,131,38\nBat,160,40\n";
    let original = suite_with(config, "unknown DEF in 1..200 by foe\ny = (x - DEF) // 3", set);
    reopens_the_same(&original, "").folder.run("").says("Rat: DEF 30..32");
}

const LOOKING_BACK: &str = "y = previous(y, 0) + x + since(previous(x, 0) > 1)";

#[test]
fn each_set_keeps_its_own_earlier_rows() {
    let config =
        format!("{X_AND_Y}sets = [{{ files = 'fixtures/hits/a.xlsx', range = ['A1:B3', 'A5:B7'] }}]");
    let original = suite_with(&config, LOOKING_BACK, "x,y,disputed\n2,3,\n1,6,unsure\n1,8,\n");
    original.write("fixtures/hits/a.xlsx", xlsx_bytes("x,y\n1,2\n1,5\n,\nx,y\n5,6\n1,9\n"));
    let reopened = reopens_the_same(&original, "");
    assert_eq!(reopened.paths().iter().filter(|path| path.starts_with("fixtures")).count(), 3);
}

#[test]
fn a_reading_whose_earlier_row_is_not_on_the_page_is_disputed() {
    let original = suite_with(X_AND_Y, "y = x + previous(x, 0)", "x,y\n1,1\n20,\n3,23\n4,7\n");
    let reopened = Reopened::of(&original, "").notes(&["marks 1 reading as disputed, because `previous`"]);
    assert_eq!(reopened.folder.run("--format json").scores(), [[2, 0, 0]]);
}

#[test]
fn a_page_with_no_project_becomes_one() {
    let original = Folder::with(&[
        ("my [hits].csv", "Crit?,range,skill,count,damage\nyes,10m,Bite,2,40\nno,2.5m,Claw,3,5.50\n"),
        ("old/f.formula", "table skills = \"skills.csv\" by skill\ndamage = range * skills[skill].power"),
        ("old/skills.csv", "skill,power\nBite,2\nClaw,2\n"),
    ]);
    let options = "'my [hits].csv' -f old/f.formula --times count --tolerance 1 --as-shown";
    assert_eq!(reopens_the_same(&original, options).project.suite, "damage");
    let options = "'my [hits].csv' -e 'damage = range' -e 'damage = if Crit then 40 else 5.5'";
    Reopened::of(&original, options).notes(&["counts `e1` as current"]).grades_like(&original, options);
}

#[test]
fn nothing_unpublished_is_in_the_files() {
    let config =
        "inputs = { x.type = 'int', phone.type = 'text', start.type = 'int' }\noutputs.y.baseline = 'start'";
    let formula = "table t = \"t.csv\" by x\ntable u = \"u.csv\" by x\nspare = t[x].other + u[x].n; y = t[x].y\nwho = phone";
    let original = suite_with(
        config,
        formula,
        "x,phone,start,Secret wish,y,by\n1,secret,2,secret,2,secret@example.com\n",
    );
    original.write("formulas/hits/t.csv", "x,y,other,secret\n1,2,5550123,secret\n");
    original.write("formulas/hits/u.csv", "x,n\n1,5550123\n");
    let reopened = Reopened::of(&original, "").notes(&["`v1` lacks `u`, `spare` and `who`"]);
    let all = format!("{:?}", reopened.project.files).to_lowercase();
    assert!(["secret", "5550123", "phone", "start"].iter().all(|word| !all.contains(word)), "{all}");
    assert_eq!(reopened.folder.run("--format json").scores(), [[1, 0, 0]]);
}

#[test]
fn a_version_that_cannot_come_along_is_named_in_a_note() {
    let versions = "versions = { v1.applies = 'x < 3', game = { lua = 'game.lua' } }";
    let original = suite_with(&format!("current = 'game'\n{X_AND_Y}{versions}"), "y = x", "x,y\n1,1\n5,5\n");
    original.write("game.lua", "function predict(r) return { y = r.x } end");
    Reopened::of(&original, "").notes(&["`game` is left out", "marks 1 reading as disputed"]);
    Reopened::of(&original, "-f game").notes(&["`game` is left out", "`placeholder`"]);

    let original = suite_with(X_AND_Y, "table t = \"t.csv\" by x\ny = t[x].y", "x,y\n1,1\n");
    original.write("formulas/hits/t.csv", "x,y\n1,1\n2,2\n");
    let mut suite = suites_on_page(&original, "").remove(0);
    suite["tables"][0]["rows"].as_array_mut().unwrap().pop();
    Reopened::of_suite(&suite).notes(&["only part of its table `t`", "`placeholder`"]);
}

#[test]
fn a_sample_says_that_it_is_one() {
    let rows: String = (0..6000).map(|x| format!("{x},{x}\n")).collect();
    let original = suite_with(X_AND_Y, "y = x", &format!("x,y\n{rows}"));
    original.write("fixtures/hits/b.csv", "x,y\n1,99\n");
    let reopened = Reopened::of(&original, "").notes(&["only a sample"]);
    assert_eq!(reopened.folder.run("--format json").scores(), [[5000, 0, 1]]);
    assert_eq!(reopened.folder.read("fixtures/hits/b.csv"), "x,y\n1,99\n");
}

#[test]
fn a_grade_that_differs_from_the_pages_gets_a_note() {
    let mut suite = suites_on_page(&hits(THREE_HITS), "").remove(0);
    suite["readings"][0]["inputs"][1] = "no number".into();
    suite["readings"][2]["seen"][0] = "500".into();
    Reopened::of_suite(&suite).notes(&[
        "lacks 1 reading",
        "differs from the page's for 1 reading. On the page, the first is at a.csv:4.",
    ]);
}

#[test]
fn no_name_leads_out_of_the_project() {
    let mut suite = suites_on_page(&hits(THREE_HITS), "").remove(0);
    for name in ["../../x", "/etc/x", "C:\\x", "..", "", "a\"]\n[b", "*"] {
        for pointer in ["/name", "/versions/0/name", "/sets/0/name"] {
            *suite.pointer_mut(pointer).unwrap() = name.into();
        }
        assert_eq!(Reopened::of_suite(&suite).notes(&[]).folder.run("--format json").scores(), [[3, 0, 0]]);
    }
}

/// The JSON pointer of the value and of everything in it.
fn pointers(value: &Value, pointer: String) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), member)).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(key, value)| pointers(value, format!("{pointer}/{key}")));
    below.chain([pointer.clone()]).collect()
}

#[test]
fn damaged_data_gives_a_problem_or_a_project() {
    for text in ["", "[]", "{}", &"[".repeat(10_000)] {
        assert!(project_of_page(text).unwrap_err().to_string().contains("the page's data cannot be read"));
    }
    let config = "id = 'name'\ninputs = { x.type = 'int', z = { type = 'int', lookup = { table = 't.csv', by = 'x' } } }\noutputs.y = {}";
    let original = suite_with(
        config,
        "table t = \"../../t.csv\" by x\ny = t[x].z + z + previous(x, 0)",
        "name,x,y\na,1,4\n",
    );
    original.write("t.csv", "x,z\n1,2\n");
    let mut suite = suites_on_page(&original, "").remove(0);
    suite.as_object_mut().unwrap().remove("summaryWords");
    let mut refusals = 0;
    for pointer in pointers(&suite, String::new()) {
        for damage in [json!(null), json!([]), json!(u64::MAX), json!(""), json!("../é\"\n")] {
            let mut damaged = suite.clone();
            *damaged.pointer_mut(&pointer).unwrap() = damage;
            match project_of_page(&damaged.to_string()) {
                Ok(project) => {
                    assert!(project.files.iter().all(|(path, _)| !path.contains("..")), "{pointer}")
                }
                Err(problems) => {
                    assert!(problems.to_string().contains("the page's"), "{pointer}: {problems}");
                    refusals += 1;
                }
            }
        }
    }
    assert!(refusals > 100);
}
