//! An input's `dated`, which fills it in from a column of dates.

use super::toml_entry::Entry;
use engine::base::problem::Problem;
use engine::schema::{Cell, Dated, Field, FieldKind, NumberStyle, RawCell, read_date};

/// Reads `{ column = "Timestamp", starts = { "1.1" = 2026-04-01 } }`.
pub(super) fn read_dated(entry: &Entry, input: &Field) -> Option<Dated> {
    entry.allow_only(&["column", "starts"]);
    let column = entry.require("column", "\"Timestamp\"").and_then(|column| column.string());
    entry.require("starts", "{ \"1.1\" = 2026-04-01 }")?;
    let mut starts = Vec::new();
    for start in entry.entries_of("starts") {
        if start.is_table() {
            // TOML reads the key `1.1` as a table `1` with a key `1` in it.
            let problem = Problem::new("each value in `starts` needs one date");
            start.report_at_key(
                problem.help("put a value that has a dot in quotes, as in \"1.1\" = 2026-04-01"),
            );
            continue;
        }
        let value = input.read(&RawCell::text(start.key), NumberStyle::AUTHORED);
        let Ok(value) = value.map_err(|problem| start.report_at_key(problem)) else { continue };
        let Some(date) = start.as_text().and_then(|text| start.ok_or_report(read_date(&text, None))) else {
            continue;
        };
        if starts.iter().any(|(earlier, _)| *earlier == date) {
            start.report_message("another value starts at this same moment");
        }
        starts.push((date, value));
    }
    starts.sort_by_key(|(date, _)| *date);

    let first = match (&input.kind, &input.default) {
        (FieldKind::Choice(values), _) => Cell::Text(values.first()?.clone()),
        (_, Some(default)) => default.clone(),
        _ => {
            let problem = Problem::new("`dated` needs a value for the readings from before the first start");
            entry.report_at_key(
                problem.help("make the input a choice with that value first, or give it a `default`"),
            );
            return None;
        }
    };
    Some(Dated { column: column?.to_owned(), first, starts })
}
