//! A suite's versions: its `.formula` files, and the Lua and command versions that the config declares.

use super::model::{Dialect, FILE_NAME, LuaConfig, VersionConfig, VersionKind, is_plain_name};
use super::toml_entry::Entry;
use engine::base::names::suggestion;
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::files::{cannot, extension};
use std::io::ErrorKind;
use std::sync::Arc;

pub(super) fn read_versions(suite: &Entry) -> Vec<VersionConfig> {
    let mut versions = formula_files(suite);
    for entry in suite.entries_of("versions") {
        if let Err(problem) = apply_declaration(&entry, suite.key, &mut versions) {
            entry.report_at_key(problem);
        }
    }
    versions.sort_by_cached_key(|version| natural_order(&version.name));
    for (precedence, index) in read_current(suite, &versions).into_iter().enumerate() {
        versions[index].is_current = true;
        versions[index].precedence = precedence;
    }
    versions
}

/// The indexes of the versions that `current` names. A suite's only version is current without being named.
fn read_current(suite: &Entry, versions: &[VersionConfig]) -> Vec<usize> {
    let names: Vec<&str> = versions.iter().map(|version| version.name.as_str()).collect();
    let entries = suite.items_of("current");
    if !entries.is_empty() {
        let expected = format!(
            "a version: name a file in formulas/{} and leave off `.formula`, or name a version that the config declares",
            suite.key
        );
        return entries.iter().filter_map(|entry| entry.position_in(&names, &expected)).collect();
    }
    match names[..] {
        [] => Vec::new(),
        [_] => vec![0],
        [.., last] => {
            let message = format!("`{}` has several versions, and does not say which is current", suite.key);
            let help = format!("add current = \"{last}\", choosing from {}", names.join(", "));
            suite.report_at_key(Problem::new(message).help(help));
            Vec::new()
        }
    }
}

/// A run of digits in a name, or a run of anything else.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    Number { digit_count: usize, digits: Vec<u8> },
    Text(Vec<u8>),
}

/// A key that sorts `v2` before `v10`.
fn natural_order(name: &str) -> Vec<NamePart> {
    let part = |run: &[u8]| {
        if run[0].is_ascii_digit() {
            NamePart::Number { digit_count: run.len(), digits: run.to_vec() }
        } else {
            NamePart::Text(run.to_vec())
        }
    };
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(part).collect()
}

/// A version for each `.formula` file in the suite's folder under `formulas`.
fn formula_files(suite: &Entry) -> Vec<VersionConfig> {
    let fence = suite.reader.fence;
    let folder = fence.root().join("formulas").join(suite.key);
    let listing = fence.files.list(&folder).unwrap_or_else(|error| {
        if error.kind() != ErrorKind::NotFound {
            suite.reader.report(cannot("list", &fence.shown_path(&folder), &error));
        }
        Vec::new()
    });
    let mut versions = Vec::new();
    for path in listing.into_iter().map(|file| file.path).filter(|path| extension(path) == "formula") {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_hidden_or_temporary = name.starts_with(['.', '~']);
        if is_plain_name(&name) {
            versions.push(VersionConfig::new(name, VersionKind::Formula(path)));
        } else if !is_hidden_or_temporary {
            let problem = Problem::new(format!("`{name}` cannot be the name of a version"))
                .in_file(fence.shown_path(&path));
            suite.reader.report(problem.help("name the file with letters, digits, `-`, `_` and `.`"));
        }
    }
    versions
}

/// Applies one entry of `[suites.NAME.versions]`. It either adds a Lua or command version, or gives a formula file
/// its `applies`.
fn apply_declaration(entry: &Entry, suite: &str, versions: &mut Vec<VersionConfig>) -> Result<(), Problem> {
    let name = entry.key;
    entry.allow_only(if entry.get("lua").is_some() {
        &["lua", "integers", "dialect", "applies"]
    } else {
        &["lua", "command", "applies"]
    });
    let applies = read_applies(entry);
    let formula_file = versions.iter().position(|version| version.name == name);

    let Some(program) = entry.get("lua").or_else(|| entry.get("command")) else {
        let index = formula_file.ok_or_else(|| {
            Problem::new(format!("there is no file formulas/{suite}/{name}.formula"))
                .maybe_help(suggestion(name, versions.iter().map(|version| version.name.as_str())))
        })?;
        versions[index].applies = applies;
        return Ok(());
    };
    if formula_file.is_some() {
        return Err(Problem::new(format!(
            "two versions are called `{name}`: this one and a .formula file; rename one of them"
        )));
    }
    if !is_plain_name(name) {
        return Err(Problem::new(format!("`{name}` cannot be the name of a version")));
    }
    if program.items().is_empty() {
        return Err(Problem::new(format!("the `{}` of `{name}` is empty", program.key)));
    }
    let kind = if program.key == "lua" {
        VersionKind::Lua(read_lua(entry))
    } else {
        VersionKind::Command(entry.strings_of("command"))
    };
    versions.push(VersionConfig { applies, ..VersionConfig::new(name.to_owned(), kind) });
    Ok(())
}

fn read_applies(version: &Entry) -> Option<Arc<Source>> {
    let applies = version.get("applies")?;
    // Blank lines go before the condition, so that a mistake in it is reported on its own line of the config.
    let padding = "\n".repeat(applies.line() as usize - 1);
    Some(Arc::new(Source::new(FILE_NAME, padding + applies.string()?)))
}

fn read_lua(version: &Entry) -> LuaConfig {
    let files = version.items_of("lua").iter().filter_map(Entry::path).collect();
    let integers = version.flag_of("integers").unwrap_or(false);
    let mut dialect = if integers { Dialect::Lua54 } else { Dialect::Lua51 };
    if let Some(entry) = version.get("dialect") {
        dialect = entry.one_of(&Dialect::ALL, Dialect::name).unwrap_or(dialect);
        if integers && dialect == Dialect::Lua51 {
            entry.report_message("Lua 5.1 has no integers, and this version sets `integers = true`");
        }
    }
    LuaConfig { files, integers, dialect }
}
