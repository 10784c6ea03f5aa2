//! The value that a given share of others lie below.

/// The value with this share of the others below it.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    let index = ((values.len() - 1) as f64 * share).round() as usize;
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}
