//! A suite's versions: its `.formula` files, and those that the config declares.

use super::model::{Dialect, LuaConfig};
use super::model::{FILE_NAME, VersionConfig, VersionKind, is_plain_name};
use super::section::Entry;
use engine::base::names::suggestion;
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::files::{cannot, extension};
use std::sync::Arc;

pub(super) fn read(suite: &Entry) -> Vec<VersionConfig> {
    let mut versions = formula_files(suite);
    for entry in suite.children("versions") {
        declare(&entry, suite.key, &mut versions);
    }
    versions.sort_by_cached_key(|version| natural_key(&version.name));

    let names: Vec<&str> = versions.iter().map(|version| version.name.as_str()).collect();
    let what = format!("a version: there is no such file in formulas/{}, and none is declared", suite.key);
    let named = suite.items_of("current");
    let mut current: Vec<usize> = named.iter().filter_map(|name| name.position_in(&names, &what)).collect();
    match (&named[..], &names[..]) {
        ([], [_]) => current.push(0),
        ([], [.., last]) => suite.complain_of_key(
            Problem::new(format!("`{}` has several versions, and does not say which is current", suite.key))
                .help(format!("add current = \"{last}\", choosing from {}", names.join(", "))),
        ),
        _ => {}
    }
    for (precedence, index) in current.into_iter().enumerate() {
        versions[index].current = true;
        versions[index].precedence = precedence;
    }
    versions
}

/// Sorts `v2` before `v10`.
fn natural_key(name: &str) -> (Vec<(usize, Vec<u8>)>, String) {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    (
        runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec()))
            .collect(),
        name.into(),
    )
}

fn formula_files(suite: &Entry) -> Vec<VersionConfig> {
    let fence = suite.reader.fence;
    let folder = fence.root().join("formulas").join(suite.key);
    let entries = fence.files.list(&folder).unwrap_or_else(|error| {
        if error.kind() != std::io::ErrorKind::NotFound {
            suite.reader.report(cannot("list", &fence.name(&folder), &error));
        }
        Vec::new()
    });
    let mut versions = Vec::new();
    for path in entries.into_iter().map(|entry| entry.path).filter(|path| extension(path) == "formula") {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if is_plain_name(&name) {
            versions.push(VersionConfig {
                name,
                current: false,
                precedence: usize::MAX,
                kind: VersionKind::Formula(path),
                applies: None,
            });
        } else if !name.starts_with(['.', '~']) {
            let problem =
                Problem::new(format!("`{name}` cannot be the name of a version")).in_file(fence.name(&path));
            suite.reader.report(problem.help("name the file with letters, digits, `-`, `_` and `.`"));
        }
    }
    versions
}

fn declare(entry: &Entry, suite: &str, versions: &mut Vec<VersionConfig>) {
    let name = entry.key;
    entry.allow(if entry.get("lua").is_some() {
        &["lua", "integers", "dialect", "applies"]
    } else {
        &["lua", "command", "applies"]
    });
    // Padded, so that a mistake in the condition is reported on its line of the config.
    let applies = entry.get("applies").and_then(|applies| {
        Some(Arc::new(Source::new(FILE_NAME, "\n".repeat(applies.line() as usize - 1) + applies.string()?)))
    });
    let declared = entry.get("lua").or_else(|| entry.get("command"));
    let problem = match (declared, versions.iter_mut().find(|version| version.name == name)) {
        (None, Some(version)) => return version.applies = applies,
        (None, None) => Problem::new(format!("there is no file formulas/{suite}/{name}.formula"))
            .maybe_help(suggestion(name, versions.iter().map(|version| version.name.as_str()))),
        (Some(_), Some(_)) => Problem::new(format!("`{name}` is declared here, and is also a .formula file")),
        (Some(_), None) if !is_plain_name(name) => {
            Problem::new(format!("`{name}` cannot be the name of a version"))
        }
        (Some(list), None) if list.items().is_empty() => {
            Problem::new(format!("the `{}` of `{name}` is empty", list.key))
        }
        (Some(list), None) => {
            let kind = if list.key == "lua" {
                let files = list.items().iter().filter_map(Entry::path).collect();
                let integers = entry.flag_of("integers").unwrap_or(false);
                VersionKind::Lua(LuaConfig { files, integers, dialect: dialect(entry, integers) })
            } else {
                VersionKind::Command(entry.strings_of("command"))
            };
            return versions.push(VersionConfig {
                name: name.to_owned(),
                current: false,
                precedence: usize::MAX,
                kind,
                applies,
            });
        }
    };
    entry.complain_of_key(problem);
}

fn dialect(entry: &Entry, integers: bool) -> Dialect {
    let default = if integers { Dialect::Lua54 } else { Dialect::Lua51 };
    let Some(named) = entry.get("dialect") else { return default };
    let dialect = named.one_of(&Dialect::ALL, Dialect::name).unwrap_or(default);
    if integers && dialect == Dialect::Lua51 {
        named.complain("Lua 5.1 has no integers, and this version sets `integers = true`");
    }
    dialect
}
