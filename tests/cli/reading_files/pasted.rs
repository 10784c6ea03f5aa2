//! Tables in Markdown, wikitext and plain text.

use crate::helpers::*;

#[test]
fn pasted_tables_are_read() {
    for (name, text) in [
        (
            "a.md",
            "# Hits\n\nSee below.\n\n| foe | **STR** | damage |\n|---|--:|:-:|\n| [Big Rat](http://x.test) | 10 | *52* |\n| Bat | `30` | 132 |\n\nThanks!\n",
        ),
        ("a.txt", "STR | damage\r\n--- | ---\r\n10 | 52\r\n30 | 132\r\n"),
        (
            "a.txt",
            "I got 2 hits:\n```\nfoe      STR  damage\nBig Rat   10      52\n          30     132\n```\nat level 5\n",
        ),
        ("a.txt", "```STR damage\n10 52\n30 132```"),
        ("a.md", "```csv\nSTR,damage\n10,52\n```\n\n```\nSTR\tdamage\n30\t132\n```\n"),
        (
            "a.txt",
            "┌─────┬────────┐\n│ STR │ damage │\n├─────┼────────┤\n│  10 │     52 │\n│  30 │    132 │\n└─────┴────────┘\n",
        ),
        (
            "a.wiki",
            "== Hits ==\n{| class=\"wikitable\"\n|+ Mine\n! foe !! [[Strength|STR]] !! damage\n|-\n| [[Rat]] || rowspan=\"2\" | 10 || '''52'''<ref>me</ref>\n|-\n| Bat\n| style=\"color:red\" | 52\n|}\n",
        ),
    ] {
        let run = check_file(name, text, "");
        assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 0]], ""), "{text}");
    }
    check_file("a.md", "\n| STR | damage |\n|-|-|\n| 10 | 52 | 60 |\n", "").refuses("a.md:4").says("3 cells");
    check_file("a.txt", "STR  damage\n10   52\n1 2 3 4 5 6 7\n", "").refuses("a.txt:3");
}

#[test]
fn a_pasted_table_is_a_set_only_if_the_config_says_so() {
    let folder = hits("STR,damage\n10,52\n");
    folder.write("fixtures/hits/b.md", "| STR | damage |\n|-|-|\n| 1 | 16 |\n");
    assert_eq!(folder.run("--format json").says("looks like readings").scores(), [[1, 0, 0]]);
    folder.write("validate.toml", format!("{CONFIG}[[suites.hits.sets]]\nfiles = \"fixtures/hits/*.md\"\n"));
    assert_eq!(folder.run("--format json").scores(), [[2, 0, 0]]);
}

#[test]
fn rows_outside_a_pasted_table_are_named() {
    for text in [
        "| STR | damage |\n|-|-|\n| 10 | 52 |\n\n| 30 | 132 |\n",
        "```\nSTR damage\n10 52\n```\n30 132\n",
        "```STR damage\n10 52\n```\n```\n30 132\n```\n",
    ] {
        check_file("a.md", text, "").refuses("a.md:5").says("will not be read");
    }
    let table = "{|\n! STR !! damage\n|-\n| 10 || 52\n";
    assert_eq!(check_file("a.wiki", &format!(":{table}|}}\n{table}"), "").scores(), [[2, 0, 0]]);
}

const GOOD_TABLE: &str = "{| class=\"wikitable\"\n! STR !! damage\n|-\n| 10 || 52\n|}\n";

#[test]
fn a_wiki_table_is_read_inside_other_markup() {
    let table = "{|\n! STR !! damage\n|-\n| 30 || 999\n|}";
    let escaped = "{{{!}}\n! STR !! damage\n{{!}}-\n{{!}} 30 {{!}}{{!}} 999\n{{!}}}";
    for inside in [
        format!("{{|\n|-\n| valign=top |\n{table}\n| Some words\n|}}"),
        format!("{{{{Box|title=More|content=\n{table}\n}}}}"),
        format!("{{{{Box|content={escaped}\n}}}}"),
        format!("<div style=\"float:left\">\n{table}\n</div>"),
        format!("<div>{table}</div>"),
        format!("<onlyinclude>{table}</onlyinclude>"),
        format!("<tabber>\nSecond=\n{table}\n</tabber>"),
    ] {
        let run = check_file("a.wiki", &format!("{GOOD_TABLE}\n{inside}\n"), "");
        assert_eq!((run.scores(), run.err.as_str()), (vec![[1, 0, 1]], ""), "{inside}");
    }
    assert_eq!(check_file("a.wiki", &format!("{GOOD_TABLE}<!--\n{table}\n-->\n"), "").scores(), [[1, 0, 0]]);
}

#[test]
fn rows_that_cannot_be_read_are_a_problem_at_their_place() {
    check_file("a.wiki", &GOOD_TABLE.replace("|}", "{{Row|30|999}}\n|}"), "").refuses("a.wiki:5");
    check_file("a.wiki", &GOOD_TABLE.replace("|}", "|-\n{{Row\n|30\n|999\n}}\n|}"), "").refuses("a.wiki:6");
    check_file("a.wiki", &format!("{GOOD_TABLE}{{{{Head}}}}\n{{{{Row|30|999}}}}\n"), "").refuses("a.wiki:7");
    let html = "<table><tr><th>STR</th><th>damage</th></tr>\n<tr><td>30</td><td>999</td></tr></table>\n";
    check_file("a.md", &format!("| STR | damage |\n|-|-|\n| 10 | 52 |\n\n{html}"), "")
        .refuses("a.md:5")
        .says("HTML");
    check_file("a.wiki", &format!("{GOOD_TABLE}{html}"), "").refuses("a.wiki:6").says("HTML");
}

#[test]
fn a_cell_is_read_as_the_page_shows_it() {
    let in_wiki =
        |cell: &str| check_file("a.wiki", &GOOD_TABLE.replace("10 || 52", &format!("30 || {cell}")), "");
    let in_markdown =
        |cell: &str| check_file("a.md", &format!("| STR | damage |\n|-|-|\n| 30 | {cell} |\n"), "");
    for cell in ["<span style=\"display:none\">000132</span>132", "<big>132</big>", "<b><i>132</i></b>"] {
        assert_eq!([in_wiki(cell).scores(), in_markdown(cell).scores()], [[[1, 0, 0]]; 2], "{cell}");
    }
    assert_eq!(in_wiki("{{formatnum:132}}").scores(), [[1, 0, 0]]);
    for cell in ["<s>13</s>2", "13<sup>2</sup>", "1{{Other}}32"] {
        in_wiki(cell).refuses("a.wiki:4");
        in_markdown(cell).refuses("a.md:3");
    }
}

#[test]
fn a_cell_that_spans_columns_counts_for_each() {
    let folder = Folder::with(&[("a.wiki", "{|\n! x !! low !! high\n|-\n| 5 || colspan=\"2\" | 5\n|}\n")]);
    assert_eq!(folder.run("a.wiki -e 'low = x; high = 9 * x' --format json").scores(), [[1, 0, 1]]);
}

#[test]
fn odd_markup_loses_no_row_of_a_wiki_table() {
    for between in ["<section begin=a/>", "Some words", "[[Category:Hits]]"] {
        let second = format!("{{|\n! STR !! damage\n|-\n{between}\n| 30 || 999\n|}}\n");
        assert_eq!(
            check_file("a.wiki", &format!("{GOOD_TABLE}{second}"), "").scores(),
            [[1, 0, 1]],
            "{between}"
        );
    }
    for note in ["{{tt|a\n|}}", "like this: {|", "<nowiki><!--</nowiki>"] {
        let table =
            format!("{{|\n! STR !! damage !! note\n|-\n| 10 || 52 || {note}\n|-\n| 30 || 999 || -->\n|}}\n");
        assert_eq!(check_file("a.wiki", &table, "").scores(), [[1, 0, 1]], "{note}");
    }
    let markdown = "| STR | damage | note |\n|-|-|-|\n| 10 | 52 | <!-- |\n| 30 | 999 | --> |\n";
    assert_eq!(check_file("a.md", markdown, "").scores(), [[1, 0, 1]]);
}

#[test]
fn a_row_in_a_template_or_under_no_header_is_a_problem() {
    for row in ["|-\n| {{Row|30|999}}", "|- {{Row|30|999}}", "|-\n| 10 || 52 ||\n{{Row|30|999}}"] {
        let table = GOOD_TABLE.replace("|}", &format!("{row}\n|}}"));
        check_file("a.wiki", &table, "").refuses(&format!("a.wiki:{}", table.lines().count() - 1));
    }
    for (below, line) in [
        ("{|\n{{Header}}\n{{Row|30|999}}\n|}", 8),
        ("{|\n| 30 || 999\n|}", 7),
        ("{|\n| 1,030 || 9,999\n|}", 7),
        ("{|\n! colspan=2 | More hits\n|-\n| 30 || 999\n|}", 9),
        ("{{Row\n|STR=30\n|damage=999\n|note={{tt|a}}\n}}", 6),
        ("{{Row|STR=30|damage=999}}", 6),
        ("{{Row\n|STR=30\n|damage=999\n}}", 6),
    ] {
        check_file("a.wiki", &format!("{GOOD_TABLE}{below}\n"), "").refuses(&format!("a.wiki:{line}"));
    }
    check_file("a.wiki", &format!("{GOOD_TABLE}<table><tr><td>30</td><td>999</td></tr></table>"), "")
        .says("HTML");
}

#[test]
fn the_rest_of_a_wiki_page_is_ignored() {
    for markup in [
        "{|\n! foe !! floors\n|-\n| Rat || 3,4\n|}",
        "{|\n|+ style=\"x\" | Facts at level 3\n|-\n| Level || 3\n|}",
        "{|\n{{DropsHead}}\n|-\n| Rat || 3\n|}",
        "It costs {{coins|250}}, since [[Patch 1.2|patch 1.2]].",
        "{{Infobox item|name=Sword|level=3}}",
        "{{Navbox\n| list1 = [[Sword 2|Sword]]\n}}",
        "<gallery>\nSword.png|Sword at level 3\n</gallery>",
    ] {
        let run = check_file("a.wiki", &format!("{}{markup}\n", GOOD_TABLE.replace("52", "52.125")), "");
        assert_eq!((run.scores(), run.err.as_str()), (vec![[0, 1, 0]], ""), "{markup}");
    }
    check_file("a.wiki", &format!("{{{{Infobox\n| STR = 12\n| damage = 30-40\n}}}}\n{GOOD_TABLE}"), "")
        .exits(0)
        .says("a.wiki:1");
    check_file("a.wiki", "{|\n! foe !! STR !! damage !! note\n|-\n| {{icon|Rat}} || 10 || 52\n|}\n", "")
        .exits(0);
}
