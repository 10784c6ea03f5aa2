//! The sentences under the table of scores, which say what the counts alone would hide.

use crate::phrases::odds;
use engine::base::wording::{counted, with_commas};
use engine::odds::{Odds, Verdict};
use project::check::{Report, SuiteReport, VersionReport};

/// A formula that allows this many outcomes for each value would be exact on readings of many other formulas too.
const MANY_OUTCOMES: u64 = 100;

struct Caveat {
    sentence: String,
    /// Whether it may change what the reader does next. The others are background.
    is_important: bool,
}

impl Caveat {
    fn important(sentence: String) -> Self {
        Self { sentence, is_important: true }
    }
}

/// The important caveats, or with `--all` every one.
pub fn shown(report: &Report, has_all_flag: bool) -> Vec<String> {
    let mut caveats = Vec::from_iter(overruled_fail_on(report).map(Caveat::important));
    caveats.extend(report.results.iter().flat_map(|result| of_version(report, result)));
    caveats.extend(report.suites.iter().flat_map(of_suite));
    caveats.retain(|caveat| has_all_flag || caveat.is_important);
    caveats.into_iter().map(|caveat| caveat.sentence).collect()
}

pub fn all(report: &Report) -> Vec<String> {
    shown(report, true)
}

pub fn overruled_fail_on(report: &Report) -> Option<String> {
    let this_branch = report.overruled_level?.name();
    let base_branch = report.fail_on.name();
    Some(format!(
        "This branch sets fail-on to `{this_branch}`, but the base branch's `{base_branch}` is used until this branch is merged. --fail-on overrides both."
    ))
}

fn of_version(report: &Report, result: &VersionReport) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    if let Some(reason) = result.not_run {
        caveats.push(Caveat::important(format!("{} was not run: {}.", result.label(), reason.cause())));
    }
    if result.can_fail_run && result.counts.unchanged > 0 {
        caveats.push(unchanged_values(result));
    }
    caveats.extend(result.odds.iter().filter_map(|odds| hidden_verdict(result, odds)));
    if has_several_outcomes(result) {
        caveats.push(possible_outcomes(result));
        caveats.push(surprise(report, result));
    }
    caveats
}

/// These verdicts get no section on the odds, so the version would look like one whose odds fit.
fn hidden_verdict(result: &VersionReport, odds: &Odds) -> Option<Caveat> {
    let label = result.label();
    let output = &odds.output;
    if result.can_fail_run && odds::has_too_few_tries(odds) {
        Some(Caveat::important(format!("{label}: too few tries to test the odds of {output}.")))
    } else if !result.can_fail_run && odds.verdict == Verdict::Rejected {
        Some(Caveat::important(format!("{label}: the odds of {output} are rejected.")))
    } else {
        None
    }
}

fn has_several_outcomes(result: &VersionReport) -> bool {
    result.can_fail_run && result.spreads.values > 0
}

fn unchanged_values(result: &VersionReport) -> Caveat {
    let sentence = format!(
        "{}: in {} of the exact values, the game left the starting value unchanged. Those say little about the formula.",
        result.label(),
        with_commas(result.counts.unchanged)
    );
    Caveat { sentence, is_important: false }
}

fn possible_outcomes(result: &VersionReport) -> Caveat {
    let spreads = result.spreads;
    let mean = spreads.outcomes.div_ceil(spreads.values);
    let outcomes = if mean == spreads.most {
        format!("{} possible outcomes", with_commas(spreads.most))
    } else {
        format!("about {} possible outcomes (at most {})", with_commas(mean), with_commas(spreads.most))
    };
    let each_of = if spreads.values == 1 { "" } else { "each of " };
    let mut sentence = format!(
        "{}: the formula allows {outcomes} for {each_of}{}.",
        result.label(),
        counted(spreads.values, "value")
    );
    // If the odds could be tested, that test is a better judge of whether the formula allows too much.
    let has_tested_odds =
        !result.odds.is_empty() && result.odds.iter().all(|odds| odds.verdict != Verdict::Untested);
    let may_be_too_wide = mean >= MANY_OUTCOMES && !has_tested_odds;
    if may_be_too_wide {
        sentence += " With so many, an exact grade proves little.";
    }
    Caveat { sentence, is_important: may_be_too_wide }
}

/// A number of bits means something only beside that of another version on the same readings.
fn surprise(report: &Report, result: &VersionReport) -> Caveat {
    let bits = odds::bits(result.surprise);
    let is_comparable =
        |version: &VersionReport| has_several_outcomes(version) && version.counts.skipped == 0;
    let mut rivals =
        report.results.iter().filter(|rival| rival.suite == result.suite && is_comparable(rival));
    let tells_versions_apart =
        is_comparable(result) && rivals.any(|rival| odds::bits(rival.surprise) != bits);
    Caveat {
        sentence: format!("{}: the surprise is {bits} (lower is better).", result.label()),
        is_important: tells_versions_apart,
    }
}

fn of_suite(suite: &SuiteReport) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    for summary in &suite.totals.sets {
        let Some(log) = summary.log else { continue };
        let mut sentence = format!(
            "{}: {} of {} matched a pattern",
            summary.set.name,
            with_commas(log.readings + log.context),
            counted(log.lines, "line")
        );
        if log.context > 0 {
            sentence += &format!(", including {}", counted(log.context, "context line"));
        }
        if log.doubtful > 0 {
            sentence += &format!(". {} of the others may be readings too", with_commas(log.doubtful));
        }
        caveats
            .push(Caveat { sentence: sentence + ".", is_important: log.doubtful > 0 || log.readings == 0 });
    }
    if suite.totals.left_out > 0 {
        let readings = counted(suite.totals.left_out, "reading");
        caveats.push(Caveat::important(format!("--where left out {readings}.")));
    }
    caveats
}
