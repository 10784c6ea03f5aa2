//! Markdown tables. Emphasis and links are read as their text.

use super::html::visible_text;
use crate::formats::grid::{GridRow, Table};
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::base::wording::counted;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub(super) fn tables(text: &str) -> Vec<Table> {
    // The parser would take an indented table for code.
    let unindented: String = text.lines().map(|line| format!("{}\n", line.trim_start())).collect();
    let source = Source::new("", unindented);
    let mut tables = Vec::new();
    let mut rows = Vec::new();
    let mut cells: Vec<String> = Vec::new();
    for (event, span) in Parser::new_ext(&source.text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::TableCell) => cells.push(String::new()),
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => {
                if let Some(cell) = cells.last_mut() {
                    cell.push_str(&text);
                }
            }
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                let line = source.place(span.start).line.unwrap_or(1);
                let problem = too_many_cells(&source.text[span], cells.len());
                let texts = cells.drain(..).map(|cell| visible_text(&cell));
                rows.push(GridRow { problem, ..GridRow::of_texts(line, texts) });
            }
            Event::End(TagEnd::Table) => tables.push(std::mem::take(&mut rows)),
            _ => {}
        }
    }
    tables
}

/// The parser silently drops the cells past the header's width, so they are counted here in the row's own text.
fn too_many_cells(row: &str, width: usize) -> Option<Problem> {
    let row = row.trim().replace("\\|", "_");
    let cell_count = row.strip_prefix('|').unwrap_or(&row).trim_end_matches(['|', ' ']).split('|').count();
    if cell_count <= width {
        return None;
    }
    let message = format!("this row has {}, and the header has {width}", counted(cell_count, "cell"));
    Some(Problem::new(message).help("write a `|` inside a cell as `\\|`"))
}
