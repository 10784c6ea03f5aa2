//! The stretches of a table that a polynomial follows to within a rounding.

use crate::math::{orthonormal, remove_along};
use std::ops::Range;

const HIGHEST_DEGREE: usize = 4;
/// In steps of the grid. A fit by least squares leaves a little more than the half step of a rounding.
const LARGEST_ERROR: f64 = 0.7;
/// A polynomial fits any few rows, so a stretch must have this many for each of its constants.
const ROWS_PER_CONSTANT: usize = 3;

#[derive(Debug, PartialEq)]
pub struct Stretch {
    pub rows: Range<usize>,
    pub degree: usize,
}

/// What is left of the values once the nearest polynomial of the levels is taken out.
pub fn residuals(levels: &[f64], values: &[f64], degree: usize) -> Vec<f64> {
    let middle = levels[0].midpoint(levels[levels.len() - 1]);
    let power = |exponent: usize| levels.iter().map(|level| (level - middle).powi(exponent as i32)).collect();
    let mut residuals = values.to_vec();
    remove_along(&mut residuals, &orthonormal((0..=degree).map(power)));
    residuals
}

/// The levels must rise.
pub fn smooth_stretches(levels: &[f64], values: &[f64], grid: f64) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    let mut start = 0;
    while start < levels.len() {
        let longest = |degree: usize| {
            let is_smooth = |end: &usize| {
                residuals(&levels[start..*end], &values[start..*end], degree)
                    .iter()
                    .all(|error| error.abs() <= LARGEST_ERROR * grid)
            };
            let ends: Vec<usize> = (start + 1..=levels.len()).collect();
            Stretch { rows: start..start + ends.partition_point(is_smooth), degree }
        };
        let spare_rows =
            |stretch: &Stretch| stretch.rows.len().checked_sub(ROWS_PER_CONSTANT * (stretch.degree + 1));
        match (1..=HIGHEST_DEGREE)
            .rev()
            .map(longest)
            .max_by_key(spare_rows)
            .filter(|best| spare_rows(best).is_some())
        {
            Some(best) => {
                start = best.rows.end;
                stretches.push(best);
            }
            None => start += 1,
        }
    }
    stretches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_cut_where_its_rule_changes() {
        let levels: Vec<f64> = (0..50).map(f64::from).collect();
        let values: Vec<f64> = levels
            .iter()
            .map(|level| if *level < 20.0 { 7.0 * level } else { (level * level * 0.75).floor() })
            .collect();
        assert_eq!(
            smooth_stretches(&levels, &values, 1.0),
            [Stretch { rows: 0..20, degree: 1 }, Stretch { rows: 20..50, degree: 2 }]
        );
    }
}
