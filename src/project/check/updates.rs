//! What `accept` would write and remove.

use super::compared_set::ComparedSet;
use super::record::SetState;
use super::results::{Report, SetUpdates};
use super::store::{Store, Stored, Update};
use engine::base::problem::Problem;
use gate::snapshot::SetLines;
use gate::{self, Change, Coverage};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// By set.
#[derive(Default)]
pub(super) struct Updates(BTreeMap<String, Vec<Update>>);

impl Updates {
    pub fn add(&mut self, set: &str, update: Update) {
        self.0.entry(set.to_owned()).or_default().push(update);
    }

    /// Reports every line of a snapshot as removed, and has `accept` remove it.
    pub fn retire(&mut self, suite: &str, store: &Store, (set, version): (&str, &str), report: &mut Report) {
        let stored = store.load(set, version, None);
        let lines = stored.set_lines().into_iter().flat_map(SetLines::lines);
        report.result_for(suite, version).ruling.record(lines.map(|line| Change::removed(&line)).collect());
        self.add(set, store.update(set, version, None));
    }

    pub fn hand_over(self, suite: &str, report: &mut Report) {
        report.updates.extend(self.0.into_iter().map(|(set, updates)| SetUpdates {
            suite: suite.to_owned(),
            set,
            updates,
        }));
    }
}

pub(super) struct Acceptance<'a> {
    pub store: &'a Store,
    pub current: &'a BTreeSet<String>,
    /// The versions that are being accepted.
    pub versions: &'a [String],
    /// Whether `--where` leaves some readings out.
    pub is_partial: bool,
    pub has_all_sets: bool,
}

impl Acceptance<'_> {
    /// None for a snapshot that stays as it is.
    pub fn update(&self, set: &ComparedSet, version: &str) -> Result<Option<Update>, Problem> {
        let Some(stored) = set.stored.get(version) else { return Ok(None) };
        let Some(today) = set.today(version) else {
            let is_gone = set.coverage == Coverage::Whole && !matches!(stored, Stored::Absent);
            return Ok(is_gone.then(|| self.store.update(set.key, version, None)));
        };
        if set.graded.is_none_or(|set| set.state != SetState::Sound) {
            return Ok(None);
        }
        let lines = match stored {
            Stored::Same(_) | Stored::Unreadable(_) => None,
            Stored::Absent if today.is_empty() => None,
            Stored::Damaged(_) if self.is_partial => None,
            _ if self.is_partial => self.partial(set, stored.set_lines(), today),
            _ => Some(today.clone()),
        };
        let lines = lines.and_then(|lines| self.keeping_rejections(stored.set_lines(), lines));
        if let (Some(accepted), Some(lines)) = (stored.set_lines(), &lines) {
            self.refuse_orphans(set, accepted, lines)?;
        }
        Ok(lines.map(|lines| self.store.update(set.key, version, Some(lines))))
    }

    /// Odds are a matter of all the readings, so accepting some of them leaves the record of rejections as it is.
    /// None if that leaves nothing to write.
    fn keeping_rejections(
        &self,
        accepted: Option<&Arc<SetLines>>,
        mut lines: Arc<SetLines>,
    ) -> Option<Arc<SetLines>> {
        let rejected = accepted.map(|accepted| accepted.rejected.clone()).unwrap_or_default();
        if (self.has_all_sets && !self.is_partial) || lines.rejected == rejected {
            return Some(lines);
        }
        Arc::make_mut(&mut lines).rejected = rejected;
        accepted.is_none_or(|accepted| !accepted.is_same_as(&lines)).then_some(lines)
    }

    fn partial(
        &self,
        set: &ComparedSet,
        accepted: Option<&Arc<SetLines>>,
        today: &Arc<SetLines>,
    ) -> Option<Arc<SetLines>> {
        // A switch is accepted only for a whole set.
        let mut snapshots = set.stored.values().filter_map(Stored::set_lines);
        let has_predecessor =
            snapshots.any(|other| other.is_current && !self.current.contains(&other.version));
        let is_current = accepted.map_or(today.is_current && !has_predecessor, |own| own.is_current);
        let lines = SetLines { is_current, ..gate::partly_accepted(accepted, today)? };
        accepted.is_none_or(|own| !own.is_same_as(&lines)).then(|| Arc::new(lines))
    }

    fn refuse_orphans(
        &self,
        set: &ComparedSet,
        accepted: &Arc<SetLines>,
        lines: &Arc<SetLines>,
    ) -> Result<(), Problem> {
        let left_out: Vec<&String> =
            self.current.iter().filter(|version| !self.versions.contains(version)).collect();
        let theirs: Vec<_> =
            left_out.iter().filter_map(|version| set.stored.get(version.as_str())?.set_lines()).collect();
        if left_out.is_empty() || !gate::would_orphan(accepted, lines, &theirs) {
            return Ok(());
        }
        let message = format!(
            "`{}` hands readings of this set over to a current version that is not being accepted",
            lines.version
        );
        Err(Problem::new(message).at(lines.place.clone()).help("accept them together, without -f"))
    }
}
