//! The readings as columns of doubles.

/// At least this share of the values seen lie on their grid. The others may be slips.
const ON_GRID: f64 = 0.9;

#[derive(Clone, Debug)]
pub struct Column {
    /// For a choice, the index of each row's value.
    pub values: Vec<f64>,
    /// How many values a choice or a flag has; none for a number.
    pub choices: Option<usize>,
    /// Whether the search may bring it into a formula. Otherwise it only stands for a part of the author's.
    pub is_offered: bool,
}

#[derive(Clone, Debug)]
pub struct Samples {
    pub columns: Vec<Column>,
    pub seen: Vec<f64>,
    /// What the values seen are multiples of.
    pub grid: f64,
}

pub(super) fn is_whole(value: f64) -> bool {
    (value - value.round()).abs() <= 1e-9 + value.abs() * 1e-14
}

pub fn distinct(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// The last decimal place that is used, or a plain multiple of it that too many values share for luck.
fn grid_of(seen: &[f64]) -> f64 {
    let values = distinct(seen);
    let holds = |grid: &f64| {
        let on_grid = |values: &[f64]| {
            values.iter().filter(|value| is_whole(*value / grid)).count() as f64
                >= ON_GRID * values.len() as f64
        };
        on_grid(seen) && on_grid(&values)
    };
    let place = (0..=9).map(|places| 10_f64.powi(-places)).find(holds).unwrap_or(1e-9);
    let multiples =
        [1000.0, 500.0, 100.0, 50.0, 25.0, 10.0, 5.0].into_iter().map(|multiple| multiple * place);
    multiples.filter(|_| values.len() >= 8).find(holds).unwrap_or(place)
}

impl Samples {
    pub fn new(columns: Vec<Column>, seen: Vec<f64>) -> Self {
        Self { grid: grid_of(&seen), columns, seen }
    }

    pub fn len(&self) -> usize {
        self.seen.len()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        let picked = |values: &[f64]| rows.iter().map(|row| values[*row]).collect();
        let columns =
            self.columns.iter().map(|column| Column { values: picked(&column.values), ..*column }).collect();
        Self { columns, seen: picked(&self.seen), grid: self.grid }
    }

    /// Whether the same inputs gave different values more often than slips would explain.
    pub(super) fn contradict_each_other(&self) -> bool {
        let (mut first_seen, mut repeats, mut differing) = (rustc_hash::FxHashMap::default(), 0, 0);
        for (row, seen) in self.seen.iter().enumerate() {
            let inputs: Vec<u64> = self.columns.iter().map(|column| column.values[row].to_bits()).collect();
            if let Some(earlier) = first_seen.insert(inputs, seen) {
                repeats += 1;
                differing += usize::from(earlier != seen);
            }
        }
        differing >= 10 && 4 * differing > repeats
    }

    fn offered(&self) -> impl Iterator<Item = (usize, &Column)> {
        let varies = |column: &Column| column.values.iter().any(|value| *value != column.values[0]);
        self.columns.iter().enumerate().filter(move |(_, column)| column.is_offered && varies(column))
    }

    /// The numbers that the search may use.
    pub(super) fn numbers(&self) -> Vec<usize> {
        self.offered().filter(|(_, column)| column.choices.is_none()).map(|(index, _)| index).collect()
    }

    /// The choices that it may use, each with how many values it has.
    pub(super) fn choices(&self) -> Vec<(usize, usize)> {
        self.offered().filter_map(|(index, column)| Some((index, column.choices?))).collect()
    }
}
