//! The shapes that a search from nothing starts with: a constant, straight lines, exponentials and power laws.

use crate::columns::Samples;
use crate::math::{Matrix, dot};
use crate::tree::{Op, Tree, free, input, product, sum};
use research::median;

const MOST_INPUTS_IN_A_SUM: usize = 8;
const MOST_INPUTS_TRIED_AS_EXPONENTS: usize = 6;
/// A curve that levels off is tried only where there are no more inputs than this.
const MOST_INPUTS_FOR_LEVELLING_OFF: usize = 2;
/// An input with a smaller exponent than this is left out of a power law.
const LEAST_EXPONENT: f64 = 0.1;
const LEAST_EXPONENT_OF_A_LINE: f64 = 0.02;
const MOST_CHAINS: usize = 8;
const LEAST_TYPICAL_SIZE: f64 = 1e-9;
const DAMPING: f64 = 1e-9;

pub fn seeds(samples: &Samples) -> Vec<Tree> {
    let columns = samples.number_columns();
    let typical = median(&samples.seen);
    let multiple_of = |column: &usize| product([free(0.0), input(*column)]);

    let mut seeds = vec![free(typical)];
    for column in &columns {
        seeds.push(multiple_of(column));
        seeds.push(sum([multiple_of(column), free(typical)]));
    }
    seeds.push(sum(columns.iter().take(MOST_INPUTS_IN_A_SUM).map(multiple_of).chain([free(typical)])));
    for &column in columns.iter().take(MOST_INPUTS_TRIED_AS_EXPONENTS) {
        seeds.extend(growing_with(samples, &columns, column));
        if columns.len() <= MOST_INPUTS_FOR_LEVELLING_OFF {
            seeds.push(levelling_off(samples, column, typical));
        }
    }
    seeds.extend(power_laws(samples, &columns));
    seeds
}

fn exponential(base: f64, column: usize) -> Tree {
    Tree::new(Op::Raise, [free(base), input(column)])
}

fn with_free_scale(factors: impl Iterator<Item = Tree>) -> Tree {
    product([free(0.0)].into_iter().chain(factors))
}

/// `a * b ^ x`, times whole powers of the other columns.
fn growing_with(samples: &Samples, columns: &[usize], growing: usize) -> Option<Tree> {
    let law = PowerLaw::fit(samples, columns, Some(growing))?;
    let factor = |(&column, exponent): (&usize, f64)| {
        if column == growing {
            exponential(libm::exp(exponent), column)
        } else {
            input(column).power(exponent.round())
        }
    };
    Some(with_free_scale(columns.iter().zip(law.exponents).map(factor)))
}

/// `a - b * c ^ x`, with `c` below 1.
fn levelling_off(samples: &Samples, column: usize, level: f64) -> Tree {
    let typical_input = median(&samples.columns[column].values).abs().max(LEAST_TYPICAL_SIZE);
    sum([free(level), product([free(-level), exponential(libm::exp(-1.0 / typical_input), column)])])
}

/// `a * x ^ b * y ^ c`, with the exponents rounded to wholes, rounded to halves, and left free.
fn power_laws(samples: &Samples, columns: &[usize]) -> Vec<Tree> {
    let Some(law) = PowerLaw::fit(samples, columns, None) else { return Vec::new() };
    let powers = || columns.iter().copied().zip(law.exponents.iter().copied());
    let mut seeds = Vec::new();
    for parts_of_one in [1.0, 2.0] {
        let rounded = |exponent: f64| (exponent * parts_of_one).round() / parts_of_one;
        seeds
            .push(with_free_scale(powers().map(|(column, exponent)| input(column).power(rounded(exponent)))));
    }
    let mut factors = vec![free(law.scale)];
    for (column, exponent) in powers().filter(|(_, exponent)| exponent.abs() > LEAST_EXPONENT) {
        factors.push(Tree::new(Op::Raise, [input(column), free(exponent)]));
    }
    seeds.push(product(factors));
    seeds
}

/// `a * (x + b) * (c - y) / (z + d)`, as a chain of percentages gives. An input that lowers the result is tried both
/// as a factor and as a divisor. One that raises it steeply may have a square too.
pub fn products_of_lines(samples: &Samples) -> Vec<Tree> {
    let columns = samples.number_columns();
    let Some(law) = PowerLaw::fit(samples, &columns, None) else { return Vec::new() };
    let mut chains = vec![vec![free(median(&samples.seen))]];
    for (column, exponent) in columns
        .into_iter()
        .zip(law.exponents)
        .filter(|(_, exponent)| exponent.abs() > LEAST_EXPONENT_OF_A_LINE)
    {
        // The line that is 1 at the typical value, and has the law's slope there.
        let typical = median(&samples.columns[column].values).max(LEAST_TYPICAL_SIZE);
        let line =
            |exponent: f64| sum([product([free(exponent / typical), input(column)]), free(1.0 - exponent)]);
        let mut factors = vec![line(exponent)];
        if exponent > 1.0 && chains.len() < MOST_CHAINS {
            factors.push(sum([product([free(0.0), input(column).power(2.0)]), line(exponent)]));
        }
        if exponent < 0.0 && chains.len() < MOST_CHAINS {
            factors.push(line(-exponent).power(-1.0));
        }
        chains = chains
            .iter()
            .flat_map(|chain| {
                factors.iter().map(|factor| [&chain[..], std::slice::from_ref(factor)].concat())
            })
            .collect();
    }
    let chains = chains.into_iter().map(product);
    let choices = |start: f64| {
        samples
            .choice_columns()
            .into_iter()
            .map(move |(column, count)| Tree::new(Op::Choice(column), vec![free(start); count]))
    };
    let with_choices = |chain: Tree| {
        [sum(choices(0.0).chain([chain.clone(), free(0.0)])), product(choices(1.0).chain([chain]))]
    };
    chains.flat_map(with_choices).collect()
}

struct PowerLaw {
    scale: f64,
    /// The exponent of each column. For a column that is itself an exponent, the logarithm of its base.
    exponents: Vec<f64>,
}

impl PowerLaw {
    /// Fits a straight line to the logarithms. The `growing` column is an exponent, and so is taken as it is.
    /// None unless over half of the rows have all those logarithms.
    fn fit(samples: &Samples, columns: &[usize], growing: Option<usize>) -> Option<Self> {
        let is_usable = |row: &usize| {
            let is_positive = |column: &usize| samples.columns[*column].values[*row] > 0.0;
            samples.seen[*row] > 0.0
                && columns.iter().all(|column| Some(*column) == growing || is_positive(column))
        };
        let rows: Vec<usize> = (0..samples.len()).filter(is_usable).collect();
        if 2 * rows.len() <= samples.len() {
            return None;
        }
        let usable = samples.select(&rows);
        let logs = |values: &[f64]| -> Vec<f64> { values.iter().copied().map(libm::log).collect() };
        let mut predictors: Vec<Vec<f64>> = Vec::new();
        for column in columns {
            let values = &usable.columns[*column].values;
            predictors.push(if Some(*column) == growing { values.clone() } else { logs(values) });
        }
        predictors.push(vec![1.0; rows.len()]);

        let mut matrix = Matrix::zeros(predictors.len());
        for (row, first) in predictors.iter().enumerate() {
            for (column, second) in predictors.iter().enumerate() {
                matrix[(row, column)] = dot(first, second);
            }
        }
        let logs_seen = logs(&usable.seen);
        let right: Vec<f64> = predictors.iter().map(|predictor| dot(predictor, &logs_seen)).collect();
        let mut exponents = matrix.cholesky(DAMPING)?.solve(&right);
        let scale = libm::exp(exponents.pop()?);
        Some(Self { scale, exponents })
    }
}
