//! The clues of `diagnose` in sentences, which the terminal and JSON share.

use crate::phrases::{commands, unknowns};
use engine::base::wording::{counted, joined, listed, percent, rough, with_commas};
use engine::number::Number;
use engine::schema::Cell;
use research::Typo;
use research::diagnose::{
    CorrectionReason, Diagnosis, IgnoredInput, Outlier, Overview, Randomness, Side, Slip, Trend, TrendKind,
    Unseen,
};

const RATIO_DIGITS: usize = 3;
const LONGEST_EXACT_MULTIPLIER: usize = 5;
/// A share this near to 0 or 1 counts as that end of the range.
const NEAR_AN_END: f64 = 1e-9;

/// Why a player might have typed one value for another.
pub fn why_mistyped(why: &CorrectionReason) -> String {
    match why {
        CorrectionReason::FlippedFlag => "a flipped flag".to_owned(),
        CorrectionReason::NearValue => "close to what was recorded".to_owned(),
        CorrectionReason::AnotherValue => "another value".to_owned(),
        CorrectionReason::Typo(slip) => typing_mistake(*slip).to_owned(),
        CorrectionReason::TypoInValueSeen(slip) => format!("{} in the value seen", typing_mistake(*slip)),
        CorrectionReason::SimilarReading(place) => format!("as in the similar reading at {place}"),
    }
}

fn typing_mistake(slip: Slip) -> &'static str {
    match slip {
        Slip::DecimalPoint => "a missing or misplaced decimal point",
        Slip::Digits(Typo::Swapped) => "swapped digits",
        Slip::Digits(Typo::Dropped) => "a dropped digit",
        Slip::Digits(Typo::Extra) => "a digit too many",
        Slip::Digits(Typo::Sign) => "the wrong sign",
        Slip::Digits(Typo::Mistyped) => "one wrong digit",
    }
}

/// `damage 455, heal 12`
pub fn values_seen(values: &[(String, Cell)]) -> String {
    joined(values.iter().map(|(name, seen)| format!("{name} {}", seen.brief())), ", ")
}

/// What the misses have in common, and why values have no answer.
pub fn patterns(diagnosis: &Diagnosis) -> Vec<String> {
    let mut sentences: Vec<String> = diagnosis.trends.iter().map(|found| trend(found, diagnosis)).collect();
    if let Some((model, exact)) = diagnosis.floating_point {
        sentences.push(format!(
            "The game seems to calculate in floating point. Add the line `numbers {}` to the formula, and {} of {} are exact.",
            model.name(),
            with_commas(exact),
            counted(diagnosis.counts.graded(), "value")
        ));
    }
    for (cause, count) in &diagnosis.error_causes {
        sentences.push(format!("No answer for {}: {cause}.", counted(count, "value")));
    }
    sentences
}

fn trend(Trend { output, kind, count, misses }: &Trend, diagnosis: &Diagnosis) -> String {
    let which = if count == misses { format!("all {misses}") } else { format!("{count} of the {misses}") };
    let rounding_hint = |fit_command: &str| {
        let hint = "That often means that something is rounded the wrong way.";
        if diagnosis.floating_point.is_some() {
            return String::new();
        } else if !diagnosis.is_of_formula() {
            return hint.to_owned();
        }
        format!("{hint} Try {}.", commands::with_same_options(fit_command, "Fit"))
    };
    let clue = match kind {
        TrendKind::Offset(offset) => {
            let side = low_or_high(if offset.is_negative() { Side::Low } else { Side::High });
            let hint = if offset.abs() == Number::ONE {
                rounding_hint("fit --rounding")
            } else {
                "Look for a fixed amount that is added or subtracted.".to_owned()
            };
            format!("the prediction is too {side} by {}. {hint}", offset.abs().brief())
        }
        TrendKind::OneEachWay => format!(
            "the prediction is off by 1, at times too high and at times too low. {}",
            rounding_hint("fit --rounding --order")
        ),
        TrendKind::OneOrTwo(side) => {
            let how = side.map_or("off".to_owned(), |side| format!("too {}", low_or_high(side)));
            format!("the prediction is {how} by 1 or 2. {}", rounding_hint("fit --rounding"))
        }
        TrendKind::BesideDraws(side) => format!(
            "the nearest value that the formula allows is too {}. Look for a roll that should be wider, or a missing multiplier.",
            low_or_high(*side)
        ),
        TrendKind::Ratio(ratio) => format!(
            "what was seen is about {} times the prediction. Look for a missing or wrong multiplier.",
 multiplier(ratio)
        ),
        TrendKind::Midway => "what was seen lies exactly halfway between two values that the formula allows. Check which numbers the formula draws, and the step between them.".to_owned(),
    };
    format!("In {which} misses of {output}, {}", clue.trim_end())
}

/// A short number such as 4/3 as it is, and any other in decimals: `1.20` for 1457/1214.
fn multiplier(ratio: &Number) -> String {
    let exact = ratio.to_string();
    if exact.len() <= LONGEST_EXACT_MULTIPLIER {
        return exact;
    }
    // Two digits must show how far it is from 0 and from 1.
    let ratio = ratio.to_f64();
    let distance = ratio.abs().min((ratio - 1.0).abs()).clamp(f64::EPSILON, 0.5);
    let decimals = (1.0 - distance.log10().floor()) as usize;
    format!("{ratio:.decimals$}")
}

fn low_or_high(side: Side) -> &'static str {
    match side {
        Side::Low => "low",
        Side::High => "high",
    }
}

/// Outputs that look random, and parts of a random output's range that never come up.
pub fn random_patterns(diagnosis: &Diagnosis) -> Vec<String> {
    diagnosis.randomness.iter().map(looks_random).chain(diagnosis.unseen.iter().map(never_seen)).collect()
}

fn looks_random(Randomness { output, disagreeing, ratios }: &Randomness) -> String {
    let mut text = match disagreeing {
        Some([differing, repeated]) => format!(
            "{output} looks random, since the same inputs gave different results. {} readings share their inputs with another, and {} of them differ from the most common result.",
            with_commas(repeated),
            with_commas(differing)
        ),
        None => format!("{output} may be random: no input explains its errors."),
    };
    if let Some(ratios) = ratios {
        let [least, most] = ratios.map(|ratio| rough(ratio, RATIO_DIGITS));
        text += &format!(" What was seen is {least} to {most} times the prediction.");
    }
    text + " Either an input was not recorded, or the formula needs a draw such as `random(1..6)` or `happens(0.1)`."
}

fn never_seen(Unseen { output, span: [from, to], values_seen: values, example }: &Unseen) -> String {
    let span = format!("the predicted range of {output}");
    let part = if *from < NEAR_AN_END {
        format!("The lowest {} of {span}", percent(*to))
    } else if *to > 1.0 - NEAR_AN_END {
        format!("The highest {} of {span}", percent(1.0 - from))
    } else {
        format!("The part from {} to {} of the way up {span}", percent(*from), percent(*to))
    };
    let mut text = format!("{part} never came up in the {} seen.", counted(values, "value"));
    if let Some((place, [least, most])) = example {
        let range =
            if least == most { least.brief() } else { format!("{} to {}", least.brief(), most.brief()) };
        text += &format!(" For example, for {place} that part is {range}.");
    }
    text
}

/// Where to look when most readings miss.
pub fn overview(overview: &Overview) -> Vec<String> {
    let mut sentences = Vec::new();
    for IgnoredInput { output, input, share } in &overview.ignored {
        sentences.push(format!(
            "The formula does not use {input}, but {input} explains {} of the variation in the errors of {output}.",
            percent(*share)
        ));
    }
    if !overview.constant_inputs.is_empty() {
        let inputs = listed(&overview.constant_inputs, "or");
        sentences.push(format!(
            "The readings never vary {inputs}, so a fixed number in the formula may really depend on that."
        ));
    }
    sentences
}

/// A reading that needs other values of the unknowns than the rest of its group does.
pub fn outlier(outlier: &Outlier) -> String {
    let alone = joined(outlier.alone.iter().map(unknowns::values), ", and ");
    let together = joined(outlier.groups.iter().map(unknowns::key_and_values), ", and ");
    format!("{} by itself allows {alone}, but the best fit for its whole group is {together}", outlier.place)
}
