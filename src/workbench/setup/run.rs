//! Writing the config for a [`Setup`], while keeping the user's formulas.

use super::model::{Column, Mark, Setup, Use};
use crate::notices::Notice;
use crate::workspace::{Workspace, in_memory};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::quoted;
use engine::files::Files;
use engine::formula::syntax::with_name_changed;
use project::config::FILE_NAME;
use project::contribute::{ColumnSummary, NewSuite, SuiteBuilder};
use readings::Facts;
use std::path::Path;

impl Workspace {
    /// Only the setup's file, under its own name, as `init` would be given it.
    pub(crate) fn source_alone(&self, setup: &Setup) -> Files {
        in_memory(self.contents.get(&setup.path).map(|bytes| (&setup.name, bytes)))
    }

    /// Chooses the likeliest table and output. A file with no table that can be read still gets a setup, since its
    /// user may be able to mend that by naming an encoding.
    pub(crate) fn set_up_afresh(&mut self, mut setup: Setup) -> Result<(), Problems> {
        match self.contents(&setup) {
            Ok(contents) => {
                let Some(choice) = contents.likeliest() else { return self.set_up(setup) };
                setup.options = choice.options;
                setup.marks = Vec::from_iter(choice.output.map(|title| Mark {
                    title,
                    role: Some(Use::Output),
                    name: None,
                }));
                self.set_up(setup)
            }
            Err(problems) => {
                self.leave_without_config(setup, &problems);
                Ok(())
            }
        }
    }

    /// Fails only for a name that cannot be given. Any other problem goes into the setup's notices.
    pub(crate) fn set_up(&mut self, mut setup: Setup) -> Result<(), Problems> {
        let mut builder = match self.read_source(&setup) {
            Ok(builder) => builder,
            Err(problems) => {
                self.leave_without_config(setup, &problems);
                return Ok(());
            }
        };
        apply_marks(&mut builder, &setup)?;
        let columns: Vec<Column> =
            builder.column_summaries().iter().map(|summary| describe(summary, &setup)).collect();
        self.rename_in_formulas(&setup.columns, &columns)?;
        setup.columns = columns;
        setup.unreadable_columns = builder.unreadable_columns().cloned().collect();

        let outputs = setup.outputs();
        let new_suite = if outputs.is_empty() {
            Err(Problem::new("no column is an output yet")
                .help("mark the one that holds what the game showed")
                .into())
        } else {
            builder.new_suite(&outputs, setup.is_shown)
        };
        match new_suite {
            Ok(new_suite) => self.write_suite(setup, builder.suite(), new_suite),
            Err(problems) => self.leave_without_config(setup, &problems),
        }
        Ok(())
    }

    fn read_source(&self, setup: &Setup) -> Result<SuiteBuilder, Problems> {
        let facts = Facts { evidence: Some(setup.evidence), ..setup.options.facts()? };
        // The formulas' folder is named after the suite, so that name must not follow the file's.
        let suite = Some(self.focus.suite.as_str()).filter(|suite| !suite.is_empty());
        SuiteBuilder::read(&self.source_alone(setup), Path::new(&setup.name), suite, facts, &setup.outputs())
    }

    /// An older config would grade something other than what the user now has chosen.
    fn leave_without_config(&mut self, mut setup: Setup, problems: &Problems) {
        setup.notices = Notice::list(problems);
        self.set_file(FILE_NAME.to_owned(), None);
        self.focus.setup = Some(setup);
    }

    fn write_suite(&mut self, mut setup: Setup, suite: &str, new_suite: NewSuite) {
        let has_formula = self.contents.keys().any(|path| path.ends_with(".formula"));
        let is_placeholder_untouched = self.text(&new_suite.formula) == setup.placeholder.as_deref();
        for file in new_suite.files {
            if file.name == FILE_NAME {
                self.write(file.name, file.contents);
            } else if file.name != new_suite.formula {
                self.move_file(&setup.path, &file.name);
                setup.path = file.name;
            } else if !has_formula || is_placeholder_untouched {
                setup.placeholder = String::from_utf8(file.contents.clone()).ok();
                self.write(file.name, file.contents);
            }
        }
        if !has_formula {
            "v1".clone_into(&mut self.focus.version);
        }
        setup.notices.clear();
        suite.clone_into(&mut self.focus.suite);
        self.focus.setup = Some(setup.clone());
        self.make_open_version_current();
        self.add_to_new_config(&setup);
    }

    /// The placeholder is written anew, so it is left alone here.
    fn rename_in_formulas(&mut self, before: &[Column], after: &[Column]) -> Result<(), Problem> {
        let placeholder = self.focus.setup.as_ref().and_then(|setup| setup.placeholder.clone());
        let paths: Vec<String> =
            self.contents.keys().filter(|path| path.ends_with(".formula")).cloned().collect();
        for (old, new) in changed_names(before, after) {
            for path in &paths {
                let Some(text) = self.text(path).filter(|text| Some(*text) != placeholder.as_deref()) else {
                    continue;
                };
                let in_use = || Problem::new(format!("a formula already uses the name {}", quoted(new)));
                let renamed = with_name_changed(text, old, new).ok_or_else(in_use)?;
                self.write(path, renamed);
            }
        }
        Ok(())
    }
}

fn changed_names<'a>(before: &'a [Column], after: &'a [Column]) -> impl Iterator<Item = (&'a str, &'a str)> {
    let names = |column: &'a Column| {
        let earlier = before.iter().find(|earlier| earlier.title == column.title)?;
        Some((earlier.name.as_deref()?, column.name.as_deref()?))
    };
    after.iter().filter_map(names).filter(|(old, new)| old != new)
}

fn apply_marks(builder: &mut SuiteBuilder, setup: &Setup) -> Result<(), Problem> {
    let titles: Vec<String> =
        builder.column_summaries().iter().map(|summary| summary.column.title.clone()).collect();
    for title in &titles {
        let Some(mark) = setup.mark_of(title) else { continue };
        match mark.role {
            Some(Use::Input) => builder.read_column(title),
            Some(Use::Unused) => builder.leave_column_unused(title),
            Some(Use::Output) | None => {}
        }
        if let Some(name) = &mark.name {
            builder.name_column(title, name)?;
        }
    }
    Ok(())
}

fn describe(ColumnSummary { column, name, reason }: &ColumnSummary, setup: &Setup) -> Column {
    let role = if setup.outputs().iter().any(|output| column.is_called(output)) {
        Use::Output
    } else if name.is_some() {
        Use::Input
    } else {
        Use::Unused
    };
    // A file that was made plain has lost its formulas.
    let was_computed = |earlier: &Column| earlier.title == column.title && earlier.is_computed;
    let is_computed =
        column.is_computed || (setup.original_options.is_some() && setup.columns.iter().any(was_computed));
    let remark = match reason {
        Some(reason) => Some(format!("Left out, because {reason}.")),
        None if is_computed => {
            Some("The sheet works this out, so it may not be what the game showed.".to_owned())
        }
        None if column.is_id && role == Use::Input => Some("It only names each reading.".to_owned()),
        None => None,
    };
    Column {
        title: column.title.clone(),
        role,
        name: name.clone(),
        kind: column.guess.kind.name().to_owned(),
        examples: column.examples.clone(),
        can_be_output: column.can_be_output(),
        is_computed,
        remark,
    }
}
