//! The lines that differ between two texts of a formula.

use super::terminal::{BAD, GOOD, PLAIN, Screen};
use similar::TextDiff;
use std::io;

const CONTEXT_LINES: usize = 1;

/// The lines that differ and those next to them, each after its mark: `-`, `+` or a space.
pub fn lines(before: &str, after: &str) -> Vec<String> {
    let diff = TextDiff::from_lines(before, after);
    let operations = diff.grouped_ops(CONTEXT_LINES).concat();
    operations
        .iter()
        .flat_map(|operation| diff.iter_changes(operation))
        .map(|line| format!("{} {}", line.tag(), line.value()).trim_end().to_owned())
        .collect()
}

/// Shows marked lines, each in the colour of its mark.
pub fn show(screen: &mut Screen, lines: &[String]) -> io::Result<()> {
    for line in lines {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => BAD,
            _ => PLAIN,
        };
        screen.code(style, line)?;
    }
    Ok(())
}
