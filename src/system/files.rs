//! Reading, writing and naming files.

use crate::base::limits::MIB;
use crate::base::problem::Problem;
use crate::base::source::{BAD_TEXT, BAD_TEXT_HELP, Source, find_bad_text};
use crate::formula::Files;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};

const STAGED_PREFIX: &str = ".theorycheck-";
const STAGED_SUFFIX_LENGTH: usize = 6;

/// The file as UTF-8. Bad bytes get through or become U+FFFD, so callers use `find_bad_text`.
pub(crate) fn open_text(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl Read + Send + use<>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(encoding.is_none()).strip_bom(true);
    Ok(decoder.build(File::open(path)?))
}

pub(crate) fn check_size(path: &Path, name: &str, limit: usize) -> Result<(), Problem> {
    let is_too_large = path.metadata().is_ok_and(|metadata| metadata.len() > limit as u64);
    if is_too_large { Err(too_large(name, limit)) } else { Ok(()) }
}

fn too_large(name: &str, limit: usize) -> Problem {
    Problem::new(format!("this file is past the limit of {} MiB", limit / MIB)).in_file(name)
}

/// A whole text file of at most `limit` bytes.
pub(crate) fn read_source(path: &Path, name: &str, limit: usize) -> Result<Source, Problem> {
    check_size(path, name, limit)?;
    let mut bytes = Vec::new();
    open_text(path, None)
        .and_then(|reader| reader.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot("read", name, &error))?;
    if bytes.len() > limit {
        return Err(too_large(name, limit));
    }
    let mut source = Source::new(name, String::from_utf8_lossy(&bytes));
    source.path = Some(real_path(path));
    match find_bad_text(&source.text) {
        Some(at) => Err(source.problem(at..at + 3, BAD_TEXT).help(BAD_TEXT_HELP)),
        None => Ok(source),
    }
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| format!("`{label}` is not an encoding; try windows-1252, shift_jis, gbk or utf-16le"))
}

pub(crate) fn cannot(verb: &str, name: &str, error: &io::Error) -> Problem {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        _ => error.to_string(),
    };
    Problem::new(format!("cannot {verb} `{name}`: {cause}")).in_file(name)
}

/// A path as reports show it: the same on every system.
pub(crate) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The path with links followed as far as it exists, so that paths to one file compare equal.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let mut real = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// The folders that a config or a formula may name files in. The first is where names start from.
#[derive(Clone, Debug)]
pub(crate) struct Fence(Vec<PathBuf>);

impl Fence {
    pub fn around(folder: &Path) -> Self {
        Self(vec![real_path(folder)])
    }

    pub fn and(mut self, folder: &Path) -> Self {
        self.0.push(real_path(folder));
        self
    }

    pub fn root(&self) -> &Path {
        &self.0[0]
    }

    pub fn admit(&self, path: &Path) -> Result<PathBuf, Problem> {
        let real = real_path(path);
        if self.0.iter().any(|folder| real.starts_with(folder)) {
            return Ok(real);
        }
        Err(Problem::new(format!("`{}` leads outside the project", self.name(path)))
            .help("copy the file into the project; links are followed"))
    }

    pub fn name(&self, path: &Path) -> String {
        slashed(path.strip_prefix(self.root()).unwrap_or(path))
    }
}

/// Writes through a hidden file beside the target, so that a reader sees all of it or none.
pub(crate) fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    staged(path, contents)?.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Replacing a file needs only its folder to be writable, so its own mark has to be asked for.
pub(crate) fn refuse_read_only(path: &Path) -> io::Result<()> {
    match path.metadata() {
        Ok(metadata) if metadata.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

/// Puts a staged file in place, safe from a power cut: for readings, which cannot be made again.
pub(crate) fn commit_durably(staged: tempfile::NamedTempFile, path: &Path) -> io::Result<()> {
    staged.as_file().sync_all()?;
    staged.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Removes what a run that was killed had staged in this folder or below. A run that is alive holds a
/// lock on its file. Whatever cannot be removed is harmless, and is left.
pub(crate) fn clear_leftovers(folder: &Path) {
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        let suffix = entry.file_name().to_str().and_then(|name| name.strip_prefix(STAGED_PREFIX));
        let is_staged =
            entry.file_type().is_file() && suffix.is_some_and(|suffix| suffix.len() == STAGED_SUFFIX_LENGTH);
        // An empty one may be so new that its run has not locked it yet.
        if is_staged
            && entry.metadata().is_ok_and(|own| own.len() > 0)
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Waits until no other theorycheck is changing files in the folder, and keeps them out until dropped.
pub(crate) fn lock_folder(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // Not the file itself, which is replaced. Windows cannot lock a folder, so there a hidden file stands for it.
    let lock = if cfg!(unix) { File::open(folder) } else { File::create(folder.join(".theorycheck-lock")) }?;
    lock.lock().map(|()| lock)
}

/// Like `write_atomically`, but fails where the file exists.
pub(crate) fn create_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    staged(path, contents)?.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

/// A hidden file beside `path`, with these contents.
pub(crate) fn staged(path: &Path, contents: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(STAGED_PREFIX).rand_bytes(STAGED_SUFFIX_LENGTH);
    // Made by hand, since tempfile's own files are private to their owner.
    let mut file = builder.make_in(folder, |path| File::create_new(path))?;
    // Shared, so that it can still be read back. Not every file system has locks.
    let _ = file.as_file().lock_shared();
    file.write_all(contents)?;
    if let Ok(existing) = path.metadata() {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok(file)
}

impl Files for Fence {
    /// Text that is in no file names its files from the working folder.
    fn open(&self, from: &Source, written: &str, limit: usize) -> Result<Source, Problem> {
        let folder = from.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("."));
        let path = self.admit(&folder.join(written))?;
        if !path.is_file() {
            let problem = Problem::new(format!("there is no file `{written}`"));
            return Err(problem.help("the path starts from the folder of this formula"));
        }
        read_source(&path, &self.name(&path), limit)
    }
}
