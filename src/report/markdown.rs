//! A job summary or a pull request's comment.

use super::phrases;
use super::unknowns;
use super::verdict::verdict;
use super::view::{Format, View};
use engine::base::escape::{markdown, plain};
use engine::base::wording::{grouped, joined, shortened};
use engine::odds::Odds;
use engine::unknowns::Group;
use gate::Change;
use project::check::Report;
use std::io::{self, Write};

/// Under GitHub's 65,536 characters for a comment, with room for the lines that say what was cut.
const BYTES: usize = 60_000;

#[derive(Default)]
pub(super) struct Document {
    text: String,
    is_cut: bool,
}

impl Document {
    fn push(&mut self, text: &str) -> bool {
        self.is_cut |= self.text.len() + text.len() > BYTES;
        if !self.is_cut {
            self.text.push_str(text);
        }
        !self.is_cut
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.push(&format!("{} {}\n\n", "#".repeat(level), markdown(&shortened(text, 400))));
    }

    pub fn paragraph(&mut self, text: &str) {
        self.push(&format!("{}\n\n", markdown(&shortened(text, 1000))));
    }

    /// A header that starts with `>` marks a column of numbers.
    pub fn table<T: AsRef<str>>(&mut self, headers: &[T], rows: impl IntoIterator<Item = Vec<String>>) {
        let line = |cells: &mut dyn Iterator<Item = String>| format!("| {} |\n", joined(cells, " | "));
        let headers = || headers.iter().map(AsRef::as_ref);
        let names = line(&mut headers().map(|header| markdown(header.trim_start_matches('>'))));
        if self.push(
            &(names
                + &line(
                    &mut headers()
                        .map(|header| if header.starts_with('>') { "---:" } else { "---" }.to_owned()),
                )),
        ) {
            rows.into_iter()
                .all(|row| self.push(&line(&mut row.iter().map(|cell| markdown(&shortened(cell, 400))))));
            self.text.push('\n');
        }
    }

    pub fn odds(&mut self, version: &str, all: &[Odds], sentence: impl Fn(&Odds) -> String) {
        if !all.is_empty() {
            self.heading(3, &format!("Odds under {version}"));
            self.table(
                &["verdict", "largest gap"],
                all.iter().map(|odds| vec![odds.verdict.name().to_owned(), sentence(odds)]),
            );
        }
    }

    pub fn unknowns(&mut self, version: &str, groups: &[Group]) {
        if !groups.is_empty() {
            self.heading(3, &format!("Unknowns under {version}"));
            self.table(
                &["what the readings allow"],
                unknowns::sentences(groups, 50).into_iter().map(|sentence| vec![sentence]),
            );
        }
    }

    pub fn problems(&mut self, problems: &engine::base::problem::Problems) {
        for (list, title) in [(&problems.errors, "Problems"), (&problems.warnings, "Warnings")]
            .into_iter()
            .filter(|(list, _)| list.total() > 0)
        {
            self.heading(3, &format!("{title} ({})", grouped(list.total())));
            let row = |problem: &engine::base::problem::Problem| {
                vec![joined(&problem.0.place, ""), problem.full_message()]
            };
            self.table(&["where", "what"], list.listed.iter().take(25).map(row));
        }
    }

    pub fn finish(mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_cut {
            self.text.push_str(
                "\nThe rest is left out, to fit a comment. The table and JSON reports list more.\n\n",
            );
        }
        out.write_all(self.text.as_bytes())
    }
}

pub(super) const CHANGE_HEADERS: [&str; 7] = ["change", "where", "output", ">seen", "was", "now", "reading"];

pub(super) fn change_rows(change: &Change) -> Vec<Vec<String>> {
    let about =
        joined(phrases::change_notes(change).into_iter().chain([phrases::change_identity(change, 80)]), "; ");
    let mut values: Vec<[String; 4]> = change.values().iter().map(phrases::value_change).collect();
    if values.is_empty() {
        values.push(Default::default());
    }
    let row = |value: [String; 4]| {
        [change.kind.name().to_owned(), change.place().to_string()]
            .into_iter()
            .chain(value)
            .chain([about.clone()])
            .collect()
    };
    values.into_iter().map(row).collect()
}

pub(super) fn write(report: &Report, view: &View, out: &mut dyn Write) -> io::Result<()> {
    let (mut page, verdict) = (Document::default(), verdict(report, view)?);
    page.heading(
        2,
        &format!("{} theorycheck {}", if report.passed() { "✅" } else { "❌" }, verdict.headline),
    );
    page.problems(&report.problems);
    if !report.results.is_empty() {
        let (headers, rows) = phrases::scores(report, " (current)");
        page.table(&headers, rows.into_iter().take(200));
    }
    phrases::caveats(report).iter().take(30).for_each(|caveat| page.paragraph(caveat));
    for result in report.results.iter().filter(|result| result.matters) {
        page.odds(&result.label(), &result.odds, |odds| phrases::odds_sentence(result, odds));
        page.unknowns(&result.label(), &result.unknowns);
    }
    // These come first, since a green run gives no other reason to read on.
    for result in phrases::worsened_results(report) {
        page.heading(3, &phrases::worsened_heading(result));
        let shown = phrases::shown_among(&result.ruling.worse_than_base, view, usize::MAX);
        page.table(&CHANGE_HEADERS, shown.into_iter().flat_map(change_rows));
    }
    for result in phrases::changed_results(report) {
        page.heading(3, &format!("Changes under {}: {}", result.label(), phrases::change_summary(result)));
        phrases::overall_changes(result).for_each(|sentence| page.paragraph(&format!("{sentence}.")));
        if !result.ruling.changed.is_empty() {
            // A comment has room for more than a terminal, and says so where it is cut.
            let shown = phrases::shown_changes(result, view, usize::MAX);
            page.table(&CHANGE_HEADERS, shown.into_iter().flat_map(change_rows));
        }
    }
    let limit = view.limit_for(Format::Markdown).unwrap_or(usize::MAX);
    for result in report.results.iter().filter(|result| result.matters && result.listing.count > 0) {
        let (readings, what) = (result.listing.worst(limit)?, if view.all { "Readings" } else { "Misses" });
        page.heading(
            3,
            &format!(
                "{what} under {} ({} of {})",
                result.label(),
                readings.len(),
                grouped(result.listing.count)
            ),
        );
        let rows = readings.iter().flat_map(|listed| {
            let card = super::table::reading_card(listed, view.all);
            let about = joined([shortened(&card.detail, 120)].iter().chain(&card.notes), "; ");
            card.rows
                .into_iter()
                .map(move |(_, row)| [vec![card.title.clone()], row, vec![about.clone()]].concat())
        });
        page.table(&[&["where"], &super::table::VALUE_HEADERS[..], &["reading"]].concat(), rows);
    }
    page.finish(out)?;
    for (sentence, command) in &verdict.advice {
        writeln!(out, "{}\n", markdown(sentence))?;
        command.iter().try_for_each(|command| writeln!(out, "    {}\n", shortened(&plain(command), 400)))?;
    }
    Ok(())
}
