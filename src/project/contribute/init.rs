//! `init`: makes a project, or one more suite of a project, from a file of readings.

use super::columns::SortedColumns;
use super::config_text::{CURRENT_LINE, PREAMBLE, SuiteText};
use super::trial::Trial;
use crate::config::{FILE_NAME, Project, SuiteConfig, is_plain_name};
use crate::sets::sets_at_paths;
use engine::base::limits::MAX_SOURCE_BYTES;
use engine::base::names::{closest, fold_name};
use engine::base::problem::{Problem, Problems};
use engine::base::source::Source;
use engine::base::wording::{joined, listed, quoted};
use engine::files::{Fence, Files, cannot, extension, read_source, with_slashes};
use engine::schema::Schema;
use readings::guess::identifier;
use readings::{
    CellRange, Facts, Format, Preview, Set, Wanted, check_named_columns, likeliest_output, list_of_columns,
    preview,
};
use std::path::{Path, PathBuf};

/// A file of readings whose columns have been guessed. Once its outputs are chosen, it can be made into a suite.
pub struct SuiteBuilder {
    set: Set,
    suite: String,
    pub(super) preview: Preview,
    pub(super) columns: SortedColumns,
}

/// What `init` is to write.
pub struct NewSuite {
    pub files: Vec<ProjectFile>,
    /// The path of the new formula, as messages show it.
    pub formula: String,
    pub warnings: Problems,
}

/// One file for `init` to write.
pub struct ProjectFile {
    /// The path as messages show it.
    pub name: String,
    pub path: PathBuf,
    pub contents: Vec<u8>,
    /// This is false only for a config that is there already, and gains a suite.
    pub is_new: bool,
}

impl ProjectFile {
    /// A new file with no contents yet. `name` is its path from the project's folder.
    fn new(fence: &Fence, name: String) -> Result<Self, Problem> {
        Ok(Self {
            path: fence.real_path_inside(&fence.root().join(&name))?,
            name,
            contents: Vec::new(),
            is_new: true,
        })
    }

    fn refuse_to_overwrite(&self, files: &Files) -> Result<(), Problem> {
        if files.exists(&self.path) || files.is_link(&self.path) {
            return Err(Problem::new(format!(
                "`{}` is already there, and will not be overwritten",
                self.name
            ))
            .help("move it, or name another suite with -s"));
        }
        Ok(())
    }
}

impl SuiteBuilder {
    /// Reads the start of the file. Without `suite`, the suite is named after the file. `outputs` may be empty if the
    /// user has not named them yet.
    pub fn read(
        files: &Files,
        file: &Path,
        suite: Option<&str>,
        facts: Facts,
        outputs: &[String],
    ) -> Result<Self, Problems> {
        let mut set = open_set(files, file, &facts)?;
        if facts.across.is_some() && outputs.len() != 1 {
            let problem = Problem::new(
                "a grid has no heading for what its cells hold, so `init` needs one name for that",
            );
            return Err(problem.help("add it with --outputs, as in --outputs damage").into());
        }
        let wanted = Wanted::everything_beside(&with_neighbours_joined(outputs));
        let preview = preview(&set, &wanted)?;
        check_named_columns(std::slice::from_ref(&set), &wanted)?;
        set.facts.decimal = preview.decimal;
        let columns = SortedColumns::of(&preview, &wanted);
        if columns.usable.is_empty() {
            return Err(set.pointing_to_inspect(no_readings(&preview, outputs).in_file(&set.name)).into());
        }
        let suite = suite.map_or_else(|| suite_name_from(file), String::from);
        if !is_plain_name(&suite) {
            return Err(Problem::new(format!("{} cannot be the name of a suite", quoted(&suite)))
                .help("use -s to give a name made of letters, digits and `-`")
                .into());
        }
        Ok(Self { set, suite, preview, columns })
    }

    pub fn suite(&self) -> &str {
        &self.suite
    }

    /// How many readings were looked at. For a long file, these are only the first few thousand.
    pub fn reading_count(&self) -> usize {
        self.preview.rows.len()
    }

    /// The titles of the columns that can be inputs or outputs.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.usable.iter().map(|column| column.title.as_str())
    }

    /// The last column of numbers, named in a way that `--outputs` would take.
    pub fn likeliest_output(&self) -> Option<String> {
        let title = &likeliest_output(&self.columns.usable)?.title;
        Some(if title.contains([',', '\n']) { identifier(title) } else { title.clone() })
    }

    /// The indexes among [`Self::columns`] of the outputs with these names.
    pub fn find_outputs(&self, names: &[String]) -> Result<Vec<usize>, Problem> {
        let titles: Vec<String> = self.columns().map(String::from).collect();
        rejoin_titles(names, &titles).iter().map(|name| self.find_output(name)).collect()
    }

    fn find_output(&self, name: &str) -> Result<usize, Problem> {
        let Some(index) = self.columns.usable.iter().position(|column| column.is_called(name)) else {
            let titles: Vec<String> = self.columns().map(String::from).collect();
            return Err(self.set.pointing_to_inspect(no_such_column(name, &titles)));
        };
        let column = &self.columns.usable[index];
        if !column.can_be_output() {
            let message =
                format!("the column {} does not hold numbers, so it cannot be an output", quoted(name));
            let help = column.guess.non_number.as_ref().map(|cell| {
                format!(
                    "{} is not a number; write a number in each such cell, or delete its row",
                    quoted(cell)
                )
            });
            return Err(Problem::new(message).maybe_help(help));
        }
        Ok(index)
    }

    /// Works out the files to write: a copy of the readings, a formula to fill in, and the config. It fails if more
    /// than a few rows have problems under the new config, so that nothing is written for such a file.
    pub fn new_suite(&self, outputs: &[String], are_shown: bool) -> Result<NewSuite, Problems> {
        let files = &self.set.files;
        let outputs = self.find_outputs(outputs)?;
        let existing_root = Project::find(files, Path::new("."));
        let fence = Fence::around(files, existing_root.as_deref().unwrap_or(Path::new(".")));
        let mut config = ProjectFile::new(&fence, FILE_NAME.to_owned())?;
        config.is_new = existing_root.is_none();
        let old_text = self.read_old_config(&config, &fence)?;

        let mut set = ProjectFile::new(&fence, format!("fixtures/{}/{}", self.suite, self.set_file_name()))?;
        let mut formula = ProjectFile::new(&fence, format!("formulas/{}/v1.formula", self.suite))?;
        let is_set_in_place = set.path == files.real_path(&self.set.path);
        formula.refuse_to_overwrite(files)?;
        if !is_set_in_place {
            set.refuse_to_overwrite(files)?;
        }

        let suite_text = SuiteText {
            suite: &self.suite,
            columns: &self.columns,
            outputs: &outputs,
            set_name: &set.name,
            facts: &self.set.facts,
            are_shown,
        };
        let suite = self.parse_new_suite(&old_text, &suite_text.render(), &fence)?;
        let trial = Trial::run(&suite, &self.set)?;
        let facts = self.facts_to_keep(&suite, &trial)?;
        let addition = SuiteText { facts: &facts, ..suite_text }.render();
        let mut problems = trial.into_warnings(&set.name)?;
        problems.extend(self.private_columns_warning(&set.name));
        for (column, derived) in &self.columns.derived {
            let message =
                format!("{} will not be an input, because {}", quoted(&column.title), derived.reason());
            let help = format!("if a formula needs it, remove the `#` before it in {FILE_NAME}");
            problems.push(Problem::new(message).in_file(&set.name).help(help).into_warning());
        }

        let mut new_suite = NewSuite { files: Vec::new(), formula: formula.name.clone(), warnings: problems };
        if !is_set_in_place {
            set.contents =
                files.read(&self.set.path).map_err(|error| cannot("read", &self.set.name, &error))?;
            new_suite.files.push(set);
        }
        formula.contents = placeholder_formula(&suite.schema).into_bytes();
        config.contents = append_to_config(old_text, &addition).into_bytes();
        new_suite.files.extend([formula, config]);
        Ok(new_suite)
    }

    /// The text that the new suite is to be added to. Fails if that has mistakes, or has a suite of this name.
    fn read_old_config(&self, config: &ProjectFile, fence: &Fence) -> Result<String, Problems> {
        let text = if config.is_new {
            PREAMBLE.to_owned()
        } else {
            read_source(&*fence.files, &config.path, FILE_NAME, MAX_SOURCE_BYTES)?.text
        };
        if Project::parse(&Source::new(FILE_NAME, &text), fence.clone())?.has_suite(&self.suite) {
            let problem = Problem::new(format!("the project already has a suite `{}`", self.suite));
            return Err(problem.help("give the new one another name with -s").into());
        }
        Ok(text)
    }

    /// The name for the project's copy of the file. It must not look like a hidden file or a note, or it would not
    /// be found as a set.
    fn set_file_name(&self) -> String {
        let original = Path::new(&self.set.name).file_name().unwrap_or_default().to_string_lossy();
        let name = original.trim_start_matches(['.', '~', '$']);
        let has_csv_extension = ["csv", "tsv"].contains(&extension(Path::new(name)).as_str());
        if self.preview.is_delimited() && !has_csv_extension {
            format!("{name}.csv")
        } else if self.set.format == Format::Log && Format::of_path(Path::new(name), true) != Format::Log {
            format!("{name}.log")
        } else {
            name.to_owned()
        }
    }

    fn parse_new_suite(
        &self,
        old_text: &str,
        addition: &str,
        fence: &Fence,
    ) -> Result<SuiteConfig, Problems> {
        // The formula has not been written yet, so `current` cannot name it.
        let addition = addition.replace(&format!("\n{CURRENT_LINE}"), "\n");
        let project =
            Project::parse(&Source::new(FILE_NAME, format!("{old_text}\n{addition}")), fence.clone())?;
        Ok(project.suite(&self.suite)?.clone())
    }

    /// A range loses its bottom, so that new rows count, unless it would then read more rows today.
    fn facts_to_keep(&self, suite: &SuiteConfig, trial: &Trial) -> Result<Facts, Problems> {
        let mut open = self.set.clone();
        open.facts.range = open.facts.range.map(CellRange::open_ended);
        let is_same =
            open.facts.range == self.set.facts.range || Trial::run(suite, &open)?.has_same_rows_as(trial);
        Ok(if is_same { open.facts } else { self.set.facts.clone() })
    }

    fn private_columns_warning(&self, set_name: &str) -> Option<Problem> {
        if self.columns.private.is_empty() {
            return None;
        }
        let titles = listed(self.columns.private.iter().map(|column| quoted(&column.title)), "and");
        let message =
            format!("{titles} will not be read, since free text, addresses and timestamps may be private");
        let help = format!(
            "if a formula needs such a column, remove the `#` before it in {FILE_NAME}. \
             This copy of the file still holds every column, so delete anything private from it before you share the project"
        );
        Some(Problem::new(message).in_file(set_name).help(help).into_warning())
    }
}

/// A row is a reading only if it has an output, so a misspelt output makes a full file look empty.
fn no_readings(preview: &Preview, outputs: &[String]) -> Problem {
    let titles = preview.titles();
    let has_column = |name: &String| {
        titles.iter().any(|title| fold_name(&identifier(title)) == fold_name(&identifier(name)))
    };
    match rejoin_titles(outputs, &titles).iter().find(|name| !has_column(name)) {
        Some(missing) if !titles.is_empty() => no_such_column(missing, &titles),
        _ => Problem::new("there are no readings in this file")
            .help("it needs a row of column names, then a row for each reading"),
    }
}

fn no_such_column(name: &str, titles: &[String]) -> Problem {
    let help = match closest(name, titles.iter().map(String::as_str)) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => list_of_columns(titles),
    };
    Problem::new(format!("there is no column {}", quoted(name.trim()))).help(help)
}

/// The one file that a command names, as a set that no config describes.
pub fn open_set(files: &Files, file: &Path, flags: &Facts) -> Result<Set, Problems> {
    let is_a_folder =
        || Problem::new(format!("`{}` is a folder", with_slashes(file))).help("name one file of readings");
    if files.is_folder(file) {
        return Err(is_a_folder().into());
    }
    let mut problems = Problems::default();
    let sets = sets_at_paths(files, &[file.to_owned()], None, &mut problems);
    Ok(problems.into_result(sets)?.pop().ok_or_else(is_a_folder)?.with_flags(flags))
}

/// Turns `Sword Hits.csv` into `sword-hits`.
fn suite_name_from(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    identifier(&stem).trim_matches('_').replace('_', "-").to_lowercase()
}

/// The names, and every run of neighbours among them with the commas put back, since any of those may be a title.
fn with_neighbours_joined(names: &[String]) -> Vec<String> {
    (1..=names.len()).flat_map(|count| names.windows(count)).map(|run| run.join(",")).collect()
}

/// A list of outputs is split at its commas, but a column's title may hold a comma too. This joins neighbouring names
/// again wherever together they are a title.
fn rejoin_titles(names: &[String], titles: &[String]) -> Vec<String> {
    let is_title =
        |parts: &[String]| titles.iter().any(|title| fold_name(title) == fold_name(&parts.join(",")));
    let mut rejoined = Vec::new();
    let mut rest = names;
    while !rest.is_empty() {
        let part_count = (2..=rest.len()).rfind(|count| is_title(&rest[..*count])).unwrap_or(1);
        rejoined.push(rest[..part_count].join(","));
        rest = &rest[part_count..];
    }
    rejoined
}

/// A formula that gives every output a constant, for the user to replace.
pub fn placeholder_formula(schema: &Schema) -> String {
    let inputs = joined(schema.input_names(), ", ");
    let mut text = format!(
        "# Write a formula for each output, using the inputs. For example: 4 * level + floor(bonus / 3)\n# The inputs are {inputs}.\n"
    );
    for output in &schema.outputs {
        let constant = if output.field.kind.is_numeric() { "0" } else { "false" };
        text += &format!("{} = {constant}\n", output.field.name);
    }
    text
}

/// Starts the addition on a line of its own, and gives it the line ends that the config already has.
fn append_to_config(config: String, addition: &str) -> String {
    let mut addition = if config.ends_with('\n') { addition.to_owned() } else { format!("\n{addition}") };
    if config.contains("\r\n") {
        addition = addition.replace('\n', "\r\n");
    }
    config + &addition
}
