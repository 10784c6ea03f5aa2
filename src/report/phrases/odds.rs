//! Odds and surprise, in words.

use crate::formats::markdown::Markdown;
use crate::formats::table::Column;
use crate::formats::terminal::{BAD, DIM, DOUBTFUL, PLAIN, Screen};
use engine::base::wording::{counted, percent, rough, with_commas};
use engine::odds::{Among, Event, Flaw, Gap, Odds, Verdict};
use project::check::VersionReport;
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

fn event(output: &str, event: &Event) -> String {
    match *event {
        Event::Yes => output.to_owned(),
        Event::Value(ref value) => format!("{output} = {}", value.brief()),
        Event::Text(ref text) => format!("{output} = {text}"),
        Event::SomeTexts => format!("{output} among some of its values"),
        Event::Lowest => format!("{output} at its lowest"),
        Event::Highest => format!("{output} at its highest"),
        Event::Slice(0.0, _) => format!("{output} among its lowest values"),
        Event::Slice(_, 1.0) => format!("{output} among its highest values"),
        Event::Slice(from, to) => {
            format!("{output} about {}% of the way up", rough(100.0 * from.midpoint(to), 2))
        }
        Event::FarFromMean => format!("{output} more than a standard deviation from its mean"),
        Event::Outlier => format!("{output} as far out as the furthest seen"),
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

/// `dodge where level is 63: seen 5.93%, predicted 6.5% (1,000 tries, p = 0.4)`
fn largest_gap(odds: &Odds, gap: &Gap) -> String {
    let mut subject = event(&odds.output, &gap.event);
    if let Some((input, among)) = &gap.among {
        subject += &format!(" where {input} is {}", input_values(among));
    }
    let [seen, predicted] = distinct_percentages([gap.seen, gap.predicted]);
    let tries =
        if gap.tries == 1.0 { "1 try".to_owned() } else { format!("{} tries", whole_count(gap.tries)) };
    let strength = match odds.p {
        Some(p) if p < SMALLEST_P => format!("p < {SMALLEST_P:e}"),
        Some(p) => format!("p = {}", rough(p, 2)),
        None => "too little evidence".to_owned(),
    };
    format!("{subject}: seen {seen}, predicted {predicted} ({tries}, {strength})")
}

fn flaw_sentence(odds: &Odds, flaw: Flaw) -> String {
    let output = &odds.output;
    match flaw {
        Flaw::TooManyMisses => {
            format!("{output}: the formula misses too many values ({})", whole_count(odds.misses))
        }
        Flaw::UnansweredDraws => format!("{output}: some random draws have no answer"),
    }
}

/// The largest gap between what was seen and what was predicted, or else why there was no test.
pub fn details(odds: &Odds) -> String {
    if let Some(flaw) = odds.flaw {
        return flaw_sentence(odds, flaw);
    }
    let mut parts = vec![match &odds.gap {
        Some(gap) => largest_gap(odds, gap),
        None => format!(
            "{}: nothing to test, since only uncertain values of sound, observed sets count",
            odds.output
        ),
    }];
    let saw_only_yes = odds.gap.as_ref().is_some_and(|gap| gap.event == Event::Yes && gap.seen == 1.0);
    if odds.verdict == Verdict::Rejected && saw_only_yes {
        parts.push("a blank counts as not seen, so write no where it means no".to_owned());
    }
    if odds.unsure > 0.0 {
        parts.push(format!("{} left out as bounds or near misses", whole_count(odds.unsure)));
    }
    if odds.left_out > 0 {
        parts.push(format!(
            "{} left out, whose chances depend on `any`, a hidden input or an unknown",
            counted(odds.left_out, "row")
        ));
    }
    parts.join("; ")
}

/// The details, and for rejected odds that do not fail the check, the reason why they do not.
pub fn details_in_check(result: &VersionReport, odds: &Odds) -> String {
    let details = details(odds);
    if odds.verdict != Verdict::Rejected {
        details
    } else if result.diff.accepted_rejections.contains(&odds.output) {
        format!("{details}; they were rejected when the snapshots were accepted")
    } else if result.diff.base_rejections.contains(&odds.output) {
        format!(
            "{details}; these readings reject the base branch's formula too, so they are evidence and no fault"
        )
    } else {
        details
    }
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
    pub fn new(version: &str, odds_by_output: &[Odds]) -> Self {
        Self::with_details(version, odds_by_output, details)
    }

    pub fn in_check(result: &VersionReport) -> Self {
        Self::with_details(&result.label(), &result.odds, |odds| details_in_check(result, odds))
    }

    fn with_details(version: &str, odds_by_output: &[Odds], details: impl Fn(&Odds) -> String) -> Self {
        let lines =
            odds_by_output.iter().map(|odds| OddsLine { verdict: odds.verdict, details: details(odds) });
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
        markdown.long_table(&[Column::text("verdict"), Column::text("largest gap")], rows);
    }
}
