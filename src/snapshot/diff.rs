//! Which old line is which new one, and what became of it.

use super::{Entry, Outcome};
use crate::base::problem::Place;
use crate::grade::Grade;
use crate::schema::Cell;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;

/// In the order in which they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ChangeKind {
    Regressed,
    Edited,
    Removed,
    Added,
    Shifted,
    Improved,
    Moved,
}

impl ChangeKind {
    pub const ALL: [Self; 7] = [
        Self::Regressed,
        Self::Edited,
        Self::Removed,
        Self::Added,
        Self::Shifted,
        Self::Improved,
        Self::Moved,
    ];

    pub fn name(self) -> &'static str {
        ["regressed", "edited", "removed", "added", "shifted", "improved", "moved"][self as usize]
    }
}

/// How many readings differ from the snapshots, in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Some value is further from what was seen, became an error, or is newly skipped.
    pub regressed: u64,
    /// None is, and some value is nearer.
    pub improved: u64,
    /// Another prediction, no nearer and no further.
    pub shifted: u64,
    /// The same id with other content, or newly disputed.
    pub edited: u64,
    /// In no snapshot yet.
    pub added: u64,
    /// In a snapshot, and now gone.
    pub removed: u64,
    /// Unchanged, in another set of the suite.
    pub moved: u64,
}

impl Changes {
    pub(crate) fn of(&mut self, kind: ChangeKind) -> &mut u64 {
        match kind {
            ChangeKind::Regressed => &mut self.regressed,
            ChangeKind::Improved => &mut self.improved,
            ChangeKind::Shifted => &mut self.shifted,
            ChangeKind::Edited => &mut self.edited,
            ChangeKind::Added => &mut self.added,
            ChangeKind::Removed => &mut self.removed,
            ChangeKind::Moved => &mut self.moved,
        }
    }

    /// The kinds that occur, with their counts.
    pub(crate) fn present(mut self) -> Vec<(ChangeKind, u64)> {
        ChangeKind::ALL
            .into_iter()
            .map(|kind| (kind, *self.of(kind)))
            .filter(|(_, count)| *count > 0)
            .collect()
    }
}

/// An entry, with the key of its set and where that is.
#[derive(Clone, Debug)]
pub(crate) struct Located {
    pub set: std::sync::Arc<str>,
    pub place: Place,
    pub entry: Entry,
    /// Not from a snapshot, but from the base branch.
    pub stands_in: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ValueChange {
    pub name: String,
    pub observed: Cell,
    pub old: Option<Outcome>,
    pub new: Option<Outcome>,
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub kind: ChangeKind,
    pub set: std::sync::Arc<str>,
    pub place: Place,
    pub id: Option<String>,
    pub inputs: String,
    /// Those that changed; all of them for a reading that came or went.
    pub values: Vec<ValueChange>,
    /// What was edited, or where the reading moved from.
    pub notes: Vec<String>,
    pub grade: Grade,
    /// An added reading that the base's formula fails just as badly.
    pub excused: bool,
}

/// For each new entry, the old one that it is. Equal readings pair off one for one.
pub(crate) fn pair(old: &[Located], new: &[Located]) -> Vec<Option<usize>> {
    let (mut partners, mut taken) = (vec![None; new.len()], vec![false; old.len()]);
    let mut pairing = Pairing { old, new, partners: &mut partners, taken: &mut taken };
    pairing.by(|one| Some((&one.set, &one.entry.text)));
    pairing.by(|one| Some((&one.set, &one.entry.id, &one.entry.content, one.entry.is(&Outcome::Disputed))));
    pairing.by(|one| Some((&one.set, &one.entry.id, &one.entry.content)));
    pairing.by(|one| Some((&one.entry.id, &one.entry.content)));
    pairing.by(|one| Some((&one.set, one.entry.id.as_ref()?)));
    pairing.by(|one| one.entry.id.as_ref());
    partners
}

struct Pairing<'a> {
    old: &'a [Located],
    new: &'a [Located],
    partners: &'a mut [Option<usize>],
    taken: &'a mut [bool],
}

impl<'a> Pairing<'a> {
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&'a Located) -> Option<K>) {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (index, one) in self.old.iter().enumerate().filter(|(index, _)| !self.taken[*index]) {
            key(one).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(index));
        }
        for (partner, one) in self.partners.iter_mut().zip(self.new).filter(|(partner, _)| partner.is_none())
        {
            *partner = key(one).and_then(|key| waiting.get_mut(&key)?.pop_front());
            partner.iter().for_each(|index| self.taken[*index] = true);
        }
    }
}

fn movement(observed: &Cell, old: &Outcome, new: &Outcome) -> Option<ChangeKind> {
    Some(match (old.distance(observed), new.distance(observed)) {
        (Some(before), Some(after)) if after > before => ChangeKind::Regressed,
        (Some(before), Some(after)) if after < before => ChangeKind::Improved,
        (Some(_), Some(_)) => (old.predicted() != new.predicted()).then_some(ChangeKind::Shifted)?,
        _ if old == new => return None,
        // No longer skipped, and wrong: that must not pass for an improvement.
        (None, Some(_)) if *old == Outcome::Skipped && new.grade() == Grade::Failed => ChangeKind::Regressed,
        (None, Some(_)) => ChangeKind::Improved,
        (_, None) => ChangeKind::Regressed,
    })
}

/// What differs between two recordings of a reading.
fn edits(old: &Entry, new: &Entry) -> Vec<String> {
    let fields = |entry: &Entry| -> BTreeMap<String, String> {
        entry
            .inputs
            .iter()
            .cloned()
            .chain(
                entry.values.iter().map(|(name, observed, _)| (format!("{name} seen"), observed.to_string())),
            )
            .collect()
    };
    let (before, after) = (fields(old), fields(new));
    let names: std::collections::BTreeSet<&String> =
        before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name)).collect();
    let shown = |value: Option<&String>| value.cloned().unwrap_or("blank".to_owned());
    let edits = names.into_iter().filter(|_| old.content != new.content);
    let mut edits: Vec<String> = edits
        .map(|name| format!("{name} {} -> {}", shown(before.get(name)), shown(after.get(name))))
        .collect();
    match (old.is(&Outcome::Disputed), new.is(&Outcome::Disputed)) {
        (false, true) => edits.push("now disputed".to_owned()),
        (true, false) => edits.push("no longer disputed".to_owned()),
        _ => {}
    }
    edits
}

/// None where nothing changed. At least one of the two must be given.
pub(crate) fn classify(old: Option<&Located>, new: Option<&Located>) -> Option<Change> {
    let shown = new.or(old)?;
    let outcome = |side: Option<&Located>, name: &str| {
        Some(side?.entry.values.iter().find(|(own, ..)| own == name)?.2.clone())
    };
    let value = |(name, observed, _): &(String, Cell, Outcome)| ValueChange {
        name: name.clone(),
        observed: observed.clone(),
        old: outcome(old, name),
        new: outcome(new, name),
    };
    let mut values: Vec<ValueChange> = shown.entry.values.iter().map(value).collect();
    let mut notes = Vec::new();
    let kind = match old.zip(new) {
        None if old.is_none() => ChangeKind::Added,
        None => ChangeKind::Removed,
        Some((old, new)) => {
            notes = edits(&old.entry, &new.entry);
            let moved =
                |value: &ValueChange| movement(&value.observed, value.old.as_ref()?, value.new.as_ref()?);
            let kinds: Vec<ChangeKind> = values.iter().filter_map(moved).collect();
            let by_rank = [ChangeKind::Regressed, ChangeKind::Improved, ChangeKind::Shifted];
            let kind = if notes.is_empty() {
                by_rank.into_iter().find(|kind| kinds.contains(kind))
            } else {
                Some(ChangeKind::Edited)
            };
            values.retain(|value| {
                value.old != value.new && (kind == Some(ChangeKind::Edited) || moved(value).is_some())
            });
            notes.extend((old.set != new.set).then(|| format!("from {}", old.place.file)));
            kind.or((old.set != new.set).then_some(ChangeKind::Moved))?
        }
    };
    notes.extend(old.filter(|old| old.stands_in).map(|_| "against the base branch".to_owned()));
    Some(Change {
        kind,
        set: shown.set.clone(),
        place: shown.place.clone(),
        id: shown.entry.id.clone(),
        inputs: crate::base::wording::joined(
            shown.entry.inputs.iter().map(|(name, value)| format!("{name}={value}")),
            " ",
        ),
        grade: shown.entry.grade(),
        excused: false,
        values,
        notes,
    })
}
