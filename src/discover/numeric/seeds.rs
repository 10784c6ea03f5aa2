//! The shapes that a search from nothing starts with.

use super::samples::Samples;
use super::term::{Op, Term, free, input, product, sum};
use super::vectors::{Matrix, dot};
use research::quantile;

/// The exponent of each column in the power law that fits best, and the logarithm of its scale; none where too few
/// values are above 0. The `growing` column is an exponent instead, and gets the logarithm of its base.
fn power_law(samples: &Samples, columns: &[usize], growing: Option<usize>) -> Option<Vec<f64>> {
    let has_logarithm =
        |row: usize, column: usize| Some(column) == growing || samples.columns[column].values[row] > 0.0;
    let rows: Vec<usize> = (0..samples.len())
        .filter(|row| samples.seen[*row] > 0.0 && columns.iter().all(|column| has_logarithm(*row, *column)))
        .collect();
    let logs = |values: &[f64]| rows.iter().map(|row| libm::log(values[*row])).collect::<Vec<f64>>();
    let all: Vec<Vec<f64>> = columns
        .iter()
        .map(|column| (*column, &samples.columns[*column].values))
        .map(|(column, values)| {
            if Some(column) == growing { rows.iter().map(|row| values[*row]).collect() } else { logs(values) }
        })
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
    for growing in numbers.iter().copied().take(6) {
        let grown = |base: f64| Term::new(Op::Raise, [free(base), input(growing)]);
        if let Some(exponents) = power_law(samples, &numbers, Some(growing)) {
            let factors = numbers.iter().zip(&exponents).map(|(column, exponent)| {
                if *column == growing {
                    grown(libm::exp(*exponent))
                } else {
                    input(*column).power(exponent.round())
                }
            });
            seeds.push(product([free(0.0)].into_iter().chain(factors)));
        }
        let reach = quantile(&samples.columns[growing].values, 0.5).abs().max(1e-9);
        seeds.extend(
            (numbers.len() <= 2)
                .then(|| sum([free(usual), product([free(-usual), grown(libm::exp(-1.0 / reach))])])),
        );
    }
    if let Some(exponents) = power_law(samples, &numbers, None) {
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
