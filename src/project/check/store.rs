//! The `snapshots` folder: `<suite>/<set>@<version>.snap`.

use engine::base::problem::{Place, Problem};
use engine::files::{Fence, cannot, slashed};
use engine::files::{FileKind, descendants};
use gate::snapshot::{self, Basis, SetLines};
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

/// What there is of one snapshot.
pub(super) enum Stored {
    Absent,
    /// Byte for byte what the lines that it was compared with would be.
    Same(Arc<SetLines>),
    Other(Arc<SetLines>),
    /// Writing it afresh would mend it.
    Damaged(Problem),
    /// It cannot be opened, or is a later theorycheck's, and so must be left alone.
    Unreadable(Problem),
}

impl Stored {
    pub fn set_lines(&self) -> Option<&Arc<SetLines>> {
        match self {
            Self::Same(set_lines) | Self::Other(set_lines) => Some(set_lines),
            _ => None,
        }
    }
}

/// One suite's snapshots.
pub(super) struct Store {
    fence: Fence,
    suite: String,
    folder: PathBuf,
    /// The versions that each set has a snapshot for.
    pub sets: BTreeMap<String, BTreeSet<String>>,
}

impl Store {
    pub fn open(fence: &Fence, suite: &str) -> Result<Self, Problem> {
        let folder = fence.root().join("snapshots").join(suite);
        let mut store = Self { fence: fence.clone(), suite: suite.to_owned(), folder, sets: BTreeMap::new() };
        if !fence.files.exists(&store.folder) {
            return Ok(store);
        }
        fence.admit(&store.folder)?;
        for entry in descendants(&*fence.files, &store.folder, &|_| false) {
            let entry = entry.map_err(|error| cannot("list", &fence.name(&store.folder), &error))?;
            if entry.kind == FileKind::Link {
                fence.admit(&entry.path)?;
            }
            let name = entry.path.strip_prefix(&store.folder).map(slashed).unwrap_or_default();
            if let Some((set, version)) = name.strip_suffix(".snap").and_then(|name| name.rsplit_once('@'))
                && !entry.name().starts_with('.')
                && entry.kind != FileKind::Folder
            {
                store.sets.entry(set.to_owned()).or_default().insert(version.to_owned());
            }
        }
        Ok(store)
    }

    /// The names of the folders under `snapshots`.
    pub fn suites(fence: &Fence) -> BTreeSet<String> {
        let entries = fence.files.list(&fence.root().join("snapshots")).unwrap_or_default();
        entries.iter().filter(|entry| fence.files.is_folder(&entry.path)).map(|entry| entry.name()).collect()
    }

    fn has(&self, set: &str, version: &str) -> bool {
        self.sets.get(set).is_some_and(|versions| versions.contains(version))
    }

    fn path(&self, set: &str, version: &str) -> PathBuf {
        self.folder.join(format!("{set}@{version}.snap"))
    }

    fn name(&self, set: &str, version: &str) -> String {
        self.fence.name(&self.path(set, version))
    }

    /// With the line ends of a Windows checkout undone.
    fn read(&self, set: &str, version: &str) -> Result<Option<String>, Problem> {
        if !self.has(set, version) {
            return Ok(None);
        }
        let path = self.path(set, version);
        let mut bytes = Vec::with_capacity(self.fence.files.size(&path) as usize + 64);
        let read = engine::files::open_text(&*self.fence.files, &path, None)
            .and_then(|mut reader| reader.read_to_end(&mut bytes));
        read.map_err(|error| cannot("read", &self.name(set, version), &error))?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Ok(Some(if text.contains('\r') { text.replace("\r\n", "\n") } else { text }))
    }

    /// The snapshot's lines. Where it is just as `like` would be written, the two share their memory.
    pub fn load(&self, set: &str, version: &str, like: Option<&SetLines>) -> Stored {
        let text = match self.read(set, version) {
            Ok(Some(text)) => text,
            Ok(None) => return Stored::Absent,
            Err(problem) => return Stored::Unreadable(problem),
        };
        let place = Place::file(format!("fixtures/{}/{set}", self.suite));
        if let Some(like) = like.filter(|like| snapshot::renders_as(like, &text)) {
            return Stored::Same(Arc::new(SetLines { place, basis: Basis::Accepted, ..like.clone() }));
        }
        let empty = SetLines {
            set: set.into(),
            place,
            version: version.to_owned(),
            basis: Basis::Accepted,
            ..SetLines::default()
        };
        match snapshot::parse(&text, &self.name(set, version), empty) {
            Ok(set_lines) => Stored::Other(Arc::new(set_lines)),
            Err(problem) if snapshot::is_newer(&text) => Stored::Unreadable(problem),
            Err(problem) => Stored::Damaged(problem),
        }
    }

    /// The set and version of every snapshot.
    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sets
            .iter()
            .flat_map(|(set, versions)| versions.iter().map(move |version| (set.as_str(), version.as_str())))
    }

    pub fn update(&self, set: &str, version: &str, lines: Option<Arc<SetLines>>) -> Update {
        Update {
            path: self.path(set, version),
            name: self.name(set, version),
            top: self.fence.root().join("snapshots"),
            lines,
        }
    }
}

/// A snapshot to write, or with no lines to remove.
#[derive(Clone, Debug)]
pub struct Update {
    pub path: PathBuf,
    /// The `snapshots` folder.
    pub top: PathBuf,
    pub name: String,
    pub lines: Option<Arc<SetLines>>,
}
