//! A language's helper functions, of which an export takes only those that it needs.
//!
//! The files of helpers are ordinary code, so that linters can check them. They are cut into blocks by their layout:
//! a block starts at a line with no indent that follows an empty line. Its first line of code says what it declares.
//!
//! Where a formula's numbers are floats, a block that declares `floor_float` takes the place and the name of `floor`.

use engine::base::pattern::pattern;
use engine::number::NumberModel;
use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

const FLOAT_SUFFIX: &str = "_float";

/// The start of a declaration in any of the languages. It captures the names, of which Lua may have several.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?m)^(?:(?:from \S+ )?import |(?:local )?function |local |def |class |const )?(\w+(?:, \w+)*)")
});

/// A string, a comment within a line, `...`, or a word with any `.` or `:` before it. Of all these, only a bare
/// word can equal the name of a helper.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*"|/\*.*?\*/|\.{3}|[.:]?\w+"#));

#[derive(PartialEq)]
struct Block {
    names: Vec<String>,
    text: String,
}

pub(crate) struct HelperLibrary {
    blocks: Vec<Block>,
    comment_mark: &'static str,
}

fn declared_names(block: &str) -> Vec<String> {
    match DECLARATION.captures(block) {
        Some(found) => found[1].split(", ").map(String::from).collect(),
        None => Vec::new(),
    }
}

/// For a line such as Python's `from typing import Any, cast`, a line for each name. None if it is no import.
fn single_imports(line: &str) -> Option<Vec<String>> {
    let (from, names) = line.split_once("import ")?;
    let is_import = from.is_empty() || from.starts_with("from ");
    is_import.then(|| names.split(", ").map(|name| format!("{from}import {name}")).collect())
}

fn split_into_blocks(file: &str) -> Vec<String> {
    let mut blocks: Vec<String> = Vec::new();
    let mut follows_empty_line = true;
    // An export is one file, so it needs neither Python's imports between helpers nor JavaScript's `export`.
    for line in file.lines().filter(|line| !line.starts_with("from .")) {
        let line = line.strip_prefix("export ").unwrap_or(line);
        let starts_block = follows_empty_line && !line.is_empty() && !line.starts_with(' ');
        if let Some(imports) = single_imports(line) {
            blocks.extend(imports);
        } else if !starts_block && let Some(block) = blocks.last_mut() {
            block.extend(["\n", line]);
        } else {
            blocks.push(line.to_owned());
        }
        follows_empty_line = line.is_empty();
    }
    blocks
}

impl HelperLibrary {
    pub(super) fn new(files: &[&str], comment_mark: &'static str, model: NumberModel) -> Self {
        let mut blocks: Vec<Block> = Vec::new();
        for text in files.iter().flat_map(|file| split_into_blocks(file)) {
            let is_for_floats = declared_names(&text).iter().any(|name| name.ends_with(FLOAT_SUFFIX));
            let text = text.trim_end().replace(FLOAT_SUFFIX, "");
            let block = Block { names: declared_names(&text), text };
            if is_for_floats {
                if model != NumberModel::Exact
                    && let Some(for_fractions) =
                        blocks.iter_mut().find(|earlier| earlier.names == block.names)
                {
                    *for_fractions = block;
                }
            } else if !blocks.contains(&block) {
                // Several files may have the same import.
                blocks.push(block);
            }
        }
        Self { blocks, comment_mark }
    }

    pub fn has(&self, name: &str) -> bool {
        self.blocks.iter().flat_map(|block| &block.names).any(|declared| declared == name)
    }

    fn is_comment(&self, line: &str) -> bool {
        let line = line.trim_start();
        line.starts_with(self.comment_mark) || line.starts_with("/*")
    }

    fn tokens<'a>(&self, code: &'a str) -> impl Iterator<Item = &'a str> {
        let lines = code.lines().filter(|line| !self.is_comment(line));
        lines.flat_map(|line| TOKEN.find_iter(line).map(|token| token.as_str()))
    }

    /// The blocks that the code names, and those that they name in turn, in the order of the files.
    pub fn needed_by(&self, code: &str) -> Vec<&str> {
        let is_named = |block: &Block, tokens: &HashSet<&str>| {
            block.names.iter().any(|name| tokens.contains(name.as_str()))
        };
        let mut tokens: HashSet<&str> = self.tokens(code).collect();
        let mut not_yet_named: Vec<&Block> = self.blocks.iter().collect();
        while let Some(index) = not_yet_named.iter().position(|block| is_named(block, &tokens)) {
            let block = not_yet_named.swap_remove(index);
            tokens.extend(self.tokens(&block.text));
        }
        let needed = self.blocks.iter().filter(|block| is_named(block, &tokens));
        needed.map(|block| block.text.as_str()).collect()
    }
}
