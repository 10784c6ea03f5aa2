//! Where a report goes when it is not for a terminal.

use super::table::{Column, Table};
use super::terminal::{BAD, BOLD, Card, DIM, DOUBTFUL, GOOD};
use anstyle::Style;
use engine::base::wording::joined;

/// Takes a report part by part, to lay it out in its own way. No text is wrapped, padded or escaped.
pub trait Surface {
    fn heading(&mut self, text: &str);

    /// `indent` is in spaces, and shows what belongs under what.
    fn paragraph(&mut self, tone: Tone, indent: usize, text: &str);

    /// A line of a formula, or of a change to one.
    fn code(&mut self, tone: Tone, line: &str);

    fn table(&mut self, table: &Table);
}

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Strong,
    Quiet,
    Good,
    Doubtful,
    Bad,
}

impl Tone {
    pub(super) fn of(style: Style) -> Self {
        let tones = [(GOOD, Self::Good), (DOUBTFUL, Self::Doubtful), (BAD, Self::Bad)];
        match tones.into_iter().find(|(coloured, _)| coloured.get_fg_color() == style.get_fg_color()) {
            Some((_, tone)) => tone,
            None if style == BOLD => Self::Strong,
            None if style == DIM => Self::Quiet,
            None => Self::Plain,
        }
    }
}

/// The cards as one table, whose last column holds their notes. Cards with titles get a first column for those.
pub(super) fn cards_as_table<'a>(columns: &[Column<'a>], cards: &[Card]) -> Table<'a> {
    let has_titles = cards.iter().any(|card| !card.title.is_empty());
    let title_column = has_titles.then_some(Column::text("reading"));
    let mut table = Table::new(title_column.iter().chain(columns).copied().chain([Column::text("")]));
    for card in cards {
        let mut title = format!("{}\n{}", card.title, card.detail);
        let mut notes = joined(&card.notes, "\n");
        for row in &card.rows {
            let mut cells = Vec::from_iter(has_titles.then(|| std::mem::take(&mut title)));
            cells.extend_from_slice(&row.cells);
            cells.resize(table.columns.len() - 1, String::new());
            cells.push(std::mem::take(&mut notes));
            table.rows.push(cells);
        }
    }
    table
}
