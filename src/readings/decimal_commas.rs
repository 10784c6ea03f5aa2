//! Whether a file writes any number with a decimal comma, which puts its `1.200` in doubt.

use std::sync::LazyLock;

use regex::Regex;

use super::chunks::Chunks;
use super::set::Set;
use crate::Patterns;
use engine::base::pattern::pattern;
use engine::schema::has_decimal_comma;

const NUMBER: &str = r"[0-9][0-9.]*,[0-9][0-9.,]*";

/// What may come just before a cell.
#[derive(Clone, Copy)]
pub(super) enum CellStart {
    /// In JSON and between commas, only a cell in quotes can hold a comma.
    Quote,
    QuoteOrSeparator,
}

fn any_chunk(set: &Set, has_one: impl Fn(&str) -> bool) -> bool {
    // A file that cannot be read is reported when its rows are.
    let chunks = || Chunks::open(set).into_iter().flatten().flatten();
    set.facts.decimal.is_none() && chunks().any(|chunk| has_one(&chunk.text()))
}

/// The file is not cut into cells for this, so that a large one is hardly slowed down.
pub(super) fn file_has_decimal_comma(set: &Set, start: CellStart) -> bool {
    static CELLS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let cell = format!(r#"([-+−<>=≤≥$€£ \u{{a0}}\u{{202f}}'’0-9]*{NUMBER}[^"\t|;\n]*)"#);
        [r#"""#, r#"(?m:^|["\t|;])"#].map(|start| pattern(&format!("{start}{cell}")))
    });
    let cell = match start {
        CellStart::Quote => &CELLS[0],
        CellStart::QuoteOrSeparator => &CELLS[1],
    };
    any_chunk(set, |text| cell.captures_iter(text).any(|found| has_decimal_comma(&found[1])))
}

/// Only what a pattern's group takes counts, since players' chat may hold anything.
pub(super) fn log_has_decimal_comma(set: &Set, patterns: &Patterns) -> bool {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| pattern(NUMBER));
    let may_have_one = |text: &&str| ANYWHERE.find_iter(text).any(|found| has_decimal_comma(found.as_str()));
    let is_in_group = |text: &str| {
        let mut matches = patterns
            .readings
            .iter()
            .chain(&patterns.context)
            .flat_map(|pattern| pattern.regex.captures_iter(text));
        matches.any(|groups| groups.iter().skip(1).flatten().any(|group| has_decimal_comma(group.as_str())))
    };
    // The whole text serves the patterns that take several lines.
    any_chunk(set, |text| {
        may_have_one(&text) && text.lines().filter(may_have_one).chain([text]).any(is_in_group)
    })
}
