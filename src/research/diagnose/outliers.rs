//! Readings that could be exact by themselves, but not under what the rest of their group allows.

use crate::study::Study;
use engine::base::problem::{Place, Problem};
use engine::unknowns::{Clues, Group, Solution, Tier};
use project::plan::Subject;

pub struct Outlier {
    pub place: Place,
    /// Its groups as all their readings have them, and as it alone would.
    pub groups: Vec<Group>,
    pub alone: Vec<Group>,
}

/// Among these readings of the study, which miss.
pub(super) fn outliers(
    subject: &Subject,
    study: &Study,
    misses: impl Iterator<Item = usize>,
) -> Result<Vec<Outlier>, Problem> {
    let (version, mut outliers) = (&subject.versions[0], Vec::new());
    let (Some(compiled), Some(solution)) = (version.compiled(), subject.solutions().of(0)) else {
        return Ok(outliers);
    };
    for reading in misses {
        let ((_, batch, row), mut clues) = (study.batch(reading), Clues::default());
        clues.add(batch, row, Tier::New, &[]);
        let alone = Solution::new(compiled, version.applies.as_deref(), &clues, Tier::New)?.groups;
        let groups: Vec<Group> =
            solution.groups_of(|input| batch.inputs()[input].get(row)).into_iter().cloned().collect();
        if alone.iter().all(|group| group.misses == 0)
            && groups.iter().any(|group| group.misses > 0)
            && alone.iter().any(|group| group.values > 0)
        {
            outliers.push(Outlier { place: study.place(reading), groups, alone });
        }
    }
    Ok(outliers)
}
