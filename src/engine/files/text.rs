//! Reading files as text.

use super::errors::cannot;
use super::system::FileSystem;
use crate::base::limits::MIB;
use crate::base::problem::Problem;
use crate::base::source::{BAD_TEXT, Source, bad_text_span, find_bad_text};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, Read};
use std::path::Path;

/// Opens a file to be read as UTF-8. A byte-order mark overrides `encoding`.
///
/// Bad bytes are no error here: they get through or become U+FFFD. So callers must look for them with `find_bad_text`.
pub fn open_text(
    files: &dyn FileSystem,
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> io::Result<impl Read + Send + use<>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(encoding.is_none()).strip_bom(true);
    Ok(decoder.build(files.open(path)?))
}

/// Refuses a file of more than `limit` bytes. `name` is what the message calls it.
pub fn check_size(files: &dyn FileSystem, path: &Path, name: &str, limit: usize) -> Result<(), Problem> {
    if files.size(path) > limit as u64 { Err(too_large(name, limit)) } else { Ok(()) }
}

fn too_large(name: &str, limit: usize) -> Problem {
    Problem::new(format!("this file is over the limit of {} MiB", limit / MIB)).in_file(name)
}

/// Reads a whole text file of at most `limit` bytes.
pub fn read_source(files: &dyn FileSystem, path: &Path, name: &str, limit: usize) -> Result<Source, Problem> {
    check_size(files, path, name, limit)?;
    // The size is checked again while reading, since a pipe has none and decoding can make a text longer.
    let mut bytes = Vec::new();
    open_text(files, path, None)
        .and_then(|reader| reader.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| cannot("read", name, &error))?;
    if bytes.len() > limit {
        return Err(too_large(name, limit));
    }
    let mut source = Source::new(name, String::from_utf8_lossy(&bytes));
    source.path = Some(files.real_path(path));
    match find_bad_text(&source.text) {
        Some(offset) => Err(source.problem(bad_text_span(offset), BAD_TEXT).help("save the file as UTF-8")),
        None => Ok(source),
    }
}

pub fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!("`{label}` is not the name of an encoding; try windows-1252, shift_jis, gbk or utf-16le")
    })
}
