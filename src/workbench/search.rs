//! Discover, Mend and Fit.

use crate::blocks::Report;
use crate::reports::next_readings;
use crate::workspace::Workspace;
use discover::{DiscoverSettings, discover};
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use project::plan::{Purpose, ReadySuite};
use report::{SCREENFUL, diff};
use research::draft::Draft;
use research::fit::{FitSettings, FormulaFiles, fit};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// As the command `fit` has by default.
const TIES_KEPT: usize = 8;
const FIT_RESULTS_LISTED: usize = 5;

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Search {
    /// From the readings alone.
    Discover,
    /// `discover`, starting from the open version.
    Mend,
    Fit {
        rounding: bool,
        order: bool,
        numbers: bool,
    },
}

#[derive(Serialize, Tsify)]
pub struct SearchResult {
    report: Report,
    /// `None` if nothing new was found.
    proposal: Option<Proposal>,
}

#[derive(Serialize, Deserialize, Tsify)]
pub struct Proposal {
    formula: String,
    /// The name and the text of each table that goes beside it.
    tables: Vec<(String, String)>,
}

impl Proposal {
    fn of(draft: &Draft) -> Self {
        let FormulaFiles { formula, tables } = draft.files();
        Self { formula, tables: tables.into_iter().collect() }
    }
}

impl Workspace {
    pub(crate) fn search(&self, search: &Search, progress: &Progress) -> Result<SearchResult, Problems> {
        // Discover does not need the open version, so a mistake in that must not stop it.
        let mut workspace = self.copy();
        if matches!(search, Search::Discover) {
            workspace.open_blank_version()?;
        }
        let plan = workspace.plan_for(&workspace.request_for_version(Purpose::Studying));
        let suite = plan.single_suite()?;
        match *search {
            Search::Discover => self.discover(suite, true, progress),
            Search::Mend => self.discover(suite, false, progress),
            Search::Fit { rounding, order, numbers } => {
                let settings = FitSettings {
                    rounding,
                    order,
                    numbers,
                    ties: TIES_KEPT,
                    listed: FIT_RESULTS_LISTED,
                    ..FitSettings::default()
                };
                self.fit(suite, &settings, progress)
            }
        }
    }

    /// Replaces the open version if it cannot be run. One that can may limit the readings with `applies`.
    fn open_blank_version(&mut self) -> Result<(), Problems> {
        let suite = self.suite().ok_or_else(|| self.plan().problems.clone())?;
        if self.plan().problems.has_errors() {
            let text = project::contribute::placeholder_formula(suite.schema());
            let name = self.unused_version_name();
            self.write(self.formula_path(&name), text);
            self.open_new_version(name, false);
        }
        Ok(())
    }

    fn discover(
        &self,
        suite: &ReadySuite,
        is_fresh: bool,
        progress: &Progress,
    ) -> Result<SearchResult, Problems> {
        let settings = DiscoverSettings {
            outputs: Vec::new(),
            inputs: Vec::new(),
            is_fresh,
            budget: None,
            seed: 0,
            holdout: None,
            stem: self.name_for_result(),
            listed: SCREENFUL,
        };
        let mut problems = Problems::default();
        let found = discover(suite, &settings, progress, &mut problems)?;
        let open_text = self.outline()?.path_of(&self.focus.version).and_then(|path| self.text(path));
        let rivals_open_version = is_fresh && found.has_news() && !self.is_version_blank();
        let to_replace = if rivals_open_version { open_text } else { None };
        let report = Report::new(&self.focus.suite, &problems, |screen| {
            report::discover::table(screen, &found, &[])?;
            let Some(old_text) = to_replace else { return Ok(()) };
            let changes = diff::lines(&format!("{}\n", old_text.trim_end()), &found.draft.text);
            if changes.is_empty() {
                return screen.say(&format!("{} is this formula already.", self.focus.version));
            }
            screen.heading(&format!("How it differs from {}", self.focus.version))?;
            diff::show(screen, &changes)
        });
        Ok(SearchResult { report, proposal: found.has_news().then(|| Proposal::of(&found.draft)) })
    }

    fn fit(
        &self,
        suite: &ReadySuite,
        settings: &FitSettings,
        progress: &Progress,
    ) -> Result<SearchResult, Problems> {
        let mut problems = Problems::default();
        let found = fit(suite, settings, progress, &mut problems)?;
        let has_time_for_ties = !found.ties.is_empty() && !found.was_interrupted;
        let telling = if has_time_for_ties { next_readings(suite, &found.versions()?).ok() } else { None };
        let report = Report::new(&self.focus.suite, &problems, |screen| {
            report::fit::table(screen, &found, FIT_RESULTS_LISTED, &[])?;
            let Some(telling) = &telling else { return Ok(()) };
            screen.heading("The ties by name")?;
            report::fit::ties(screen, &found)?;
            report::suggest::table(screen, suite.schema(), telling)
        });
        let best = found.best_draft(&Draft::default(), &self.name_for_result());
        Ok(SearchResult { report, proposal: (!found.hunks.is_empty()).then(|| Proposal::of(&best)) })
    }

    /// A result replaces a version only if nobody has written that yet.
    fn name_for_result(&self) -> String {
        let is_bare = self.is_version_blank() && self.text(&self.formula_path(&self.focus.version)).is_some();
        if is_bare { self.focus.version.clone() } else { self.unused_version_name() }
    }

    pub(crate) fn take(&mut self, proposal: &Proposal) -> Result<(), Problems> {
        let has_several_current = self.outline()?.has_several_current();
        let name = self.name_for_result();
        for (file, text) in &proposal.tables {
            let path = format!("formulas/{}/{file}", self.focus.suite);
            if self.text(&path).is_some_and(|existing| existing != text) {
                let problem = Problem::new(format!("the table {file} is there already, with other values"));
                return Err(problem.help("search again").into());
            }
            self.write(path, text);
        }
        self.write(self.formula_path(&name), &proposal.formula);
        self.open_new_version(name, has_several_current);
        Ok(())
    }
}
