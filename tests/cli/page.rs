//! What the page of `--format html` publishes. Every cell and heading that must stay off it holds a marker.
//!
//! What the page does in a browser is tested in `tests/browser`.

use crate::helpers::spreadsheets::{first_sheet, hits_in_xlsx};
use crate::helpers::*;

/// A word, and the digits of a phone number.
const MARKERS: [&str; 2] = ["secret", "5550123"];

const PAGE: &str = "--all --format html";

#[track_caller]
fn keeps_markers_out(run: Run) -> Run {
    assert!(run.out.contains("</html>"), "{}", run.err);
    let page = run.out.to_lowercase();
    for marker in MARKERS {
        let found = page.find(marker).map(|at| &page[page.floor_char_boundary(at - 150)..at + marker.len()]);
        assert_eq!(found, None);
    }
    run
}

const PRIVATE_CONFIG: &str = r#"[suites.hits]
id = "name"
[suites.hits.inputs]
STR = { type = "int" }
foe = { type = "text" }
armour = { type = "int", lookup = { table = "foes.csv", by = "foe" } }
secret_player = { type = "choice", values = ["Secret Ann", "Secret Bob"] }
secret_phone = { type = "int", optional = true }
secret_guild = { type = "text", lookup = { table = "guilds.csv", by = "secret_player" } }
[suites.hits.outputs]
damage = {}
"#;

const PRIVATE_SET: &str = "name,STR,foe,secret_player,secret_phone,Secret wish,damage,note,by
first,10,Gnoll,Secret Ann,5550123,secret one,50,in the rain,Cleo
second,20,Gnoll,Secret Bob,5550123..5550124,secret two,91,,
third,30,Gnoll,Secret Bob,,secret three,130,,
";

fn project() -> Folder {
    Folder::with(&[
        ("validate.toml", PRIVATE_CONFIG),
        ("foes.csv", "foe,armour,secret_author\nGnoll,2,Secret Dan\n"),
        ("guilds.csv", "secret_player,secret_guild\nSecret Ann,Secret Owls\nSecret Bob,Secret Elks\n"),
        (V1, "damage = 4 * STR + 12 - armour"),
        (SET, PRIVATE_SET),
    ])
}

#[test]
fn a_page_holds_only_what_the_versions_read_and_the_remarks() {
    let folder = project();
    folder.write("formulas/hits/v2.formula", "damage = 4 * STR + 11");
    folder.edit("validate.toml", "id =", "current = 'v1'\nid =");
    for command in [PAGE, "compare --format html"] {
        let run = keeps_markers_out(folder.run(command));
        for public in ["second", "Gnoll", "in the rain", "Cleo"] {
            assert!(run.out.contains(public), "{public}");
        }
        run.says(
            "publishes these columns of hits: `name`, `STR`, `foe`, `armour`, `damage`, `note` and `by`.",
        );
    }
}

#[test]
fn changes_quote_only_published_columns() {
    let folder = project();
    folder.run("accept").exits(0);
    folder.edit(SET, "first,10,Gnoll,Secret Ann,5550123", "first,11,Gnoll,Secret Bob,55501239");
    folder.edit(
        SET,
        "third,30,Gnoll,Secret Bob,,secret three,130,,\n",
        "fourth,40,Gnoll,Secret Ann,5550123,,9,,\n",
    );
    keeps_markers_out(folder.run(PAGE)).says("STR 10 -");

    let private_inputs = PRIVATE_CONFIG.lines().filter(|line| line.starts_with("secret"));
    private_inputs.for_each(|line| folder.edit("validate.toml", line, ""));
    folder.write(SET, "name,STR,foe,damage\nfirst,10,Gnoll,51\n");
    keeps_markers_out(folder.run(PAGE)).says("removed");
}

#[test]
fn a_suite_that_is_gone_publishes_nothing() {
    let folder = project();
    folder.edit("validate.toml", "id = \"name\"", "id = 'Secret wish'");
    folder.run("accept").exits(0);
    folder.write("validate.toml", "[suites.heals]\ninputs.STR.type = 'int'\noutputs.heal = {}");
    folder.write("formulas/heals/v1.formula", "heal = STR");
    folder.write("fixtures/heals/a.csv", "STR,heal\n1,1\n");
    keeps_markers_out(folder.run(PAGE));
}

#[test]
fn a_problem_gives_its_place_and_quotes_no_cell() {
    let folder = project();
    let rows = "fourth,call 5550123,Gnoll,Secret Ann,,,1,,\nfifth,1,Gnoll,Secret Eve,,,1,,\nsixth,1,secret\n";
    folder.write(SET, format!("{PRIVATE_SET}{rows}"));
    folder.write("fixtures/hits/b.csv", "Secret heading,secret damage\n5550123,5550123\n");
    let run = keeps_markers_out(folder.run(PAGE).exits(2));
    assert!(run.out.contains("a.csv:5") && run.out.contains("b.csv"));
}

#[test]
fn rejected_odds_do_not_name_an_unpublished_column() {
    let folder = project();
    let rows = "Gnoll,1,Secret Ann,1\nGnoll,1,Secret Bob,2\n".repeat(200);
    folder.write(SET, format!("foe,STR,secret_player,damage\n{rows}"));
    folder.write(V1, "damage = random(1..2)");
    folder.run("").says("secret_player is Secret");
    keeps_markers_out(folder.run(PAGE)).says("rejected");
}

#[test]
fn the_keys_of_an_unknown_are_published_only_while_a_version_reads_them() {
    let folder = project();
    folder.write(V1, "unknown bonus in 0..20 by secret_player; damage = 4 * STR + bonus");
    assert!(folder.run(PAGE).out.contains("Secret Ann"));
    folder.run("accept").exits(0);
    folder.write(V1, "unknown bonus in 0..20 by foe; damage = 4 * STR + bonus");
    keeps_markers_out(folder.run(PAGE));
}

#[test]
fn with_no_config_only_the_formulas_columns_are_published() {
    let table = "STR,damage,Secret phone,Secret IP,Secret name\n10,52,5550123,10.0.0.5550123,Secret Ann\n";
    let check = format!("-e 'damage = 4 * STR + 12' {PAGE}");
    let folder = hits_in_xlsx(table, |book| _ = first_sheet(book).set_column_hidden(2).unwrap());
    folder.write("a.csv", table);
    for file in ["a.csv", "fixtures/hits/a.xlsx"] {
        keeps_markers_out(folder.run(&format!("{file} {check}"))).says("columns: `STR` and `damage`.");
    }
}

#[test]
fn further_columns_are_published_by_name() {
    let folder = hits("STR,crit,map,Secret name,damage\n10,no,Windy Hill,Secret Ann,52\n");
    assert!(!folder.run(PAGE).out.contains("Windy Hill"));
    assert!(keeps_markers_out(folder.run(&format!("{PAGE} --publish Map"))).out.contains("Windy Hill"));
    folder.run(&format!("{PAGE} --publish mop")).says("there is no column `mop`");
    folder.edit("validate.toml", "id =", "publish = ['map', 'skill']\nid =");
    let run = keeps_markers_out(folder.run(PAGE)).says("`map`");
    assert!(run.out.contains("Windy Hill") && run.out.contains("Éclair"));
}

#[test]
fn addresses_and_local_folders_are_removed_from_published_columns() {
    let set = "STR,damage,note,link\n10,52,ask secret@example.com,C:\\Users\\secret\\Pictures\\shot.png\n";
    keeps_markers_out(hits(set).run(PAGE)).says("shot.png");
    for folder in ["/mnt/secret/", "~/secret/", r"\\host\secret\", "see [/home/secret/", "/Volumes/secret/"] {
        keeps_markers_out(hits(&format!("STR,damage,link\n10,52,{folder}shot.png\n")).run(PAGE))
            .says("shot.png");
    }
}

#[test]
fn a_lua_version_publishes_every_input_so_init_declares_no_free_text() {
    let comment = |row| if row == 2 { "my secret is that I play at work" } else { "no" };
    let rows: String = (1..=4).map(|row| format!("{row},Bite,secret {row},{},16\n", comment(row))).collect();
    let folder =
        Folder::with(&[("hits.csv", &format!("STR,skill,Real name,Anything to tell us?,damage\n{rows}"))]);
    folder
        .run("init hits.csv --outputs damage")
        .exits(0)
        .says("`Real name` and `Anything to tell us?` will not");
    folder.remove(V1);
    folder.write("formulas/hits/v1.lua", "function predict(r) return { damage = 16 } end");
    let version = "[suites.hits.versions]\nv1 = { lua = 'formulas/hits/v1.lua' }\n";
    folder.write("validate.toml", folder.read("validate.toml") + version);
    keeps_markers_out(folder.run(PAGE).exits(0)).says("`STR`, `skill` and `damage`");
}

#[test]
fn init_does_not_take_peoples_names_for_the_id() {
    let folder = Folder::with(&[("hits.csv", "Name,STR,damage\nSecret Ann,10,52\nSecret Bob,20,92\n")]);
    folder.run("init hits.csv --outputs damage").exits(0).says("`Name` will not");
    folder.write(V1, "damage = 4 * STR + 12");
    keeps_markers_out(folder.run(PAGE).exits(0));
}

#[test]
fn a_calculator_that_holds_an_address_is_left_out() {
    let folder = Folder::with(&[("a.csv", "who,y\nsecret@example.com,1\n")]);
    folder.write("f.formula", "y = if who == \"secret@example.com\" then 1 else 2");
    keeps_markers_out(folder.run(&format!("a.csv -f f.formula {PAGE}")))
        .says("it contains an e-mail address");
}

#[test]
fn a_published_cell_never_goes_to_another_reading_on_its_line() {
    let set = r#"[{"x": 1, "y": 1, "map": "Hill"}, {"x": 2, "y": 2, "map": "Cave"}]"#;
    let page = Folder::with(&[("a.json", set)]).run(&format!("a.json -e y=x --publish map {PAGE}")).out;
    assert!(page.contains("</html>"));
    assert!(page.matches("Cave").count() < 2 && page.matches("Hill").count() < 2);
}

#[test]
fn a_huge_set_gives_a_small_page_that_says_so() {
    let note = "n".repeat(250);
    let page =
        hits(&(1..12_000).fold("STR,damage,note\n".to_owned(), |text, n| {
            text + &format!("{},{},{note}\n", n % 2 + 1, 16)
        }))
        .run("--format html")
        .out;
    assert!(page.len() < 5_000_000 && page.contains("a random sample") && page.contains("5,999"));
}

#[test]
fn an_old_version_that_fails_everything_hides_no_failure_of_the_current_one() {
    let note = "n".repeat(250);
    let row = |row: usize| {
        let damage = if row.is_multiple_of(500) { 999 } else { 16 };
        format!("1,{damage},{note}\n")
    };
    let folder = project();
    folder.write(
        "validate.toml",
        "[suites.hits]\ncurrent = 'v1'\ninputs.STR.type = 'int'\noutputs.damage = {}",
    );
    folder.write(SET, format!("STR,damage,note\n{}", (0..20_000).map(row).collect::<String>()));
    folder.write(V1, "damage = 4 * STR + 12");
    folder.write("formulas/hits/old.formula", "damage = 0");
    let page = folder.run("--format html").says("all 40 that failed under every version").out;
    assert_eq!(page.matches(r#""seen":["999"]"#).count(), 40);
}

#[test]
fn a_formulas_table_shows_only_its_keys_and_the_columns_that_are_read() {
    let folder = project();
    folder.write("formulas/hits/foes.csv", "foe,power,secret author\nGnoll,8/2,Secret Dan\n");
    folder.write(V1, "table foes = \"foes.csv\" by foe\ndamage = foes[foe].power * STR + 10");
    keeps_markers_out(folder.run(PAGE)).says(r#"[["Gnoll","8/2"]]"#);
}

#[test]
fn the_workbench_must_be_on_the_pages_own_host() {
    let folder = hits(THREE_HITS);
    assert!(!folder.run(PAGE).out.contains("data-workbench"));
    for command in [PAGE, "compare --format html"] {
        folder
            .run(&format!("{command} --workbench theorycheck.html"))
            .says(r#"data-workbench="theorycheck.html""#);
    }
    folder.run(&format!("{PAGE} --workbench ../tools/w.html")).exits(0);
    let refused =
        ["https://example.com/w", "//example.com/w", r"\\example.com\w", "/w", "data:,w", " //w", "w#x", ""];
    for address in refused {
        folder.run(&format!("{PAGE} '--workbench={address}'")).refuses("write a relative path from the page");
    }
}
