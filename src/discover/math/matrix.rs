//! Small symmetric matrices, and solving equations with them.

use std::ops::{Index, IndexMut};

/// This is added to the diagonal, so that a constant which changes nothing does not make the matrix singular.
const LEAST_DIAGONAL: f64 = 1e-200;

/// A square matrix. It is indexed by row and column.
#[derive(Clone, Debug)]
pub struct Matrix {
    size: usize,
    cells: Vec<f64>,
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.size + column]
    }
}

impl Matrix {
    pub fn zeros(size: usize) -> Self {
        Self { size, cells: vec![0.0; size * size] }
    }

    /// Factors a symmetric matrix, with its diagonal first made larger by the share `damping`.
    /// None unless it is then positive definite.
    pub fn cholesky(&self, damping: f64) -> Option<Cholesky> {
        let mut lower = self.clone();
        for row in 0..self.size {
            lower[(row, row)] = self[(row, row)] * (1.0 + damping) + LEAST_DIAGONAL;
            for column in 0..=row {
                let explained: f64 =
                    (0..column).map(|inner| lower[(row, inner)] * lower[(column, inner)]).sum();
                let rest = lower[(row, column)] - explained;
                lower[(row, column)] = if column < row {
                    rest / lower[(column, column)]
                } else if rest > 0.0 {
                    rest.sqrt()
                } else {
                    return None;
                };
            }
        }
        Some(Cholesky { lower })
    }
}

/// A matrix as a lower triangle times its own transpose.
pub struct Cholesky {
    lower: Matrix,
}

impl Cholesky {
    /// The column that the matrix turns into `right`.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let lower = &self.lower;
        let mut solution = right.to_vec();
        for row in 0..lower.size {
            let explained: f64 = (0..row).map(|column| lower[(row, column)] * solution[column]).sum();
            solution[row] = (solution[row] - explained) / lower[(row, row)];
        }
        for row in (0..lower.size).rev() {
            let explained: f64 =
                (row + 1..lower.size).map(|column| lower[(column, row)] * solution[column]).sum();
            solution[row] = (solution[row] - explained) / lower[(row, row)];
        }
        solution
    }

    pub fn inverse(&self) -> Matrix {
        let size = self.lower.size;
        let mut cells = Vec::with_capacity(size * size);
        for index in 0..size {
            let mut unit = vec![0.0; size];
            unit[index] = 1.0;
            cells.extend(self.solve(&unit));
        }
        Matrix { size, cells }
    }
}
