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

/// The cards as one table. Its first column holds their titles and notes.
pub(super) fn cards_as_table<'a>(columns: &[Column<'a>], cards: &[Card]) -> Table<'a> {
    let about = |card: &Card| {
        joined(
            [&card.title, &card.detail].into_iter().chain(&card.notes).filter(|text| !text.is_empty()),
            "\n",
        )
    };
    let mut table = Table::new([Column::text("reading")].into_iter().chain(columns.iter().copied()));
    for card in cards {
        let mut first_cell = about(card);
        for row in &card.rows {
            table.rows.push([std::mem::take(&mut first_cell)].into_iter().chain(row.cells.clone()).collect());
        }
    }
    table
}
