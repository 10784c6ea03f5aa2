//! The values that the readings allow for a constant, in words.

use crate::phrases::odds::whole_count;
use engine::base::wording::{counted, with_commas};
use engine::number::Number;
use research::fit::{Constant, Misfit};

/// `can be 3.9 to 4.1; this includes the whole number 4`
pub fn allowed_values(constant: &Constant) -> String {
    let Some(allowed @ (low, high)) = &constant.allowed else {
        return why_no_range(constant);
    };
    let verb = if low == high { "" } else { "can be " };
    let condition = if constant.jointly.is_some() { " if nothing else changes" } else { "" };
    let mut parts = vec![format!("{verb}{}{condition}", range(allowed))];
    parts.extend(simpler_number(constant));
    if constant.elsewhere > 0 {
        parts.push(format!("also {} outside this range", counted(constant.elsewhere, "value")));
    }
    if let Some(jointly) = &constant.jointly {
        parts.push(format!("{} if other parts of the formula change too", range(jointly)));
    }
    if constant.meets_an_end {
        parts.push("values past the end of its range were not tried".to_owned());
    }
    parts.extend(constant.only_misses.map(every_use_misses));
    parts.join("; ")
}

/// Games often use plain numbers, so one in the range is worth a mention, unless the value is as plain already.
fn simpler_number(constant: &Constant) -> Option<String> {
    let simplest = constant.simplest()?;
    if simplest == constant.value || constant.value.is_whole() {
        None
    } else if simplest.is_whole() {
        Some(format!("this includes the whole number {}", simplest.brief()))
    } else {
        Some(format!("the simplest fraction in that range is {} (only a hint)", simplest.to_big()))
    }
}

fn range((low, high): &(Number, Number)) -> String {
    if low == high { format!("only {}", low.brief()) } else { format!("{} to {}", low.brief(), high.brief()) }
}

fn why_no_range(constant: &Constant) -> String {
    if !constant.is_constrained
        && let Some(readings) = constant.only_misses
    {
        return format!("{}, whichever value is tried", every_use_misses(readings));
    }
    match &constant.misfit {
        Some(misfit) => format!("no range can be given, because {}", misfit_reason(misfit)),
        None => "the readings do not rule out any value".to_owned(),
    }
}

fn every_use_misses(readings: u64) -> String {
    match readings {
        1 => "the one reading that uses it misses".to_owned(),
        _ => format!("all {} readings that use it miss", with_commas(readings)),
    }
}

pub fn misfit_reason(misfit: &Misfit) -> String {
    match misfit {
        Misfit::TooManyMisses { output, rate } => format!(
            "the formula misses {} of the {} values of {output}",
            whole_count(rate.misses),
            whole_count(rate.values)
        ),
        Misfit::RejectedOdds { output } => format!("the odds of {output} are rejected"),
    }
}
