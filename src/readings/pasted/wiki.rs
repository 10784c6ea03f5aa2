//! MediaWiki tables. Emphasis and links are read as their text, and a cell counts for each row and column that it spans.

use std::collections::BTreeMap;

use parse_wiki_text_2::{Configuration, Node, Positioned, TableCell, TableCellType, TableRow};

use super::markup::visible_text;
use super::wiki_source::{TableSource, table_sources};
use crate::grid::GridRow;
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::base::wording::counted;

const WIDEST_SPAN: usize = 1000;

/// Tags stay as they are written, and so does a template, whose value is not known here.
fn text_of(nodes: &[Node], source: &str) -> String {
    let one = |node: &Node| match node {
        Node::Text { value, .. } => (*value).to_owned(),
        Node::CharacterEntity { character, .. } => character.to_string(),
        Node::Link { text, .. } => text_of(text, source),
        Node::ExternalLink { nodes, .. } => {
            let whole = text_of(nodes, source);
            whole.split_once(' ').map_or(whole.clone(), |(_address, label)| label.to_owned())
        }
        Node::Tag { name, nodes, .. } if name != "ref" => text_of(nodes, source),
        Node::Preformatted { nodes, .. } => text_of(nodes, source),
        Node::StartTag { .. } | Node::EndTag { .. } | Node::Template { .. } | Node::Parameter { .. } => {
            source[node.start()..node.end()].to_owned()
        }
        Node::ParagraphBreak { .. } => "\n".to_owned(),
        _ => String::new(),
    };
    nodes.iter().map(one).collect()
}

/// The cell's `rowspan` or `colspan`.
fn span(cell: &TableCell, name: &str, source: &str) -> usize {
    let attributes = text_of(cell.attributes.as_deref().unwrap_or_default(), source).to_lowercase();
    let after =
        attributes.split_once(name).map_or("", |(_, after)| after.trim_start_matches([' ', '=', '"', '\'']));
    after
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .and_then(|digits| digits.parse().ok())
        .unwrap_or(1)
        .max(1)
}

/// A cell that the rows below may share.
struct Placed {
    text: String,
    width: usize,
    /// The row before which it ends.
    end: usize,
}

fn template_fault() -> Problem {
    Problem::new("a template stands here in place of a row, and only the wiki knows what it gives")
        .help("write its cells out; the wiki's page Special:ExpandTemplates does that")
}

/// `line_of` gives the file's line for a place in `source`.
fn grid(rows: &[TableRow], source: &str, line_of: &dyn Fn(usize) -> u64) -> Vec<GridRow<'static>> {
    // By its first column.
    let mut placed: BTreeMap<usize, Placed> = BTreeMap::new();
    let mut all = Vec::new();
    let mut width = 0;
    for (index, row) in rows.iter().filter(|row| !row.cells.is_empty()).enumerate() {
        placed.retain(|_, cell| cell.end > index);
        let mut column = 0;
        for cell in &row.cells {
            while let Some(taken) = placed.get(&column) {
                column += taken.width;
            }
            let text = visible_text(&text_of(&cell.content, source));
            let end = index.saturating_add(span(cell, "rowspan", source));
            placed
                .insert(column, Placed { text, width: span(cell, "colspan", source).min(WIDEST_SPAN), end });
        }
        let count = placed.last_key_value().map_or(0, |(column, cell)| column + cell.width);
        if index == 0 || row.cells.iter().all(|cell| cell.type_ == TableCellType::Heading) {
            width = width.max(count);
        }
        let fault = if count > width {
            Some(Problem::new(format!("this row has {}, and the header has {width}", counted(count, "cell"))))
        } else {
            // A template may give the cells that a short row lacks.
            (count < width && placed.values().next_back().is_some_and(|cell| cell.text.contains("{{")))
                .then(template_fault)
        };
        let end = row.cells.last().map_or(0, |cell| cell.end);
        let texts =
            (0..count).map(|column| placed.get(&column).map(|cell| cell.text.clone()).unwrap_or_default());
        let spans = placed.iter().filter(|(_, cell)| cell.width > 1);
        all.push(GridRow {
            fault,
            further_lines: line_of(end) - line_of(row.cells[0].start),
            spans: spans.map(|(column, cell)| *column as u32..(column + cell.width) as u32).collect(),
            ..GridRow::of_texts(line_of(row.cells[0].start), texts)
        });
    }
    all
}

fn table(written: TableSource) -> Vec<GridRow<'static>> {
    let source = Source::new("", written.text);
    let line_of = |offset: usize| {
        let line = source.place(offset).line.unwrap_or(1) as usize;
        written.lines[line.min(written.lines.len()) - 1]
    };
    let parsed = Configuration::default().parse(&source.text).map(|output| output.nodes).unwrap_or_default();
    // Text between the rows comes before the table.
    let rows =
        parsed.iter().find_map(|node| if let Node::Table { rows, .. } = node { Some(rows) } else { None });
    let mut all = rows.map(|rows| grid(rows, &source.text, &line_of)).unwrap_or_default();
    let template_row =
        |line: &u64| GridRow { line: *line, fault: Some(template_fault()), ..GridRow::default() };
    all.extend(written.template_lines.iter().map(template_row));
    all.sort_by_key(|row| row.line);
    all
}

pub(super) fn tables(text: &str) -> Vec<Vec<GridRow<'static>>> {
    table_sources(text).into_iter().map(table).collect()
}
