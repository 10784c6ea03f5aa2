//! How good the formula for one output is, in sentences that the terminal and JSON share.

use discover::Status;
use discover::{Finding, Obstacle};
use engine::base::wording::{counted, listed, percent, rough, with_commas};
use research::Unfit;

const ERROR_DIGITS: usize = 3;

pub fn summary(finding: &Finding) -> String {
    if let Some(obstacle) = finding.obstacle {
        return why_no_search(finding, obstacle);
    }
    let Finding { output, readings, miss_count, .. } = finding;
    let total = counted(readings, "reading");
    match finding.status {
        Status::None => format!(
            "No formula for {output}: the inputs explain nothing of it. It may be random, or depend on something that was not recorded."
        ),
        Status::Exact if *miss_count == 0 => format!("{output} is exact on all {total}."),
        Status::Exact => format!(
            "{output} is exact on {} of {total}, but for {} that may be mistaken.",
            with_commas(readings - miss_count),
            with_commas(miss_count)
        ),
        Status::Approximate => {
            let ending = match finding.typical_error {
                Some([size, share]) => format!(
                    ", and the others are typically off by {} ({})",
                    rough(size, ERROR_DIGITS),
                    percent(share)
                ),
                None if *miss_count == 0 => ", but its odds are rejected".to_owned(),
                None => String::new(),
            };
            format!(
                "{output} is only approximate: exact on {} of {total}{ending}.",
                with_commas(readings - miss_count)
            )
        }
    }
}

fn why_no_search(Finding { output, readings, .. }: &Finding, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::TooFewReadings { needed } => format!(
            "No formula for {output}: too few readings. It takes at least {needed} with every input given, and better 30, but there are {readings}."
        ),
        Obstacle::NeverVaries => format!(
            "{output} never varies in these {}, so they say nothing of what it depends on.",
            counted(readings, "reading")
        ),
        Obstacle::Text => {
            format!("No formula for {output}: it is text, so write a rough formula for `discover` to mend.")
        }
        Obstacle::NoInputs => {
            format!("No formula for {output}: there is no input that varies and can be searched.")
        }
    }
}

pub fn remarks(finding: &Finding) -> Vec<String> {
    let mut remarks = Vec::new();
    let [held_out, exact] = finding.held_out;
    if held_out > 0 {
        let readings = counted(held_out, "reading");
        remarks
            .push(format!("It is exact on {} of the {readings} kept from the search.", with_commas(exact)));
    }
    if finding.status == Status::Exact && finding.is_new && !finding.is_confirmed() {
        remarks.push(
            "This is not certain: it has not been tested on readings that the search did not see.".to_owned(),
        );
    }
    if finding.has_near_misses {
        remarks.push(
            "Some misses are off by only 1 in the last place, so a rounding may still be wrong.".to_owned(),
        );
    }
    if let Some(input) = &finding.together {
        let along = input.as_ref().map(|input| format!(" along {input}")).unwrap_or_default();
        remarks
            .push(format!("The misses lie together{along}, so they are a rule that it lacks, and no slips."));
    }
    if !finding.unused_inputs.is_empty() {
        remarks.push(format!("It has no use for {}.", listed(&finding.unused_inputs, "or")));
    }
    remarks
}

/// Why the search left an input out. The input's name goes before it.
pub fn why_set_aside(reason: Unfit) -> &'static str {
    match reason {
        Unfit::NeverVaries => "never varies, so its effect is unknown",
        Unfit::OftenBlank => "is too often blank or hidden to be searched",
        Unfit::TooManyValues => "has too many different texts to be searched",
        Unfit::List => "is a list, which is not searched",
    }
}
