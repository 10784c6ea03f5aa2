//! Arithmetic on columns and small matrices. Sums are taken in a fixed order, so every machine gets the same.

const LANES: usize = 8;

/// The sum of `term` over pairs, in a form that becomes vector instructions.
#[inline(always)]
pub(super) fn total(first: &[f64], second: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let ((firsts, first_rest), (seconds, second_rest)) =
        (first.as_chunks::<LANES>(), second.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in firsts.iter().zip(seconds) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    sums.iter().sum::<f64>() + first_rest.iter().zip(second_rest).map(|(a, b)| term(*a, *b)).sum::<f64>()
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn dot(first: &[f64], second: &[f64]) -> f64 {
    total(first, second, |a, b| a * b)
}

pub(super) fn times(first: &[f64], second: &[f64]) -> Vec<f64> {
    first.iter().zip(second).map(|(a, b)| a * b).collect()
}

/// Within 0.0002 of the logarithm to base 2 of a number that is at least 1.
#[inline(always)]
pub(super) fn quick_log2(value: f64) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1_u64 << 52) as f64;
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | value.to_bits() >> 52) - (TWO_TO_52 + 1023.0);
    let rest = f64::from_bits(value.to_bits() & MANTISSA | 1_f64.to_bits()) - 1.0;
    exponent + rest * (1.438_07 + rest * (-0.674_67 + rest * (0.317_0 - rest * 0.080_4)))
}

/// A symmetric matrix, by rows.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    pub size: usize,
    pub cells: Vec<f64>,
}

impl Matrix {
    pub fn zeros(size: usize) -> Self {
        Self { size, cells: vec![0.0; size * size] }
    }

    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.cells[row * self.size + column]
    }

    /// Cholesky's factor, with the diagonal first made larger by this share. None unless it is positive definite.
    pub fn factored(&self, damping: f64) -> Option<Factor> {
        let (size, mut lower) = (self.size, self.cells.clone());
        for row in 0..size {
            lower[row * size + row] = self.at(row, row) * (1.0 + damping) + 1e-200;
            for column in 0..=row {
                let known: f64 =
                    (0..column).map(|inner| lower[row * size + inner] * lower[column * size + inner]).sum();
                let rest = lower[row * size + column] - known;
                lower[row * size + column] = if column < row {
                    rest / lower[column * size + column]
                } else {
                    Some(rest).filter(|rest| *rest > 0.0)?.sqrt()
                };
            }
        }
        Some(Factor(Self { size, cells: lower }))
    }
}

pub(super) struct Factor(Matrix);

impl Factor {
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let (lower, mut solution) = (&self.0, right.to_vec());
        for row in 0..lower.size {
            let known: f64 = (0..row).map(|column| lower.at(row, column) * solution[column]).sum();
            solution[row] = (solution[row] - known) / lower.at(row, row);
        }
        for row in (0..lower.size).rev() {
            let known: f64 =
                (row + 1..lower.size).map(|column| lower.at(column, row) * solution[column]).sum();
            solution[row] = (solution[row] - known) / lower.at(row, row);
        }
        solution
    }

    pub fn inverse(&self) -> Matrix {
        let size = self.0.size;
        let column =
            |index: usize| self.solve(&(0..size).map(|row| f64::from(row == index)).collect::<Vec<_>>());
        Matrix { size, cells: (0..size).flat_map(column).collect() }
    }
}

/// Columns made orthonormal. One that adds nothing to those before it is left out.
pub(super) fn orthonormal(columns: impl IntoIterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for mut column in columns {
        let before = dot(&column, &column);
        remove_along(&mut column, &basis);
        let after = dot(&column, &column);
        if after > 1e-18 * before {
            let scale = 1.0 / after.sqrt();
            column.iter_mut().for_each(|value| *value *= scale);
            basis.push(column);
        }
    }
    basis
}

pub(super) fn remove_along(column: &mut [f64], basis: &[Vec<f64>]) {
    for direction in basis {
        let along = dot(column, direction);
        column.iter_mut().zip(direction).for_each(|(value, own)| *value -= along * own);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_logarithm_is_as_near_as_it_says() {
        assert!(
            (0..4000)
                .map(|step| 1.01_f64.powi(step))
                .all(|value| (quick_log2(value) - value.log2()).abs() < 2e-4)
        );
    }
}
