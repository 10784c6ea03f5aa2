//! The shapes that a search from nothing starts with.

use super::samples::{Samples, quantile};
use super::term::{Op, Term, free, input, product, sum};
use super::vectors::{Matrix, dot};

/// The exponent of each column in the power law that fits best; none where too few values are above 0.
fn power_law(samples: &Samples, columns: &[usize]) -> Option<Vec<f64>> {
    let is_positive = |row: &usize| {
        samples.seen[*row] > 0.0 && columns.iter().all(|column| samples.columns[*column].values[*row] > 0.0)
    };
    let rows: Vec<usize> = (0..samples.len()).filter(is_positive).collect();
    let logs = |values: &[f64]| rows.iter().map(|row| libm::log(values[*row])).collect::<Vec<f64>>();
    let all: Vec<Vec<f64>> = columns
        .iter()
        .map(|column| logs(&samples.columns[*column].values))
        .chain([vec![1.0; rows.len()]])
        .collect();
    let matrix =
        Matrix { size: all.len(), cells: all.iter().flat_map(|a| all.iter().map(|b| dot(a, b))).collect() };
    let right: Vec<f64> = all.iter().map(|column| dot(column, &logs(&samples.seen))).collect();
    Some(matrix.factored(1e-9)?.solve(&right)).filter(|_| 2 * rows.len() > samples.len())
}

pub(super) fn seeds(samples: &Samples) -> Vec<Term> {
    let (numbers, usual) = (samples.numbers(), quantile(&samples.seen, 0.5));
    let mut seeds = vec![free(usual)];
    let line = |column: &usize| product([free(0.0), input(*column)]);
    seeds.extend(numbers.iter().flat_map(|column| [line(column), sum([line(column), free(usual)])]));
    seeds.push(sum(numbers.iter().take(8).map(line).chain([free(usual)])));
    if let Some(exponents) = power_law(samples, &numbers) {
        for fineness in [1.0, 2.0] {
            let factors = numbers
                .iter()
                .zip(&exponents)
                .map(|(column, exponent)| input(*column).power((exponent * fineness).round() / fineness));
            seeds.push(product([free(0.0)].into_iter().chain(factors)));
        }
        let raised = numbers
            .iter()
            .zip(&exponents)
            .filter(|(_, exponent)| exponent.abs() > 0.1)
            .map(|(column, exponent)| Term::new(Op::Raise, [input(*column), free(*exponent)]));
        seeds.push(product([free(libm::exp(exponents[numbers.len()]))].into_iter().chain(raised)));
    }
    seeds
}
