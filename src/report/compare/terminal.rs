//! The report of `compare` for a terminal.

use super::{breakdowns, differences, ranking};
use crate::check::scores::CURRENT_STAR;
use crate::formats::terminal::{DIM, Screen};
use crate::phrases::odds::OddsSection;
use crate::phrases::unknowns;
use crate::view::View;
use research::compare::Comparison;
use std::io::{self, Write};

const GROUPS_SHOWN: usize = 5;

pub fn write(comparisons: &[Comparison], view: &View, out: &mut dyn Write) -> io::Result<()> {
    let screen = &mut Screen::new(out, view.color);
    comparisons.iter().try_for_each(|comparison| show(screen, comparison))
}

fn show(screen: &mut Screen, comparison: &Comparison) -> io::Result<()> {
    screen.heading(&ranking::title(comparison))?;
    screen.table(&ranking::table(comparison, CURRENT_STAR))?;
    if comparison.versions.iter().any(|version| version.current) {
        screen.line(DIM, "* current")?;
    }
    for remark in ranking::remarks(comparison) {
        screen.say(&remark)?;
    }
    for version in comparison.ranked() {
        OddsSection::new(&version.name, &version.odds, comparison.has_observed_readings()).show(screen)?;
        unknowns::show(screen, &version.name, &version.unknowns, GROUPS_SHOWN)?;
    }
    for breakdown in breakdowns::of(comparison) {
        screen.heading(&breakdown.title)?;
        screen.table(&breakdown.table)?;
    }
    for pair in differences::pairs(comparison) {
        let cards = pair.cards();
        screen.heading(&pair.sentence())?;
        screen.cards(&pair.columns(), &cards)?;
        if let Some(more) = pair.unlisted(&cards) {
            screen.line(DIM, &more)?;
        }
    }
    Ok(())
}
