//! What a project holds: its suites, and the open suite's versions and files.

use crate::notices::file_name;
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use project::config::{Project, SuiteConfig, VersionConfig, VersionKind};
use project::versions::NotRun;
use serde::Serialize;
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct Outline {
    suites: Vec<SuiteTitle>,
    versions: Vec<VersionOutline>,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

#[derive(Serialize, Tsify)]
pub struct SuiteTitle {
    name: String,
    title: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct VersionOutline {
    name: String,
    is_current: bool,
    #[serde(skip)]
    precedence: usize,
    /// Only a formula has this.
    path: Option<String>,
    /// Why the workbench cannot grade it.
    not_run: Option<String>,
}

impl Workspace {
    pub(crate) fn outline(&self) -> Result<Outline, Problems> {
        let project = self.project()?;
        let suite = project.suite(&self.focus.suite)?;
        let title_of = |suite: &SuiteConfig| SuiteTitle {
            name: suite.name.clone(),
            title: suite.title.clone().unwrap_or_else(|| suite.name.clone()),
        };
        Ok(Outline {
            suites: project.suites.iter().map(title_of).collect(),
            versions: suite.versions.iter().map(|version| outline_of(version, &project)).collect(),
            inputs: suite.schema.input_names().map(String::from).collect(),
            outputs: suite.schema.output_names().map(String::from).collect(),
        })
    }

    /// Opens this suite, or else the first, at a formula that is current if it has one.
    pub(crate) fn open_suite(&mut self, name: Option<&str>) -> Result<(), Problems> {
        let project = self.project()?;
        let suite = match name {
            Some(name) => project.suite(name)?,
            None => project.suites.first().ok_or_else(|| Problem::new("this project has no suites"))?,
        };
        let version = suite.versions.iter().min_by_key(|version| (!is_formula(version), version.precedence));
        self.focus.version = version.map(|version| version.name.clone()).unwrap_or_default();
        self.focus.suite.clone_from(&suite.name);
        Ok(())
    }

    /// A name such as `v3` that no version or table has yet.
    pub(crate) fn unused_version_name(&self) -> String {
        let folder = format!("formulas/{}/", self.focus.suite);
        let mut stems: Vec<String> = (self.contents.keys().filter(|path| path.starts_with(&folder)))
            .filter_map(|path| file_name(path).split(['.', '-', '_']).next().map(str::to_lowercase))
            .collect();
        if let Ok(outline) = self.outline() {
            stems.extend(outline.versions.into_iter().map(|version| version.name));
        }
        let numbers = stems.iter().filter_map(|stem| stem.strip_prefix('v')?.parse::<u32>().ok());
        format!("v{}", u64::from(numbers.max().unwrap_or(1)) + 1)
    }

    pub(crate) fn formula_path(&self, version: &str) -> String {
        format!("formulas/{}/{version}.formula", self.focus.suite)
    }

    /// Opens a version whose file was just written. It becomes current, unless several share the readings.
    pub(crate) fn open_new_version(&mut self, name: String, has_several_current: bool) {
        self.focus.version = name;
        if !has_several_current {
            self.make_open_version_current();
        }
    }

    pub(crate) fn copy_open_version(&mut self) -> Result<(), Problems> {
        let outline = self.outline()?;
        let source = outline.path_of(&self.focus.version).and_then(|path| self.contents.get(path)).cloned();
        let name = self.unused_version_name();
        self.write(self.formula_path(&name), source.unwrap_or_default());
        self.open_new_version(name, outline.has_several_current());
        Ok(())
    }

    pub(crate) fn remove_open_version(&mut self) -> Result<(), Problems> {
        let outline = self.outline()?;
        let removed = self.focus.version.clone();
        let others =
            outline.versions.iter().filter(|version| version.name != removed && version.path.is_some());
        let (Some(path), Some(next)) =
            (outline.path_of(&removed), others.max_by_key(|other| other.is_current))
        else {
            return Err(Problem::new("the only formula cannot be deleted").into());
        };
        self.set_file(path.to_owned(), None);
        self.focus.version.clone_from(&next.name);
        if outline.versions.iter().any(|version| version.name == removed && version.is_current) {
            self.make_open_version_current();
        }
        Ok(())
    }
}

impl Outline {
    pub fn has_several_current(&self) -> bool {
        self.current_versions().len() > 1
    }

    /// In the order in which a calculator tries them.
    pub fn current_versions(&self) -> Vec<String> {
        let mut current: Vec<&VersionOutline> =
            self.versions.iter().filter(|version| version.is_current).collect();
        current.sort_by_key(|version| version.precedence);
        current.into_iter().map(|version| version.name.clone()).collect()
    }

    pub fn path_of(&self, version: &str) -> Option<&str> {
        self.versions.iter().find(|other| other.name == version)?.path.as_deref()
    }
}

fn is_formula(version: &VersionConfig) -> bool {
    matches!(version.kind, VersionKind::Formula(_))
}

fn outline_of(version: &VersionConfig, project: &Project) -> VersionOutline {
    let (path, not_run) = match &version.kind {
        VersionKind::Formula(path) => (Some(project.fence.shown_path(path)), None),
        VersionKind::Lua(_) => (None, Some(NotRun::NoLuaRunner)),
        VersionKind::Command(_) => (None, Some(NotRun::CommandsNotAllowed)),
    };
    VersionOutline {
        name: version.name.clone(),
        is_current: version.is_current,
        precedence: version.precedence,
        path,
        not_run: not_run.map(|reason| reason.cause().to_owned()),
    }
}
