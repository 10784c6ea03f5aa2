//! The files that a user takes away: the page, an export, or the whole project.

use crate::archive;
use crate::blocks::Report;
use crate::changes::ProjectFile;
use crate::correction::ORIGINALS;
use crate::grades::counts_only;
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::listed;
use export::{Target, export};
use project::check::{self, CheckSettings, check};
use project::plan::{Plan, Purpose, ReadySuite, Request, RequestedVersion};
use report::View;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const WORKFLOW_PATH: &str = ".github/workflows/theorycheck.yml";

#[derive(Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Product {
    Page,
    Xlsx,
    Js,
    Lua,
    Python,
    /// `workflow` is the text of the GitHub workflow, which is added unless the project has one.
    Project {
        workflow: String,
    },
}

#[derive(Serialize, Tsify)]
pub struct Download {
    file: ProjectFile,
    /// What the user should know about it.
    report: Report,
}

impl Workspace {
    pub(crate) fn publish(&self, product: &Product) -> Result<Download, Problems> {
        match product {
            Product::Page => self.page(),
            Product::Xlsx => self.export(Target::Xlsx, "xlsx"),
            Product::Js => self.export(Target::Js, "mjs"),
            Product::Lua => self.export(Target::Lua, "lua"),
            Product::Python => self.export(Target::Python, "py"),
            Product::Project { workflow } => self.project_as_zip(workflow),
        }
    }

    fn export(&self, target: Target, extension: &str) -> Result<Download, Problems> {
        let mut plan = self.plan_for(&self.request_to_publish(Purpose::Calculating)?);
        plan.problems.extend(plan.suites.iter_mut().filter_map(ReadySuite::forget_private_keys));
        let mut warnings = plan.problems.clone();
        let bytes = export(plan.single_suite()?, target, None, &mut warnings)?;
        let stem = match target {
            // The user's own workbook has the suite's name, and this must not be saved over it.
            Target::Xlsx => format!("{}-calculator", self.focus.suite),
            // Python cannot import a module whose name has a dash.
            Target::Python => self.focus.suite.replace('-', "_"),
            Target::Js | Target::Lua => self.focus.suite.clone(),
        };
        let report = Report::new(&self.focus.suite, &warnings, |_| Ok(()));
        Ok(Download { file: ProjectFile::new(format!("{stem}.{extension}"), bytes), report })
    }

    /// The open version, along with the others if they are all current and so share the readings.
    fn request_to_publish(&self, purpose: Purpose) -> Result<Request, Problems> {
        let current = self.outline()?.current_versions();
        if !current.contains(&self.focus.version) {
            return Ok(self.request_for_version(purpose));
        }
        let versions = current.into_iter().map(RequestedVersion::Declared).collect();
        Ok(Request { versions, ..self.request_for_suite(purpose) })
    }

    fn page(&self) -> Result<Download, Problems> {
        let plan = self.plan_for(&self.request_to_publish(Purpose::Grading)?);
        let settings = CheckSettings { keeps_sample: true, ..counts_only() };
        let report = check(&plan, &settings, &Progress::default());
        report.problems.clone().into_result(())?;
        let mut bytes = Vec::new();
        // With no snapshots there is no verdict to give, and an empty list of comparisons takes its place.
        let published = report::page::write(&plan, &report, Some(&[]), &View::default(), &mut bytes)
            .map_err(|error| Problem::new(format!("the page could not be written: {error}")))?;
        let report = Report::new(&self.focus.suite, &Problems::default(), |screen| {
            published.iter().try_for_each(|sentence| screen.say(sentence))
        });
        Ok(Download { file: ProjectFile::new(format!("{}.html", self.focus.suite), bytes), report })
    }

    /// A project with problems is still written, so that its owner can always get their work out.
    fn project_as_zip(&self, workflow: &str) -> Result<Download, Problems> {
        let mut accepted = self.copy();
        if self.focus.setup.is_some() {
            accepted.make_open_version_current();
        }
        let accepting = accepted.accept();
        if !accepted.contents.keys().any(|path| path.starts_with(".github/workflows/")) {
            accepted.write(WORKFLOW_PATH, workflow);
        }
        accepted.store_setup();
        let plan = Plan::new(&accepted.all_files(), &Request::default());
        let checked = check(&plan, &counts_only(), &Progress::default());
        let had_snapshots = self.contents.keys().any(|path| path.starts_with("snapshots/"));

        let originals = listed(self.contents.keys().filter(|path| path.starts_with(ORIGINALS)), "and");
        let errors = Problems { errors: checked.problems.errors.clone(), ..Problems::default() };
        let report = Report::new("", &errors, |screen| {
            if had_snapshots && !accepting.updates.is_empty() {
                screen.say("Its snapshots now hold today's grades, which differ in these ways:")?;
                report::accept::summary(screen, &accepting)?;
            }
            if !originals.is_empty() {
                screen
                    .say(&format!("It also holds your files from before their corrections: {originals}."))?;
            }
            screen.say(&verdict(&checked))
        });
        let bytes = archive::zip(accepted.contents.iter().map(|(path, bytes)| (path, &**bytes)))
            .map_err(|error| Problem::new(format!("the zip file could not be written: {error}")))?;
        let name = if self.focus.suite.is_empty() { "project" } else { &self.focus.suite };
        Ok(Download { file: ProjectFile::new(format!("{name}.zip"), bytes), report })
    }

    /// Saves today's grades as the snapshots, as `accept` does.
    fn accept(&mut self) -> check::Report {
        let settings = CheckSettings { is_accepting: true, ..counts_only() };
        let report =
            check(&Plan::new(&self.all_files(), &Request::default()), &settings, &Progress::default());
        for update in report.updates.iter().flat_map(|set| &set.updates) {
            let text = update.lines.as_ref().map(|lines| gate::snapshot::render(lines));
            self.set_file(update.name.clone(), text.map(|text| text.as_bytes().into()));
        }
        report
    }
}

fn verdict(checked: &check::Report) -> String {
    let not_run = checked.results.iter().filter(|result| result.not_run.is_some());
    let not_run = listed(not_run.map(|result| result.label()), "and");
    if !checked.passed() {
        format!("The project does not pass `theorycheck check` yet. {}", report::check::headline(checked))
    } else if not_run.is_empty() {
        "The project passes `theorycheck check`.".to_owned()
    } else {
        format!(
            "Its formulas pass. But the workbench cannot run {not_run}. If you changed any readings, run `theorycheck accept` in the project."
        )
    }
}
