//! The whole gate, for a suite that was graded today.

use super::input::GateInput;
use super::judge::judge;
use super::ruling::Ruling;
use super::upgrade::{fill_in, outdated_versions, sets_that_predate_tries};
use super::worsening::list_worse_than_base;
use crate::snapshot::Detail;
use std::collections::BTreeMap;

/// A ruling for each version that was judged.
pub fn judge_suite(mut input: GateInput) -> BTreeMap<String, Ruling> {
    let outdated = outdated_versions(&input);
    input.predates_tries = sets_that_predate_tries(&input);
    fill_in(&mut input);
    let mut rulings = judge(&input);
    for (version, ruling) in &mut rulings {
        ruling.is_outdated |= outdated.contains_key(version);
        ruling.lacks_draws = outdated.get(version) == Some(&Detail::Grades);
    }
    list_worse_than_base(&input, &mut rulings);
    rulings
}

/// The same for a suite that has snapshots on neither branch. None of its readings counts as changed.
pub fn judge_without_snapshots(input: &GateInput) -> BTreeMap<String, Ruling> {
    let mut rulings = input.judged.iter().map(|version| (version.clone(), Ruling::default())).collect();
    list_worse_than_base(input, &mut rulings);
    rulings
}
