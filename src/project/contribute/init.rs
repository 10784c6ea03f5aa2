//! A project, or one more suite, from a file of readings.

use super::columns::{Column, columns, is_called, toml_key};
use crate::config::{FILE_NAME, Project, is_plain_name};
use crate::sets::sets_named;
use engine::base::limits::SOURCE_BYTES;
use engine::base::names::{fold, suggestion};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::source::Source;
use engine::base::wording::listed;
use engine::base::wording::{joined, quoted};
use engine::files::{Fence, cannot, read_source, slashed};
use engine::files::{Files, extension};
use engine::schema::REMARK_COLUMNS;
use readings::Facts;
use readings::Format;
use readings::guess::{identifier, toml_text};
use readings::{Set, preview};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PREAMBLE: &str = "# theorycheck's config. Paths start from this folder.
format = 1
";

pub struct Starter {
    set: Set,
    suite: String,
    columns: Vec<Column>,
    /// Those of free text, e-mail addresses or timestamps, which may be private.
    left_out: Vec<Column>,
}

pub struct ProjectFile {
    pub name: String,
    pub path: PathBuf,
    pub contents: Vec<u8>,
    /// False only for a config that gains a suite.
    pub is_new: bool,
}

/// What `init` is to write.
pub struct NewSuite {
    pub files: Vec<ProjectFile>,
    /// The name of the formula's file.
    pub formula: String,
    pub warnings: Problems,
}

/// A list of outputs is cut at commas, which a title may have too.
fn rejoined(names: &[String], titles: &[String]) -> Vec<String> {
    let (mut whole, mut rest) = (Vec::new(), names);
    while !rest.is_empty() {
        let is_title =
            |count: &usize| titles.iter().any(|title| fold(title) == fold(&rest[..*count].join(",")));
        let count = (2..=rest.len()).rfind(is_title).unwrap_or(1);
        whole.push(rest[..count].join(","));
        rest = &rest[count..];
    }
    whole
}

impl Starter {
    pub fn read(
        files: &Files,
        file: &Path,
        suite: Option<&str>,
        facts: Facts,
        outputs: &[String],
    ) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let sets = if files.is_folder(file) {
            Vec::new()
        } else {
            sets_named(files, &[file.to_owned()], None, &mut problems)
        };
        let mut set = problems.or(sets)?.pop().ok_or_else(|| {
            Problem::new(format!("`{}` is a folder", slashed(file))).help("name one file of readings")
        })?;
        set.facts = facts;
        // The header is the row with the most words in it.
        let is_name = |name: &str| {
            name.chars().any(char::is_alphabetic) && name.parse::<f64>().is_err()
                || outputs.iter().any(|output| fold(output) == fold(name))
        };
        let preview = preview(&set, &is_name)?;
        let outputs = rejoined(outputs, &preview.names);
        let (columns, left_out) = columns(preview, &outputs, set.facts.decimal);
        if columns.is_empty() {
            return Err(Problem::new("there are no readings in this file")
                .in_file(&set.name)
                .help("it needs a row of column names, then a row for each reading")
                .into());
        }
        let stem = identifier(&file.file_stem().unwrap_or_default().to_string_lossy())
            .trim_matches('_')
            .replace('_', "-")
            .to_lowercase();
        let suite = suite.map_or(stem, String::from);
        if !is_plain_name(&suite) {
            return Err(Problem::new(format!("{} cannot be the name of a suite", quoted(&suite)))
                .help("give one of letters, digits and `-` with -s")
                .into());
        }
        Ok(Self { set, suite, columns, left_out })
    }

    pub fn suite(&self) -> &str {
        &self.suite
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.title.as_str())
    }

    /// As `--outputs` takes it.
    pub fn likeliest_output(&self) -> Option<String> {
        let title = &self.columns.iter().rfind(|column| column.is_numeric())?.title;
        Some(if title.contains([',', '\n']) { identifier(title) } else { title.clone() })
    }

    pub fn find_outputs(&self, names: &[String]) -> Result<Vec<usize>, Problem> {
        let find = |name: &String| match self.columns.iter().position(|column| is_called(&column.title, name))
        {
            Some(index) if self.columns[index].can_be_output() => Ok(index),
            Some(_) => Err(Problem::new(format!(
                "the column {} does not hold numbers, so it cannot be an output",
                quoted(name)
            ))),
            None => Err(Problem::new(format!("there is no column {}", quoted(name.trim())))
                .maybe_help(suggestion(name, self.columns()))),
        };
        rejoined(names, &self.columns().map(String::from).collect::<Vec<_>>()).iter().map(find).collect()
    }

    /// Each column's name in formulas, made different where two would come out the same.
    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for column in &self.columns {
            let name = identifier(&column.title);
            let is_taken = |name: &String| {
                let others = self
                    .columns
                    .iter()
                    .filter(|other| fold(&other.title) != fold(&column.title))
                    .map(|other| &other.title);
                others
                    .chain(&names)
                    .map(String::as_str)
                    .chain(REMARK_COLUMNS)
                    .any(|other| fold(other) == fold(name))
            };
            names.extend(
                [name.clone()]
                    .into_iter()
                    .chain((2..).map(|number| format!("{name}_{number}")))
                    .find(|name| !is_taken(name)),
            );
        }
        names
    }

    fn config(&self, outputs: &[usize], set: &str) -> String {
        let (suite, names) = (toml_key(&self.suite), self.names());
        let id = self
            .columns
            .iter()
            .enumerate()
            .find(|(index, column)| column.names_readings && !outputs.contains(index));
        let line = |index: usize| {
            let (column, name) = (&self.columns[index], &names[index]);
            let keys = if outputs.contains(&index) { column.output_keys() } else { column.input_keys() };
            column.declaration(name, keys)
        };
        let is_input = |index: &usize| !outputs.contains(index) && id.is_none_or(|(id, _)| id != *index);
        let mut inputs: String = (0..names.len()).filter(is_input).map(line).collect();
        if !self.left_out.is_empty() {
            inputs += "# These may be private, so they are not read. Remove the `#` from any that a formula needs.\n";
            inputs.extend(self.left_out.iter().map(|column| format!("# {}", column.as_text_input())));
        }
        let outputs: String = (0..names.len()).filter(|index| outputs.contains(index)).map(line).collect();
        let id = id
            .map(|(_, column)| {
                format!(
                    "# The column that names a reading, in reports and on the page.\nid = {}\n",
                    toml_text(&column.title)
                )
            })
            .unwrap_or_default();
        let encoding = self
            .set
            .facts
            .encoding
            .map(|encoding| format!("encoding = \"{}\"\n", encoding.name().to_lowercase()))
            .unwrap_or_default();
        let rows = self
            .set
            .facts
            .rows
            .as_ref()
            .map(|rows| format!("rows = {}\n", toml_text(rows)))
            .unwrap_or_default();
        let decimal = self
            .set
            .facts
            .decimal
            .map(|decimal| format!("decimal = \"{}\"\n", decimal.mark()))
            .unwrap_or_default();
        format!(
            "\n[suites.{suite}]\n# Each file in formulas/{0} is a version; this one is held to be right.\ncurrent = \"v1\"\n{id}\n\
             # What a reading depends on. The types are guesses from the file: check them.\n\
             # `min` and `max` catch slips, and `default` lets a column be left out.\n[suites.{suite}.inputs]\n{inputs}\n\
             # What the game showed.\n[suites.{suite}.outputs]\n{outputs}\n\
             # Every file in fixtures/{0} is a set of readings; this says more of one.\n[[suites.{suite}.sets]]\nfiles = {1}\n\
             evidence = \"observed\"  # or documented, or synthetic\n# credit = \"who recorded it, and where\"\n{encoding}{decimal}{rows}",
            self.suite,
            toml_text(set),
        )
    }

    fn left_out_warning(&self, set_name: &str) -> Option<Problem> {
        self.left_out.first()?;
        let titles = listed(self.left_out.iter().map(|column| quoted(&column.title)), "and");
        let message =
            format!("{titles} will not be read, since free text, addresses and timestamps may be private");
        let help = format!(
            "if a formula needs such a column, remove the `#` before it in {FILE_NAME}. \
             This copy of the file still holds every column, so clear what is private before you share the project"
        );
        Some(Problem::new(message).in_file(set_name).help(help).warning())
    }

    /// Reads the whole file under the new config first, so that nothing is written for a file with problems.
    pub fn new_suite(&self, outputs: &[String]) -> Result<NewSuite, Problems> {
        let files = &self.set.files;
        let outputs = self.find_outputs(outputs)?;
        let root = Project::find(files, Path::new("."));
        let (is_new, fence) =
            (root.is_none(), Fence::around(files, root.as_deref().unwrap_or(Path::new("."))));
        let config_path = fence.admit(&fence.root().join(FILE_NAME))?;
        let old = if is_new {
            PREAMBLE.to_owned()
        } else {
            read_source(&**files, &config_path, FILE_NAME, SOURCE_BYTES)?.text
        };
        if Project::parse(&Source::new(FILE_NAME, &old), fence.clone())?.suite(&self.suite).is_ok() {
            return Err(Problem::new(format!("the project already has a suite `{}`", self.suite))
                .help("give the new one another name with -s")
                .into());
        }
        let file_name = Path::new(&self.set.name)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .trim_start_matches(['.', '~', '$'])
            .to_owned();
        let is_known = self.set.format != Format::Delimited
            || ["csv", "tsv"].contains(&extension(Path::new(&file_name)).as_str());
        let set_name = format!("fixtures/{}/{file_name}{}", self.suite, if is_known { "" } else { ".csv" });
        let formula_name = format!("formulas/{}/v1.formula", self.suite);
        let (set_path, formula_path) =
            (fence.admit(&fence.root().join(&set_name))?, fence.admit(&fence.root().join(&formula_name))?);
        let is_in_place = set_path == files.real_path(&self.set.path);
        for (path, name) in [(&formula_path, &formula_name), (&set_path, &set_name)]
            .into_iter()
            .filter(|(path, _)| !(is_in_place && **path == set_path))
        {
            if files.exists(path) || files.is_link(path) {
                return Err(Problem::new(format!("`{name}` is already there, and will not be overwritten"))
                    .help("move it, or name another suite with -s")
                    .into());
            }
        }

        let addition = self.config(&outputs, &set_name);
        // Its formula is not written yet, so it is tried without `current`.
        let trial = Project::parse(
            &Source::new(FILE_NAME, format!("{old}\n{}", addition.replace("\ncurrent = \"v1\"", "\n"))),
            fence.clone(),
        )?;
        let suite = trial.suite(&self.suite)?;
        let mut problems = Problems::default();
        suite.reader(files, Default::default())?.scan(
            &[Arc::new(self.set.clone())],
            &Progress::default(),
            |_, _, _| (),
            |piece| problems.absorb(piece.problems),
        );
        problems.extend(self.left_out_warning(&set_name));
        let warnings = problems.clone().or(problems)?;

        let inputs = joined(suite.schema.input_names(), ", ");
        let steps: String = suite
            .schema
            .outputs
            .iter()
            .map(|own| {
                format!("{} = {}\n", own.field.name, if own.field.kind.is_numeric() { "0" } else { "false" })
            })
            .collect();
        let formula = format!(
            "# Write each output from the inputs, as in: 4 * level + floor(bonus / 3)\n# The inputs are {inputs}.\n{steps}"
        );
        let addition = format!("{}{addition}", if old.ends_with('\n') { "" } else { "\n" });
        let config =
            old.clone() + &if old.contains("\r\n") { addition.replace('\n', "\r\n") } else { addition };
        let mut new_files = Vec::new();
        if !is_in_place {
            let contents =
                files.read(&self.set.path).map_err(|error| cannot("read", &self.set.name, &error))?;
            new_files.push(ProjectFile { name: set_name, path: set_path, contents, is_new: true });
        }
        new_files.push(ProjectFile {
            name: formula_name.clone(),
            path: formula_path,
            contents: formula.into_bytes(),
            is_new: true,
        });
        new_files.push(ProjectFile {
            name: FILE_NAME.to_owned(),
            path: config_path,
            contents: config.into_bytes(),
            is_new,
        });
        Ok(NewSuite { files: new_files, formula: formula_name, warnings })
    }
}
