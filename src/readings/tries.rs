//! Several tries in one row: in numbered columns, or in one cell.

use engine::base::names::fold;
use engine::base::wording::quoted;
use std::collections::{BTreeMap, BTreeSet};

use super::rows::RowReader;
use engine::base::names::trim;
use engine::base::problem::Problem;
use engine::schema::{Field, Kind, Raw, Style};

const WORDS_FOR_TRY: [&str; 3] = ["try", "attempt", "trial"];

/// `damage 2`, `damage #2`, `damage (2)`, `damage try 2` or `2nd damage`, as `damage` and 2.
pub fn split_number(name: &str) -> Option<(&str, u32)> {
    let (stem, number) = with_ordinal(trim(name)).or_else(|| with_last_number(trim(name)))?;
    match stem.rsplit_once([' ', '_', '(']) {
        Some((before, word)) if WORDS_FOR_TRY.contains(&fold(word).as_str()) => {
            Some((before.trim_end_matches([' ', ',', '-']), number))
        }
        _ => Some((stem, number)),
    }
}

fn with_ordinal(name: &str) -> Option<(&str, u32)> {
    let (ordinal, stem) = name.split_once(' ')?;
    let digits = ["st", "nd", "rd", "th"].into_iter().find_map(|ending| ordinal.strip_suffix(ending))?;
    Some((stem, digits.parse().ok()?))
}

fn with_last_number(name: &str) -> Option<(&str, u32)> {
    let name = name.strip_suffix(')').unwrap_or(name);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    Some((stem.trim_end_matches([' ', '#', '(', '_', '-', '.']), number)).filter(|(stem, _)| !stem.is_empty())
}

/// Whether these numbers count tries. Those of `damage 50` and `damage 100` more likely stand for levels.
pub fn count_tries(numbers: &BTreeSet<u32>, has_bare_column: bool) -> bool {
    numbers.last().is_some_and(|last| *last as usize <= 2 * (numbers.len() + usize::from(has_bare_column)))
}

impl RowReader {
    /// The input or output that a column such as `damage 2` is for, and its number.
    pub(super) fn numbered(&self, name: &str) -> Option<(usize, u32)> {
        let (stem, number) = split_number(name)?;
        let slot = *self.slots_called(stem).iter().find(|slot| self.field(**slot).is_some())?;
        (!self.is_column(name)).then_some((slot, number))
    }

    /// A warning for a column that is not read, if its name is like that of a try.
    pub(super) fn unread_try(&self, name: &str) -> Option<Problem> {
        let output = match self.numbered(name) {
            Some((slot, _)) if self.output_slots().contains(&slot) => slot,
            None if WORDS_FOR_TRY.contains(&fold(split_number(name)?.0).as_str()) => {
                self.output_slots().start
            }
            _ => return None,
        };
        Some(self.naming_tries(Problem::new(format!("the column {} is ignored", quoted(trim(name)))), output))
    }

    pub(super) fn naming_tries(&self, problem: Problem, output: usize) -> Problem {
        problem
            .help(format!(
                "if it holds a try, call the columns `{0} 1`, `{0} 2` and so on",
                self.slot_name(output)
            ))
            .warning()
    }

    /// Whether a header may hold this name.
    pub fn is_heading(&self, name: &str) -> bool {
        self.is_column(name)
            || self.numbered(name).is_some_and(|(slot, _)| self.output_slots().contains(&slot))
    }

    /// For each try, where each slot's value is. `bare` has the unnumbered ones, and `numbered` the others by slot and number.
    pub(super) fn place_tries<T: Copy>(
        &self,
        bare: Vec<Option<T>>,
        numbered: &BTreeMap<(usize, u32), T>,
    ) -> Vec<Vec<Option<T>>> {
        let outputs = self.output_slots();
        let numbers_of = |slot: usize| {
            numbered
                .keys()
                .filter(|(own, _)| *own == slot)
                .map(|(_, number)| *number)
                .collect::<BTreeSet<u32>>()
        };
        let repeated: Vec<usize> =
            outputs.clone().filter(|slot| count_tries(&numbers_of(*slot), bare[*slot].is_some())).collect();
        let numbers: BTreeSet<u32> = repeated.iter().flat_map(|slot| numbers_of(*slot)).collect();
        let mut tries = Vec::new();
        if repeated.is_empty() || repeated.iter().any(|slot| bare[*slot].is_some()) {
            tries.push(bare.clone());
        }
        for number in numbers {
            let is_first = tries.is_empty();
            let place = |slot: usize| match numbered.get(&(slot, number)).copied() {
                own if repeated.contains(&slot) => own,
                // An output with one column was seen once.
                _ if outputs.contains(&slot) => {
                    if is_first {
                        bare[slot]
                    } else {
                        None
                    }
                }
                own => own.or(bare[slot]),
            };
            tries.push((0..bare.len()).map(place).collect());
        }
        tries
    }

    /// One try for each value of cells such as `134; 144`. None where no cell has several.
    pub(super) fn tries_in_cells<'a>(
        &self,
        cells: &'a [Raw<'a>],
    ) -> Result<Option<Vec<Vec<Raw<'a>>>>, (usize, Problem)> {
        let split = |slot: usize| Some((slot, values_in(&cells[slot], self.field(slot)?, self.style)?));
        let lists: Vec<(usize, Vec<Raw>)> = self.output_slots().filter_map(split).collect();
        let Some(count) = lists.iter().map(|(_, values)| values.len()).max() else { return Ok(None) };
        if let Some((slot, values)) = lists.iter().find(|(_, values)| (2..count).contains(&values.len())) {
            let message = format!("this cell has {} tries, and another has {count}", values.len());
            return Err((*slot, Problem::new(message).help("give each try a row of its own")));
        }
        let one = |index: usize| {
            let mut own = cells.to_vec();
            if index > 0 {
                own[self.output_slots()].fill(Raw::BLANK);
            }
            for (slot, values) in &lists {
                own[*slot] = values.get(index).cloned().unwrap_or(Raw::BLANK);
            }
            own
        };
        Ok(Some((0..count).map(one).collect()))
    }
}

/// None for a cell with one value. A text may have semicolons of its own.
fn values_in<'a>(cell: &'a Raw<'a>, output: &Field, style: Style) -> Option<Vec<Raw<'a>>> {
    match cell {
        Raw::List(items) => Some(items.clone()),
        Raw::Text(text)
            if text.contains(';') && output.kind != Kind::Text && output.read(cell, style).is_err() =>
        {
            Some(text.trim_end_matches([';', ' ']).split(';').map(Raw::text).collect())
        }
        _ => None,
    }
}
