//! Text for a terminal 80 columns wide. Colour only repeats what the words say.

use super::surface::{Surface, Tone, cards_as_table};
use super::table::{Column, Table};
use crate::phrases::commands::COMMAND_START;
use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ContentArrangement, LineStyle, TableStyle};
use engine::base::escape::terminal_safe;
use engine::base::wording::joined;
use engine::grade::Grade;
use std::io::{self, Write};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub(crate) const WIDTH: usize = 80;
/// A long list is aligned this many rows or cards at a time, so that it need not be held whole.
pub(crate) const ALIGNED_AT_ONCE: usize = 1000;
/// The spaces between two columns, and between a card's title and its detail.
const COLUMN_GAP: usize = 2;
const CARD_ROW_INDENT: &str = "  ";
const CARD_NOTE_INDENT: usize = 4;
/// With fewer columns than this left after a card's title, its detail is left out.
const NARROWEST_DETAIL: usize = 12;
const NO_BREAK_SPACE: &str = "\u{a0}";

pub const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();

pub(crate) fn style_of(grade: Grade) -> Style {
    match grade {
        Grade::Exact => GOOD,
        Grade::Lenient => DOUBTFUL,
        Grade::Failed | Grade::Error => BAD,
        Grade::Unchanged | Grade::Skipped | Grade::Unseen => DIM,
    }
}

/// Cuts text that is wider than this many columns, and ends it with `…`.
pub(crate) fn cut_to_width(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut kept = String::new();
    // The ellipsis takes one column.
    let mut used = 1;
    for character in text.chars() {
        used += character.width().unwrap_or(0);
        if used > width {
            break;
        }
        kept.push(character);
    }
    if width > 0 {
        kept.push('…');
    }
    kept
}

/// One reading in a list: a line that says where it is, a row for each of its values, and notes.
///
/// ```text
/// a.csv:4  STR=120 DEF=30
///   damage   455        454  -1 (-0.22%)  lenient
///     note: from a video
/// ```
#[derive(Default)]
pub struct Card {
    pub title: String,
    /// Shown after the title, as far as there is room.
    pub detail: String,
    pub rows: Vec<CardRow>,
    pub notes: Vec<String>,
}

pub struct CardRow {
    pub style: Style,
    pub cells: Vec<String>,
}

/// Writes text for people. Whatever it is given is escaped, so users' text cannot send commands to a terminal.
pub struct Screen<'a> {
    medium: Medium<'a>,
    /// Whether the last line has text on it, so that a gap needs a blank line.
    is_after_text: bool,
}

enum Medium<'a> {
    Terminal { out: &'a mut dyn Write, color: bool },
    Surface(&'a mut dyn Surface),
}

impl<'a> Screen<'a> {
    pub fn new(out: &'a mut dyn Write, color: bool) -> Self {
        Self { medium: Medium::Terminal { out, color }, is_after_text: false }
    }

    /// A screen that hands each part to `surface`, and leaves the layout to it.
    pub fn on(surface: &'a mut dyn Surface) -> Self {
        Self { medium: Medium::Surface(surface), is_after_text: false }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.medium, Medium::Terminal { .. })
    }

    /// Returns whether there is a surface, which has then been given the part.
    fn give_to_surface(&mut self, give: impl FnOnce(&mut dyn Surface)) -> bool {
        let Medium::Surface(surface) = &mut self.medium else { return false };
        give(*surface);
        true
    }

    /// One line, never wrapped, since a path or a command must stay whole to be copied.
    pub fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        self.is_after_text = true;
        match &mut self.medium {
            Medium::Terminal { out, color } => {
                let style = if *color { style } else { PLAIN };
                writeln!(out, "{style}{}{style:#}", terminal_safe(text).trim_end())?;
            }
            Medium::Surface(surface) => surface.paragraph(Tone::of(style), 0, text),
        }
        Ok(())
    }

    /// A line of a formula, or of a change to one.
    pub(crate) fn code(&mut self, style: Style, line: &str) -> io::Result<()> {
        if self.give_to_surface(|surface| surface.code(Tone::of(style), line)) {
            return Ok(());
        }
        self.line(style, line)
    }

    /// A blank line, unless there is one already or nothing has been written.
    pub fn gap(&mut self) -> io::Result<()> {
        let is_after_text = std::mem::take(&mut self.is_after_text);
        match &mut self.medium {
            Medium::Terminal { out, .. } if is_after_text => writeln!(out),
            _ => Ok(()),
        }
    }

    /// A plain paragraph.
    pub fn say(&mut self, text: &str) -> io::Result<()> {
        self.text(PLAIN, 0, text)
    }

    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        if self.give_to_surface(|surface| surface.heading(text)) {
            return Ok(());
        }
        self.gap()?;
        self.text(BOLD, 0, text)
    }

    /// A wrapped paragraph. If it is indented, as an item of a list is, its further lines are indented more.
    pub(crate) fn text(&mut self, style: Style, indent: usize, text: &str) -> io::Result<()> {
        if self.give_to_surface(|surface| surface.paragraph(Tone::of(style), indent, text)) {
            return Ok(());
        }
        let further_indent = if indent == 0 { 0 } else { indent + 2 };
        self.wrapped(style, &" ".repeat(indent), further_indent, text)
    }

    /// A paragraph in a column of its own, after a label.
    pub(crate) fn labelled(&mut self, style: Style, label: &str, text: &str) -> io::Result<()> {
        if !self.is_terminal() {
            return self.text(style, 0, &format!("{}: {text}", label.trim()));
        }
        self.wrapped(style, label, label.width(), text)
    }

    fn wrapped(&mut self, style: Style, start: &str, further_indent: usize, text: &str) -> io::Result<()> {
        let further_indent = " ".repeat(further_indent);
        let options = textwrap::Options::new(WIDTH)
            .initial_indent(start)
            .subsequent_indent(&further_indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&with_unbroken_command(&terminal_safe(text)), options) {
            self.line(style, &line.replace(NO_BREAK_SPACE, " "))?;
        }
        Ok(())
    }

    pub(crate) fn table(&mut self, table: &Table) -> io::Result<()> {
        if self.give_to_surface(|surface| surface.table(table)) {
            return Ok(());
        }
        for line in aligned_lines(&table.columns, &table.rows, WIDTH as u16) {
            self.line(PLAIN, &line)?;
        }
        Ok(())
    }

    /// The rows of all the cards line up under one header. If that would be too wide, each row is written out
    /// in words instead.
    pub fn cards(&mut self, columns: &[Column], cards: &[Card]) -> io::Result<()> {
        if !self.is_terminal() {
            return self.table(&cards_as_table(columns, cards));
        }
        let rows = cards.iter().flat_map(|card| &card.rows).map(|row| &row.cells);
        let lines = aligned_lines(columns, rows, u16::MAX);
        let is_aligned = lines.iter().all(|line| CARD_ROW_INDENT.len() + line.width() <= WIDTH);
        if is_aligned && cards.iter().any(|card| !card.rows.is_empty()) {
            self.line(DIM, &format!("{CARD_ROW_INDENT}{}", lines[0]))?;
        }
        // The first two lines are the header and the rule under it.
        let mut row_lines = lines.iter().skip(2);
        for card in cards {
            self.card_title(card)?;
            for row in &card.rows {
                match row_lines.next() {
                    Some(line) if is_aligned => self.line(row.style, &format!("{CARD_ROW_INDENT}{line}"))?,
                    _ => self.text(row.style, CARD_ROW_INDENT.len(), &row_in_words(columns, &row.cells))?,
                }
            }
            for note in &card.notes {
                self.text(DIM, CARD_NOTE_INDENT, note)?;
            }
        }
        Ok(())
    }

    fn card_title(&mut self, card: &Card) -> io::Result<()> {
        if card.title.is_empty() {
            return Ok(());
        }
        let room = WIDTH.saturating_sub(card.title.width() + COLUMN_GAP);
        let detail = if room >= NARROWEST_DETAIL {
            cut_to_width(&terminal_safe(&card.detail), room)
        } else {
            String::new()
        };
        self.line(PLAIN, &format!("{}  {detail}", card.title))
    }
}

/// Joins the words of a suggested command, which could not be copied if it were wrapped.
fn with_unbroken_command(text: &str) -> String {
    let Some((before, rest)) = text.split_once(COMMAND_START) else { return text.to_owned() };
    let Some((arguments, after)) = rest.split_once('`') else { return text.to_owned() };
    let command = format!("{COMMAND_START}{arguments}`").replace(' ', NO_BREAK_SPACE);
    format!("{before}{command}{after}")
}

/// `output damage, seen 455, predicted 454`
fn row_in_words(columns: &[Column], cells: &[String]) -> String {
    let filled = columns.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
    joined(filled.map(|(column, cell)| format!("{} {cell}", column.title)), ", ")
}

/// The header, a rule and the rows. Cells wrap where the table would be wider than `width`.
fn aligned_lines<'a>(
    columns: &[Column],
    rows: impl IntoIterator<Item = &'a Vec<String>>,
    width: u16,
) -> Vec<String> {
    let mut table = comfy_table::Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    table.set_header(columns.iter().map(|column| terminal_safe(column.title)));
    for (index, (layout, column)) in table.column_iter_mut().zip(columns).enumerate() {
        let left_padding = if index == 0 { 0 } else { COLUMN_GAP as u16 };
        layout.set_padding((left_padding, 0));
        layout.set_cell_alignment(if column.is_numeric { CellAlignment::Right } else { CellAlignment::Left });
    }
    for row in rows {
        table.add_row(row.iter().map(|cell| terminal_safe(cell)));
    }
    table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width);
    table.lines().map(|line| line.trim_end().to_owned()).collect()
}
