//! Cutting wikitext into the text of each table, whatever the table stands inside.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use engine::base::pattern::pattern;

/// The templates with which a table is written inside another template.
const BARS: [(&str, &str); 5] =
    [("{{!}}", "|"), ("{{!!}}", "||"), ("{{!-}}", "|-"), ("{{(!}}", "{|"), ("{{!)}}", "|}")];

/// One table, without those inside it.
#[derive(Default)]
pub(super) struct TableSource {
    pub text: String,
    /// For each line of the text, its line in the file.
    pub lines: Vec<u64>,
    /// The lines on which a template stands where rows do.
    pub template_lines: Vec<u64>,
    open_templates: usize,
    /// Whether the open templates began where a row does, and not in a cell.
    is_in_row_template: bool,
}

impl TableSource {
    fn push(&mut self, number: u64, line: &str) {
        if self.open_templates == 0 {
            let is_cell_content = self.text.ends_with("\n|\n");
            self.is_in_row_template = line.starts_with("{{") && !is_cell_content;
            self.template_lines.extend(self.is_in_row_template.then_some(number));
        }
        self.open_templates =
            (self.open_templates + line.matches("{{").count()).saturating_sub(line.matches("}}").count());
        if !self.is_in_row_template {
            self.text.extend([line, "\n"]);
            self.lines.push(number);
        }
    }
}

/// Every line stays where it is.
pub(super) fn without_comments(text: &str) -> String {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)(<nowiki>.*?</nowiki>)|<!--.*?-->"));
    let is_wikitext = text.contains("{|");
    let replacement = |found: &Captures| {
        let line_ends = found[0].matches('\n').count();
        let starts_line = text[..found.get_match().start()]
            .trim_end_matches(' ')
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n');
        // In Markdown, a comment that starts in a table's cell ends with that row.
        let is_comment = found.get(1).is_none() && (is_wikitext || starts_line || line_ends == 0);
        if is_comment { "\n".repeat(line_ends) } else { found[0].to_owned() }
    };
    COMMENT.replace_all(text, replacement).into_owned()
}

/// With the few templates whose value is known put in.
fn expanded(text: &str) -> String {
    static FORMATNUM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\{\{ *formatnum:([^{}|\n]*)\}\}"));
    let text = FORMATNUM.replace_all(text, "$1").into_owned();
    BARS.iter().fold(text, |text, (template, bars)| text.replace(template, bars))
}

/// In the order in which they start.
pub(super) fn table_sources(text: &str) -> Vec<TableSource> {
    // An indent, tags or a template's parameter may come first.
    static START: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:.*[:>=|])?\s*\{\|"));
    static TAGS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:\s*</?(?:onlyinclude|noinclude|includeonly)>)+"));
    let mut all: Vec<TableSource> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (number, line) in (1..).zip(expanded(text).lines()) {
        // The parser takes an indented line for code.
        let line = line[TAGS.find(line).map_or(0, |tags| tags.end())..].trim();
        let is_row_of_cells = !open.is_empty() && line.starts_with('|') && line.contains("||");
        if START.is_match(line) && !is_row_of_cells {
            open.push(all.len());
            all.push(TableSource { text: "{|\n".to_owned(), lines: vec![number], ..TableSource::default() });
        } else if let Some(table) = open.last().map(|index| &mut all[*index]) {
            if line.starts_with("|}") && !(table.open_templates > 0 && line.starts_with("|}}")) {
                open.pop();
            } else {
                table.push(number, line);
            }
        }
    }
    for table in &mut all {
        table.text.push_str("|}\n");
    }
    all
}
