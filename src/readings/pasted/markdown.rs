//! Markdown tables. Emphasis and links are read as their text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::markup::visible_text;
use crate::grid::GridRow;
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::base::wording::counted;

/// How many cells the line was typed with. The parser drops those past the header's in silence.
fn typed_cells(line: &str) -> usize {
    let line = line.trim().replace("\\|", "_");
    line.strip_prefix('|').unwrap_or(&line).trim_end_matches(['|', ' ']).split('|').count()
}

pub(super) fn tables(text: &str) -> Vec<Vec<GridRow<'static>>> {
    // An indented table would be taken for code.
    let source =
        Source::new("", text.lines().map(|line| format!("{}\n", line.trim_start())).collect::<String>());
    let (mut tables, mut rows, mut cells) = (Vec::new(), Vec::new(), Vec::<String>::new());
    for (event, span) in Parser::new_ext(&source.text, Options::ENABLE_TABLES).into_offset_iter() {
        match (event, cells.last_mut()) {
            (Event::Start(Tag::TableCell), _) => cells.push(String::new()),
            (Event::Text(text) | Event::Code(text), Some(cell)) => cell.push_str(&text),
            (Event::InlineHtml(tag), Some(cell)) => cell.push_str(&tag),
            (Event::End(TagEnd::TableHead | TagEnd::TableRow), _) => {
                let (width, typed) = (cells.len(), typed_cells(&source.text[span.clone()]));
                let fault = (typed > width).then(|| {
                    Problem::new(format!(
                        "this row has {}, and the header has {width}",
                        counted(typed, "cell")
                    ))
                    .help("write a `|` inside a cell as `\\|`")
                });
                let line = source.place(span.start).line.unwrap_or(1);
                rows.push(GridRow {
                    fault,
                    ..GridRow::of_texts(line, cells.drain(..).map(|cell| visible_text(&cell)))
                });
            }
            (Event::End(TagEnd::Table), _) => tables.push(std::mem::take(&mut rows)),
            _ => {}
        }
    }
    tables
}
