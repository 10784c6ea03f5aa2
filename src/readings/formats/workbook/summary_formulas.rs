//! Recognising a cell's formula that sums up the column that it stands in.

use crate::sets::column_index;
use engine::base::pattern::pattern;
use regex::Regex;
use std::sync::LazyLock;

/// Matches a whole formula such as `AVERAGE(B2:B9)`, perhaps rounded, and captures the range's two columns. In ods the
/// same formula is written `of:=AVERAGE([.B2:.B9])`.
static SUMMARY_OF_RANGE: LazyLock<Regex> = LazyLock::new(|| {
    let function = r"(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNT|STDEV|MODE|SUBTOTAL)[\w.]*";
    let subtotal_kind = r"(?:\d+[,;])?";
    let range = r"(?:\[\.)?\$?([A-Z]+)\$?\d+:\.?\$?([A-Z]+)\$?\d+\]?";
    let rounding_start = r"(?:(?:ROUND\w*|INT|TRUNC)\()?";
    let rounding_end = r"(?:(?:[,;]\s*-?\d+)?\))?";
    pattern(&format!(
        r"^(?:of:)?=?\s*{rounding_start}{function}\({subtotal_kind}\s*{range}\){rounding_end}\s*$"
    ))
});

pub(super) fn is_summary_formula(formula: &str, column: u32) -> bool {
    // The total row of an Excel table names its column, as in `SUBTOTAL(109,[damage])`, and gives no range.
    if formula.starts_with("SUBTOTAL(") && formula.contains('[') {
        return true;
    }
    let Some(captures) = SUMMARY_OF_RANGE.captures(formula) else { return false };
    let (_, range_columns): (_, [&str; 2]) = captures.extract();
    range_columns.iter().all(|letters| column_index(letters) == column)
}
