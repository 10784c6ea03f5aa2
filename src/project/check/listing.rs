//! The readings that a report lists under one version. They wait in a temporary file, since there may be millions.

use super::listed::ListedReading;
use crate::plan::BatchResults;
use engine::base::problem::Problem;
use engine::files::ScratchFile;
use engine::grade::{Aside, Counts, Grade};
use std::cmp::Reverse;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

/// Which readings a listing is to have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ListingScope {
    MissesAndDisputed,
    Everything,
}

/// For each grade, how many more readings a listing has room for. The worker threads share it with the listing, so
/// that they do not prepare readings which would be thrown away.
#[derive(Clone, Debug)]
pub(super) struct Room(Arc<[AtomicUsize; Grade::COUNT]>);

/// What one batch adds to a listing.
#[derive(Default)]
pub(super) struct BatchListing {
    /// How many of its readings belong in the listing.
    count: u64,
    /// Those that there may be room for.
    readings: Vec<SerializedReading>,
}

struct SerializedReading {
    grade: Grade,
    json: Vec<u8>,
}

impl Room {
    fn new(readings_of_each_grade: usize) -> Self {
        Self(Arc::new(std::array::from_fn(|_| AtomicUsize::new(readings_of_each_grade))))
    }

    /// Uses up the room for one reading. Returns false if there was none.
    fn take(&self, grade: Grade) -> bool {
        self.0[grade as usize].fetch_update(Relaxed, Relaxed, |room| room.checked_sub(1)).is_ok()
    }

    /// Picks a batch's readings for the listing of one version. It uses up no room, since batches are graded out
    /// of order.
    pub fn pick(
        &self,
        batch_results: &BatchResults,
        version: usize,
        scope: ListingScope,
        is_tracked: bool,
    ) -> BatchListing {
        let Some(graded) = &batch_results.by_version[version] else { return BatchListing::default() };
        let only_misses = scope == ListingScope::MissesAndDisputed;
        let best_listed_grade = if only_misses { Grade::Lenient } else { Grade::Skipped };
        let is_listed_as_disputed =
            |row: usize| only_misses && graded.set_aside.0.get(&row) == Some(&Aside::Disputed);

        let grades = graded.worst_grades();
        let listed_by_grade = grades.iter().filter(|grade| **grade >= best_listed_grade).count();
        let disputed = graded.set_aside.0.keys().filter(|row| is_listed_as_disputed(**row)).count();
        let mut picked = BatchListing { count: (listed_by_grade + disputed) as u64, readings: Vec::new() };

        let mut room = self.0.each_ref().map(|room| room.load(Relaxed));
        if only_misses && disputed == 0 && !has_room_for_a_miss(&room, Counts::of(&grades)) {
            return picked;
        }
        for (row, &grade) in grades.iter().enumerate() {
            if (grade >= best_listed_grade || is_listed_as_disputed(row)) && room[grade as usize] > 0 {
                room[grade as usize] -= 1;
                let listed =
                    ListedReading { is_tracked, ..ListedReading::new(batch_results, version, graded, row) };
                if let Ok(json) = serde_json::to_vec(&listed) {
                    picked.readings.push(SerializedReading { grade, json });
                }
            }
        }
        picked
    }
}

fn has_room_for_a_miss(room: &[usize; Grade::COUNT], counts: Counts) -> bool {
    let fits = |grade: Grade, count: u64| count > 0 && room[grade as usize] > 0;
    fits(Grade::Lenient, counts.lenient)
        || fits(Grade::Failed, counts.failed)
        || fits(Grade::Error, counts.error)
}

#[derive(Debug)]
pub struct Listing {
    room: Room,
    /// One reading on each line, as JSON.
    file: Mutex<BufWriter<Box<dyn ScratchFile>>>,
    first_write_error: Option<io::Error>,
    /// How many readings belong in the listing, whether or not there was room for them.
    pub count: u64,
}

impl Listing {
    /// Keeps the first `keep` readings of each grade, or all of them. That is enough to find both the first `keep`
    /// and the worst `keep` later.
    pub(super) fn new(keep: Option<usize>, file: Box<dyn ScratchFile>) -> Self {
        Self {
            room: Room::new(keep.unwrap_or(usize::MAX)),
            file: Mutex::new(BufWriter::new(file)),
            first_write_error: None,
            count: 0,
        }
    }

    pub(super) fn room(&self) -> Room {
        self.room.clone()
    }

    /// The batches must come in order.
    pub(super) fn append(&mut self, batch: BatchListing) {
        self.count += batch.count;
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        for reading in batch.readings {
            if self.room.take(reading.grade)
                && let Err(error) = file.write_all(&reading.json).and_then(|()| file.write_all(b"\n"))
            {
                self.first_write_error.get_or_insert(error);
            }
        }
    }

    pub(super) fn close(&mut self) -> Result<(), Problem> {
        let flushed = self.file.get_mut().unwrap_or_else(PoisonError::into_inner).flush();
        match self.first_write_error.take().or(flushed.err()) {
            Some(error) => {
                Err(Problem::new(format!("the list of readings cannot be kept in a temporary file: {error}")))
            }
            None => Ok(()),
        }
    }

    /// Visits the first `limit` readings, in the order of the sets and their rows.
    pub fn for_each(
        &self,
        limit: Option<usize>,
        mut visit: impl FnMut(ListedReading) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.rewind()?;
        for line in BufReader::new(file.get_mut()).lines().take(limit.unwrap_or(usize::MAX)) {
            visit(serde_json::from_str(&line?)?)?;
        }
        Ok(())
    }

    /// The worst `limit` readings, in the order of the sets and their rows.
    pub fn worst(&self, limit: usize) -> io::Result<Vec<ListedReading>> {
        let mut count_by_grade = [0; Grade::COUNT];
        let mut candidates = Vec::new();
        self.for_each(None, |listed| {
            let count = &mut count_by_grade[listed.grade as usize];
            *count += 1;
            if *count <= limit {
                candidates.push((candidates.len(), listed));
            }
            Ok(())
        })?;
        candidates.sort_by_key(|(_, listed)| worst_first(listed));
        candidates.truncate(limit);
        candidates.sort_by_key(|(position, _)| *position);
        Ok(candidates.into_iter().map(|(_, listed)| listed).collect())
    }
}

/// A key that sorts the misses first, with the worst grade at the front. Disputed readings come next, since they are
/// listed on purpose. All the rest are equal.
fn worst_first(listed: &ListedReading) -> impl Ord + use<> {
    Reverse((listed.grade.is_miss(), listed.remarks.disputed.is_some(), listed.grade.max(Grade::Exact)))
}
