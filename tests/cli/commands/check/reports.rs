//! The report in each format, and that a user's text cannot become markup in any of them.

use crate::helpers::*;

const HOSTILE: &str = "=1+1 \x1b[31m <script>x</script> | ##[error]\n::error::forged";

fn hostile_misses(count: usize) -> Folder {
    hits(&(1..=count).fold("name,STR,damage,note\n".to_owned(), |text, n| {
        text + &format!("\"@{n}{HOSTILE}\",{n},{},\"{HOSTILE}\"\n", 5 * n + 12)
    }))
}

#[test]
fn json_has_the_published_shape() {
    let folder = hits("name,STR,damage,note\nthird,110,453,odd\n,1,16,\n");
    folder.write(V1, "damage = 4 * STR + 12 + (if STR > 1 then 1 / 3 else 0)");
    insta::assert_snapshot!(folder.run("--format json").exits(0).out);
    let broken = Folder::with(&[("validate.toml", "tolerence = 3")]).run("--format json").exits(2).json();
    assert_eq!((&broken["passed"], &broken["problems"][0]["line"]), (&false.into(), &1.into()));
}

#[test]
fn every_format_escapes_hostile_text_and_is_the_same_on_any_number_of_threads() {
    let folder = hostile_misses(30);
    folder.write("fixtures/hits/b.csv", format!("STR,damage\n\"{HOSTILE}\",1\n"));
    for format in ["table", "json", "markdown", "junit", "github", "csv", "html"] {
        let run = folder.run(&format!("--format {format} -j 1")).exits(2);
        assert!(!run.out.is_empty(), "{format}");
        assert_eq!(run.out, folder.run(&format!("--format {format} -j 8")).out);
        for line in run.out.lines().chain(run.err.lines()) {
            assert!(
                !line.contains(['\x1b']) && !line.contains("##[") && !line.contains("::error::"),
                "{format}: {line}"
            );
            assert!(format == "github" || !line.trim_start().starts_with("::"), "{format}: {line}");
        }
        assert!(!["markdown", "html", "junit"].contains(&format) || !run.out.contains("<script>x"));
    }
    assert_eq!(folder.run("--format json").readings()[0]["note"], HOSTILE);
    let csv = folder.run("--format csv").out;
    let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert!(row[5].starts_with("'@1") && row[18].starts_with("'=1+1") && &row[13] == "-1", "{row:?}");
}

#[test]
fn a_note_cannot_become_a_formula_a_link_or_an_emoji() {
    let folder = hits("STR,damage,note\n10,53,a;=1+1\n10,53,see www.example.com :smile:\n");
    assert!(folder.run("--format csv").out.contains("\"a;"));
    let markdown = folder.run("--format markdown").out;
    assert!(
        markdown.contains("smile") && !markdown.contains("www.example.com") && !markdown.contains(":smile:"),
        "{markdown}"
    );
}

#[test]
fn each_report_keeps_its_limits() {
    let folder = hostile_misses(3000);
    folder.run("--report junit=out/r.xml --report markdown=r.md --format github -o r.txt --all").exits(1);
    assert!((20_000..65_536).contains(&folder.read("r.md").len()));
    let xml = folder.read("out/r.xml");
    assert!(roxmltree::Document::parse(&xml).unwrap().descendants().any(|node| node.has_tag_name("failure")));
    let annotations = hostile_misses(30).run("--format github").out;
    let count = |level| annotations.lines().filter(|line| line.starts_with(level)).count();
    assert_eq!([count("::error "), count("::notice ")], [10, 3]);
    assert!(
        annotations.starts_with(
            "::error file=fixtures/hits/a.csv,line=89,title=failed under hits v1::damage: seen 162"
        ),
        "{annotations}"
    );
    let run = folder.run("--format json --limit 2");
    assert_eq!((run.readings().len(), run.scores()), (2, vec![[0, 3, 2997]]));
}

#[test]
fn the_report_fits_eighty_columns_and_has_colour_only_when_asked() {
    let run = run_in(root(), "check --all").exits(0);
    assert!(run.out.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80), "{}", run.out);
    assert!(!run.out.contains('\x1b'));
    assert!(run_in(root(), "--color always").out.contains('\x1b'));
    let forced = |no_color| {
        crate::support::command(root(), "check")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!([forced(""), forced("1")], [true, false]);
}

#[test]
fn junit_gives_every_failure_a_case_with_a_unique_name() {
    let folder = Folder::with(&[("a.csv", &format!("x,y\n{}", "1,50; 60\n".repeat(600)))]);
    let xml = folder.run("a.csv -e y=x --format junit").exits(1).out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    assert_eq!(
        cases.map(|case| case.attribute("name")).collect::<std::collections::HashSet<_>>().len(),
        1200
    );
    assert_eq!(document.root_element().attribute("failures"), Some("1200"));
    folder.run("a.csv -e y=x --format junit --limit 5").says("leaves out 1,195 readings");
}

#[test]
fn junit_has_only_what_the_xunit_schema_of_jenkins_allows() {
    let folder = hostile_misses(30);
    folder.write("fixtures/hits/b.csv", "STR,damage\nmany,1\n");
    let xml = folder.run("--format junit --limit 2").exits(2).out;
    for element in roxmltree::Document::parse(&xml).unwrap().descendants().filter(|node| node.is_element()) {
        let allowed: &[&str] = match element.tag_name().name() {
            "testsuites" => &["name", "tests", "failures", "errors"],
            "testsuite" => &["name", "tests", "failures", "errors", "skipped"],
            "testcase" => &["name", "classname"],
            "property" => &["name", "value"],
            "failure" | "error" | "skipped" => &["message"],
            "properties" | "system-out" => &[],
            tag => panic!("<{tag}> is not in the schema"),
        };
        assert!(element.attributes().all(|attribute| allowed.contains(&attribute.name())), "{element:?}");
    }
    assert!(xml.contains("skipped=\"1\""));
}

#[test]
fn a_draw_is_not_passed_off_as_the_value_of_its_step() {
    let folder = Folder::with(&[("h.csv", "STR,damage\n10..11,99\n")]);
    folder
        .run("check h.csv -e 'unknown DEF in 1..2; base = 4*STR + random(1..3); damage = base - DEF'")
        .says("closest with DEF=1, STR=11, 3 drawn in base");
}

#[test]
fn a_check_that_fails_says_why_when_its_report_goes_to_a_file() {
    let folder = Folder::with(&[("h.csv", THREE_HITS)]);
    let errors = |options: &str| folder.run(&format!("check h.csv --format json {options}")).err;
    assert_eq!(errors("-e damage=STR -o r.json"), "FAILED: 3 values failed.\n");
    assert_eq!(errors("-e damage=STR -o -"), "");
    assert_eq!(errors("-e damage=4*STR+12 -o r.json"), "");
}

#[test]
fn plain_text_in_a_file_named_for_another_format_gets_a_warning() {
    let folder = Folder::with(&[("h.csv", THREE_HITS)]);
    let run = |line: &str| {
        folder.run(&format!("{line} h.csv -e 'param b = 12 in 0..20; damage = 4*STR+b'")).exits(0)
    };
    run("check -o page.html").says("-o writes plain text to `page.html`").says("add --format html");
    run("check -o r.md").says("add --format markdown");
    run("fit -o f.formula").says("use --save in place of -o");
    run("diagnose -o d.html").says("cannot write a .html file");
    assert_eq!(run("check --format table -o t.md").err, "");
    assert_eq!(run("check -o r.txt").err, "");
}

#[test]
#[cfg(target_os = "linux")]
fn the_exit_code_stays_when_the_verdict_cannot_be_printed() {
    let folder = Folder::with(&[("h.csv", THREE_HITS)]);
    let full_disk = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let mut check = crate::support::command(&folder.path(""), "check h.csv -e damage=STR -o r.txt");
    assert_eq!(check.stderr(full_disk).status().unwrap().code(), Some(1));
}
