//! Changes to a project's files, for the app to store.

use crate::setup::Setup;
use crate::workspace::Workspace;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Serialize, Deserialize, Tsify)]
pub struct ProjectFile {
    pub path: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub bytes: Vec<u8>,
}

impl ProjectFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }
}

#[derive(Serialize, Tsify)]
pub struct Changes {
    written: Vec<ProjectFile>,
    removed: Vec<String>,
    suite: String,
    version: String,
    setup: Option<Setup>,
    /// What to tell the user about them.
    notes: Vec<String>,
}

impl Changes {
    pub fn between(before: &Workspace, after: &Workspace) -> Self {
        let written = after.contents.iter().filter(|(path, bytes)| before.contents.get(*path) != Some(bytes));
        Self {
            written: written.map(|(path, bytes)| ProjectFile::new(path, &**bytes)).collect(),
            removed: before
                .contents
                .keys()
                .filter(|path| !after.contents.contains_key(*path))
                .cloned()
                .collect(),
            suite: after.focus.suite.clone(),
            version: after.focus.version.clone(),
            setup: after.focus.setup.clone(),
            notes: after.notes.clone(),
        }
    }
}

impl Workspace {
    /// What `edit` would change. The workspace itself stays as it is.
    pub(crate) fn changes_from<E>(
        &self,
        edit: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Changes, E> {
        let mut edited = self.copy();
        edit(&mut edited)?;
        Ok(Changes::between(self, &edited))
    }

    pub(crate) fn write(&mut self, path: impl Into<String>, bytes: impl AsRef<[u8]>) {
        self.set_file(path.into(), Some(bytes.as_ref().into()));
    }

    pub(crate) fn move_file(&mut self, from: &str, to: &str) {
        let bytes = self.contents.get(from).cloned();
        self.set_file(from.to_owned(), None);
        self.set_file(to.to_owned(), bytes);
    }
}
