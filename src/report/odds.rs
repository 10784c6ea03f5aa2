//! Odds and surprise, in words.

use super::terminal::{BAD, DIM, DOUBTFUL, PLAIN, Screen};
use engine::base::wording::{counted, grouped, joined, percent, rough};
use engine::odds::{Among, Event, Flaw, Gap, Odds, Verdict};
use std::io;

pub(super) fn bits(bits: f64) -> String {
    if bits < 1.0 {
        return format!("{} bits", rough(bits, 2));
    }
    let text = format!("{bits:.1}");
    let (whole, tenths) = text.split_once('.').unwrap_or((&text, "0"));
    format!("{}.{tenths} bits", grouped(whole))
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

fn among((input, among): &(String, Among)) -> String {
    let number = |value: &f64| rough(*value, 12);
    match among {
        Among::Equal(cell) => format!(" where {input} is {}", cell.brief()),
        Among::Between(least, most) if least == most => format!(" where {input} is {}", number(least)),
        Among::Between(least, most) => format!(" where {input} is {} to {}", number(least), number(most)),
        Among::AtLeast(least) => format!(" where {input} is {} or more", number(least)),
        Among::AtMost(most) => format!(" where {input} is {} or less", number(most)),
    }
}

/// Two shares as percentages, with more digits if they would otherwise look the same.
pub(super) fn told_apart(shares: [f64; 2]) -> [String; 2] {
    let longer = (4..9).map(|digits| shares.map(|share| format!("{}%", rough(100.0 * share, digits))));
    [shares.map(percent)]
        .into_iter()
        .chain(longer)
        .find(|[first, second]| first != second)
        .unwrap_or_else(|| shares.map(percent))
}

/// `dodge: seen 5.93%, predicted 6.5%`
fn gap(output: &str, gap: &Gap) -> String {
    let [seen, predicted] = told_apart([gap.seen, gap.predicted]);
    let place = gap.among.as_ref().map(among).unwrap_or_default();
    format!("{}{place}: seen {seen}, predicted {predicted}", event(output, &gap.event))
}

fn flaw_sentence(odds: &Odds, flaw: Flaw) -> String {
    let output = &odds.output;
    match flaw {
        Flaw::TooManyMisses => {
            format!(
                "{output}: the formula misses too many values ({})",
                grouped(format!("{:.0}", odds.misses))
            )
        }
        Flaw::UnansweredDraws => format!("{output}: some random draws have no answer"),
    }
}

/// The largest gap, or why there is no test.
pub(super) fn sentence(odds: &Odds) -> String {
    if let Some(flaw) = odds.flaw {
        return flaw_sentence(odds, flaw);
    }
    let tries = odds.gap.as_ref().map_or(odds.tries, |gap| gap.tries);
    let tries =
        if tries == 1.0 { "1 try".to_owned() } else { format!("{} tries", grouped(format!("{tries:.0}"))) };
    let main = match (&odds.gap, odds.p) {
        (Some(own), Some(p)) if p < 1e-300 => format!("{} ({tries}, p < 1e-300)", gap(&odds.output, own)),
        (Some(own), Some(p)) => format!("{} ({tries}, p = {})", gap(&odds.output, own), rough(p, 2)),
        (Some(own), None) => format!("{} ({tries}, too little evidence)", gap(&odds.output, own)),
        (None, _) => format!(
            "{}: nothing to test, since only uncertain values of sound, observed sets count",
            odds.output
        ),
    };
    let has_only_yes = odds.verdict == Verdict::Rejected
        && odds.gap.as_ref().is_some_and(|gap| gap.event == Event::Yes && gap.seen == 1.0);
    let remarks = [
        has_only_yes.then(|| "a blank counts as not seen, so write no where it means no".to_owned()),
        (odds.unsure > 0.0)
            .then(|| format!("{} left out as bounds or near misses", grouped(format!("{:.0}", odds.unsure)))),
        (odds.left_out > 0).then(|| {
            format!(
                "{} left out, whose chances depend on `any`, a hidden input or an unknown",
                counted(odds.left_out, "row")
            )
        }),
    ];
    joined([main].into_iter().chain(remarks.into_iter().flatten()), "; ")
}

pub(super) fn show(
    screen: &mut Screen,
    version: &str,
    all: &[Odds],
    sentence: impl Fn(&Odds) -> String,
) -> io::Result<()> {
    if !all.is_empty() {
        screen.heading(&format!("Odds under {version}"))?;
    }
    for odds in all {
        let style = match odds.verdict {
            Verdict::Fits => PLAIN,
            Verdict::Doubtful => DOUBTFUL,
            Verdict::Rejected => BAD,
            Verdict::Untested => DIM,
        };
        screen.hanging(style, &format!("  {:<10}", odds.verdict.name()), &sentence(odds))?;
    }
    Ok(())
}
