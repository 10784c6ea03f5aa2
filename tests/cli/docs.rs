//! Runs the `console` blocks of the docs in a copy of the project, and compares the output with what they show.
//!
//! In a block, `$ cat FILE` shows a file, and writes it if it is not there yet. After a sentence that ends in
//! "to read:", it replaces the file. A line of `...` stands for any lines.
//! Set `UPDATE_DOCS=1` to rewrite the blocks that have no such line.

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
    let arguments = arguments.unwrap_or_else(|| panic!("cannot run `{command}`"));
    // The tutorial uses double quotes, which work on Windows too. `Folder::run` knows only single ones.
    let has_single_quotes = arguments.contains('\'');
    let run = folder.run(&if has_single_quotes { arguments.to_owned() } else { arguments.replace('"', "'") });
    assert_ne!(run.code, 2, "`{command}` was refused: {}", run.err);
    (run.err + &run.out).trim_end().to_owned() + "\n"
}

fn read_page(page: &str) -> String {
    std::fs::read_to_string(root().join(page)).unwrap().replace("\r\n", "\n")
}

fn is_updating() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

/// Returns the block as it should read.
fn run_block(page: &str, folder: &Folder, block: &str, replaces_file: bool) -> String {
    let mut updated = "\n".to_owned();
    for (index, example) in block.split("\n$ ").skip(1).enumerate() {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let shown: String = shown.lines().flat_map(|line| [line, "\n"]).collect();
        if replaces_file && index == 0 {
            folder.write(command.strip_prefix("cat ").unwrap(), &shown);
        }
        let actual = output(folder, command, &shown);
        let expected = if is_updating() && !shown.contains("...\n") { &actual } else { &shown };
        assert!(
            matches_lines(&expected.lines().collect::<Vec<_>>(), &actual.lines().collect::<Vec<_>>()),
            "{page}: `{command}` prints\n{actual}"
        );
        updated += &format!("$ {command}\n{expected}");
    }
    updated
}

fn run_examples_in(folder: &Folder, page: &str) {
    let text = read_page(page);
    assert!(text.contains("```console\n$ "), "{page} has no examples");
    let mut updated = String::new();
    let mut rest = text.as_str();
    while let Some((prose, after)) = rest.split_once("```console") {
        let (block, after) = after.split_once("```").unwrap();
        let block = run_block(page, folder, block, prose.trim_end().ends_with("to read:"));
        updated += &format!("{prose}```console{block}```");
        rest = after;
    }
    if is_updating() {
        std::fs::write(root().join(page), updated + rest).unwrap();
    }
}

fn run_examples(page: &str) {
    run_examples_in(&Folder::copy_of(root()), page);
}

#[test]
fn the_examples_in_the_readme_run() {
    run_examples("README.md");
}

#[test]
fn the_tutorial_runs_in_an_empty_folder() {
    run_examples_in(&Folder::with(&[]), "docs/tutorial.md");
}

#[test]
fn the_examples_for_contributors_run() {
    run_examples("docs/contributors.md");
}

#[test]
fn the_examples_of_files_and_logs_run() {
    for page in ["docs/files.md", "docs/logs.md"] {
        run_examples_in(&Folder::with(&[]), page);
    }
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
    let page = read_page("docs/formulas.md");
    let start = page.find(&format!("| `{}(", BUILTINS[0].name)).unwrap();
    let end = start + page[start..].find("\n\n").unwrap() + 1;
    if is_updating() {
        let updated = format!("{}{table}{}", &page[..start], &page[end..]);
        std::fs::write(root().join("docs/formulas.md"), updated).unwrap();
    } else {
        assert_eq!(page[start..end], table, "set UPDATE_DOCS=1 to rewrite the table in docs/formulas.md");
    }
}
