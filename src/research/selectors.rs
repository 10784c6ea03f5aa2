//! The options that pick a suite and its versions, for a command that a report suggests.

use engine::base::wording::shell_word;
use project::plan::ReadySuite;
use project::versions::ReadyVersion;

/// `-s hits -f v1 -f v2`. None if some version is not one of the suite's own, since its name would not find it.
pub(crate) fn of_versions<'a>(
    suite: &ReadySuite,
    versions: impl IntoIterator<Item = &'a ReadyVersion>,
) -> Option<String> {
    let mut options = format!("-s {}", shell_word(&suite.name()?));
    for version in versions {
        if !version.is_declared {
            return None;
        }
        options += &format!(" -f {}", shell_word(&version.name));
    }
    Some(options)
}
