//! The single edits that would make a missed reading exact, the likeliest first.

use crate::base::problem::Problems;
use crate::check::{Listed, Subject};
use crate::readings::{Batch, Remarks, Row};
use crate::research::neighbours::{Seen, Slip, Spot, reading_distance};
use crate::research::study::Study;
use crate::schema::Cell;

/// How far to either side of a number to look.
const REACH: i64 = 250;
const EDITS_SHOWN: usize = 5;
const COMPARED_READINGS: usize = 5000;

pub(crate) struct Edit {
    /// An input, or an output where the slip may be in the value seen.
    pub name: String,
    /// For a list, the one item.
    pub from: Cell,
    pub to: Cell,
    pub why: String,
    /// How many other values here would do as well.
    pub others: usize,
    /// Lower is likelier.
    cost: f64,
}

pub(super) struct Suspects<'a> {
    subject: &'a Subject,
    study: &'a Study,
    inputs: &'a [Vec<Cell>],
    is_miss: &'a [bool],
    seen: Seen,
}

/// Why the recorder might have written `typed` for `meant`, and how unlikely that is.
fn likelihood(typed: &Cell, meant: &Cell) -> (f64, &'static str) {
    let (Cell::Number(typed), Cell::Number(meant)) = (typed, meant) else {
        return if matches!(meant, Cell::Bool(_)) { (1.2, "a flipped flag") } else { (3.0, "another value") };
    };
    let steps = (typed - meant).abs().to_f64() * 10_f64.powi(typed.decimal_places().unwrap_or(0) as i32);
    let near =
        (1.0 + steps.max(1.0).ln() * 0.9, if steps <= 10.0 { "a near value" } else { "another value" });
    let slip =
        Slip::between(typed, meant).map(|slip| ([1.1, 1.5, 1.6, 1.8, 2.4][slip as usize], slip.name()));
    slip.filter(|slip| slip.0 < near.0).unwrap_or(near)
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

    pub fn edits(&self, reading: usize, listed: &Listed) -> Result<Vec<Edit>, Problems> {
        let (schema, own) = (self.subject.schema(), &self.inputs[reading]);
        let mut candidates: Vec<(Spot, Vec<Cell>)> = Vec::new();
        for spot in Spot::all(own).into_iter().filter(|spot| !spot.get(own).is_hidden()) {
            let values = self.seen.alternatives(spot, spot.field(schema), spot.get(own), REACH);
            candidates.extend(
                values.into_iter().map(|value| (spot, self.with_lookups(reading, spot.with(own, value)))),
            );
        }
        let observed = self.study.observed(reading);
        let mut batch = Batch::new(schema);
        for (_, cells) in &candidates {
            batch.push(
                0,
                Row {
                    cells: cells.iter().chain(&observed).map(|cell| (cell.clone(), false)).collect(),
                    remarks: Remarks::default(),
                },
            );
        }
        let graded = if candidates.is_empty() {
            None
        } else {
            self.subject.grade_alone(&self.subject.versions[0], &batch)?
        };
        let is_exact = |row: &usize| graded.as_ref().is_some_and(|graded| graded.worst(*row).is_exact());
        let exact: Vec<&(Spot, Vec<Cell>)> =
            (0..candidates.len()).filter(is_exact).map(|row| &candidates[row]).collect();

        let nearness = |other: usize| reading_distance(own, &self.inputs[other]);
        let others = (0..self.inputs.len()).filter(|other| !self.is_miss[*other]).take(COMPARED_READINGS);
        let mut similar: Vec<usize> = others
            .filter(|other| {
                nearness(*other) <= (own.iter().filter(|cell| !cell.is_empty()).count() as f64 / 4.0).min(3.0)
            })
            .collect();
        similar.sort_by(|a, b| nearness(*a).total_cmp(&nearness(*b)));

        let mut edits = Vec::new();
        for at_spot in exact.chunk_by(|a, b| a.0 == b.0) {
            let edit = |(spot, edited): &&(Spot, Vec<Cell>)| {
                let (mut cost, why) = likelihood(spot.get(own), spot.get(edited));
                let mut why = why.to_owned();
                if let Some(twin) =
                    self.twin(&similar, *spot, edited).filter(|_| matches!(spot.get(edited), Cell::Number(_)))
                {
                    (cost, why) = (
                        cost.min(2.0) - 0.7,
                        format!("as in the similar reading at {}", self.study.place(twin)),
                    );
                }
                let (from, to) = (spot.holder(own).clone(), spot.holder(edited).clone());
                Edit {
                    name: schema.inputs[spot.input].name.clone(),
                    from,
                    to,
                    why,
                    others: at_spot.len() - 1,
                    cost,
                }
            };
            edits.extend(at_spot.iter().map(edit).min_by(|a, b| a.cost.total_cmp(&b.cost)));
        }
        edits.extend(slip_in_value_seen(listed));
        edits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        edits.truncate(EDITS_SHOWN);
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
        stale.into_iter().for_each(|input| edited[input] = Cell::Blank);
        self.subject.reader.rows.complete(edited.clone()).unwrap_or(edited)
    }
}

fn slip_in_value_seen(listed: &Listed) -> Option<Edit> {
    let [value] = &listed.values.iter().filter(|value| value.grade.is_miss()).collect::<Vec<_>>()[..] else {
        return None;
    };
    let predicted = value.predicted.clone().filter(|_| value.spread.is_none())?;
    let slip = Slip::between(&value.observed.number()?, &predicted).filter(|slip| *slip != Slip::Mistyped)?;
    let why = format!("{} in the value seen", slip.name());
    Some(Edit {
        name: value.name.clone(),
        from: value.observed.clone(),
        to: Cell::Number(predicted),
        why,
        others: 0,
        cost: 1.3,
    })
}
