//! The one sheet that `--sheet` or a set's `sheet` names.

use crate::sets::{Set, is_same_sheet};
use engine::base::names::closest;
use engine::base::problem::Problem;
use engine::base::wording::{listed, quoted};

pub(super) fn is_chosen(set: &Set, sheet: &str) -> bool {
    set.facts.sheet.as_ref().is_none_or(|chosen| is_same_sheet(chosen, sheet))
}

pub(super) fn check_chosen_sheet(set: &Set, sheets: &[String]) -> Result<(), Problem> {
    let Some(chosen) = &set.facts.sheet else { return Ok(()) };
    if sheets.iter().any(|sheet| is_chosen(set, sheet)) {
        return Ok(());
    }
    let mut help = format!("it has {}", listed(sheets.iter().map(|sheet| quoted(sheet)), "and"));
    if let Some(similar) = closest(chosen, sheets.iter().map(String::as_str)) {
        help += &format!("; did you mean {}?", quoted(similar));
    }
    let problem = Problem::new(format!("this workbook has no sheet {}", quoted(chosen))).in_file(&set.name);
    Err(set.pointing_to_inspect(problem.help(help)))
}
