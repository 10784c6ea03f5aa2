//! How good the formula for one output is, in sentences that the terminal and JSON share.

use crate::formats::diff;
use discover::Status;
use discover::{Discovery, Doubt, Finding, Obstacle, TypicalError};
use engine::base::advice::flag_hint;
use engine::base::problem::Place;
use engine::base::wording::{counted, listed, percent, rough, with_commas};
use readings::Derived;
use research::Unfit;

const ERROR_DIGITS: usize = 3;
const PLACES_NAMED: usize = 3;

/// The lines of a diff from the old formula, and from the old cells of its tables.
pub fn changes(found: &Discovery, old_text: &str) -> Vec<String> {
    let mut lines = diff::lines(old_text, &found.draft.text);
    for cell in &found.changed_cells {
        lines.extend([format!("- {} = {}", cell.name, cell.from), format!("+ {} = {}", cell.name, cell.to)]);
    }
    lines
}

pub fn summary(finding: &Finding) -> String {
    if let Some(obstacle) = finding.obstacle {
        return why_no_search(finding, obstacle);
    }
    let Finding { output, readings, miss_count, .. } = finding;
    let total = counted(readings, "reading");
    match finding.status {
        Status::None => format!(
            "No formula was found for {output}. It may be random, depend on something that was not recorded, or be too complex for the search."
        ),
        Status::Exact if *miss_count == 0 => format!("The formula for {output} is exact on all {total}."),
        Status::Exact => {
            let exact = with_commas(readings - miss_count);
            let others = match miss_count {
                1 => "one may be a typing mistake".to_owned(),
                _ => format!("{} may be typing mistakes", with_commas(miss_count)),
            };
            format!("The formula for {output} is exact on {exact} of {total}. The other {others}.")
        }
        Status::Approximate => {
            let ending = match finding.typical_error {
                Some(TypicalError { size, saw_0: true, .. }) => {
                    format!(", and a typical miss is off by {}", rough(size, ERROR_DIGITS))
                }
                Some(TypicalError { size, share, .. }) => format!(
                    ", and a typical miss is off by {} ({})",
                    rough(size, ERROR_DIGITS),
                    percent(share)
                ),
                None if *miss_count == 0 => ", but its odds are rejected".to_owned(),
                None => String::new(),
            };
            format!(
                "The formula for {output} is only approximate. It is exact on {} of {total}{ending}.",
                with_commas(readings - miss_count)
            )
        }
    }
}

fn why_no_search(Finding { output, readings, .. }: &Finding, obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::TooFewReadings { needed } => format!(
            "There are too few readings to find a formula for {output}. The search needs at least {needed} with every input filled in, and you have {readings}. It works best with 30 or more."
        ),
        Obstacle::NeverVaries => format!(
            "{output} is the same in all {}, so they cannot show what it depends on.",
            counted(readings, "reading")
        ),
        Obstacle::Text => {
            format!(
                "{output} is text, so its formula cannot be found from scratch. Write a rough formula, and `discover` will try to improve it."
            )
        }
        Obstacle::NoInputs => {
            format!(
                "No formula was found for {output}, because no input that the search can use varies between the readings."
            )
        }
    }
}

/// `5 readings (a.csv:2, a.csv:7, a.csv:9 and 2 more)`
fn some_readings(places: &[Place]) -> String {
    let mut named: Vec<String> = places.iter().take(PLACES_NAMED).map(Place::to_string).collect();
    if places.len() > PLACES_NAMED {
        named.push(format!("{} more", with_commas(places.len() - PLACES_NAMED)));
    }
    format!("{} ({})", counted(places.len(), "reading"), listed(named, "and"))
}

fn held_out_test(finding: &Finding) -> Option<String> {
    let [held_out, exact] = finding.held_out;
    let result = match (held_out, exact) {
        (0, _) => return None,
        (1, 0) => "misses it".to_owned(),
        (1, _) => "is exact on it".to_owned(),
        _ if exact == held_out => format!("is exact on all {}", with_commas(exact)),
        _ => format!("is exact on {} of them", with_commas(exact)),
    };
    let verb = if held_out == 1 { "was" } else { "were" };
    Some(format!("{} {verb} kept back as a test. The formula {result}.", counted(held_out, "reading")))
}

fn why_not_confirmed(doubt: Option<&Doubt>) -> String {
    let reason = match doubt {
        None => return ". Test it on some new readings that the search has not seen.".to_owned(),
        Some(Doubt::Long) => "it is long for so few readings. Record more of them",
        Some(Doubt::Rival) => "other formulas fit these readings too. Record more of them",
        Some(Doubt::UntestedDraw) => {
            "nothing shows that the game is random. Record the same hit several times"
        }
        Some(Doubt::DoubtfulOdds) => "its odds are doubtful. Record more readings",
        Some(Doubt::RareCase) => {
            "its dice differ from case to case, and some case has fewer than 100 readings. Record more of those"
        }
        Some(Doubt::Fudge) => {
            "one of its constants is odd, and may be making up for a rounding. Record more readings"
        }
        Some(Doubt::OneInputAtATime) => {
            "the readings change one input at a time. Record some in which they all change"
        }
        Some(Doubt::LoneName(name)) => {
            &format!("{name} has only one reading. Record another, with other inputs")
        }
        Some(Doubt::MissingPairs(count)) => {
            &format!("its table has no row for {}. Record those too", counted(count, "pair"))
        }
    };
    format!(", because {reason}.")
}

fn open_constants(names: &[(String, [f64; 2])]) -> String {
    let mut named: Vec<String> = names
        .iter()
        .take(PLACES_NAMED)
        .map(|(name, [least, greatest])| format!("{name} ({} to {})", rough(*least, 9), rough(*greatest, 9)))
        .collect();
    if names.len() > PLACES_NAMED {
        named.push(format!("{} more", with_commas(names.len() - PLACES_NAMED)));
    }
    format!(
        "The readings allow a range of values in the table for {}. Record more readings of those.",
        listed(named, "and")
    )
}

pub fn remarks(finding: &Finding) -> Vec<String> {
    let mut remarks = Vec::new();
    if !finding.unanswered.is_empty() {
        remarks.push(format!("It has no answer for {}.", some_readings(&finding.unanswered)));
    }
    if finding.status == Status::Approximate && !finding.far_off.is_empty() {
        remarks.push(format!("It is off by more than 50% on {}.", some_readings(&finding.far_off)));
    }
    remarks.extend(held_out_test(finding));
    if finding.status == Status::Exact && finding.is_new && !finding.is_confirmed() {
        remarks
            .push(format!("The formula is not confirmed yet{}", why_not_confirmed(finding.doubt.as_ref())));
    }
    if finding.is_confirmed() {
        remarks.push("So it is confirmed, for inputs like those that you recorded.".to_owned());
    }
    if finding.lacks_a_roll {
        remarks.push("Readings with the same inputs gave different results, so the game is random or an input is missing. Finding a roll takes 70 readings or more, and often many more.".to_owned());
    }
    if finding.has_near_misses {
        remarks.push(
            "Some misses are off by only 1 or 2 in the last digit, so a rounding may still be wrong."
                .to_owned(),
        );
    }
    if finding.misses_at_an_edge {
        remarks.push("One miss is at the start or end of a band or of the table. The game may have a special rule there.".to_owned());
    }
    if !finding.near_copies_let_in.is_empty() {
        let copies = listed(&finding.near_copies_let_in, "and");
        remarks.push(format!("No exact formula was found without {copies}. The values there are close to those of {}, so check that they were not worked out from it.", finding.output));
    }
    if !finding.open_constants.is_empty() {
        remarks.push(open_constants(&finding.open_constants));
    }
    if let Some(input) = &finding.together {
        let of_input =
            input.as_ref().map(|input| format!(" of {input}")).unwrap_or(" of the inputs".to_owned());
        remarks
            .push(format!("The misses have similar values{of_input}, so they point to a rule that the formula lacks and not to typing mistakes."));
    }
    if !finding.unused_inputs.is_empty() {
        remarks.push(format!("The formula does not use {}.", listed(&finding.unused_inputs, "or")));
    }
    remarks
}

/// Why the search left an input out. The input's name goes before it.
pub fn why_set_aside(reason: Unfit) -> String {
    match reason {
        Unfit::NeverVaries => "never varies, so its effect is unknown".to_owned(),
        Unfit::OftenBlank => "is too often blank or hidden to be searched".to_owned(),
        Unfit::TooManyValues => "has too many different texts to be searched".to_owned(),
        Unfit::TooFewReadings { texts, needed } => {
            format!("was not searched, because its {texts} different texts need at least {needed} readings")
        }
        Unfit::Derived(Derived::AnotherTry) => {
            "is another try of the output. To read all the tries, name the output without its number"
                .to_owned()
        }
        Unfit::Derived(how) => {
            format!(
                "was left out, because {}{}",
                how.reason(),
                flag_hint(". To use it, name it after --inputs")
            )
        }
        Unfit::List => "is a list, which is not searched".to_owned(),
    }
}
