//! Finding the rows that only sum up those above them.
//!
//! A row with a label such as "Average" is one if its numbers are that statistic. A row with no label may well be a
//! true reading, so it must be a sum or an average and also look unlike one.

use std::collections::{BTreeMap, HashSet};

use super::row_kind::{RowCells, is_untouched};
use super::rows::RowReader;
use super::statistics::{Label, Series, Statistic};
use crate::base::names::{fold_text, trim};
use crate::schema::{Field, Kind, Raw};

/// By a number that rises from row to row, such as the line.
pub(super) type Summaries = BTreeMap<u64, Statistic>;

/// How many rows at the end of a large file may be summaries, and how many before them they are compared with.
const LAST_ROWS: usize = 10;
pub(super) const TAIL_ROWS: usize = 150;

/// One number of a row.
struct Figure {
    /// The same for every number of one column.
    column: usize,
    value: f64,
    /// What its last digit stands for.
    step: f64,
    is_output: bool,
}

struct Figures {
    position: u64,
    numbers: Vec<Figure>,
    has_inputs: bool,
}

/// Some rows that a summary may cover.
#[derive(Clone, Default)]
struct Scope {
    rows: usize,
    has_row_without_inputs: bool,
    columns: BTreeMap<usize, Series>,
}

impl Scope {
    fn push(&mut self, row: &Figures) {
        self.rows += 1;
        self.has_row_without_inputs |= !row.has_inputs;
        for figure in &row.numbers {
            self.columns.entry(figure.column).or_default().push(figure.value);
        }
    }

    /// An input that is the same in every row may simply be repeated.
    fn comes_to(&self, statistic: Statistic, row: &Figures, slack: impl Fn(&Figure) -> f64) -> bool {
        let agrees = |figure: &Figure| {
            self.columns.get(&figure.column).is_some_and(|series| {
                series.comes_to(statistic, figure.value, slack(figure))
                    || (!figure.is_output && series.ends == [figure.value; 2])
            })
        };
        self.rows >= 2 && row.numbers.iter().any(|figure| figure.is_output) && row.numbers.iter().all(agrees)
    }

    /// The sum or average that a row with no label holds, if it also has something that a reading would not.
    fn unlabelled(&self, row: &Figures, follows_gap: bool) -> Option<Statistic> {
        let lacks_inputs = !row.has_inputs && !self.has_row_without_inputs;
        let slack = |figure: &Figure| if figure.step < 1.0 || lacks_inputs { figure.step } else { 0.0 };
        let statistic =
            [Statistic::Sum, Statistic::Mean].into_iter().find(|own| self.comes_to(*own, row, slack))?;
        let varying = || {
            row.numbers
                .iter()
                .map(|figure| (figure, &self.columns[&figure.column]))
                .filter(|(_, series)| series.varies())
        };
        let is_unlike = |(figure, series): (&Figure, &Series)| {
            (figure.value.fract() != 0.0 && !series.has_fractions)
                || (series.ends[1] > 0.0 && figure.value > 3.0 * series.ends[1])
        };
        let inputs: Vec<&Series> =
            varying().filter(|(figure, _)| !figure.is_output).map(|(_, series)| series).collect();
        // A true reading has the statistic in its output too, if that moves with its input. So does the centre of a grid of inputs.
        let may_be_centre = statistic == Statistic::Mean && inputs.len() > 1;
        let is_apart = |output: &Series| {
            !may_be_centre && inputs.iter().any(|input| !output.moves_with(input, statistic))
        };
        let is_no_coincidence = varying().any(|(figure, output)| {
            figure.is_output && ((follows_gap && !inputs.is_empty()) || is_apart(output))
        });
        (lacks_inputs || is_no_coincidence || varying().any(is_unlike)).then_some(statistic)
    }
}

pub(super) struct SummaryFinder<'a> {
    reader: &'a RowReader,
    all: Scope,
    since_summary: Scope,
    since_gap: Scope,
    follows_summary: bool,
    follows_gap: bool,
    /// Labels that have turned out to be names.
    names: HashSet<String>,
    /// Rows with inputs and no label, which are summaries only if no reading follows them.
    undecided: Vec<Figures>,
    found: Summaries,
}

impl<'a> SummaryFinder<'a> {
    pub fn new(reader: &'a RowReader) -> Self {
        Self {
            reader,
            all: Scope::default(),
            since_summary: Scope::default(),
            since_gap: Scope::default(),
            follows_summary: false,
            follows_gap: false,
            names: HashSet::new(),
            undecided: Vec::new(),
            found: Summaries::new(),
        }
    }

    pub fn note_gap(&mut self) {
        self.follows_gap = true;
    }

    /// For a row that is known to be one.
    pub fn note_summary(&mut self, position: u64, statistic: Statistic) {
        self.found.insert(position, statistic);
        self.follows_summary = true;
    }

    pub fn take(&mut self, position: u64, cells: &RowCells) {
        if !cells.tries.iter().any(|own| self.reader.has_value_seen(own)) {
            return self.note_gap();
        }
        let row = figures(self.reader, position, cells);
        let label = label(self.reader, cells)
            .filter(|(label, text)| label.is_telling || !self.names.contains(&fold_text(text)));
        let statistic = |finder: &Self| {
            [&finder.all, &finder.since_summary, &finder.since_gap].into_iter().find_map(|scope| match &label
            {
                Some((label, _)) => {
                    scope.comes_to(label.statistic, &row, |figure| figure.step).then_some(label.statistic)
                }
                None => scope.unlabelled(&row, finder.follows_gap),
            })
        };
        let mut found = statistic(self);
        if found.is_none() && !self.undecided.is_empty() {
            for earlier in std::mem::take(&mut self.undecided) {
                self.found.remove(&earlier.position);
                self.push_reading(&earlier);
            }
            found = statistic(self);
        }
        match (found, label) {
            (Some(statistic), None) if row.has_inputs => {
                self.found.insert(position, statistic);
                self.undecided.push(row);
            }
            (Some(statistic), _) => {
                self.undecided.clear();
                self.note_summary(position, statistic);
            }
            (None, label) => {
                self.names.extend(label.map(|(_, text)| fold_text(text)));
                self.push_reading(&row);
            }
        }
    }

    fn push_reading(&mut self, row: &Figures) {
        if std::mem::take(&mut self.follows_summary) {
            self.since_summary = Scope::default();
        }
        if std::mem::take(&mut self.follows_gap) {
            self.since_gap = Scope::default();
        }
        for scope in [&mut self.all, &mut self.since_summary, &mut self.since_gap] {
            scope.push(row);
        }
    }

    pub fn summaries(&self) -> &Summaries {
        &self.found
    }
}

/// Most cells are plain whole numbers, which need none of the full reading.
fn value_and_step(field: &Field, cell: &Raw, reader: &RowReader) -> Option<(f64, f64)> {
    if let Raw::Text(text) = cell
        && let Ok(whole) = text.parse::<i32>()
    {
        return Some((whole.into(), 1.0));
    }
    field.figure(cell, reader.style).map(|(value, step)| (value.to_f64(), step.to_f64()))
}

fn figures(reader: &RowReader, position: u64, cells: &RowCells) -> Figures {
    let mut numbers = Vec::new();
    for (index, own) in cells.tries.iter().enumerate() {
        for (slot, field) in reader.schema.fields().enumerate().filter(|(_, field)| field.kind.is_numeric()) {
            let is_output = reader.output_slots().contains(&slot);
            if (index == 0 || is_output)
                && let Some((value, step)) = value_and_step(field, &own[slot], reader)
            {
                numbers.push(Figure { column: index * own.len() + slot, value, step, is_output });
            }
        }
    }
    Figures {
        position,
        numbers,
        has_inputs: !cells.tries[0][..reader.schema.inputs.len()].iter().all(is_untouched),
    }
}

/// With its text. A valid choice is no label, and neither is a note such as "max" or "an average hit".
fn label<'a>(reader: &RowReader, cells: &'a RowCells) -> Option<(Label, &'a str)> {
    let in_slots = cells.tries[0].iter().enumerate().map(|(slot, cell)| (Some(slot), cell));
    in_slots.chain(cells.others.iter().map(|cell| (None, cell))).find_map(|(slot, cell)| {
        let Raw::Text(text) = cell else { return None };
        let label = Label::of(text, &|name| reader.is_column(name))?;
        let field = slot.and_then(|slot| reader.field(slot));
        let is_choice = field.is_some_and(|field| {
            matches!(field.kind, Kind::Choice(_)) && field.read(cell, reader.style).is_ok()
        });
        let is_remark = slot.is_some_and(|slot| reader.remark_slots().contains(&slot));
        (!is_choice && (!is_remark || (label.is_telling && label.is_bare))).then_some((label, trim(text)))
    })
}

/// Whether the last rows of a large file look unlike those before them, so that it is worth reading it once more.
pub(super) fn may_end_in_summary(reader: &RowReader, tail: &[RowCells]) -> bool {
    let tail: Vec<&RowCells> =
        tail.iter().filter(|cells| cells.tries.iter().any(|own| reader.has_value_seen(own))).collect();
    let (earlier, last) = tail.split_at(tail.len().saturating_sub(LAST_ROWS));
    let names: HashSet<&str> = earlier.iter().filter_map(|cells| Some(label(reader, cells)?.1)).collect();
    let mut usual = Scope::default();
    for cells in earlier {
        usual.push(&figures(reader, 0, cells));
    }
    let is_unlike = |figure: &Figure| {
        usual.columns.get(&figure.column).is_some_and(|series| {
            (figure.value.fract() != 0.0 && !series.has_fractions)
                || figure.value.abs() > 100.0 * series.ends[1].abs().max(series.ends[0].abs()).max(1.0)
        })
    };
    last.iter().any(|cells| {
        let row = figures(reader, 0, cells);
        let has_label =
            label(reader, cells).is_some_and(|(label, text)| label.is_telling || !names.contains(text));
        has_label || (!row.has_inputs && !usual.has_row_without_inputs) || row.numbers.iter().any(is_unlike)
    })
}
