//! Text for a terminal 80 columns wide. Colour only repeats what the words say.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ContentArrangement, LineStyle, Table, TableStyle};
use engine::base::escape::plain;
use engine::grade::Grade;
use std::io::{self, Write};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub const WIDTH: usize = 80;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn style_of(grade: Grade) -> Style {
    match grade {
        Grade::Exact => GOOD,
        Grade::Lenient => DOUBTFUL,
        Grade::Failed | Grade::Error => BAD,
        _ => DIM,
    }
}

/// Cuts text to a width in columns.
pub fn fitted(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain((width > 0).then_some('…')).collect()
}

/// Rows under a header. A header that starts with `>` marks a column of numbers.
pub struct Grid {
    table: Table,
}

impl Grid {
    pub fn new<T: AsRef<str>>(headers: impl IntoIterator<Item = T>) -> Self {
        let headers: Vec<String> = headers.into_iter().map(|header| plain(header.as_ref())).collect();
        let mut table = Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
        table.set_header(headers.iter().map(|header| header.trim_start_matches('>')));
        for (index, (column, header)) in table.column_iter_mut().zip(&headers).enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            column.set_cell_alignment(if header.starts_with('>') {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        Self { table }
    }

    pub fn row<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = T>) {
        self.table.add_row(cells.into_iter().map(|cell| plain(cell.as_ref())));
    }

    fn lines(mut self, width: usize) -> Vec<String> {
        self.table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width as u16);
        self.table.lines().map(|line| line.trim_end().to_owned()).collect()
    }
}

pub struct Screen<'a> {
    out: &'a mut dyn Write,
    color: bool,
    is_fresh: bool,
}

impl<'a> Screen<'a> {
    pub fn new(out: &'a mut dyn Write, color: bool) -> Self {
        Self { out, color, is_fresh: true }
    }

    /// One line as it is, however long: a path or a command must stay whole to be copied.
    pub fn line(&mut self, style: Style, text: &str) -> io::Result<()> {
        self.is_fresh = false;
        let style = if self.color { style } else { PLAIN };
        writeln!(self.out, "{style}{}{style:#}", plain(text).trim_end())
    }

    /// A blank line, unless there is one already.
    pub fn gap(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.is_fresh, true) { Ok(()) } else { writeln!(self.out) }
    }

    pub fn text(&mut self, style: Style, indent: usize, text: &str) -> io::Result<()> {
        self.wrapped(
            style,
            [&" ".repeat(indent), &" ".repeat(if indent == 0 { 0 } else { indent + 2 })],
            text,
        )
    }

    /// Text in a column of its own, after a label.
    pub fn hanging(&mut self, style: Style, label: &str, text: &str) -> io::Result<()> {
        self.wrapped(style, [label, &" ".repeat(label.width())], text)
    }

    fn wrapped(&mut self, style: Style, [first, rest]: [&str; 2], text: &str) -> io::Result<()> {
        let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
        let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&plain(text), options).iter().try_for_each(|line| self.line(style, line))
    }

    pub fn say(&mut self, text: &str) -> io::Result<()> {
        self.text(PLAIN, 0, text)
    }

    pub fn heading(&mut self, text: &str) -> io::Result<()> {
        self.gap()?;
        self.text(BOLD, 0, text)
    }

    pub fn grid(&mut self, grid: Grid) -> io::Result<()> {
        grid.lines(WIDTH).iter().try_for_each(|line| self.line(PLAIN, line))
    }

    /// Readings, each as a line that says where it is and then rows of one aligned table.
    pub fn cards<T: AsRef<str>>(&mut self, headers: &[T], cards: &[Card]) -> io::Result<()> {
        const INDENT: &str = "  ";
        let grid = |rows: &mut dyn Iterator<Item = &Vec<String>>| {
            let mut grid = Grid::new(headers);
            rows.for_each(|row| grid.row(row));
            grid
        };
        let all = || cards.iter().flat_map(|card| &card.rows).map(|(_, row)| row);
        let lines = grid(&mut all()).lines(u16::MAX.into());
        let is_aligned = lines.iter().all(|line| line.width() + INDENT.len() <= WIDTH);
        let mut lines = lines.into_iter();
        if is_aligned && all().next().is_some() {
            lines.by_ref().take(1).try_for_each(|header| self.line(DIM, &format!("{INDENT}{header}")))?;
            lines.next();
        }
        for card in cards {
            let room = WIDTH.saturating_sub(card.title.width() + 2);
            let detail = if room >= 12 { fitted(&plain(&card.detail), room) } else { String::new() };
            if !card.title.is_empty() {
                self.line(PLAIN, &format!("{}  {detail}", card.title))?;
            }
            for (style, row) in &card.rows {
                match lines.next() {
                    Some(line) if is_aligned => self.line(*style, &format!("{INDENT}{line}"))?,
                    _ => {
                        let cells = headers.iter().zip(row).filter(|(_, cell)| !cell.is_empty());
                        let cells = cells.map(|(header, cell)| {
                            format!("{} {cell}", header.as_ref().trim_start_matches('>'))
                        });
                        self.text(*style, INDENT.len(), &engine::base::wording::joined(cells, ", "))?;
                    }
                }
            }
            card.notes.iter().try_for_each(|note| self.text(DIM, 2 * INDENT.len(), note))?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Card {
    pub title: String,
    /// Shown after the title, as far as there is room.
    pub detail: String,
    pub rows: Vec<(Style, Vec<String>)>,
    pub notes: Vec<String>,
}
