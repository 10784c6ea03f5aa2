//! Medians and other quantiles.

/// The value that has this share of the others below it. `values` must not be empty.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut values = values.to_vec();
    let index = ((values.len() - 1) as f64 * share).round() as usize;
    let (_, value, _) = values.select_nth_unstable_by(index, f64::total_cmp);
    *value
}

/// The middle value, or the higher of the two in the middle. `values` must not be empty.
pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}
