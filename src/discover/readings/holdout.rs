//! Holding some rows out, so that they can test a formula on which they had no influence.

use crate::columns::Samples;
use engine::base::seeded::Seeded;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// With fewer different sets of inputs, none is held out unless the user asks for that.
const FEWEST_TO_HOLD_OUT: usize = 20;
const USUAL_SHARE_HELD_OUT: f64 = 0.15;
/// This many different sets of inputs are always left to search on.
const FEWEST_LEFT: usize = 3;

pub struct Holdout {
    /// The rows that the search may see, shuffled.
    pub shown: Vec<usize>,
    pub held_out: Vec<usize>,
}

impl Holdout {
    /// Rows with the same inputs are held out together. Otherwise the search would have seen them after all.
    pub fn new(all: &Samples, held_out_share: Option<f64>, seed: u64) -> Self {
        let mut by_inputs: BTreeMap<Vec<u64>, Vec<usize>> = BTreeMap::new();
        for row in 0..all.len() {
            by_inputs.entry(all.inputs_as_bits(row)).or_default().push(row);
        }
        let mut groups: Vec<Vec<usize>> = by_inputs.into_values().collect();
        let mut random = Seeded::new(seed);
        random.shuffle(&mut groups);

        let usual_share = if groups.len() < FEWEST_TO_HOLD_OUT { 0.0 } else { USUAL_SHARE_HELD_OUT };
        let wanted = (groups.len() as f64 * held_out_share.unwrap_or(usual_share)).round() as usize;
        let wanted = wanted.min(groups.len().saturating_sub(FEWEST_LEFT));
        // The search cannot give a constant to a name that it never sees.
        let choices = all.choices_and_names();
        let mut names_shown = FxHashSet::default();
        let mut has_new_name = |group: &Vec<usize>| {
            let count = names_shown.len();
            names_shown.extend(
                choices.iter().map(|(column, _)| (*column, all.columns[*column].values[group[0]] as usize)),
            );
            names_shown.len() > count
        };
        let (needed, others): (Vec<Vec<usize>>, Vec<Vec<usize>>) =
            groups.into_iter().partition(|group| has_new_name(group));
        let (held_out, shown) = others.split_at(wanted.min(others.len()));
        let mut shown = [shown, &needed].concat().concat();
        random.shuffle(&mut shown);
        Self { shown, held_out: held_out.concat() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_shown() {
        let samples = Samples::of_stat_and_choice(60, 30, |stat, _| stat);
        let Holdout { shown, held_out } = Holdout::new(&samples, Some(0.9), 0);
        assert_eq!(
            (shown.iter().map(|row| row % 30).collect::<FxHashSet<_>>().len(), held_out.len()),
            (30, 30)
        );
    }
}
