//! Reading a set is cut into jobs, so that threads can share it.

use super::part::Piece;

/// Reads some of a set. Most jobs give one part, and that of a workbook gives one for each sheet.
pub(crate) type Job = Box<dyn FnOnce() -> Vec<Piece> + Send>;

/// The jobs of a set, in order. The file is read as the iterator advances, so little of it is in memory at once.
pub(crate) type Jobs = Box<dyn Iterator<Item = Job> + Send>;

/// A job that only hands over a part that has been read already.
pub(crate) fn finished_job(part: Piece) -> Job {
    Box::new(|| vec![part])
}

pub(crate) fn single_job(job: Job) -> Jobs {
    Box::new(std::iter::once(job))
}
