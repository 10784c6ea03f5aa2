//! `init`: makes a project, or one more suite of a project, from a file of readings.

use super::columns::{GuessedColumns, guess_columns, is_called};
use super::config_text::{CURRENT_LINE, PREAMBLE, SuiteText};
use crate::config::{FILE_NAME, Project, SuiteConfig, is_plain_name};
use crate::sets::sets_at_paths;
use engine::base::limits::MAX_SOURCE_BYTES;
use engine::base::names::{closest, fold_name, tidy};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::source::Source;
use engine::base::wording::{joined, listed, quoted};
use engine::files::{Fence, Files, cannot, extension, read_source, with_slashes};
use engine::schema::Schema;
use readings::guess::identifier;
use readings::{Facts, Format, History, Set, list_of_columns, preview, split_number};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file of readings whose columns have been guessed. Once its outputs are chosen, it can be made into a suite.
pub struct SuiteBuilder {
    set: Set,
    suite: String,
    columns: GuessedColumns,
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
        let set = Set { facts, ..open_set(files, file)? };
        // No column names are known yet, so the header is taken to be the row with the most words in it.
        let is_word = |text: &str| text.chars().any(char::is_alphabetic) && text.parse::<f64>().is_err();
        let is_output = |text: &str| outputs.iter().any(|output| fold_name(output) == fold_name(text));
        let preview = preview(&set, &|text| is_word(text) || is_output(text))?;
        let outputs = rejoin_titles(outputs, &preview.names);
        let titles: Vec<String> =
            preview.names.iter().map(|title| tidy(title)).filter(|title| !title.is_empty()).collect();
        let columns = guess_columns(preview, &outputs, set.facts.decimal);
        if columns.usable.is_empty() {
            // A row is a reading only if it has an output, so a misspelt output makes a full file look empty.
            if !titles.is_empty()
                && let Some(missing) = outputs.iter().find(|name| !has_column_for(name, &titles))
            {
                return Err(no_such_column(missing, &titles).in_file(&set.name).into());
            }
            return Err(Problem::new("there are no readings in this file")
                .in_file(&set.name)
                .help("it needs a row of column names, then a row for each reading")
                .into());
        }
        let suite = suite.map_or_else(|| suite_name_from(file), String::from);
        if !is_plain_name(&suite) {
            return Err(Problem::new(format!("{} cannot be the name of a suite", quoted(&suite)))
                .help("use -s to give a name made of letters, digits and `-`")
                .into());
        }
        Ok(Self { set, suite, columns })
    }

    pub fn suite(&self) -> &str {
        &self.suite
    }

    /// How many readings were looked at. For a long file, these are only the first few thousand.
    pub fn reading_count(&self) -> usize {
        self.columns.reading_count
    }

    /// The titles of the columns that can be inputs or outputs.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.columns.usable.iter().map(|column| column.title.as_str())
    }

    /// The last column of numbers, named in a way that `--outputs` would take.
    pub fn likeliest_output(&self) -> Option<String> {
        let title = &self.columns.usable.iter().rfind(|column| column.guess.is_numeric())?.title;
        Some(if title.contains([',', '\n']) { identifier(title) } else { title.clone() })
    }

    /// The indexes among [`Self::columns`] of the outputs with these names.
    pub fn find_outputs(&self, names: &[String]) -> Result<Vec<usize>, Problem> {
        let titles: Vec<String> = self.columns().map(String::from).collect();
        rejoin_titles(names, &titles).iter().map(|name| self.find_output(name)).collect()
    }

    fn find_output(&self, name: &str) -> Result<usize, Problem> {
        let Some(index) = self.columns().position(|title| is_called(title, name)) else {
            let titles: Vec<String> = self.columns().map(String::from).collect();
            return Err(no_such_column(name, &titles));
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

    /// Works out the files to write: a copy of the readings, a formula to fill in, and the config. It fails if the
    /// readings have problems under the new config, so that nothing is written for such a file.
    pub fn new_suite(&self, outputs: &[String]) -> Result<NewSuite, Problems> {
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
        };
        let addition = suite_text.render();
        let suite = self.parse_new_suite(&old_text, &addition, &fence)?;
        let mut problems = self.problems_in_set(&suite)?;
        problems.extend(self.private_columns_warning(&set.name));
        if problems.has_errors() {
            return Err(problems);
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
        if self.set.format == Format::Delimited && !has_csv_extension {
            format!("{name}.csv")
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

    /// Reads every row as the new suite would, and returns the problems and warnings that come up.
    fn problems_in_set(&self, suite: &SuiteConfig) -> Result<Problems, Problems> {
        let reader = suite.reader(&self.set.files, History::default())?;
        let mut problems = Problems::default();
        let sets = [Arc::new(self.set.clone())];
        reader.scan(&sets, &Progress::default(), |_, _, _| (), |piece| problems.absorb(piece.problems));
        Ok(problems)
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

/// Whether one of the titles is this output, or a try of it such as `damage 2`.
fn has_column_for(output: &str, titles: &[String]) -> bool {
    let is_try = |title: &str| split_number(title).is_some_and(|(stem, _)| is_called(stem, output));
    titles.iter().any(|title| is_called(title, output) || is_try(title))
}

fn no_such_column(name: &str, titles: &[String]) -> Problem {
    let help = match closest(name, titles.iter().map(String::as_str)) {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => list_of_columns(titles),
    };
    Problem::new(format!("there is no column {}", quoted(name.trim()))).help(help)
}

fn open_set(files: &Files, file: &Path) -> Result<Set, Problems> {
    let is_a_folder =
        || Problem::new(format!("`{}` is a folder", with_slashes(file))).help("name one file of readings");
    if files.is_folder(file) {
        return Err(is_a_folder().into());
    }
    let mut problems = Problems::default();
    let sets = sets_at_paths(files, &[file.to_owned()], None, &mut problems);
    Ok(problems.into_result(sets)?.pop().ok_or_else(is_a_folder)?)
}

/// Turns `Sword Hits.csv` into `sword-hits`.
fn suite_name_from(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    identifier(&stem).trim_matches('_').replace('_', "-").to_lowercase()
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
fn placeholder_formula(schema: &Schema) -> String {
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
