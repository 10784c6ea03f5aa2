//! Finds the readings that the snapshots and the base branch already have. The gate solves unknowns from those first.

use super::base::BaseSuite;
use super::snapshot_folder::SnapshotFolder;
use crate::plan::{Purpose, Request, load_suite, reading_identities};
use engine::base::problem::Problems;
use gate::snapshot::LineWriter;
use gate::{OldReadings, ReadingIdentity};

pub(super) fn find_old_readings(snapshots: &SnapshotFolder, base: Option<BaseSuite>) -> OldReadings {
    let mut old =
        OldReadings { at_base: base.map(readings_at_base).unwrap_or_default(), ..OldReadings::default() };
    for (set, version) in snapshots.sets_and_versions() {
        if let Some(set_lines) = snapshots.load(set, version, None).set_lines() {
            let readings = set_lines.lines().map(|line| ReadingIdentity::of_line(&line));
            old.accepted.entry(version.to_owned()).or_default().extend(readings);
        }
    }
    old
}

fn readings_at_base(base: BaseSuite) -> Vec<ReadingIdentity> {
    let request = Request { purpose: Purpose::GradingBase, ..Request::default() };
    // The base's problems are reported later, when it is graded.
    match load_suite(base.project, base.config, &request, &mut Problems::default()) {
        Some(suite) => {
            reading_identities(&LineWriter::new(suite.schema()), &suite.reader.batches(&suite.sets))
        }
        None => Vec::new(),
    }
}
