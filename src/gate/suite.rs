//! The gate's entry points, each of which compares one whole suite.

use crate::compare::Comparison;
use crate::diff::{DiffsByVersion, VersionDiff};
use crate::input::GateInput;
use crate::old_snapshots::{fill_in_missing_detail, outdated_versions, sets_with_first_tries_only};
use crate::snapshot::Detail;
use crate::worse_than_base::list_worse_than_base;

/// Finds what changed under each version that was graded today.
pub fn diff_suite(mut input: GateInput) -> DiffsByVersion {
    // These two go by the snapshots as they are on disk, so they come before the snapshots are filled in.
    let outdated = outdated_versions(&input);
    let first_tries_only = sets_with_first_tries_only(&input);
    fill_in_missing_detail(&mut input);

    let mut diffs = Comparison::new(&input, first_tries_only).diff_graded_versions();
    for (version, diff) in &mut diffs {
        diff.is_outdated |= outdated.contains_key(version);
        diff.lacks_draws = outdated.get(version) == Some(&Detail::Grades);
    }
    list_worse_than_base(&input, &mut diffs);
    diffs
}

/// For a suite that keeps no snapshots on either branch. No reading counts as changed, but those that are worse than
/// on the base are still listed.
pub fn diff_suite_without_snapshots(input: &GateInput) -> DiffsByVersion {
    let mut diffs =
        input.graded_versions.iter().map(|version| (version.clone(), VersionDiff::default())).collect();
    list_worse_than_base(input, &mut diffs);
    diffs
}

/// For a suite that is no longer in the config: the readings that were removed, under each version that it had.
pub fn diff_removed_suite(input: &GateInput) -> DiffsByVersion {
    Comparison::new(input, Default::default()).diff_past_versions()
}
