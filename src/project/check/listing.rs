//! The readings that a report lists. A long list goes to a temporary file.

use crate::plan::Judged;
use engine::base::problem::{Place, Problem};
use engine::columns::{Batch, Remarks};
use engine::files::ScratchFile;
use engine::grade::{Aside, Grade, Graded, Target};
use engine::number::Number;
use engine::odds::Spread;
use engine::schema::{Cell, Schema};
use readings::Evidence;
use readings::Set;
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

/// One reading under one version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    pub place: Place,
    pub remarks: Remarks,
    pub evidence: Evidence,
    pub grade: Grade,
    /// Those that are not blank, with defaults and lookups filled in.
    pub inputs: Vec<(String, Cell)>,
    /// The inputs that only have their default.
    pub defaulted: Vec<String>,
    pub values: Vec<ListedValue>,
    /// The hidden values that came nearest.
    pub hidden: Vec<(String, Cell)>,
    /// Compared with snapshots, so that its changes speak for it at the gate.
    pub is_tracked: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedValue {
    pub name: String,
    pub observed: Cell,
    pub grade: Grade,
    pub predicted: Option<Cell>,
    pub error: Option<String>,
    /// Predicted less observed, and that as a percentage of observed; none for text.
    pub difference: Option<Number>,
    pub percent: Option<Number>,
    pub spread: Option<Spread>,
}

impl ListedValue {
    pub fn predicted_number(&self) -> Option<Number> {
        self.predicted.as_ref()?.number()
    }

    /// The least and the most that were possible; none for text.
    pub fn ends(&self) -> Option<[&Number; 2]> {
        let spread = self.spread.as_ref()?;
        (!matches!(self.observed, Cell::Text(_))).then_some([&spread.least, &spread.most])
    }
}

impl Listed {
    pub fn new(judged: &Judged, version: usize, graded: &Graded, row: usize) -> Self {
        let (schema, formula) = (judged.subject.schema(), judged.subject.versions[version].compiled());
        let hidden = graded.hidden_values(formula, schema, judged.batch, row);
        Self { hidden, ..Self::without_hidden_values(schema, judged.set, judged.batch, graded, row) }
    }

    pub fn without_hidden_values(
        schema: &Schema,
        set: &Set,
        batch: &Batch,
        graded: &Graded,
        row: usize,
    ) -> Self {
        let value = |(output, name): (usize, &str)| {
            let observed = batch.observed()[output].get(row);
            let target = Target::new(&observed, graded.model)?;
            let (predicted, error) = match graded.predicted(output, row) {
                Some(Ok(number)) => (Some(number), None),
                other => (None, other.and_then(Result::err).map(|cause| cause.to_string())),
            };
            Some(ListedValue {
                name: name.to_owned(),
                grade: graded.grades[output][row],
                difference: predicted.as_ref().and_then(|predicted| target.error(predicted)),
                percent: predicted
                    .as_ref()
                    .and_then(|predicted| Some(target.percent(predicted)?.significant(6))),
                spread: graded.spread(output, row).cloned(),
                observed,
                predicted: graded.predicted_cell(batch, output, row),
                error,
            })
        };
        let inputs = || schema.inputs.iter().zip(batch.inputs());
        let is_defaulted = |(field, column): &(&engine::schema::Field, &engine::columns::Column)| {
            column.recorded(row).is_none() && field.when_blank() == Some(column.get(row))
        };
        Self {
            place: set.place().at(batch.lines[row]),
            remarks: batch.remarks(row).clone(),
            evidence: set.facts.evidence.unwrap_or_default(),
            grade: graded.worst(row),
            inputs: inputs()
                .map(|(field, column)| (field.name.clone(), column.get(row)))
                .filter(|(_, cell)| *cell != Cell::Blank)
                .collect(),
            defaulted: inputs().filter(is_defaulted).map(|(field, _)| field.name.clone()).collect(),
            values: schema.output_names().enumerate().filter_map(value).collect(),
            hidden: Vec::new(),
            is_tracked: false,
        }
    }

    /// The inputs that tell this reading from others: not defaults, empty lists or flags that are off.
    pub fn telling_inputs(&self) -> impl Iterator<Item = &(String, Cell)> {
        self.inputs.iter().filter(|(name, cell)| !self.defaulted.contains(name) && *cell != Cell::Bool(false))
    }
}

/// How many more readings of each grade a listing has room for. Threads read it to spare themselves work.
#[derive(Clone, Debug)]
pub(super) struct Wants(Arc<[AtomicUsize; Grade::COUNT]>);

/// A batch's readings for a listing: how many there are, and those that there may be room for.
#[derive(Default)]
pub(super) struct Entries {
    count: u64,
    lines: Vec<(Grade, Vec<u8>)>,
}

impl Wants {
    pub fn entries(&self, judged: &Judged, version: usize, all: bool, is_tracked: bool) -> Entries {
        let mut entries = Entries::default();
        let Some(graded) = &judged.graded[version] else { return entries };
        let mut room = self.0.each_ref().map(|room| room.load(Relaxed));
        let worst = graded.worst_grades();
        let least = if all { Grade::Skipped } else { Grade::Lenient };
        let is_disputed = |row: &usize| !all && graded.aside.0.get(row) == Some(&Aside::Disputed);
        let disputed = graded.aside.0.keys().filter(|row| is_disputed(row)).count();
        entries.count = (worst.iter().filter(|grade| **grade >= least).count() + disputed) as u64;
        let present = engine::grade::Counts::of(&worst);
        let misses = [
            (Grade::Lenient, present.lenient),
            (Grade::Failed, present.failed),
            (Grade::Error, present.error),
        ];
        if !all
            && disputed == 0
            && misses.iter().all(|(grade, count)| *count == 0 || room[*grade as usize] == 0)
        {
            return entries;
        }
        for (row, grade) in
            worst.iter().enumerate().filter(|(row, grade)| **grade >= least || is_disputed(row))
        {
            if let Some(left) = room[*grade as usize].checked_sub(1) {
                room[*grade as usize] = left;
                let listed = Listed { is_tracked, ..Listed::new(judged, version, graded, row) };
                entries.lines.extend(serde_json::to_vec(&listed).map(|line| (*grade, line)));
            }
        }
        entries
    }
}

#[derive(Debug)]
pub struct Listing {
    room: Wants,
    file: Mutex<io::BufWriter<Box<dyn ScratchFile>>>,
    failure: Option<io::Error>,
    /// How many readings there are to list, whether or not they were kept.
    pub count: u64,
}

impl Listing {
    /// Keeps the first `keep` of each grade, from which both the first and the worst `keep` can be found.
    pub(super) fn new(keep: Option<usize>, file: Box<dyn ScratchFile>) -> Self {
        let room = Wants(Arc::new(std::array::from_fn(|_| AtomicUsize::new(keep.unwrap_or(usize::MAX)))));
        Self { room, file: Mutex::new(io::BufWriter::new(file)), failure: None, count: 0 }
    }

    pub(super) fn wants(&self) -> Wants {
        self.room.clone()
    }

    pub(super) fn append(&mut self, entries: Entries) {
        self.count += entries.count;
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (grade, line) in entries.lines {
            if self.room.0[grade as usize].fetch_update(Relaxed, Relaxed, |room| room.checked_sub(1)).is_ok()
            {
                self.failure =
                    self.failure.take().or(file.write_all(&line).and_then(|()| file.write_all(b"\n")).err());
            }
        }
    }

    pub(super) fn close(&mut self) -> Result<(), Problem> {
        let flushed = self.file.get_mut().unwrap_or_else(PoisonError::into_inner).flush();
        self.failure.take().map_or(flushed, Err).map_err(|error| {
            Problem::new(format!("the list of readings cannot be kept in a temporary file: {error}"))
        })
    }

    /// The first `limit` readings, in set and then file order.
    pub fn for_each(
        &self,
        limit: Option<usize>,
        mut visit: impl FnMut(Listed) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.rewind()?;
        BufReader::new(file.get_mut())
            .lines()
            .take(limit.unwrap_or(usize::MAX))
            .try_for_each(|line| visit(serde_json::from_str(&line?)?))
    }

    /// The worst `limit` readings, in set and then file order.
    pub fn worst(&self, limit: usize) -> io::Result<Vec<Listed>> {
        let (mut seen, mut kept) = ([0; Grade::COUNT], Vec::new());
        self.for_each(None, |listed| {
            seen[listed.grade as usize] += 1;
            kept.extend((seen[listed.grade as usize] <= limit).then_some((kept.len(), listed)));
            Ok(())
        })?;
        // Disputed readings are listed on purpose, so they come before exact ones.
        kept.sort_by_key(|(_, listed)| {
            (
                !listed.grade.is_miss(),
                listed.remarks.disputed.is_none(),
                std::cmp::Reverse(listed.grade.max(Grade::Exact)),
            )
        });
        kept.truncate(limit);
        kept.sort_by_key(|(position, _)| *position);
        Ok(kept.into_iter().map(|(_, listed)| listed).collect())
    }
}
