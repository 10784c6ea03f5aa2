//! MediaWiki tables. Emphasis and links are read as their text, and a cell counts for each row that it spans.

use std::collections::BTreeMap;

use parse_wiki_text_2::{Configuration, Node, Positioned, TableCell, TableCellType, TableRow};

use crate::base::problem::Problem;
use crate::base::source::Source;
use crate::base::wording::counted;
use crate::readings::grid::GridRow;

const WIDEST_SPAN: usize = 1000;

/// A template's value is not known here, so it stays as it is written.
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
        Node::StartTag { name, .. } if name == "br" => "\n".to_owned(),
        Node::StartTag { name, .. } if ["s", "del", "strike", "sup", "sub"].contains(&&**name) => {
            format!("<{name}>")
        }
        Node::Template { .. } | Node::Parameter { .. } => source[node.start()..node.end()].to_owned(),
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

fn table(rows: &[TableRow], source: &Source) -> Vec<GridRow<'static>> {
    // By column: a text that reaches down, and the row before which it ends.
    let mut reaching: BTreeMap<usize, (String, usize)> = BTreeMap::new();
    let (mut all, mut width) = (Vec::new(), 0);
    for (index, row) in rows.iter().filter(|row| !row.cells.is_empty()).enumerate() {
        reaching.retain(|_, (_, end)| *end > index);
        let mut column = 0;
        for cell in &row.cells {
            while reaching.contains_key(&column) {
                column += 1;
            }
            let (mut text, end) = (
                text_of(&cell.content, &source.text),
                index.saturating_add(span(cell, "rowspan", &source.text)),
            );
            for offset in 0..span(cell, "colspan", &source.text).min(WIDEST_SPAN) {
                reaching.insert(column + offset, (std::mem::take(&mut text), end));
            }
        }
        let count = reaching.keys().last().map_or(0, |last| last + 1);
        if index == 0 || row.cells.iter().all(|cell| cell.type_ == TableCellType::Heading) {
            width = width.max(count);
        }
        let fault = (count > width).then(|| {
            Problem::new(format!("this row has {}, and the header has {width}", counted(count, "cell")))
        });
        let texts =
            (0..count).map(|column| reaching.get(&column).map(|(text, _)| text.clone()).unwrap_or_default());
        all.push(GridRow {
            fault,
            ..GridRow::of_texts(source.place(row.cells[0].start).line.unwrap_or(1), texts)
        });
    }
    all
}

pub(super) fn tables(text: &str) -> Vec<Vec<GridRow<'static>>> {
    if !text.contains("{|") {
        return Vec::new();
    }
    // The parser drops a table that is never closed, and takes an indented line for code.
    let lines: String =
        text.lines().map(|line| format!("{}\n", line.trim_start().trim_start_matches(':'))).collect();
    let unclosed = text.matches("{|").count().saturating_sub(text.matches("|}").count());
    let source = Source::new("", lines + &"|}\n".repeat(unclosed));
    let parsed = Configuration::default().parse(&source.text).map(|output| output.nodes).unwrap_or_default();
    parsed
        .iter()
        .filter_map(
            |node| if let Node::Table { rows, .. } = node { Some(table(rows, &source)) } else { None },
        )
        .collect()
}
