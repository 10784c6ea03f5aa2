//! The words with which people mark a row that sums others up.

use super::statistics::Statistic;
use engine::base::names::{fold_text, trim};

const WORDS: [(&str, Statistic); 28] = [
    ("total", Statistic::Sum),
    ("totals", Statistic::Sum),
    ("subtotal", Statistic::Sum),
    ("grand total", Statistic::Sum),
    ("sum", Statistic::Sum),
    ("summe", Statistic::Sum),
    ("gesamt", Statistic::Sum),
    ("average", Statistic::Mean),
    ("averages", Statistic::Mean),
    ("avg", Statistic::Mean),
    ("mean", Statistic::Mean),
    ("mittelwert", Statistic::Mean),
    ("durchschnitt", Statistic::Mean),
    ("moyenne", Statistic::Mean),
    ("promedio", Statistic::Mean),
    ("median", Statistic::Median),
    ("min", Statistic::Least),
    ("minimum", Statistic::Least),
    ("lowest", Statistic::Least),
    ("max", Statistic::Most),
    ("maximum", Statistic::Most),
    ("highest", Statistic::Most),
    ("count", Statistic::Count),
    ("sd", Statistic::Deviation),
    ("stdev", Statistic::Deviation),
    ("stddev", Statistic::Deviation),
    ("std dev", Statistic::Deviation),
    ("standard deviation", Statistic::Deviation),
];

/// A summary word alone, or with a column's name or a remark in brackets: `Total`, `Max STR`, `Average (no crits)`.
pub(super) struct Label {
    pub statistic: Statistic,
    /// The same however the cell is spelt.
    pub key: String,
}

impl Label {
    pub fn of(cell: &str, is_column: &dyn Fn(&str) -> bool) -> Option<Self> {
        // Most cells are numbers.
        if !cell.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let text = without_end_marks(cell);
        let statistic =
            statistic_named(text, is_column).or_else(|| statistic_named(without_remark(text)?, is_column))?;
        Some(Self { statistic, key: fold_text(text) })
    }
}

fn without_end_marks(text: &str) -> &str {
    trim(trim(text).trim_matches([':', '.']))
}

fn without_remark(text: &str) -> Option<&str> {
    let (before, _remark) = text.strip_suffix([')', ']'])?.split_once(['(', '['])?;
    Some(without_end_marks(before))
}

fn statistic_named(text: &str, is_column: &dyn Fn(&str) -> bool) -> Option<Statistic> {
    let is_gap = |c: char| !c.is_alphanumeric();
    let is_column = |rest: &str| is_column(without_end_marks(rest));
    let stands_first = |word: &str| {
        text.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word)
                && (rest.is_empty() || (rest.starts_with(is_gap) && is_column(rest)))
        })
    };
    let stands_last = |word: &str| {
        text.split_at_checked(text.len().saturating_sub(word.len())).is_some_and(|(rest, end)| {
            end.eq_ignore_ascii_case(word) && rest.ends_with(is_gap) && is_column(rest)
        })
    };
    WORDS.iter().find(|(word, _)| stands_first(word) || stands_last(word)).map(|(_, statistic)| *statistic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_has_nothing_but_its_word_a_column_and_a_remark() {
        let statistic = |text| Label::of(text, &|name| name == "damage").map(|label| label.statistic);
        for text in
            ["Average", " AVG.: ", "Avg. damage", "damage mean", "Average (no crits)", "Mean damage [n=3]:"]
        {
            assert_eq!(statistic(text), Some(Statistic::Mean), "{text}");
        }
        for text in ["Average Joe", "Total Eclipse", "Maxdamage", "Summer", "Rat (max)", "Max 2", "é", ""] {
            assert_eq!(statistic(text), None, "{text}");
        }
    }
}
