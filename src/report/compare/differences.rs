//! The values that a version fixes, breaks or still misses, compared with the first version named.

use crate::formats::table::Column;
use crate::formats::terminal::{BAD, Card, CardRow, DOUBTFUL, GOOD};
use crate::phrases::readings;
use engine::base::advice::flag_hint;
use engine::base::wording::{counted, with_commas};
use project::check::{ListedReading, ListedValue};
use research::compare::{Comparison, Fate, Ranked};

/// The first version, and one that is compared with it.
pub struct Pair<'a> {
    pub first: &'a Ranked,
    pub rival: &'a Ranked,
}

pub fn pairs(comparison: &Comparison) -> impl Iterator<Item = Pair<'_>> {
    comparison.versions.iter().skip(1).map(|rival| Pair { first: &comparison.versions[0], rival })
}

/// Pairs a version with the first one. The first one itself has no pair.
pub fn pair_with_first<'a>(comparison: &'a Comparison, version: &Ranked) -> Option<Pair<'a>> {
    pairs(comparison).find(|pair| std::ptr::eq(pair.rival, version))
}

/// A reading in which some values met this fate, as each of the two versions graded it.
pub struct Difference<'a> {
    pub fate: Fate,
    under_first: &'a ListedReading,
    pub under_rival: &'a ListedReading,
}

impl<'a> Pair<'a> {
    /// How many values met this fate.
    pub fn count(&self, fate: Fate) -> u64 {
        self.rival.score.fates[fate as usize]
    }

    pub fn differences(&self) -> Vec<Difference<'a>> {
        let mut differences = Vec::new();
        for fate in Fate::ALL {
            for (under_first, under_rival) in &self.rival.score.readings[fate as usize] {
                differences.push(Difference { fate, under_first, under_rival });
            }
        }
        differences
    }

    pub fn sentence(&self) -> String {
        let first = &self.first.name;
        let rival = &self.rival.name;
        if !self.rival.shares_readings_with_first {
            return format!(
                "{first} and {rival} never apply to the same reading, so they cannot be ranked against each other."
            );
        }
        if Fate::ALL.into_iter().all(|fate| self.count(fate) == 0) {
            return format!("{first} and {rival} are exact on every value that both of them grade.");
        }
        let bare = |count: u64| if count == 0 { "none".to_owned() } else { with_commas(count) };
        let with_noun =
            |count: u64| if count == 0 { "no values".to_owned() } else { counted(count, "value") };
        let fixes = format!("Compared with {first}, {rival} fixes {}", with_noun(self.count(Fate::Fixed)));
        let breaks = format!("breaks {}", bare(self.count(Fate::Broken)));
        match self.count(Fate::StillMissed) {
            0 if self.rival.score.counts.misses() == 0 => {
                format!("{fixes}, {breaks} and has no misses left.")
            }
            0 => format!("{fixes} and {breaks}."),
            count => format!("{fixes}, {breaks} and still misses {}.", with_commas(count)),
        }
    }

    /// The columns of the rows of `cards`.
    pub fn columns(&self) -> [Column<'a>; 4] {
        [
            Column::text("output"),
            Column::numeric("seen"),
            Column::text(&self.first.name),
            Column::text(&self.rival.name),
        ]
    }

    pub fn cards(&self) -> Vec<Card> {
        self.differences().iter().map(Difference::card).collect()
    }

    /// Says how many values the cards leave out, if any.
    pub fn unlisted(&self, cards: &[Card]) -> Option<String> {
        let total: u64 = Fate::ALL.into_iter().map(|fate| self.count(fate)).sum();
        let listed: u64 = cards.iter().map(|card| card.rows.len() as u64).sum();
        let more = total - listed;
        (more > 0).then(|| {
            format!("… and {}.{}", counted(more, "more value"), flag_hint(" Add --limit N to list more."))
        })
    }
}

impl Difference<'_> {
    /// The values that met the fate, each under the first version and under its rival.
    pub fn values(&self) -> impl Iterator<Item = (&ListedValue, &ListedValue)> {
        let values = self.under_first.values.iter().zip(&self.under_rival.values);
        values.filter(|(old, new)| Fate::of(old.grade, new.grade) == Some(self.fate))
    }

    fn card(&self) -> Card {
        let style = match self.fate {
            Fate::Broken => BAD,
            Fate::Fixed => GOOD,
            Fate::StillMissed => DOUBTFUL,
        };
        let rows = self.values().map(|(old, new)| CardRow {
            style,
            cells: vec![new.name.clone(), new.observed.brief(), outcome(old), outcome(new)],
        });
        Card {
            title: format!("{} {}", self.fate.name(), self.under_rival.place),
            detail: readings::id_and_inputs(self.under_rival),
            rows: rows.collect(),
            notes: Vec::new(),
        }
    }
}

/// `454 lenient`, or the grade alone where there is no prediction.
fn outcome(value: &ListedValue) -> String {
    format!("{} {}", readings::predicted(value), value.grade.name()).trim().to_owned()
}
