//! Which readings the snapshots and the base branch already have.

use super::base::BaseSuite;
use super::store::Store;
use crate::plan::{Purpose, Request, Subject};
use engine::base::problem::Problems;
use gate::snapshot::{LineWriter, SetLines};
use gate::{Identity, Seniority};

fn readings_of(base: BaseSuite) -> Vec<Identity> {
    let request = Request { purpose: Purpose::StandingIn, ..Request::default() };
    // The base's problems are reported when it is graded.
    let Some(subject) = Subject::of_suite(base.project, base.suite, &request, &mut Problems::default())
    else {
        return Vec::new();
    };
    let (writer, mut readings) = (LineWriter::new(subject.schema()), Vec::new());
    for (set, batch) in subject.reader.batches(&subject.sets) {
        let key = set.snapshot_key().unwrap_or_default();
        readings.extend((0..batch.len()).map(|row| Identity::of_row(&key, &writer, &batch, row)));
    }
    readings
}

pub(super) fn seniority(store: &Store, base: Option<BaseSuite>) -> Seniority {
    let mut seniority =
        Seniority { at_base: base.map(readings_of).unwrap_or_default(), ..Seniority::default() };
    for (set, version) in store.all() {
        let stored = store.load(set, version, None);
        let lines = stored.set_lines().into_iter().flat_map(SetLines::lines);
        seniority
            .accepted
            .entry(version.to_owned())
            .or_default()
            .extend(lines.map(|line| Identity::of_line(&line)));
    }
    seniority
}
