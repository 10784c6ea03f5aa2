//! MediaWiki tables. Emphasis and links are read as their text, and a cell counts for each row and column that it spans.

use super::html::visible_text;
use super::wiki_source::{TableSource, table_sources};
use crate::formats::grid::{GridRow, Table};
use engine::base::problem::Problem;
use engine::base::source::Source;
use engine::base::wording::counted;
use parse_wiki_text::{Configuration, Node, Positioned, TableCell, TableCellType, TableRow};
#[cfg(not(target_family = "wasm"))]
use parse_wiki_text_2 as parse_wiki_text;
use std::collections::BTreeMap;

/// HTML has the same limit.
const WIDEST_COLSPAN: u64 = 1000;

pub(super) fn tables(text: &str) -> Vec<Table> {
    table_sources(text).into_iter().map(parse_table).collect()
}

#[cfg(not(target_family = "wasm"))]
fn parse(text: &str) -> Vec<Node<'_>> {
    Configuration::default().parse(text).map(|output| output.nodes).unwrap_or_default()
}

#[cfg(target_family = "wasm")]
fn parse(text: &str) -> Vec<Node<'_>> {
    Configuration::default().parse(text).nodes
}

fn parse_table(written: TableSource) -> Table {
    let source = Source::new("", written.text);
    let line_in_file = |offset: usize| {
        let line = source.place(offset).line.unwrap_or(1) as usize;
        written.lines[line.min(written.lines.len()) - 1]
    };
    let nodes = parse(&source.text);
    // The parser moves stray text from between the rows to before the table, so the table need not be the first node.
    let mut table = match nodes.iter().find(|node| matches!(node, Node::Table { .. })) {
        Some(Node::Table { rows, .. }) => lay_out_rows(rows, &source.text, &line_in_file),
        _ => Table::new(),
    };
    for line in &written.template_lines {
        table.push(GridRow::unreadable(*line, template_in_place_of_row()));
    }
    table.sort_by_key(|row| row.line);
    table
}

/// A cell that has been given its column. The rows below may share it.
struct PlacedCell {
    text: String,
    width: usize,
    /// The index of the first row that it does not reach.
    end_row: u64,
}

/// `line_in_file` gives the line for an offset in `source`.
fn lay_out_rows(rows: &[TableRow], source: &str, line_in_file: &dyn Fn(usize) -> u64) -> Table {
    // The cells that reach the current row, by their first columns.
    let mut placed: BTreeMap<usize, PlacedCell> = BTreeMap::new();
    let mut header_width = 0;
    let mut table = Table::new();
    for (row_index, row) in (0..).zip(rows.iter().filter(|row| !row.cells.is_empty())) {
        placed.retain(|_, cell| cell.end_row > row_index);
        place_cells(row, row_index, source, &mut placed);
        let width = placed.last_key_value().map_or(0, |(column, cell)| column + cell.width);
        if row_index == 0 || row.cells.iter().all(|cell| cell.type_ == TableCellType::Heading) {
            header_width = header_width.max(width);
        }
        let ends_in_template = placed.values().next_back().is_some_and(|cell| cell.text.contains("{{"));
        let problem = if width > header_width {
            let cells = counted(width, "cell");
            Some(Problem::new(format!("this row has {cells}, and the header has {header_width}")))
        } else if width < header_width && ends_in_template {
            // The template may give the cells that the row lacks.
            Some(template_in_place_of_row())
        } else {
            None
        };

        let first_line = line_in_file(row.cells[0].start);
        let last_line = line_in_file(row.cells[row.cells.len() - 1].end);
        let texts =
            (0..width).map(|column| placed.get(&column).map(|cell| cell.text.clone()).unwrap_or_default());
        let wide_cells = placed.iter().filter(|(_, cell)| cell.width > 1);
        table.push(GridRow {
            problem,
            further_lines: last_line - first_line,
            merged_columns: wide_cells
                .map(|(column, cell)| *column as u32..(column + cell.width) as u32)
                .collect(),
            ..GridRow::of_texts(first_line, texts)
        });
    }
    table
}

/// Puts each of the row's cells in the next column that no cell from above reaches down into.
fn place_cells(row: &TableRow, row_index: u64, source: &str, placed: &mut BTreeMap<usize, PlacedCell>) {
    let mut column = 0;
    for cell in &row.cells {
        while let Some(earlier) = placed.get(&column) {
            column += earlier.width;
        }
        let placed_cell = PlacedCell {
            text: visible_text(&text_of(&cell.content, source)),
            width: span_attribute(cell, "colspan", source).min(WIDEST_COLSPAN) as usize,
            end_row: row_index.saturating_add(span_attribute(cell, "rowspan", source)),
        };
        placed.insert(column, placed_cell);
    }
}

/// The cell's `rowspan` or `colspan`, which is at least 1.
fn span_attribute(cell: &TableCell, name: &str, source: &str) -> u64 {
    let attributes = text_of(cell.attributes.as_deref().unwrap_or_default(), source).to_lowercase();
    let Some((_, after_name)) = attributes.split_once(name) else { return 1 };
    let value = after_name.trim_start_matches([' ', '=', '"', '\'']);
    let digits: String = value.chars().take_while(char::is_ascii_digit).collect();
    digits.parse().unwrap_or(1).max(1)
}

fn text_of(nodes: &[Node], source: &str) -> String {
    nodes.iter().map(|node| text_of_node(node, source)).collect()
}

/// HTML tags stay as they are written. So does a template, since its value is not known here.
fn text_of_node(node: &Node, source: &str) -> String {
    match node {
        Node::Text { value, .. } => value.to_string(),
        Node::CharacterEntity { character, .. } => character.to_string(),
        Node::Link { text, .. } => text_of(text, source),
        Node::ExternalLink { nodes, .. } => {
            let link = text_of(nodes, source);
            match link.split_once(' ') {
                Some((_address, label)) => label.to_owned(),
                None => link,
            }
        }
        Node::Tag { name, nodes, .. } if name != "ref" => text_of(nodes, source),
        Node::Preformatted { nodes, .. } => text_of(nodes, source),
        Node::StartTag { .. } | Node::EndTag { .. } | Node::Template { .. } | Node::Parameter { .. } => {
            source[node.start()..node.end()].to_owned()
        }
        Node::ParagraphBreak { .. } => "\n".to_owned(),
        _ => String::new(),
    }
}

fn template_in_place_of_row() -> Problem {
    Problem::new("this row uses a wiki template in place of cells, and theorycheck cannot read templates")
        .help("replace the template with its cells; the wiki's page Special:ExpandTemplates shows them")
}
