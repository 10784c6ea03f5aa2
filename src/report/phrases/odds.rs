//! Odds and surprise, in words.

use crate::formats::markdown::Markdown;
use crate::formats::table::Column;
use crate::formats::terminal::{BAD, DIM, DOUBTFUL, PLAIN, Screen};
use crate::view::View;
use engine::base::advice::flag_hint;
use engine::base::wording::{counted, percent, rough, with_commas};
use engine::grade::Counts;
use engine::odds::{Among, Event, Flaw, Gap, Odds, Verdict};
use project::check::VersionReport;
use readings::Evidence;
use std::io;
use std::ops::RangeInclusive;

/// A p-value below this is near the smallest that a float can hold, so it is given only as a bound.
const SMALLEST_P: f64 = 1e-300;
/// The numbers of significant digits that are tried, in turn, to tell two percentages apart.
const MORE_DIGITS: RangeInclusive<usize> = 4..=8;
const INPUT_DIGITS: usize = 12;

/// `0.42 bits`, `1,204.5 bits`
pub fn bits(bits: f64) -> String {
    if bits < 1.0 {
        return format!("{} bits", rough(bits, 2));
    }
    let text = format!("{bits:.1}");
    let (whole, tenths) = text.split_once('.').unwrap_or((&text, "0"));
    format!("{}.{tenths} bits", with_commas(whole))
}

/// A count that is held as a float: `1,204`.
pub fn whole_count(count: f64) -> String {
    with_commas(format!("{count:.0}"))
}

/// Two shares as percentages, with more digits if they would otherwise look the same.
pub fn distinct_percentages(shares: [f64; 2]) -> [String; 2] {
    let usual = shares.map(percent);
    if usual[0] != usual[1] {
        return usual;
    }
    MORE_DIGITS
        .map(|digits| shares.map(|share| format!("{}%", rough(100.0 * share, digits))))
        .find(|[first, second]| first != second)
        .unwrap_or(usual)
}

fn event(output: &str, gap: &Gap) -> String {
    match gap.event {
        Event::Yes => output.to_owned(),
        Event::Value(ref value) => format!("{output} = {}", value.brief()),
        Event::Text(ref text) => format!("{output} = {text}"),
        Event::SomeTexts => format!("{output} being one of a group of its values"),
        Event::Lowest => format!("{output} at its lowest possible value"),
        Event::Highest => format!("{output} at its highest possible value"),
        Event::Slice(0.0, _) => {
            format!("{output} in the lowest {} of its predicted results", percent(gap.predicted))
        }
        Event::Slice(_, 1.0) => {
            format!("{output} in the highest {} of its predicted results", percent(gap.predicted))
        }
        Event::Slice(from, _) => {
            format!("{output} just above the lowest {}% of its predicted results", rough(100.0 * from, 2))
        }
        Event::FarFromMean => format!("{output} far from its average (over one standard deviation)"),
        Event::Outlier => format!("{output} as extreme as the most extreme value seen"),
    }
}

/// The values of an input that a gap is about: `3 to 5`.
fn input_values(among: &Among) -> String {
    let number = |value: &f64| rough(*value, INPUT_DIGITS);
    match among {
        Among::Equal(cell) => cell.brief(),
        Among::Between(least, most) if least == most => number(least),
        Among::Between(least, most) => format!("{} to {}", number(least), number(most)),
        Among::AtLeast(least) => format!("{} or more", number(least)),
        Among::AtMost(most) => format!("{} or less", number(most)),
    }
}

fn tries(count: f64) -> String {
    if count == 1.0 { "1 try".to_owned() } else { format!("{} tries", whole_count(count)) }
}

/// `dodge where level is 63: seen 5.93%, predicted 6.5%, in 1,000 tries.`
fn largest_gap(output: &str, gap: &Gap) -> String {
    let mut subject = event(output, gap);
    if let Some((input, among)) = &gap.among {
        subject += &format!(" where {input} is {}", input_values(among));
    }
    let [seen, predicted] = distinct_percentages([gap.seen, gap.predicted]);
    format!("{subject}: seen {seen}, predicted {predicted}, in {}.", tries(gap.tries))
}

/// Whether luck can explain the largest gap.
fn meaning_of_gap(odds: &Odds) -> String {
    let meaning = match odds.verdict {
        Verdict::Fits => "Any difference is small enough to be luck",
        Verdict::Doubtful => "The difference is unlikely to be luck",
        Verdict::Rejected => "The difference is too large to be luck",
        Verdict::Untested => "That is too little evidence to say whether the odds fit",
    };
    match odds.p {
        // The p-value allows for all the tests made, so beside one harmless gap it would look wrong.
        Some(_) if odds.verdict == Verdict::Fits => format!("{meaning}."),
        Some(p) if p < SMALLEST_P => format!("{meaning} (p < {SMALLEST_P:e})."),
        Some(p) => format!("{meaning} (p = {}).", rough(p, 2)),
        None => format!("{meaning}."),
    }
}

fn flaw_sentence(odds: &Odds, flaw: Flaw) -> String {
    let reason = match flaw {
        Flaw::TooManyMisses => format!("misses too many values ({})", whole_count(odds.misses)),
        Flaw::UnansweredDraws => "has no answer for some results of its random draws".to_owned(),
    };
    format!("{}: the odds cannot be confirmed, because the formula {reason}.", odds.output)
}

/// A phrase for each kind of value that the test could not use.
fn unusable(odds: &Odds) -> Vec<String> {
    let mut phrases = Vec::new();
    if odds.unsure > 0.0 {
        phrases.push(format!("{} with a lenient miss or a bound such as >=212", tries(odds.unsure)));
    }
    if odds.left_out > 0 {
        let rows = counted(odds.left_out, "row");
        phrases.push(format!("{rows} whose chances depend on `any`, a hidden input or an unknown"));
    }
    phrases
}

fn left_out(odds: &Odds) -> Vec<String> {
    unusable(odds).iter().map(|values| format!("The test left out {values}.")).collect()
}

/// The largest gap between what was seen and what was predicted, or else why there was no test.
pub fn details(odds: &Odds) -> String {
    if let Some(flaw) = odds.flaw {
        return flaw_sentence(odds, flaw);
    }
    let output = &odds.output;
    let left_out = left_out(odds);
    let mut sentences = match &odds.gap {
        Some(_) if has_too_few_tries(odds) => {
            vec![format!("There are too few tries to test the odds of {output}.")]
        }
        Some(gap) => vec![largest_gap(output, gap), meaning_of_gap(odds)],
        None if left_out.is_empty() => vec![format!(
            "{output}: the odds were not tested. The test needs random results that were observed in a game, with no row unreadable{}.",
            flag_hint(" or picked by its result with --where")
        )],
        None => {
            let values = unusable(odds).join(", or the ");
            return format!("{output}: the odds were not tested, because the test cannot use the {values}.");
        }
    };
    let saw_only_yes = odds.gap.as_ref().is_some_and(|gap| gap.event == Event::Yes && gap.seen == 1.0);
    if odds.verdict == Verdict::Rejected && saw_only_yes {
        sentences.push("Blank cells are skipped, so write `no` where it did not happen.".to_owned());
    }
    sentences.extend(left_out);
    sentences.join(" ")
}

/// Odds that fit always have some largest gap. It would only alarm the reader, so this leaves it out.
fn brief_details(odds: &Odds) -> String {
    if odds.verdict != Verdict::Fits {
        return details(odds);
    }
    let mut sentences = vec![format!("The odds of {} fit the readings.", odds.output)];
    sentences.extend(left_out(odds));
    sentences.join(" ")
}

fn nothing_observed(odds: &Odds) -> String {
    format!("{}: the odds were not tested, because no reading was observed in a game.", odds.output)
}

/// The details, and for rejected odds that do not fail the check, the reason why they do not.
pub fn details_in_check(result: &VersionReport, odds: &Odds) -> String {
    if odds.verdict == Verdict::Untested && !has_observed_values(result) {
        return nothing_observed(odds);
    }
    let details = details(odds);
    if odds.verdict != Verdict::Rejected {
        details
    } else if result.diff.accepted_rejections.contains(&odds.output) {
        format!("{details} These odds were already rejected when the snapshots were accepted.")
    } else if result.diff.base_rejections.contains(&odds.output) {
        format!(
            "{details} The readings reject the base branch's formula too, so this branch did not break it."
        )
    } else {
        details
    }
}

fn has_observed_values(result: &VersionReport) -> bool {
    let mut by_evidence = Evidence::ALL.into_iter().zip(result.by_evidence);
    by_evidence.any(|(evidence, counts)| evidence == Evidence::Observed && counts != Counts::default())
}

/// Whether the test found any sign that the formula is wrong.
fn needs_attention(odds: &Odds) -> bool {
    match odds.verdict {
        Verdict::Fits => false,
        Verdict::Doubtful | Verdict::Rejected => true,
        // A real gap is called untested if the bounds and lenient misses that were left out might close it.
        Verdict::Untested => odds.flaw.is_some() || (odds.gap.is_some() && odds.unsure > 0.0),
    }
}

/// Whether the only thing that kept the odds from being tested is that there were too few tries.
pub fn has_too_few_tries(odds: &Odds) -> bool {
    odds.verdict == Verdict::Untested && odds.gap.is_some() && !needs_attention(odds)
}

/// The verdicts on one version's odds, a line for each output.
pub struct OddsSection {
    heading: String,
    lines: Vec<OddsLine>,
}

struct OddsLine {
    verdict: Verdict,
    details: String,
}

impl OddsSection {
    pub fn new(version: &str, odds_by_output: &[Odds], has_observed_readings: bool) -> Self {
        Self::with_details(version, odds_by_output, |odds| {
            if odds.verdict == Verdict::Untested && !has_observed_readings {
                nothing_observed(odds)
            } else {
                brief_details(odds)
            }
        })
    }

    /// Without `--all`, `check` mentions only the odds that may be wrong.
    pub fn in_check(result: &VersionReport, view: &View) -> Self {
        let shown = result.odds.iter().filter(|odds| view.all || needs_attention(odds));
        Self::with_details(&result.label(), shown, |odds| details_in_check(result, odds))
    }

    fn with_details<'a>(
        version: &str,
        odds_by_output: impl IntoIterator<Item = &'a Odds>,
        details: impl Fn(&Odds) -> String,
    ) -> Self {
        let lines =
            odds_by_output.into_iter().map(|odds| OddsLine { verdict: odds.verdict, details: details(odds) });
        Self { heading: format!("Odds under {version}"), lines: lines.collect() }
    }

    pub fn show(&self, screen: &mut Screen) -> io::Result<()> {
        if self.lines.is_empty() {
            return Ok(());
        }
        screen.heading(&self.heading)?;
        for line in &self.lines {
            let style = match line.verdict {
                Verdict::Fits => PLAIN,
                Verdict::Doubtful => DOUBTFUL,
                Verdict::Rejected => BAD,
                Verdict::Untested => DIM,
            };
            screen.labelled(style, &format!("  {:<10}", line.verdict.name()), &line.details)?;
        }
        Ok(())
    }

    pub fn add_to(self, markdown: &mut Markdown) {
        if self.lines.is_empty() {
            return;
        }
        markdown.subheading(&self.heading);
        let rows = self.lines.into_iter().map(|line| vec![line.verdict.name().to_owned(), line.details]);
        markdown.long_table(&[Column::text("verdict"), Column::text("details")], rows);
    }
}
