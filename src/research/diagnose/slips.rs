//! The single edits that would make a missed reading exact, the likeliest first.

use crate::neighbours::{Seen, Slip, Spot, reading_distance};
use crate::study::Study;
use engine::base::problem::{Place, Problem, Problems};
use engine::base::progress::Progress;
use engine::columns::{Batch, Remarks, Row};
use engine::grade::Grade;
use engine::schema::Cell;
use project::check::{Listed, ListedValue};
use project::plan::Subject;
use rayon::prelude::*;

/// How far to either side of a number to look.
const REACH: i64 = 250;
const EDITS_SHOWN: usize = 5;
const COMPARED_READINGS: usize = 5000;
/// Edited readings are graded this many at a time, so that progress can be shown.
const GRADED_TOGETHER: usize = 32;
/// How far looking at one miss moves the progress bar, where tracing a reading moves it by 1.
pub(super) const PROGRESS_PER_MISS: u64 = 500;

pub struct Edit {
    /// An input, or an output where the slip may be in the value seen.
    pub name: String,
    /// For a list, the one item.
    pub from: Cell,
    pub to: Cell,
    pub why: Why,
    /// How many other values here would do as well.
    pub others: usize,
    /// Lower is likelier.
    cost: f64,
}

/// Why the recorder might have typed one value for another.
#[derive(Clone)]
pub enum Why {
    FlippedFlag,
    NearValue,
    AnotherValue,
    Slip(Slip),
    SlipInValueSeen(Slip),
    /// A similar reading that is exact has the other value.
    Twin(Place),
}

pub(super) struct Suspects<'a> {
    subject: &'a Subject,
    study: &'a Study,
    inputs: &'a [Vec<Cell>],
    is_miss: &'a [bool],
    seen: Seen,
}

/// How unlikely it is that `typed` was written for `meant`, and why it might have been.
fn likelihood(typed: &Cell, meant: &Cell) -> (f64, Why) {
    let (Cell::Number(typed), Cell::Number(meant)) = (typed, meant) else {
        return if matches!(meant, Cell::Bool(_)) {
            (1.2, Why::FlippedFlag)
        } else {
            (3.0, Why::AnotherValue)
        };
    };
    let steps = (typed - meant).abs().to_f64() * 10_f64.powi(typed.decimal_places().unwrap_or(0) as i32);
    let near =
        (1.0 + steps.max(1.0).ln() * 0.9, if steps <= 10.0 { Why::NearValue } else { Why::AnotherValue });
    let slip = Slip::between(typed, meant).map(|slip| (slip_cost(slip), Why::Slip(slip)));
    slip.filter(|slip| slip.0 < near.0).unwrap_or(near)
}

fn slip_cost(slip: Slip) -> f64 {
    match slip {
        Slip::Swapped => 1.1,
        Slip::Dropped => 1.5,
        Slip::Extra => 1.6,
        Slip::Sign => 1.8,
        Slip::Mistyped => 2.4,
    }
}

impl<'a> Suspects<'a> {
    pub fn new(subject: &'a Subject, study: &'a Study, inputs: &'a [Vec<Cell>], is_miss: &'a [bool]) -> Self {
        Self { subject, study, inputs, is_miss, seen: Seen::of(inputs.iter()) }
    }

    /// An exact reading that has this value here, and is much like this one otherwise.
    fn twin(&self, similar: &[usize], spot: Spot, edited: &[Cell]) -> Option<usize> {
        let has_it = |other: &&usize| match (&self.inputs[**other][spot.input], spot.item) {
            (Cell::List(items), Some(_)) => items.contains(spot.holder(edited)),
            (cell, _) => cell == spot.holder(edited),
        };
        similar.iter().find(has_it).copied()
    }

    /// Whether each of these inputs would make the reading exact.
    fn are_exact(&self, reading: usize, edited: &[(Spot, Vec<Cell>)]) -> Result<Vec<bool>, Problem> {
        let (observed, mut batch) = (self.study.observed(reading), Batch::new(self.subject.schema()));
        for (_, cells) in edited {
            let cells = cells.iter().chain(&observed).map(|cell| (cell.clone(), false)).collect();
            batch.push(0, Row { cells, remarks: Remarks::default() });
        }
        let graded = self.subject.grade_alone(self.subject.solutions(), 0, &batch)?;
        Ok((0..edited.len())
            .map(|row| graded.as_ref().is_some_and(|graded| graded.worst(row).is_exact()))
            .collect())
    }

    /// The reading's inputs after each single edit that makes it exact.
    fn mending_edits(&self, reading: usize, progress: &Progress) -> Result<Vec<(Spot, Vec<Cell>)>, Problem> {
        let (schema, own) = (self.subject.schema(), &self.inputs[reading]);
        let mut edited: Vec<(Spot, Vec<Cell>)> = Vec::new();
        for spot in Spot::all(own)
            .into_iter()
            .filter(|spot| !spot.get(own).is_hidden() && !schema.inputs[spot.input].role.is_derived())
        {
            let values = self.seen.alternatives(spot, spot.field(schema), spot.get(own), REACH);
            edited.extend(
                values.into_iter().map(|value| (spot, self.with_lookups(reading, spot.with(own, value)))),
            );
        }
        // Any other version is a program, which is started for each batch.
        let size =
            if self.subject.versions[0].compiled().is_some() { GRADED_TOGETHER } else { edited.len().max(1) };
        let share = PROGRESS_PER_MISS / edited.len().div_ceil(size).max(1) as u64;
        let chunks = edited
            .par_chunks(size)
            .map(|chunk| self.are_exact(reading, chunk).inspect(|_| progress.advance(share)));
        let mut are_exact = chunks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
        edited.retain(|_| are_exact.next() == Some(true));
        Ok(edited)
    }

    /// Exact readings that are much like this one, the nearest first.
    fn similar(&self, own: &[Cell]) -> Vec<usize> {
        let nearness = |other: &usize| reading_distance(own, &self.inputs[*other]);
        let furthest = (own.iter().filter(|cell| !cell.is_empty()).count() as f64 / 4.0).min(3.0);
        let exact = (0..self.inputs.len()).filter(|other| !self.is_miss[*other]).take(COMPARED_READINGS);
        let mut similar: Vec<usize> = exact.filter(|other| nearness(other) <= furthest).collect();
        similar.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        similar
    }

    fn edit(
        &self,
        own: &[Cell],
        (spot, edited): &(Spot, Vec<Cell>),
        similar: &[usize],
        others: usize,
    ) -> Edit {
        let (mut cost, mut why) = likelihood(spot.get(own), spot.get(edited));
        if let (Cell::Number(_), Some(twin)) = (spot.get(edited), self.twin(similar, *spot, edited)) {
            (cost, why) = (cost.min(2.0) - 0.7, Why::Twin(self.study.place(twin)));
        }
        let name = self.subject.schema().inputs[spot.input].name.clone();
        Edit { name, from: spot.holder(own).clone(), to: spot.holder(edited).clone(), why, others, cost }
    }

    pub fn edits(&self, reading: usize, listed: &Listed, progress: &Progress) -> Result<Vec<Edit>, Problems> {
        let (own, likeliest) = (&self.inputs[reading], |a: &Edit, b: &Edit| a.cost.total_cmp(&b.cost));
        let (similar, mut edits) = (self.similar(own), Vec::new());
        for at_spot in self.mending_edits(reading, progress)?.chunk_by(|a, b| a.0 == b.0) {
            edits.extend(
                at_spot
                    .iter()
                    .map(|edited| self.edit(own, edited, &similar, at_spot.len() - 1))
                    .min_by(likeliest),
            );
        }
        let in_value_seen = slip_in_value_seen(listed);
        edits.sort_by(likeliest);
        edits.truncate(EDITS_SHOWN - usize::from(in_value_seen.is_some()));
        edits.extend(in_value_seen);
        edits.sort_by(likeliest);
        Ok(edits)
    }

    /// What was looked up follows its key.
    fn with_lookups(&self, reading: usize, mut edited: Vec<Cell>) -> Vec<Cell> {
        let ((_, batch, row), own) = (self.study.batch(reading), &self.inputs[reading]);
        let lookups = self
            .subject
            .schema()
            .inputs
            .iter()
            .enumerate()
            .filter_map(|(input, field)| Some((input, field.lookup.as_ref()?)));
        let stale = lookups.filter(|(input, lookup)| {
            batch.inputs()[*input].recorded(row).is_none()
                && lookup.by.iter().any(|key| edited[*key] != own[*key])
        });
        let stale: Vec<usize> = stale.map(|(input, _)| input).collect();
        if stale.is_empty() {
            return edited;
        }
        for input in stale {
            edited[input] = Cell::Blank;
        }
        self.subject.reader.rows.complete(edited.clone()).unwrap_or(edited)
    }
}

fn slip_in_value_seen(listed: &Listed) -> Option<Edit> {
    let misses: Vec<&ListedValue> = listed.values.iter().filter(|value| value.grade.is_miss()).collect();
    let [value @ ListedValue { predicted: Some(Cell::Number(predicted)), spread: None, .. }] = misses[..]
    else {
        return None;
    };
    let slip = Slip::between(&value.observed.number()?, predicted)?;
    // A last digit that is a little off is what a wrong formula gives too.
    let cost = match (slip, value.grade) {
        (Slip::Mistyped, Grade::Lenient) => 2.4,
        (Slip::Mistyped, _) => 1.7,
        _ => 1.3,
    };
    let (from, to) = (value.observed.clone().unpadded(), Cell::Number(predicted.clone()));
    Some(Edit { name: value.name.clone(), from, to, why: Why::SlipInValueSeen(slip), others: 0, cost })
}
