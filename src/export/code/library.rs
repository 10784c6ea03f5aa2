//! A language's file of helpers, from which an export takes what it names.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use engine::base::pattern::pattern;
use engine::number::Model;

const FLOAT_SUFFIX: &str = "_float";

struct Block {
    names: Vec<String>,
    text: String,
}

pub(super) struct Library {
    blocks: Vec<Block>,
    comment: &'static str,
}

/// What the first line that is code declares.
fn declared(text: &str) -> Vec<String> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:(?:from \S+ )?import |(?:local )?function |local |def |class |const )?(\w+(?:, \w+)*)",
        )
    });
    DECLARATION
        .captures(text)
        .map(|found| found[1].split(", ").map(String::from).collect())
        .unwrap_or_default()
}

impl Library {
    /// A block starts after an empty line, at a line with no indent.
    pub fn new(source: &str, comment: &'static str, model: Model) -> Self {
        let (mut texts, mut follows_gap) = (Vec::<String>::new(), true);
        for line in source.lines().map(|line| line.strip_prefix("export ").unwrap_or(line)) {
            match (line.split_once("import "), texts.last_mut()) {
                (Some((from, names)), _) if from.is_empty() || from.starts_with("from ") => {
                    texts.extend(names.split(", ").map(|name| format!("{from}import {name}")))
                }
                (_, Some(text)) if !follows_gap || line.is_empty() || line.starts_with(' ') => {
                    text.extend(["\n", line])
                }
                _ => texts.push(line.to_owned()),
            }
            follows_gap = line.is_empty();
        }
        let mut blocks: Vec<Block> = Vec::new();
        for text in texts {
            let is_for_floats = declared(&text).iter().any(|name| name.ends_with(FLOAT_SUFFIX));
            let text = text.trim_end().replace(FLOAT_SUFFIX, "");
            let block = Block { names: declared(&text), text };
            match blocks.iter_mut().find(|own| own.names == block.names) {
                Some(namesake) if is_for_floats && model != Model::Exact => *namesake = block,
                _ if is_for_floats => {}
                _ => blocks.push(block),
            }
        }
        Self { blocks, comment }
    }

    pub fn has(&self, name: &str) -> bool {
        self.blocks.iter().any(|block| block.names.iter().any(|own| own == name))
    }

    /// The words of some code, less its texts, its comments and the names of members.
    fn mentions<'a>(&self, code: &'a str) -> impl Iterator<Item = &'a str> {
        static WORD: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*"|/\*.*?\*/|\.{3}|[.:]?\w+"#));
        let lines = code
            .lines()
            .filter(|line| ![self.comment, "/*"].iter().any(|mark| line.trim_start().starts_with(mark)));
        lines.flat_map(|line| WORD.find_iter(line).map(|word| word.as_str()))
    }

    /// The blocks that the code needs, in the library's order.
    pub fn needed_by(&self, code: &str) -> Vec<&str> {
        let (mut named, mut is_needed): (HashSet<&str>, _) =
            (self.mentions(code).collect(), vec![false; self.blocks.len()]);
        while let Some(index) = (0..self.blocks.len()).find(|index| {
            !is_needed[*index] && self.blocks[*index].names.iter().any(|name| named.contains(name.as_str()))
        }) {
            is_needed[index] = true;
            named.extend(self.mentions(&self.blocks[index].text));
        }
        self.blocks
            .iter()
            .zip(is_needed)
            .filter(|(_, is_needed)| *is_needed)
            .map(|(block, _)| block.text.as_str())
            .collect()
    }
}
