//! Holds the source to the rules of `docs/architecture.md`.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

const LAST_OF_THE_CORE: &str = "gate";

type Module = Vec<String>;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The modules, in the order of the document's table.
fn layers() -> Vec<String> {
    let text = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows = text.split("\n## ").next().unwrap().lines();
    rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

/// Each module's code, without its comments and unit tests.
fn sources() -> BTreeMap<Module, String> {
    let source = root().join("src");
    let files =
        walkdir::WalkDir::new(&source).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&source).unwrap().with_extension("");
        let names = path.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod");
        let text = std::fs::read_to_string(&file).unwrap();
        let lines =
            text.split("#[cfg(test)]").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
        (names.collect(), lines.collect::<Vec<_>>().join("\n"))
    };
    files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")).map(module).collect()
}

/// Every path in the code, with groups such as `a::{b, c}` spread out.
fn paths(code: &str) -> Vec<Vec<&str>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u:\b((?:\w+::)+))(?:\{([^{}]*)\}|(?-u:(\w+)))").unwrap());
    let mut paths = Vec::new();
    for found in
        PATH.captures_iter(code).filter(|found| !code[..found.get_match().start()].ends_with("pub(in "))
    {
        let (start, ends) = (found.get(1).unwrap().as_str(), found.get(2).or(found.get(3)).unwrap().as_str());
        for end in ends.split(',').filter_map(|end| end.split_whitespace().next()) {
            paths.push(start.split_terminator("::").chain(end.split("::")).collect());
        }
    }
    paths
}

/// The module that defines what the path names, through any re-exports.
fn home(sources: &BTreeMap<Module, String>, from: &Module, path: &[&str]) -> Option<Module> {
    let mut module = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], &[(*name).to_owned()]].concat();
        match *name {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if sources.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let code = sources.get(&module)?;
                let exports = code.split(';').filter(|item| {
                    item.trim().starts_with("pub") && item.contains(" use ") && item.contains(name)
                });
                let export = exports.flat_map(paths).find(|export| export.last() == Some(name));
                return export.and_then(|export| home(sources, &module, &export)).or(Some(module));
            }
        }
    }
    Some(module)
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let of = |(module, code): (&Module, &String)| {
        let homes = paths(code).into_iter().filter_map(|path| home(&sources, module, &path));
        (module.clone(), homes.filter(|home| home != module && !home.is_empty()).collect())
    };
    sources.iter().map(of).collect()
}

#[test]
fn a_module_uses_only_those_above_it() {
    let layers = layers();
    let rank = |module: &Module| {
        layers
            .iter()
            .position(|layer| *layer == module[0])
            .unwrap_or_else(|| panic!("{module:?} is not in the table"))
    };
    let imports = imports();
    let pairs: Vec<_> =
        imports.iter().flat_map(|(module, used)| used.iter().map(move |used| (module, used))).collect();
    assert!(pairs.len() > imports.len());
    let upward: Vec<_> = pairs.iter().filter(|(module, used)| rank(used) > rank(module)).collect();
    assert!(upward.is_empty(), "{upward:?}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    // What can be peeled off from either end is in no circle.
    loop {
        let before = left.clone();
        left.retain(|module, used| {
            used.iter().any(|used| before.contains_key(used))
                && before.values().any(|others| others.contains(module))
        });
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "{:?}", left.keys().map(|module| module.join("/")).collect::<Vec<_>>());
}

#[test]
fn the_core_touches_no_file_thread_clock_or_process() {
    let layers = layers();
    let core = &layers[..=layers.iter().position(|layer| layer == LAST_OF_THE_CORE).unwrap()];
    let impure = Regex::new(r"(?-u)\b(fs|thread|process|env|net)::|\b(Instant|SystemTime|rayon|tempfile|walkdir|e?println)\b|\.(exists|is_file|is_dir|metadata|canonicalize)\(").unwrap();
    for (module, code) in sources().iter().filter(|(module, _)| core.contains(&module[0])) {
        assert_eq!(impure.find(code).map(|found| found.as_str()), None, "in {module:?}");
    }
}
