//! Runs the `console` blocks of the docs in a copy of the project, and holds them to what they show.
//!
//! In a block, `$ cat FILE` shows a file, and writes it if it is not there yet. A line of `...` stands
//! for any lines. Set `UPDATE_DOCS=1` to rewrite the blocks that have no such line.

use crate::helpers::*;
use ::engine::formula::builtins::BUILTINS;

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        Some((line, rest)) => actual.first() == Some(line) && fits(rest, &actual[1..]),
        None => actual.is_empty(),
    }
}

fn output(folder: &Folder, command: &str, shown: &str) -> String {
    if let Some(file) = command.strip_prefix("cat ") {
        if !folder.path(file).exists() {
            folder.write(file, shown);
        }
        return folder.read(file);
    }
    if let Some((text, file)) = command.strip_prefix("echo '").and_then(|rest| rest.split_once("' > ")) {
        folder.write(file, text);
        return String::new();
    }
    let arguments = ["theorycheck ", "cargo run --profile quick -- "]
        .into_iter()
        .find_map(|program| command.strip_prefix(program));
    let run = folder.run(arguments.unwrap_or_else(|| panic!("cannot run `{command}`")));
    (run.err + &run.out).trim_end().to_owned() + "\n"
}

fn holds(page: &str) {
    let text = std::fs::read_to_string(root().join(page)).unwrap().replace("\r\n", "\n");
    let folder = Folder::copy_of(root());
    let mut updated = text.clone();
    let mut commands = 0;
    for block in text.split("```console").skip(1).filter_map(|rest| rest.split("```").next()) {
        for example in block.split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let shown = shown.lines().flat_map(|line| [line, "\n"]).collect::<String>();
            let actual = output(&folder, command, &shown);
            commands += 1;
            if std::env::var_os("UPDATE_DOCS").is_some() && !shown.contains("...\n") {
                updated =
                    updated.replacen(&format!("$ {command}\n{shown}"), &format!("$ {command}\n{actual}"), 1);
            } else {
                assert!(
                    fits(&shown.lines().collect::<Vec<_>>(), &actual.lines().collect::<Vec<_>>()),
                    "{page}: `{command}` prints\n{actual}"
                );
            }
        }
    }
    assert!(commands > 0);
    if updated != text {
        std::fs::write(root().join(page), updated).unwrap();
    }
}

#[test]
fn the_readme_holds() {
    holds("README.md");
}

#[test]
fn the_guide_for_contributors_holds() {
    holds("docs/contributors.md");
}

#[test]
fn the_guide_for_ci_holds() {
    holds("docs/ci.md");
}

#[test]
fn the_guide_for_researchers_holds() {
    holds("docs/researchers.md");
}

#[test]
fn the_guide_to_discover_holds() {
    holds("docs/discover.md");
}

#[test]
fn the_guide_to_odds_holds() {
    holds("docs/odds.md");
}

#[test]
fn the_guide_to_unknowns_holds() {
    holds("docs/unknowns.md");
}

#[test]
fn the_guide_to_exports_holds() {
    holds("docs/exports.md");
}

#[test]
fn the_reference_lists_every_builtin() {
    let rows = BUILTINS
        .iter()
        .map(|builtin| format!("| `{}({})` | {} |\n", builtin.name, builtin.parameters, builtin.summary));
    let table: String = rows.collect();
    let reference = std::fs::read_to_string(root().join("docs/formulas.md")).unwrap();
    assert!(reference.contains(&table), "docs/formulas.md should hold this table:\n{table}");
}
