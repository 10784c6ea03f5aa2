//! Makes a project out of what a page holds of one suite, so that the workbench can open it.
//!
//! `data` reads the page's JSON. `config`, `formulas`, `lookups` and `sets` write the files. Some things are not on the
//! page, so `versions` and `regrading` try the files, set aside what does not work, and write a note about it.

mod config;
mod csv;
mod data;
mod formulas;
mod lookups;
mod names;
mod regrading;
mod sets;
mod versions;

use data::Suite;
use engine::base::problem::Problems;
use engine::files::{Files, MemoryFiles};
use project::config::FILE_NAME;
use project::plan::{Plan, Request};
use regrading::Regraded;
use sets::SetFiles;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct PageProject {
    /// The name of its one suite.
    pub suite: String,
    /// Each file's path from the project's folder, and its text.
    pub files: Vec<(String, String)>,
    /// Sentences for the player, on how this differs from the project that the page was made from.
    pub notes: Vec<String>,
}

/// `suite_json` is a `Suite` of `view/model.js`. It may come from anyone.
pub fn project_of_page(suite_json: &str) -> Result<PageProject, Problems> {
    let mut suite = Suite::parse(suite_json)?;
    let mut notes = Vec::new();
    if suite.sample.is_some() {
        notes.push(
            "The page has only a sample of the readings, which favours those that failed. So the scores, the odds and \
             the unknowns here are not those of the whole suite."
                .to_owned(),
        );
    }
    versions::keep_those_that_load(&mut suite, &mut notes);
    versions::choose_current(&mut suite, &mut notes);

    let mut regraded = Regraded::of(&suite)?;
    if regraded.set_aside_damaged_readings(&mut suite, &mut notes) {
        regraded = Regraded::of(&suite)?;
    }
    notes.extend(regraded.differences(&suite));
    Ok(PageProject { suite: suite.name, files: regraded.files, notes })
}

fn project_files(suite: &Suite, sets: &SetFiles) -> Vec<(String, String)> {
    let mut files = vec![(FILE_NAME.to_owned(), config::text(suite, sets))];
    files.extend(formulas::files(suite));
    files.extend(lookups::files(suite));
    files.extend(sets.files.iter().map(|file| (file.path.clone(), file.text.clone())));
    files
}

fn plan_of(files: &[(String, String)]) -> Plan {
    let files: Files = Arc::new(MemoryFiles::from_iter(files.iter().map(|(path, text)| (path, text))));
    Plan::new(&files, &Request::default())
}
