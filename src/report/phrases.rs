//! The words that every format for people shares.

use super::odds;
use super::view::{SCREENFUL, View};
use engine::base::wording::{counted, grouped, joined, listed, shortened};
use engine::grade::{Allowance, Counts, Grade};
use engine::number::Number;
use engine::odds::{Claim, Odds, Verdict};
use engine::schema::Cell;
use gate::snapshot::{Draws, Outcome, TALLY};
use gate::{Change, ChangeKind, Edit, Switch, UnknownsChange, ValueChange};
use project::check::{Listed, ListedValue, Report, SuiteReport, VersionReport};
use readings::Evidence;

pub fn marked(grade: Grade) -> &'static str {
    match grade {
        Grade::Exact => "✅ exact",
        Grade::Unchanged => "➖ exact, unchanged",
        Grade::Lenient => "☑️ lenient",
        Grade::Failed => "❌ failed",
        Grade::Error => "💥 error",
        Grade::Skipped | Grade::Unseen => "⏭️ skipped",
    }
}

pub fn signed(number: &Number) -> String {
    format!("{}{}", if number.is_negative() { "" } else { "+" }, number.brief())
}

/// `-1 (-0.22%)`
pub fn off_by(value: &ListedValue) -> String {
    let Some(difference) = value.difference.as_ref().filter(|difference| !difference.is_zero()) else {
        return String::new();
    };
    let digits = |percent: &Number| {
        if percent.abs() < Number::ONE {
            percent.significant(2)
        } else {
            percent.rounded_to(engine::number::Rounding::HalfAway, 1)
        }
    };
    let percent = value.percent.as_ref().map(|percent| format!(" ({}%)", signed(&digits(percent))));
    signed(difference) + &percent.unwrap_or_default()
}

pub fn predicted(value: &ListedValue) -> String {
    value.predicted.as_ref().map(Cell::brief).unwrap_or_default()
}

pub fn assignments<'a>(cells: impl IntoIterator<Item = &'a (String, Cell)>) -> String {
    joined(
        cells.into_iter().map(|(name, cell)| {
            if *cell == Cell::Bool(true) { name.clone() } else { format!("{name}={}", cell.brief()) }
        }),
        " ",
    )
}

/// The id, then the inputs.
pub fn identity(id: Option<&String>, inputs: &str) -> String {
    id.map_or(inputs.to_owned(), |id| format!("\"{id}\"  {inputs}"))
}

/// The place, then the id.
pub fn titled(listed: &Listed) -> String {
    let id = identity(listed.remarks.id.as_ref(), "");
    match listed.remarks.later_try {
        // An id says which try it is.
        Some(number) if listed.remarks.id.is_none() => format!("{} (try {number})  {id}", listed.place),
        _ => format!("{}  {id}", listed.place),
    }
}

/// The values of a reading that are worth a row.
pub fn shown_values(listed: &Listed, all: bool) -> impl Iterator<Item = &ListedValue> {
    listed.values.iter().filter(move |value| all || !value.grade.is_exact())
}

/// Errors, hidden values and remarks, a line each.
pub fn notes(listed: &Listed, all: bool) -> Vec<String> {
    let mut notes: Vec<String> = listed.values.iter().filter_map(|value| value.error.clone()).collect();
    notes.dedup();
    let spreads = shown_values(listed, all).filter_map(|value| Some((value, value.spread.as_ref()?)));
    let spreads = spreads.map(|(value, spread)| match (spread.count, value.ends()) {
        (1, _) => format!("1 possible {}", value.name),
        (count, None) => format!("{} possible for {}", grouped(count), value.name),
        (count, Some([least, most])) => {
            format!("{} possible for {}, {} to {}", grouped(count), value.name, least.brief(), most.brief())
        }
    });
    let how = if listed.grade.is_exact() { "matched" } else { "nearest" };
    let hidden = (!listed.hidden.is_empty()).then(|| {
        format!(
            "{how} with {}",
            shortened(
                &joined(listed.hidden.iter().map(|(name, cell)| format!("{name}={}", cell.brief())), " "),
                120
            )
        )
    });
    notes.extend(Some(joined(hidden.into_iter().chain(spreads), "; ")).filter(|note| !note.is_empty()));
    let remarks = &listed.remarks;
    let remarks = [
        ("disputed", &remarks.disputed),
        ("note", &remarks.note),
        ("by", &remarks.by),
        ("link", &remarks.link),
    ];
    notes.extend(
        listed
            .remarks
            .times
            .filter(|times| *times != 1)
            .map(|times| format!("seen {} times", grouped(times))),
    );
    notes.extend(
        remarks
            .into_iter()
            .filter_map(|(name, text)| Some(format!("{name}: {}", shortened(text.as_ref()?, 300)))),
    );
    notes
}

pub fn value_sentence(value: &ListedValue) -> String {
    let seen = format!("{}: seen {}", value.name, value.observed.brief());
    match (&value.error, &value.predicted) {
        (Some(error), _) => format!("{seen}, error: {error}"),
        (None, Some(Cell::Text(text))) if value.grade.is_miss() => {
            format!("{seen}, predicted {text}, {}", value.grade.name())
        }
        (None, Some(_)) if value.grade.is_miss() => format!(
            "{seen}, predicted {}, off by {}, {}",
            predicted(value),
            off_by(value),
            value.grade.name()
        ),
        _ => format!("{seen}, {}", value.grade.name()),
    }
}

pub fn outcome(outcome: &Option<Outcome>) -> String {
    match outcome {
        Some(Outcome::Predicted(value, grade, _)) => format!("{} {}", value.brief(), grade.name()),
        Some(Outcome::Disputed) => "disputed".to_owned(),
        Some(other) => other.grade().name().to_owned(),
        None => String::new(),
    }
}

pub fn edit(edit: Edit) -> String {
    let shown = |value: Option<String>| value.unwrap_or("blank".to_owned());
    match edit {
        Edit::Input { name, old, new } if name == TALLY => {
            let [old, new] = [old, new].map(|times| times.map_or("1".to_owned(), grouped));
            format!("tally {old} -> {new}")
        }
        Edit::Input { name, old, new } => format!("{name} {} -> {}", shown(old), shown(new)),
        Edit::Seen { name, old, new } => format!("{name} seen {} -> {}", shown(old), shown(new)),
        Edit::Disputed => "now disputed".to_owned(),
        Edit::NoLongerDisputed => "no longer disputed".to_owned(),
    }
}

/// How a value's draws changed, if they did.
fn draws_note(value: &ValueChange) -> Option<String> {
    let [old, new] = [value.old.as_ref()?.draws(), value.new.as_ref()?.draws()];
    let values = |draws: Option<&Draws>| {
        draws.map_or("1 value".to_owned(), |own| {
            let ends =
                own.ends.as_ref().map(|[least, most]| format!(" from {} to {}", least.brief(), most.brief()));
            format!("{} values{}", grouped(own.count), ends.unwrap_or_default())
        })
    };
    let chance = |outcome: &Outcome| {
        if outcome.grade().is_exact() {
            outcome.surprise(&value.observed).map(|bits| (-bits).exp2())
        } else {
            Some(0.0)
        }
    };
    let chances = [chance(value.old.as_ref()?)?, chance(value.new.as_ref()?)?];
    let possible = match (old, new) {
        _ if old == new => return None,
        (Some(old), Some(new)) if old.has_same_values(new) => None,
        _ if values(old) == values(new) => Some("other values are possible".to_owned()),
        _ => Some(format!("{} -> {}", values(old), values(new))),
    };
    let [before, after] = odds::told_apart(chances);
    let chance = (before != after).then(|| format!("chance {before} -> {after}"));
    let parts = [possible, chance, claim_note(value).map(String::from)];
    Some(format!("{}: {}", value.name, joined(parts.into_iter().flatten(), "; ")))
}

/// How the claim about a value's odds changed, if it did.
fn claim_note(value: &ValueChange) -> Option<&'static str> {
    let old = value.old.as_ref()?.draws()?.claim?;
    let new = value.new.as_ref()?.draws()?.claim?;
    Some(match (old, new) {
        _ if old == new => return None,
        (_, Claim::Nothing) => "the formula no longer says how often each value comes",
        _ if value.withdraws_a_claim() => "the formula says less of how often each value comes",
        (Claim::Nothing, _) | (_, Claim::Whole) => "the formula says more of how often each value comes",
        _ => "`any` leaves another number of values open",
    })
}

fn unknowns_note(change: UnknownsChange) -> String {
    let allowed = |side: Option<Allowance>| {
        side.map_or("none".to_owned(), |allowance| {
            format!("{} allowed", counted(allowance.combinations, "combination"))
        })
    };
    let [old, new] = [change.old, change.new].map(allowed);
    let values = change.has_other_values().then(|| {
        if old == new { "other values or groups than before".to_owned() } else { format!("{old} -> {new}") }
    });
    let [old_bits, new_bits] = change.bits().map(odds::bits);
    let surprise = if old_bits != new_bits {
        Some(format!("surprise {old_bits} -> {new_bits}"))
    } else {
        values.is_none().then(|| "the same values, out of a range of another size".to_owned())
    };
    format!("unknowns: {}", joined(values.into_iter().chain(surprise), "; "))
}

/// Why a new reading that fails does not turn the run red.
fn excuse(change: &Change) -> &'static str {
    if change.is_unread_try {
        "warning: the snapshot is too old to hold this try"
    } else if change.grade == Grade::Error {
        "warning: the base branch's formula has no answer for this new reading either; check it for a slip"
    } else {
        "warning: the base branch's formula fails this new reading just as badly, so it is evidence and no fault"
    }
}

pub fn change_notes(change: &Change) -> Vec<String> {
    change.edits().into_iter().map(edit).chain(notes_beyond_edits(change)).collect()
}

/// These quote no cell of the reading.
pub fn notes_beyond_edits(change: &Change) -> Vec<String> {
    let mut notes: Vec<String> = change.values().iter().filter_map(draws_note).collect();
    if let Some(file) = change.moved_from() {
        notes.push(format!("from {file}"));
    }
    notes.extend(change.unknowns().map(unknowns_note));
    if change.kind == ChangeKind::Shifted
        && change.values().iter().any(|value| value.old == Some(Outcome::Skipped))
    {
        notes.push("another current version gave the same answer before".to_owned());
    }
    if change.is_against_base() {
        notes.push("against the base branch".to_owned());
    }
    if change.is_excused {
        notes.push(excuse(change).to_owned());
    }
    notes
}

/// The id, then up to this many characters of the inputs.
pub fn change_identity(change: &Change, most: usize) -> String {
    let entry = change.entry();
    let inputs = joined(entry.inputs.iter().map(|(name, value)| format!("{name}={value}")), " ");
    identity(entry.id.as_ref(), &shortened(&inputs, most))
}

pub fn value_change(value: &ValueChange) -> [String; 4] {
    [value.name.clone(), value.observed.brief(), outcome(&value.old), outcome(&value.new)]
}

pub fn switch(result: &VersionReport) -> Option<String> {
    let version = &result.version;
    Some(match result.ruling.switch.as_ref()? {
        Switch::NoLongerCurrent => format!("{version} is no longer current"),
        Switch::NowCurrent(before) if before.is_empty() => format!("{version} is now current"),
        Switch::NowCurrent(before) => format!(
            "{version} is now current, and is compared with {}, which {}",
            listed(before, "and"),
            if before.len() == 1 { "was" } else { "were" }
        ),
    })
}

pub fn added_surprise(result: &VersionReport) -> Option<String> {
    let bits = result.ruling.added_surprise?;
    Some(format!(
        "As a whole the readings are {} more surprising than they were, which is a regression",
        odds::bits(bits)
    ))
}

/// What there is to say of a version's changes as a whole, in sentences without their full stops.
pub fn overall_changes(result: &VersionReport) -> impl Iterator<Item = String> {
    switch(result).into_iter().chain(added_surprise(result))
}

/// Why rejected odds do not turn the run red.
fn odds_excuse(result: &VersionReport, odds: &Odds) -> Option<&'static str> {
    if odds.verdict != Verdict::Rejected {
        None
    } else if result.ruling.accepted_rejections.contains(&odds.output) {
        Some("they were rejected when the snapshots were accepted")
    } else {
        result.ruling.base_rejections.contains(&odds.output).then_some(
            "these readings reject the base branch's formula too, so they are evidence and no fault",
        )
    }
}

/// The verdict's sentence, with any excuse.
pub fn odds_sentence(result: &VersionReport, odds: &Odds) -> String {
    joined([odds::sentence(odds)].into_iter().chain(odds_excuse(result, odds).map(String::from)), "; ")
}

pub fn change_summary(result: &VersionReport) -> String {
    joined(
        result
            .ruling
            .counts
            .present()
            .into_iter()
            .map(|(kind, count)| format!("{} {}", grouped(count), kind.name())),
        ", ",
    )
}

/// The results with something to show, those with regressions first.
pub fn changed_results(report: &Report) -> Vec<&VersionReport> {
    let mut changed: Vec<&VersionReport> = report
        .results
        .iter()
        .filter(|result| !result.ruling.changed.is_empty() || result.ruling.switch.is_some())
        .collect();
    changed.sort_by_key(|result| (result.ruling.counts.regressed == 0, !result.matters));
    changed
}

/// The results that list readings as worse than on the base branch.
pub fn worsened_results(report: &Report) -> impl Iterator<Item = &VersionReport> {
    report.results.iter().filter(|result| !result.ruling.worse_than_base.is_empty())
}

pub fn worsened_heading(result: &VersionReport) -> String {
    let readings = counted(result.ruling.worse_than_base.len(), "reading");
    format!("Worse than on the base branch under {}: {readings}", result.label())
}

pub fn shown_changes<'a>(result: &'a VersionReport, view: &View, of_a_kind: usize) -> Vec<&'a Change> {
    shown_among(&result.ruling.changed, view, of_a_kind)
}

/// Up to `of_a_kind` readings that a formula moved each way; of those that only came, went or moved house, a few.
pub fn shown_among<'a>(changed: &'a [Change], view: &View, of_a_kind: usize) -> Vec<&'a Change> {
    if view.all || view.limit.is_some() {
        return changed.iter().take(view.limit.unwrap_or(usize::MAX)).collect();
    }
    let most = |kind| {
        if matches!(kind, ChangeKind::Added | ChangeKind::Removed | ChangeKind::Moved) {
            SCREENFUL
        } else {
            of_a_kind
        }
    };
    changed
        .chunk_by(|a, b| a.kind == b.kind)
        .flat_map(|alike| alike.iter().take(most(alike[0].kind)))
        .collect()
}

/// The header and rows of the table of scores, without the columns that would say nothing.
pub fn scores(report: &Report, current_mark: &str) -> (Vec<&'static str>, Vec<Vec<String>>) {
    type Column = (&'static str, fn(&Counts) -> u64);
    let columns: [Column; 5] = [
        (">exact", |c| c.exact),
        (">lenient", |c| c.lenient),
        (">failed", |c| c.failed),
        (">error", |c| c.error),
        (">skipped", |c| c.skipped),
    ];
    let is_used = |(index, (_, count)): &(usize, Column)| {
        *index < 3 || report.results.iter().any(|result| count(&result.counts) > 0)
    };
    let columns: Vec<Column> =
        columns.into_iter().enumerate().filter(is_used).map(|(_, column)| column).collect();
    let has_suites = report.results.iter().any(|result| result.suite.is_some());
    let mut rows = Vec::new();
    let mut last_suite = None;
    for result in report.results.iter().filter(|result| !result.is_gone) {
        let kinds = Evidence::ALL
            .into_iter()
            .zip(&result.by_evidence)
            .filter(|(_, counts)| **counts != Counts::default());
        let mut kinds: Vec<(&str, Option<&Counts>)> =
            kinds.map(|(evidence, counts)| (evidence.name(), Some(counts))).collect();
        if kinds.is_empty() {
            kinds.push((if result.not_run.is_some() { "not run" } else { "none" }, None));
        }
        for (index, (evidence, counts)) in kinds.into_iter().enumerate() {
            let is_first = last_suite.replace(&result.suite) != Some(&result.suite);
            let suite = if is_first { result.suite.clone() } else { None };
            let version = if index > 0 {
                String::new()
            } else {
                format!("{}{}", result.version, if result.current { current_mark } else { "" })
            };
            let names = if has_suites {
                vec![suite.unwrap_or_default(), version, evidence.to_owned()]
            } else {
                vec![version]
            };
            rows.push(
                names
                    .into_iter()
                    .chain(
                        columns
                            .iter()
                            .map(|(_, count)| counts.map_or("-".to_owned(), |counts| grouped(count(counts)))),
                    )
                    .collect(),
            );
        }
    }
    let names: &[&str] = if has_suites { &["suite", "version", "evidence"] } else { &["version"] };
    (names.iter().copied().chain(columns.iter().map(|(header, _)| *header)).collect(), rows)
}

pub fn overruled_level(report: &Report) -> Option<String> {
    Some(format!(
        "The base branch's fail-on level, {}, holds in place of this branch's {} until that is merged; --fail-on overrides both.",
        report.fail_on.name(),
        report.overruled_level?.name()
    ))
}

/// What the counts alone would hide.
pub fn caveats(report: &Report) -> Vec<String> {
    let mut caveats = Vec::from_iter(overruled_level(report));
    for result in &report.results {
        let (label, spreads) = (result.label(), result.spreads);
        caveats.extend(
            result.not_run.as_ref().map(|reason| format!("{label} was not run: {}.", reason.cause())),
        );
        if result.matters && result.counts.unchanged > 0 {
            caveats.push(format!(
                "{label}: {} of the exact values are unchanged, which proves little.",
                grouped(result.counts.unchanged)
            ));
        }
        if result.matters && spreads.values > 0 {
            let (mean, most) = (grouped(spreads.outcomes.div_ceil(spreads.values)), grouped(spreads.most));
            let each = if mean == most { most } else { format!("about {mean} and at most {most}") };
            caveats.push(format!(
                "{label}: {} had {each} possible outcomes. The surprise is {}.",
                counted(spreads.values, "value"),
                odds::bits(result.surprise)
            ));
        }
    }
    caveats.extend(report.suites.iter().flat_map(suite_caveats));
    caveats
}

fn suite_caveats(suite: &SuiteReport) -> Vec<String> {
    let logs =
        suite.tally.sets.iter().filter_map(|summary| Some((summary, summary.log?))).map(|(summary, log)| {
            let doubtful = if log.doubtful > 0 {
                format!("; {} of the others look like readings", grouped(log.doubtful))
            } else {
                String::new()
            };
            format!(
                "{}: {} of {} matched, {} as context{doubtful}.",
                summary.set.name,
                grouped(log.readings + log.context),
                counted(log.lines, "line"),
                grouped(log.context)
            )
        });
    let left_out = (suite.tally.left_out > 0)
        .then(|| format!("--where left out {}.", counted(suite.tally.left_out, "reading")));
    logs.chain(left_out).collect()
}
