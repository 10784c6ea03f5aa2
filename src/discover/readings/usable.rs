//! The readings that the search can use.

use research::columns::InputColumn;

/// The readings of the study that have a number for the value seen, and a value for every one of these inputs.
/// The others are still graded at the end.
pub fn usable_readings(inputs: &[&InputColumn], seen: &[f64]) -> Vec<usize> {
    let is_complete = |reading: &usize| {
        seen[*reading].is_finite() && inputs.iter().all(|column| column.values[*reading].is_finite())
    };
    (0..seen.len()).filter(is_complete).collect()
}
