//! Cutting the text of each table out of wikitext, whatever the table stands inside.

use engine::base::pattern::pattern;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// The templates with which a table is written inside another template, and what each stands for.
const BAR_TEMPLATES: [(&str, &str); 5] =
    [("{{!}}", "|"), ("{{!!}}", "||"), ("{{!-}}", "|-"), ("{{(!}}", "{|"), ("{{!)}}", "|}")];

/// The text of one table, without the tables inside it.
#[derive(Default)]
pub(super) struct TableSource {
    pub text: String,
    /// For each line of the text, its line in the file.
    pub lines: Vec<u64>,
    /// The lines on which a template stands in place of a row. Such templates are left out of the text.
    pub template_lines: Vec<u64>,
    open_templates: usize,
    /// Whether the open templates began where a row does, and not in a cell.
    is_in_row_template: bool,
}

impl TableSource {
    fn push_line(&mut self, number: u64, line: &str) {
        if self.open_templates == 0 {
            // After a line that is just `|`, the next line is that cell's content.
            let is_cell_content = self.text.ends_with("\n|\n");
            self.is_in_row_template = line.starts_with("{{") && !is_cell_content;
            if self.is_in_row_template {
                self.template_lines.push(number);
            }
        }
        self.open_templates += line.matches("{{").count();
        self.open_templates = self.open_templates.saturating_sub(line.matches("}}").count());
        if !self.is_in_row_template {
            self.text.extend([line, "\n"]);
            self.lines.push(number);
        }
    }

    fn is_ended_by(&self, line: &str) -> bool {
        let ends_template = self.open_templates > 0 && line.starts_with("|}}");
        line.starts_with("|}") && !ends_template
    }
}

/// Returns the tables in the order in which they start.
pub(super) fn table_sources(text: &str) -> Vec<TableSource> {
    // An indent, some tags or a template's parameter may come before the `{|`.
    static TABLE_START: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:.*[:>=|])?\s*\{\|"));
    static INCLUDE_TAGS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:\s*</?(?:onlyinclude|noinclude|includeonly)>)+"));
    let mut tables: Vec<TableSource> = Vec::new();
    // The indexes of the tables that have started and not ended, with the innermost last.
    let mut open_tables: Vec<usize> = Vec::new();
    for (number, line) in (1..).zip(with_known_templates_expanded(text).lines()) {
        // The line is trimmed, since the parser would take an indented one for code.
        let line = line[INCLUDE_TAGS.find(line).map_or(0, |tags| tags.end())..].trim();
        let is_row_of_cells = !open_tables.is_empty() && line.starts_with('|') && line.contains("||");
        if TABLE_START.is_match(line) && !is_row_of_cells {
            open_tables.push(tables.len());
            tables.push(TableSource {
                text: "{|\n".to_owned(),
                lines: vec![number],
                ..TableSource::default()
            });
        } else if let Some(&innermost) = open_tables.last() {
            if tables[innermost].is_ended_by(line) {
                open_tables.pop();
            } else {
                tables[innermost].push_line(number, line);
            }
        }
    }
    for table in &mut tables {
        table.text.push_str("|}\n");
    }
    tables
}

fn with_known_templates_expanded(text: &str) -> String {
    static FORMATNUM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\{\{ *formatnum:([^{}|\n]*)\}\}"));
    let mut text = FORMATNUM.replace_all(text, "$1").into_owned();
    for (template, bars) in BAR_TEMPLATES {
        text = text.replace(template, bars);
    }
    text
}

/// Removes `<!-- comments -->`, but keeps their line breaks, so that every line keeps its number.
pub(super) fn without_comments(text: &str) -> String {
    static NOWIKI_OR_COMMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)(<nowiki>.*?</nowiki>)|<!--.*?-->"));
    let is_wikitext = text.contains("{|");
    let replacement = |found: &Captures| {
        let is_nowiki = found.get(1).is_some();
        let line_breaks = found[0].matches('\n').count();
        let before = text[..found.get_match().start()].trim_end_matches(' ');
        let starts_line = before.is_empty() || before.ends_with('\n');
        // In Markdown, a comment that starts in a table's cell cannot go on past that row.
        let is_comment = !is_nowiki && (is_wikitext || starts_line || line_breaks == 0);
        if is_comment { "\n".repeat(line_breaks) } else { found[0].to_owned() }
    };
    NOWIKI_OR_COMMENT.replace_all(text, replacement).into_owned()
}
