//! The text that `init` adds to `validate.toml` for a new suite.

use super::columns::SortedColumns;
use engine::base::names::fold_name;
use engine::base::wording::joined;
use readings::guess::{Guessed, identifier, toml_text};
use readings::{Facts, GuessedColumn};

/// The start of a new config.
pub(super) const PREAMBLE: &str = "# theorycheck's config. Paths start from this folder.
format = 1
";

/// The line that makes the new suite's first formula current.
pub(super) const CURRENT_LINE: &str = "current = \"v1\"";

/// What there is to say in the config about a new suite.
pub(super) struct SuiteText<'a> {
    pub suite: &'a str,
    pub columns: &'a SortedColumns,
    /// The indexes of the outputs among the usable columns.
    pub outputs: &'a [usize],
    /// The path of the suite's set, from the project's folder.
    pub set_name: &'a str,
    pub facts: &'a Facts,
    /// Whether the game rounds the outputs for display.
    pub are_shown: bool,
}

impl SuiteText<'_> {
    pub fn render(&self) -> String {
        let mut id = String::new();
        let mut inputs = String::new();
        let mut outputs = String::new();
        let columns = &self.columns.usable;
        for (index, (column, name)) in columns.iter().zip(self.columns.names_in_formulas()).enumerate() {
            if self.outputs.contains(&index) {
                outputs += &self.declaration(column, &name, output_settings(column, self.are_shown));
            } else if column.is_id && id.is_empty() && !column.is_named_by_user {
                let title = toml_text(&column.title);
                id =
                    format!("# The column that names a reading, in reports and on the page.\nid = {title}\n");
            } else {
                inputs += &self.declaration(column, &name, input_settings(column));
            }
        }
        inputs += &self.commented_out_inputs();
        for (column, derived) in &self.columns.derived {
            let line = self.declaration(column, &identifier(&column.title), input_settings(column));
            inputs += &format!("# This is not read, because {}.\n# {line}", derived.reason());
        }
        for title in &self.columns.repeated {
            inputs +=
                &format!("# Several columns are called {}, so none of them is read.\n", toml_text(title));
        }
        for title in &self.columns.nested {
            inputs += &format!(
                "# {} has parts, so it is not read. An input can take one of them with `from`.\n",
                toml_text(title)
            );
        }

        let suite = self.suite;
        let key = toml_key(suite);
        let files = toml_text(self.set_name);
        let facts = fact_lines(self.facts, self.columns);
        let evidence = self.facts.evidence.unwrap_or_default().name();
        let lines = template_lines(self.facts);
        format!(
            r#"
[suites.{key}]
# Each file in formulas/{suite} is a version. `current` names the one that you believe is right.
{CURRENT_LINE}
{id}{lines}
# What a reading depends on. The types are guesses from the file: check them.
# `min` and `max` catch typing mistakes, and `default` lets a column be left out.
[suites.{key}.inputs]
{inputs}
# What the game showed.
[suites.{key}.outputs]
{outputs}
# Every file in fixtures/{suite} is a set of readings. This entry gives details about one of them.
[[suites.{key}.sets]]
files = {files}
evidence = "{evidence}"  # one of observed, documented and synthetic
# credit = "who recorded it, and where"
{facts}"#
        )
    }

    /// The column's line in the config, such as `STR = { type = "int" }`.
    fn declaration(&self, column: &GuessedColumn, name: &str, mut settings: Vec<String>) -> String {
        let mut aliases = self.facts.headings_of(&column.title);
        aliases.push(column.title.clone());
        aliases.retain(|alias| fold_name(alias) != fold_name(name));
        if !aliases.is_empty() {
            settings
                .push(format!("aliases = [{}]", joined(aliases.iter().map(|alias| toml_text(alias)), ", ")));
        }
        if settings.is_empty() {
            format!("{} = {{}}\n", toml_key(name))
        } else {
            format!("{} = {{ {} }}\n", toml_key(name), settings.join(", "))
        }
    }

    /// For each private column, the line that would make it an input, as a comment.
    fn commented_out_inputs(&self) -> String {
        let private = &self.columns.private;
        if private.is_empty() {
            return String::new();
        }
        let mut text =
            "# These may be private, so they are not read. Remove the `#` from any that a formula needs.\n"
                .to_owned();
        for column in private {
            let settings = vec![type_setting("text"), "optional = true".to_owned()];
            text += "# ";
            text += &self.declaration(column, &identifier(&column.title), settings);
        }
        text
    }
}

fn toml_key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

fn type_setting(name: &str) -> String {
    format!("type = \"{name}\"")
}

fn unit_setting(column: &GuessedColumn) -> Option<String> {
    column.guess.unit.as_ref().map(|unit| format!("unit = {}", toml_text(unit)))
}

fn input_settings(column: &GuessedColumn) -> Vec<String> {
    let mut settings = vec![type_setting(column.guess.kind.name())];
    match &column.guess.kind {
        // A flag or a list is never marked optional, since a blank one already has a meaning.
        Guessed::Flag => return [settings, vec!["default = false".to_owned()]].concat(),
        Guessed::List(item_settings) => return [settings, vec![item_settings.clone()]].concat(),
        Guessed::Choice(values) => {
            settings
                .push(format!("values = [{}]", joined(values.iter().map(|value| toml_text(value)), ", ")));
        }
        Guessed::Whole | Guessed::Number => settings.extend(unit_setting(column)),
        Guessed::Text => {}
    }
    if column.guess.has_blanks {
        settings.push("optional = true".to_owned());
    }
    settings
}

fn output_settings(column: &GuessedColumn, is_shown: bool) -> Vec<String> {
    if column.guess.kind == Guessed::Flag {
        return vec![type_setting("bool")];
    }
    let is_whole = column.guess.kind == Guessed::Whole;
    let mut settings = Vec::new();
    if is_whole {
        settings.push(type_setting("int"));
    }
    settings.extend(unit_setting(column));
    // For small values, the default tolerance would make nearly any prediction lenient.
    if column.guess.is_small {
        settings.push(if is_whole { "tolerance = 0" } else { "tolerance = \"1%\"" }.to_owned());
    }
    if is_shown || column.is_abbreviated {
        settings.push("shown = true".to_owned());
    }
    settings
}

fn template_lines(facts: &Facts) -> String {
    if facts.lines.is_empty() {
        return String::new();
    }
    let templates =
        joined(facts.lines.iter().map(|template| format!("  {},\n", toml_text(template.text()))), "");
    format!("# The lines of a log that are readings.\nlines = [\n{templates}]\n")
}

/// The lines for what the command line said about how to read the file.
fn fact_lines(facts: &Facts, columns: &SortedColumns) -> String {
    let name_of = |title: &String| {
        let column = columns.usable.iter().position(|column| column.is_called(title))?;
        Some(columns.names_in_formulas().swap_remove(column))
    };
    let settings = [
        ("encoding", facts.encoding.map(|encoding| encoding.name().to_lowercase())),
        ("decimal", facts.decimal.map(|decimal| decimal.mark().to_owned())),
        ("rows", facts.rows.clone()),
        ("sheet", facts.sheet.clone()),
        ("range", facts.range.map(|range| range.to_string())),
        ("across", facts.across.as_ref().and_then(name_of)),
    ];
    settings
        .into_iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", toml_text(&value?))))
        .collect()
}
