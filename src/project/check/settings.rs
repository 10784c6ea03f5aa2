//! The options of `check` and `accept` that are not already part of the plan.

use engine::files::Files;
use gate::FailOn;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct CheckSettings {
    /// The level from `--fail-on`, which overrides the config's.
    pub fail_on: Option<FailOn>,
    /// A checkout of the base branch: the files that it is among, and the project's folder there.
    pub base: Option<(Files, PathBuf)>,
    /// Whether the listing has every reading, and not only the misses.
    pub lists_all: bool,
    /// How many readings of each grade the listing keeps. `None` keeps them all.
    pub keep: Option<usize>,
    /// The same for the versions that are neither current nor named on the command line.
    pub keep_for_others: Option<usize>,
    /// Whether to work out which snapshots `accept` must write.
    pub is_accepting: bool,
    /// Whether to keep a sample of the readings with every version's grades, for the page.
    pub keeps_sample: bool,
}
