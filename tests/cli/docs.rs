//! Runs the `console` blocks of the docs in a copy of the project, and compares the output with what they show.
//!
//! In a block, `$ cat FILE` shows a file, and writes it if it is not there yet. A line of `...` stands
//! for any lines. Set `UPDATE_DOCS=1` to rewrite the blocks that have no such line.

use crate::helpers::*;
use engine::formula::builtins::BUILTINS;

/// Whether the lines are the same, where an expected `...` stands for any number of lines.
fn matches_lines(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        Some((&"...", rest)) => (0..=actual.len()).any(|skipped| matches_lines(rest, &actual[skipped..])),
        Some((line, rest)) => actual.first() == Some(line) && matches_lines(rest, &actual[1..]),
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

fn run_examples(page: &str) {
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
                    matches_lines(&shown.lines().collect::<Vec<_>>(), &actual.lines().collect::<Vec<_>>()),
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
fn the_examples_in_the_readme_run() {
    run_examples("README.md");
}

#[test]
fn the_examples_for_contributors_run() {
    run_examples("docs/contributors.md");
}

#[test]
fn the_examples_for_ci_run() {
    run_examples("docs/ci.md");
}

#[test]
fn the_examples_for_researchers_run() {
    run_examples("docs/researchers.md");
}

#[test]
fn the_examples_of_discover_run() {
    run_examples("docs/discover.md");
}

#[test]
fn the_examples_of_odds_run() {
    run_examples("docs/odds.md");
}

#[test]
fn the_examples_of_unknowns_run() {
    run_examples("docs/unknowns.md");
}

#[test]
fn the_examples_of_exports_run() {
    run_examples("docs/exports.md");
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
