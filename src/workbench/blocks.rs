//! A command's report as headings, paragraphs and tables, for the app to lay out.

use crate::notices::Notice;
use engine::base::problem::Problems;
use report::Table;
use report::surface::{Surface, Tone};
use report::terminal::Screen;
use serde::Serialize;
use std::io;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Block {
    Heading { text: String },
    Paragraph { tone: String, indent: usize, text: String },
    Code { lines: Vec<CodeLine> },
    Table { headings: Vec<String>, numeric: Vec<bool>, rows: Vec<Vec<String>> },
}

#[derive(Serialize, Tsify)]
pub struct CodeLine {
    tone: String,
    text: String,
}

#[derive(Default, Serialize, Tsify)]
pub struct Report {
    blocks: Vec<Block>,
    notices: Vec<Notice>,
    /// Reports name a file by its path. The app has one suite open, so its folders would only be in the way.
    #[serde(skip)]
    folders: Vec<String>,
}

impl Report {
    pub fn new(suite: &str, problems: &Problems, show: impl FnOnce(&mut Screen) -> io::Result<()>) -> Self {
        let folders = vec![format!("fixtures/{suite}/"), format!("formulas/{suite}/")];
        let mut report = Self { blocks: Vec::new(), notices: Notice::list(problems), folders };
        show(&mut Screen::on(&mut report)).expect("only writing to a terminal can fail");
        report
    }

    fn shortened(&self, text: &str) -> String {
        self.folders.iter().fold(text.to_owned(), |text, folder| text.replace(folder, ""))
    }
}

impl Surface for Report {
    fn heading(&mut self, text: &str) {
        self.blocks.push(Block::Heading { text: self.shortened(text) });
    }

    fn paragraph(&mut self, tone: Tone, indent: usize, text: &str) {
        self.blocks.push(Block::Paragraph { tone: class_of(tone), indent, text: self.shortened(text) });
    }

    fn code(&mut self, tone: Tone, line: &str) {
        let line = CodeLine { tone: class_of(tone), text: line.to_owned() };
        match self.blocks.last_mut() {
            Some(Block::Code { lines }) => lines.push(line),
            _ => self.blocks.push(Block::Code { lines: vec![line] }),
        }
    }

    fn table(&mut self, table: &Table) {
        let shortened = |row: &Vec<String>| row.iter().map(|cell| self.shortened(cell)).collect();
        self.blocks.push(Block::Table {
            headings: table.columns.iter().map(|column| column.title.to_owned()).collect(),
            numeric: table.columns.iter().map(|column| column.is_numeric).collect(),
            rows: table.rows.iter().map(shortened).collect(),
        });
    }
}

/// The tone's class in the app's style sheet.
fn class_of(tone: Tone) -> String {
    let class = match tone {
        Tone::Plain => "",
        Tone::Strong => "strong",
        Tone::Quiet => "quiet",
        Tone::Good => "exact",
        Tone::Doubtful => "lenient",
        Tone::Bad => "failed",
    };
    class.to_owned()
}
