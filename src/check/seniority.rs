//! Which readings the snapshots and the base branch already have.

use super::base::BaseSuite;
use super::store::Store;
use crate::base::problem::Problems;
use crate::columns::Batch;
use crate::plan::{Purpose, Request, Subject};
use crate::snapshot::{LineWriter, SetLines};
use crate::system::progress::Progress;
use crate::unknowns::{Contents, Seniority};

fn base_contents(base: BaseSuite) -> Contents {
    let (request, mut contents) =
        (Request { purpose: Purpose::StandingIn, ..Request::default() }, Contents::new());
    // The base's problems are reported when it is graded.
    let Some(subject) = Subject::of_suite(base.project, base.suite, &request, &mut Problems::default())
    else {
        return contents;
    };
    let writer = LineWriter::new(subject.schema());
    let of_batch = |batch: Batch| (0..batch.len()).map(|row| writer.content(&batch, row)).collect::<Vec<_>>();
    subject.reader.scan(
        &subject.sets,
        &Progress::default(),
        |_, _, batch| of_batch(batch),
        |piece| {
            for content in piece.batches.into_iter().flatten() {
                *contents.entry(content).or_default() += 1;
            }
        },
    );
    contents
}

pub(super) fn seniority(store: &Store, base: Option<BaseSuite>) -> Seniority {
    let mut seniority =
        Seniority { known: base.map(base_contents).unwrap_or_default(), ..Seniority::default() };
    for (set, version) in store.all() {
        let accepted = seniority.accepted.entry(version.to_owned()).or_default();
        for line in store.load(set, version, None).set_lines().into_iter().flat_map(SetLines::lines) {
            *accepted.entry(line.content()).or_default() += 1;
        }
    }
    for (content, count) in seniority.accepted.values().flatten() {
        let known = seniority.known.entry(content.clone()).or_default();
        *known = (*known).max(*count);
    }
    seniority
}
