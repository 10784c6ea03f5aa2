//! The clues of `diagnose` in sentences, which the terminal and JSON share.

use crate::phrases::unknowns;
use engine::base::wording::{counted, joined, listed, percent, rough, with_commas};
use engine::number::Number;
use engine::schema::Cell;
use research::Typo;
use research::diagnose::{
    CorrectionReason, Diagnosis, Outlier, Overview, Randomness, Trend, TrendKind, Unseen,
};

const RATIO_DIGITS: usize = 3;
/// A share this near to 0 or 1 counts as that end of the range.
const NEAR_AN_END: f64 = 1e-9;

/// Why a player might have typed one value for another.
pub fn why_mistyped(why: &CorrectionReason) -> String {
    match why {
        CorrectionReason::FlippedFlag => "a flipped flag".to_owned(),
        CorrectionReason::NearValue => "a near value".to_owned(),
        CorrectionReason::AnotherValue => "another value".to_owned(),
        CorrectionReason::Typo(slip) => typing_mistake(*slip).to_owned(),
        CorrectionReason::TypoInValueSeen(slip) => format!("{} in the value seen", typing_mistake(*slip)),
        CorrectionReason::SimilarReading(place) => format!("as in the similar reading at {place}"),
    }
}

fn typing_mistake(slip: Typo) -> &'static str {
    match slip {
        Typo::Swapped => "swapped digits",
        Typo::Dropped => "a dropped digit",
        Typo::Extra => "an extra digit",
        Typo::Sign => "the wrong sign",
        Typo::Mistyped => "one wrong digit",
    }
}

/// `damage 455, heal 12`
pub fn values_seen(values: &[(String, Cell)]) -> String {
    joined(values.iter().map(|(name, seen)| format!("{name} {}", seen.brief())), ", ")
}

/// What the misses have in common, and why values have no answer.
pub fn patterns(diagnosis: &Diagnosis) -> Vec<String> {
    let mut sentences: Vec<String> = diagnosis.trends.iter().map(trend).collect();
    for (cause, count) in &diagnosis.error_causes {
        sentences.push(format!("No answer for {}: {cause}.", counted(count, "value")));
    }
    sentences
}

fn trend(Trend { output, kind, count, misses }: &Trend) -> String {
    let which = |word_for_all: &str| {
        if count == misses {
            format!("{word_for_all} {misses} misses of {output}")
        } else {
            format!("{count} of the {misses} misses of {output}")
        }
    };
    let subject = which("All");
    match kind {
        TrendKind::Offset(offset) => {
            let side = if offset.is_negative() { "low" } else { "high" };
            if offset.abs() == Number::ONE {
                format!(
                    "{subject} are 1 too {side}. A one-sided error of 1 points to a rounding: try `theorycheck fit --rounding`."
                )
            } else {
                format!("{subject} are {} too {side}: a constant offset.", offset.abs().brief())
            }
        }
        TrendKind::OneEachWay => {
            format!("{subject} are off by 1, some each way: try `theorycheck fit --rounding --order`.")
        }
        TrendKind::Ratio(ratio) => {
            format!("In {}, what was seen is {ratio} times the prediction: a constant ratio.", which("all"))
        }
        TrendKind::Midway => format!(
            "{subject} lie halfway between two possible values, as near above as below: look at what is drawn, and in what steps."
        ),
    }
}

/// Outputs that look random, and parts of a random output's range that never come up.
pub fn random_patterns(diagnosis: &Diagnosis) -> Vec<String> {
    diagnosis.randomness.iter().map(looks_random).chain(diagnosis.unseen.iter().map(never_seen)).collect()
}

fn looks_random(Randomness { output, disagreeing, ratios }: &Randomness) -> String {
    let mut text = match disagreeing {
        Some([differing, repeated]) => format!(
            "{output} looks random: of {} readings that share their inputs with others, {} differ from the commonest value.",
            with_commas(repeated),
            with_commas(differing)
        ),
        None => format!("{output} may be random: its errors follow no input."),
    };
    if let Some(ratios) = ratios {
        let [least, most] = ratios.map(|ratio| rough(ratio, RATIO_DIGITS));
        text += &format!(" What was seen is {least} to {most} times the prediction.");
    }
    text + " Give the formula a `random` or a `happens`, unless an input is missing."
}

fn never_seen(Unseen { output, span: [from, to], values_seen: values, example }: &Unseen) -> String {
    let span = format!("the predicted span of {output}");
    let part = if *from < NEAR_AN_END {
        format!("The lowest {} of {span}", percent(*to))
    } else if *to > 1.0 - NEAR_AN_END {
        format!("The highest {} of {span}", percent(1.0 - from))
    } else {
        format!("The part from {} to {} of the way up {span}", percent(*from), percent(*to))
    };
    let mut text = format!("{part} is never seen, in {}.", counted(values, "value"));
    if let Some((place, [least, most])) = example {
        let range =
            if least == most { least.brief() } else { format!("{} to {}", least.brief(), most.brief()) };
        text += &format!(" For {place} that is {range}.");
    }
    text
}

/// Where to look when most readings miss.
pub fn overview(overview: &Overview) -> Vec<String> {
    let mut sentences = Vec::new();
    for (output, input, share) in &overview.ignored {
        sentences.push(format!(
            "The formula ignores {input}, which explains {} of how the errors in {output} vary.",
            percent(*share)
        ));
    }
    for ratios in &overview.ratios {
        let medians = ratios
            .medians
            .iter()
            .map(|(choice, median)| format!("{} for {}", rough(*median, RATIO_DIGITS), choice.brief()));
        sentences.push(format!(
            "By {}, the median of {} seen over predicted is {}.",
            ratios.input,
            ratios.output,
            joined(medians, ", ")
        ));
    }
    if !overview.constant_inputs.is_empty() {
        let inputs = listed(&overview.constant_inputs, "or");
        sentences.push(format!("No reading varies {inputs}, so a constant may hide a rule there."));
    }
    sentences
}

/// A reading that needs other values of the unknowns than the rest of its group does.
pub fn outlier(outlier: &Outlier) -> String {
    let alone = joined(outlier.alone.iter().map(unknowns::values), ", and ");
    let together = joined(outlier.groups.iter().map(unknowns::key_and_values), ", and ");
    format!("{} alone allows {alone}, but is graded with the others under {together}", outlier.place)
}
