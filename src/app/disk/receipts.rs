//! A record of the files that this user's runs have written, kept in the user's cache folder.
//!
//! The contents alone cannot say who wrote a file: `calc --format csv` looks just like readings, and an
//! edited formula just like a saved one. A receipt holds only digests and one word. With no receipt, a file is
//! replaced only if its contents bear one of the marks in `cli/output/signatures.rs`.

use super::files::real_path;
use super::staging::Staging;
use etcetera::BaseStrategy;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// A hash of a file's contents.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Digest(u128);

impl Digest {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut hasher = Xxh3::new();
        io::copy(&mut File::open(path)?, &mut hasher)?;
        Ok(Self(hasher.digest128()))
    }
}

/// What was last written to a file.
pub(crate) struct Receipt {
    /// The kind of output in one word, such as `report`.
    pub kind: String,
    pub digest: Digest,
}

fn receipts_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("theorycheck").join("receipts"))
}

/// Returns false if the user has no cache folder to write to, as in some containers.
pub(crate) fn can_be_stored() -> bool {
    let Some(folder) = receipts_folder() else { return false };
    fs::create_dir_all(&folder).is_ok() && tempfile::tempfile_in(&folder).is_ok()
}

/// A receipt is named after the hash of its file's real path.
fn receipt_path(file: &Path) -> Option<PathBuf> {
    let name = xxh3_128(real_path(file).as_os_str().as_encoded_bytes());
    Some(receipts_folder()?.join(format!("{name:032x}")))
}

impl Receipt {
    pub fn find(file: &Path) -> Option<Self> {
        let text = fs::read_to_string(receipt_path(file)?).ok()?;
        let (kind, digest) = text.trim_end().split_once(' ')?;
        Some(Self { kind: kind.to_owned(), digest: Digest(u128::from_str_radix(digest, 16).ok()?) })
    }

    /// A failure is not reported, since the file itself was written.
    pub fn store(&self, file: &Path) {
        let Some(folder) = receipts_folder() else { return };
        let Some(path) = receipt_path(file) else { return };
        let text = format!("{} {:032x}\n", self.kind, self.digest.0);
        let staging = Staging::default();
        let staged = staging.stage_unsynced_in(&folder, &path, |receipt| receipt.write_all(text.as_bytes()));
        let _ = staged.and_then(|staged| staged.replace());
    }
}
