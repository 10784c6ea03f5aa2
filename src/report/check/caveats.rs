//! The sentences under the table of scores, which say what the counts alone would hide.

use crate::phrases::odds;
use engine::base::wording::{counted, with_commas};
use project::check::{Report, SuiteReport, VersionReport};

pub fn of_report(report: &Report) -> Vec<String> {
    let mut caveats = Vec::from_iter(overruled_fail_on(report));
    caveats.extend(report.results.iter().flat_map(of_version));
    caveats.extend(report.suites.iter().flat_map(of_suite));
    caveats
}

pub fn overruled_fail_on(report: &Report) -> Option<String> {
    let this_branch = report.overruled_level?.name();
    let base_branch = report.fail_on.name();
    Some(format!(
        "The base branch's fail-on level, {base_branch}, holds in place of this branch's {this_branch} until that is merged; --fail-on overrides both."
    ))
}

fn of_version(result: &VersionReport) -> Vec<String> {
    let label = result.label();
    let mut caveats = Vec::new();
    if let Some(reason) = result.not_run {
        caveats.push(format!("{label} was not run: {}.", reason.cause()));
    }
    if result.matters && result.counts.unchanged > 0 {
        let unchanged = with_commas(result.counts.unchanged);
        caveats.push(format!("{label}: {unchanged} of the exact values are unchanged, which proves little."));
    }
    if result.matters && result.spreads.values > 0 {
        caveats.push(possible_outcomes(result));
    }
    caveats
}

fn possible_outcomes(result: &VersionReport) -> String {
    let spreads = result.spreads;
    let mean = spreads.outcomes.div_ceil(spreads.values);
    let outcomes = if mean == spreads.most {
        with_commas(spreads.most)
    } else {
        format!("about {} and at most {}", with_commas(mean), with_commas(spreads.most))
    };
    format!(
        "{}: {} had {outcomes} possible outcomes. The surprise is {}.",
        result.label(),
        counted(spreads.values, "value"),
        odds::bits(result.surprise)
    )
}

fn of_suite(suite: &SuiteReport) -> Vec<String> {
    let mut caveats = Vec::new();
    for summary in &suite.totals.sets {
        let Some(log) = summary.log else { continue };
        let mut sentence = format!(
            "{}: {} of {} matched, {} as context",
            summary.set.name,
            with_commas(log.readings + log.context),
            counted(log.lines, "line"),
            with_commas(log.context)
        );
        if log.doubtful > 0 {
            sentence += &format!("; {} of the others look like readings", with_commas(log.doubtful));
        }
        caveats.push(sentence + ".");
    }
    if suite.totals.left_out > 0 {
        caveats.push(format!("--where left out {}.", counted(suite.totals.left_out, "reading")));
    }
    caveats
}
